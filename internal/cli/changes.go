package cli

import (
	"fmt"
	"io"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/report"
	"github.com/tenon/tenon/internal/syntax"
)

// apply writes changes, all or none, and names each after the verb. In a dry run it prints their diff instead.
func (a *app) apply(out io.Writer, changes []tenon.Change, dryRun bool, verb string) error {
	if dryRun {
		return printDiff(out, changes)
	}
	files := make([]disk.Change, len(changes))
	for i, change := range changes {
		files[i] = disk.Change(change)
	}
	if err := disk.Write(files...); err != nil {
		return err
	}
	for _, change := range changes {
		fmt.Fprintln(out, verb, report.Printable(change.Name))
	}
	return nil
}

func printDiff(out io.Writer, changes []tenon.Change) error {
	for _, change := range changes {
		var texts [2]string
		for i, raw := range [...][]byte{change.Before, change.After} {
			source, err := new(syntax.Reader).Decode(change.Name, raw)
			if err != nil {
				return err
			}
			texts[i] = string(source.Text)
		}
		if _, err := io.WriteString(out, udiff.Unified("a/"+change.Name, "b/"+change.Name, texts[0], texts[1])); err != nil {
			return err
		}
	}
	return nil
}

// keepInside refuses to write where a link in a folder leads out of it, since whoever made the folder chose that place.
func (a *app) keepInside(folder, name string) error {
	if fspath.Escapes(a.fsys, folder, name) {
		target, _ := fspath.Resolve(a.fsys, name)
		return fmt.Errorf("cannot write %s: a link takes it out of its folder, to %s; remove the link, or name that place", name, target)
	}
	return nil
}
