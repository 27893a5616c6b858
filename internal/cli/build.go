package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/internal/fspath"
)

// buildList names, in a build's folder, the files that Tenon wrote there, which are all that it will replace or remove.
const buildList = ".tenon-build"

func (a *app) buildCommand() *cobra.Command {
	var options game.BuildOptions
	cmd := &cobra.Command{
		Use:   "build FILE -o FOLDER",
		Short: "Write a game as a static site",
		Long: `Check a game, and write it with its assets and the player as a static site that runs under any path.

It reads only the game's folder. It replaces an earlier build, and no file of yours.`,
		Example: "  tenon build vault.game.json -o dist",
		Args:    arguments(1, 1),
	}
	output := outputFlag(cmd, "the `folder` to write")
	cmd.Flags().StringVar(&options.ReportURL, "report-url", "", "the `URL` to which players post script errors")
	a.strictFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name, err := a.findPlayable(a.fsys.Name(args[0]))
		if err != nil {
			return err
		} else if *output == "" || *output == standardOutput {
			return usageError(cmd, errors.New("name a folder for the site with -o"))
		}
		folder := game.NewFolder(a.fsys, path.Dir(name))
		defer folder.Close()
		g, _, err := a.openGame(cmd.Context(), name, folder, true)
		if err != nil {
			return err
		}
		player, err := game.NewPlayer(cmd.Context(), a.stderr)
		if err != nil {
			return err
		}
		build, err := player.Build(cmd.Context(), g, options)
		if err == nil {
			err = a.writeBuild(build, *output)
		}
		if err == nil {
			a.say("built %s into %s", g.Root().Get("name").Text(), *output)
		}
		return err
	}
	return cmd
}

func (a *app) writeBuild(build *game.Build, dir string) error {
	listed, _ := fs.ReadFile(fspath.Confine(a.fsys), a.fsys.Name(filepath.Join(dir, buildList))) // Without a list, no file there is Tenon's.
	earlier, stale := strings.Fields(string(listed)), map[string]bool{}
	for _, name := range earlier {
		stale[name] = true
	}
	var names []string
	for _, file := range build.Files {
		if _, err := os.Lstat(filepath.Join(dir, file.Path)); err == nil && !stale[file.Path] {
			return fmt.Errorf("%s is not from an earlier build, so nothing was written; move it, or name another folder", path.Join(dir, file.Path))
		}
		if err := a.keepInside(a.fsys.Name(dir), a.fsys.Name(filepath.Join(dir, file.Path))); err != nil {
			return err
		}
		names, stale[file.Path] = append(names, file.Path), false
	}
	// Listing both builds first lets the next one clear up after an interrupted one.
	if err := writeList(dir, slices.Concat(earlier, names)); err != nil {
		return err
	}
	if err := writeFiles(build, dir); err != nil {
		return err
	}
	if err := removeStale(dir, slices.DeleteFunc(earlier, func(name string) bool { return !stale[name] })); err != nil {
		return err
	}
	return writeList(dir, names)
}

// writeFiles writes what is in folders before the page and the data that name it.
func writeFiles(build *game.Build, dir string) error {
	for _, inFolders := range []bool{true, false} {
		var writes errgroup.Group
		writes.SetLimit(disk.MostAtOnce)
		for _, file := range build.Files {
			if strings.Contains(file.Path, "/") == inFolders {
				writes.Go(func() error { return disk.Stream(filepath.Join(dir, file.Path), disk.Shared, file.CopyTo) })
			}
		}
		if err := writes.Wait(); err != nil {
			return err
		}
	}
	return nil
}

func writeList(dir string, names []string) error {
	return disk.Stream(filepath.Join(dir, buildList), disk.Shared, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, strings.Join(names, "\n"))
		return err
	})
}

func removeStale(dir string, names []string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range names {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		_ = root.Remove(path.Dir(name)) // It goes only if that was its last file.
	}
	return nil
}
