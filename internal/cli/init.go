package cli

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/internal/config"
	"github.com/tenon/tenon/internal/disk"
)

//go:embed starter
var starter embed.FS

func (a *app) initCommand() *cobra.Command {
	var component bool
	cmd := &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Start a small project that passes",
		Long:  "Write a small project, or a component package, into a folder. No file that exists is overwritten.",
		Example: `  tenon init mygame
  tenon init --component coin`,
		Args: arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := append(a.names(args), ".")[0]
			if component {
				return a.initComponent(dir)
			}
			if config.IsRoot(a.fsys, dir) {
				return fmt.Errorf("%s is a project already; run `tenon check`", dir)
			}
			return a.copyStarter(starter, "starter", dir)
		},
	}
	cmd.Flags().BoolVar(&component, "component", false, "start a component package")
	return cmd
}

// copyStarter writes the files under a folder of files into dir, all or none.
func (a *app) copyStarter(files fs.FS, folder, dir string) error {
	var changes []disk.Change
	err := fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(files, name)
		changes = append(changes, disk.Change{Name: path.Join(dir, name[len(folder):]), After: text})
		return err
	})
	if err != nil {
		return err
	}
	return a.create(dir, changes)
}

// create writes the new files of a project or package, and says what to do next.
func (a *app) create(dir string, files []disk.Change) error {
	if err := disk.Write(files...); err != nil {
		return err
	}
	for _, file := range files {
		a.say("created %s", file.Name)
	}
	if strings.ContainsAny(dir, " '&();") {
		dir = `"` + dir + `"` // Every shell takes these quotes.
	}
	a.say("next: tenon check %s", dir)
	return nil
}

// createFile writes a new scene or game, whose text is made from its title. It completes the name, since a check would pass over any other ending.
func (a *app) createFile(cmd *cobra.Command, file, suffix string, text func(title string) []byte) error {
	stem := a.fsys.Name(file)
	name, extension := stem, path.Ext(suffix)
	for _, ending := range []string{extension, strings.TrimSuffix(suffix, extension)} {
		if strings.EqualFold(path.Ext(stem), ending) {
			stem = stem[:len(stem)-len(ending)]
		}
	}
	_, title := path.Split(stem)
	if title == "" || title == "." || title == ".." {
		return usageError(cmd, fmt.Errorf("name the file, as in vault%s", suffix))
	}
	if !strings.EqualFold(name, stem+suffix) {
		name = stem + suffix
	}
	err := disk.Write(disk.Change{Name: name, After: text(title)})
	if err == nil {
		a.say("created %s", name)
	}
	return err
}
