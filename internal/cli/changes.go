package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/term"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/internal/disk"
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
	file, isFile := out.(*os.File)
	// In a pipe the diff must stay exact, for git apply.
	forPeople := isFile && term.IsTerminal(int(file.Fd()))
	for _, change := range changes {
		var texts [2]string
		for i, raw := range [...][]byte{change.Before, change.After} {
			source, err := new(syntax.Reader).Decode(change.Name, raw)
			if err != nil {
				return err
			}
			texts[i] = string(source.Text)
		}
		for line := range strings.Lines(udiff.Unified("a/"+change.Name, "b/"+change.Name, texts[0], texts[1])) {
			if forPeople {
				line = report.Printable(strings.TrimRight(line, "\r\n")) + "\n"
			}
			if _, err := io.WriteString(out, line); err != nil {
				return err
			}
		}
	}
	return nil
}
