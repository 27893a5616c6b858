package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/parallel"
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
	diffs, failures := make([]string, len(changes)), make([]error, len(changes))
	err := parallel.Each(context.Background(), len(changes), func(readers *[2]syntax.Reader, i int) {
		name := changes[i].Name
		before, first := readers[0].Decode(name, changes[i].Before)
		after, second := readers[1].Decode(name, changes[i].After)
		if failures[i] = cmp.Or(first, second); failures[i] == nil {
			diffs[i] = udiff.Unified("a/"+name, "b/"+name, string(before.Text), string(after.Text))
		}
	})
	for i := 0; i < len(diffs) && err == nil; i++ {
		if err = failures[i]; err == nil {
			_, err = io.WriteString(out, diffs[i])
		}
	}
	return err
}

// keepInside refuses to write where a link in a folder leads out of it, since whoever made the folder chose that place.
func (a *app) keepInside(folder, name string) error {
	if fspath.Escapes(a.fsys, folder, name) {
		target, _ := fspath.Resolve(a.fsys, name)
		return fmt.Errorf("cannot write %s: a link takes it out of its folder, to %s; remove the link, or name that place", name, target)
	}
	return nil
}
