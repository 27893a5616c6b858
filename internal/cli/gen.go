package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/gen"
	"github.com/tenon/tenon/internal/syntax"
)

func (a *app) genCommand() *cobra.Command {
	var pkg string
	var check, formats bool
	cmd := &cobra.Command{
		Use:   "gen TARGET [PROJECT]",
		Short: "Generate types, annotations, JSON Schemas or docs from the schemas",
		Long: `Write the project's schemas and Lua specs for a target:

  go, ts, csharp   types that load what tenon export writes
  lua              annotations for the Lua language server
  jsonschema       a folder with a JSON Schema for each kind of file
  docs             a reference in Markdown`,
		Example: `  tenon gen go -o content/content.go
  tenon gen csharp -o Assets/Content.cs --package MyGame.Data
  tenon gen ts -o src/content.ts --check`,
		Args: arguments(1, 2),
	}
	for _, target := range gen.Targets() {
		cmd.ValidArgs = append(cmd.ValidArgs, target.Name)
	}
	a.projectFlags(cmd)
	destination := outputFlag(cmd, "the `path` of the file or folder to write, in place of standard output")
	cmd.Flags().StringVar(&pkg, "package", "", "the `name` of the Go package or C# namespace; by default content and GameContent")
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and exit with 1 if the output is out of date")
	cmd.Flags().BoolVar(&formats, "formats", false, "for docs, describe Tenon's own files in place of the project's schemas")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		output := *destination
		if output == standardOutput {
			output = ""
		}
		if err := checkTarget(cmd.ValidArgs, args[0], output, check, formats); err != nil {
			return usageError(cmd, err)
		} else if formats {
			page := gen.FormatDocs()
			return a.writeGenerated(".", map[string][]byte{page.Name: []byte(page.Text)}, output, check)
		}
		p, err := a.project(args[1:]...)
		if err != nil {
			return err
		}
		files, err := p.Generate(cmd.Context(), args[0], pkg)
		if err != nil {
			return blameContent(err)
		}
		return a.writeGenerated(p.Root(), files, output, check)
	}
	return cmd
}

// checkTarget refuses a target that does not exist, or that does not go with the flags.
func checkTarget(targets []string, target, output string, check, formats bool) error {
	switch i := slices.Index(targets, target); {
	case i < 0:
		return oneOf("the target", target, targets)
	case output == "" && (check || gen.Targets()[i].ManyFiles):
		return errors.New("say where with -o")
	case formats && target != "docs":
		return errors.New("--formats is for the target docs")
	default:
		return nil
	}
}

func (a *app) writeGenerated(root string, files map[string][]byte, output string, check bool) error {
	isFolder := len(files) > 1 || fspath.IsDir(a.fsys, output) || filepath.Ext(output) == ""
	var changes []tenon.Change
	for _, name := range slices.Sorted(maps.Keys(files)) {
		change := tenon.Change{Name: a.fsys.Name(output), After: files[name]}
		if output == "" {
			_, err := a.stdout.Write(change.After)
			return err
		} else if isFolder {
			change.Name = path.Join(change.Name, name)
		}
		switch old, err := a.readOutput(root, &change); {
		case err != nil:
			return err
		case bytes.Equal(change.Before, change.After):
			continue
		case len(old) > 0 && !check && !bytes.Contains(old, []byte(gen.Mark)):
			return fmt.Errorf("%s was not made by `tenon gen`; remove it, or write somewhere else", change.Name)
		}
		changes = append(changes, change)
	}
	switch {
	case len(changes) == 0:
		a.say("%s is up to date", output)
	case check:
		return contentError{fmt.Errorf("%s is out of date; run this again without --check", changes[0].Name)}
	}
	return a.apply(a.stdout, changes, false, "wrote")
}

// readOutput returns the text of the file that a change replaces, and gives the change that file's encoding
// and line ends, since PowerShell may have written it, or git checked it out with CRLF.
func (a *app) readOutput(root string, change *tenon.Change) ([]byte, error) {
	if err := a.keepInside(root, change.Name); err != nil {
		return nil, err
	}
	reader := new(syntax.Reader)
	old, err := reader.Source(a.fsys, change.Name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if bytes.Contains(old.Text, []byte("\r\n")) {
		change.After = bytes.ReplaceAll(change.After, []byte("\n"), []byte("\r\n"))
	}
	change.Before = reader.Raw()
	change.After, err = syntax.Encode(change.After, change.Before)
	return old.Text, err
}
