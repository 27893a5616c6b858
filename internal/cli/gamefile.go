package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/refusal"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/pack"
)

// openGame checks a game, and returns only one that passes, with its file's bytes.
func (a *app) openGame(ctx context.Context, name string, store game.Store, warn bool) (*game.Game, []byte, error) {
	if !isGame(name) {
		return nil, nil, fmt.Errorf("%s is not a game: its name must end in %s", name, game.Suffix)
	}
	reader := new(syntax.Reader)
	source, err := reader.Source(fspath.Confine(a.fsys), name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("there is no %s; `tenon game init` starts a game", name)
	} else if err != nil {
		return nil, nil, contentError{&diag.Failure{Reason: "cannot read the game", Found: diag.List{syntax.Unreadable(name, err)}}}
	}
	g, found, err := game.Open(ctx, name, source.Text, store)
	if a.strict {
		found.Regrade(diag.Warning, diag.Error)
	}
	if found.HasErrors() {
		return nil, nil, contentError{&diag.Failure{Reason: "the game has errors", Found: found}}
	}
	if warn {
		a.tell(found)
	}
	return g, reader.Raw(), err
}

// gameFile is a game on disk, while a command works on it.
type gameFile struct {
	*app
	*game.Folder
	cmd     *cobra.Command
	name    string
	raw     []byte
	game    *game.Game
	library game.Source
	dryRun  bool
	// loaded is the package that the command line names, if it names one.
	loaded *pack.Package
}

// editGame makes a command of work, which gets the game that the first argument names, and the other arguments.
func (a *app) editGame(cmd *cobra.Command, work func(f *gameFile, args []string) error) *cobra.Command {
	f := &gameFile{app: a, cmd: cmd}
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		f.name, f.library = a.fsys.Name(args[0]), a.componentLibrary()
		f.dryRun, _ = cmd.Flags().GetBool("dry-run") // A command without the flag has no dry run.
		if fspath.Exists(a.fsys, f.name) {
			unlock, err := disk.Lock(f.name)
			if err != nil {
				return err
			}
			defer unlock()
		}
		f.Folder = game.NewFolder(a.fsys, path.Dir(f.name))
		defer func() { err = errors.Join(err, f.Close(), f.loaded.Close()) }()
		if f.game, f.raw, err = a.openGame(cmd.Context(), f.name, f, false); err != nil {
			return err
		}
		return work(f, args[1:])
	}
	return cmd
}

// Package fetches a pinned version that the folder lacks.
func (f *gameFile) Package(ctx context.Context, pin game.Pin) (*pack.Package, error) {
	pkg, absent := f.Folder.Package(ctx, pin)
	if !errors.Is(absent, fs.ErrNotExist) {
		return pkg, absent
	}
	if f.library == nil {
		return nil, &game.Unavailable{Reason: fmt.Sprintf("%s is pinned, but there is no %s", pin, f.ZipOf(pin)), Hint: "restore it, or sign in to the library that has it"}
	}
	release, err := f.library.Release(ctx, pin.Name, pin.Version)
	if refusal.NotFound.Is(err) {
		return nil, &game.Unavailable{Reason: fmt.Sprintf("%s is pinned, but your library does not have it", pin), Hint: "restore " + f.ZipOf(pin)}
	} else if err != nil {
		return nil, err
	}
	if release.Pin != pin {
		return nil, &game.Unavailable{Reason: fmt.Sprintf("the library's %s has other files than the game pins", pin), Hint: "restore " + f.ZipOf(pin)}
	}
	return release.Package, f.keep(release)
}

// release returns the version that an argument names: a package's folder or zip, or else a component by its name.
func (f *gameFile) release(component string, number int) (_ game.Release, err error) {
	ctx, name := f.cmd.Context(), f.fsys.Name(component)
	isFile := fspath.Exists(f.fsys, name) && !fspath.IsDir(f.fsys, name)
	if !isFile && !fspath.Exists(f.fsys, path.Join(name, pack.ManifestName)) && !strings.HasPrefix(component, ".") && path.Ext(name) != ".zip" {
		return f.releaseByName(ctx, component, number)
	}
	if number != 0 {
		return game.Release{}, usageError(f.cmd, errors.New("with a version, give the component's name and not its files"))
	}
	if f.loaded, err = f.loadPackage(f.cmd, name, pack.Options{}); err != nil {
		return game.Release{}, err
	}
	return f.Number(ctx, f.loaded)
}

// releaseByName asks the library first, since the folder may have given the same number to files that were never published.
func (f *gameFile) releaseByName(ctx context.Context, component string, number int) (game.Release, error) {
	if pin, ok := f.pinOf(component, number); ok {
		return f.pinned(ctx, pin)
	}
	if f.library == nil {
		return f.keptRelease(ctx, component, number)
	}
	release, err := f.library.Release(ctx, component, number)
	if refusal.NotFound.Is(err) || (err != nil && number != 0) {
		if kept, keptErr := f.keptRelease(ctx, component, number); keptErr == nil {
			f.remark("using %s, since %v", f.ZipOf(kept.Pin), err)
			return kept, nil
		}
	}
	return release, err
}

// keptRelease returns a version from the folder. Of several with one number, it is the game's own.
func (f *gameFile) keptRelease(ctx context.Context, component string, number int) (game.Release, error) {
	release, err := f.Release(ctx, component, number)
	if pin, ok := f.pinOf(component, release.Version); ok && pin != release.Pin {
		return f.pinned(ctx, pin)
	}
	return release, err
}

func (f *gameFile) pinOf(component string, number int) (game.Pin, bool) {
	for _, pin := range f.game.Pins() {
		if pin.Name == component && pin.Version == number {
			return pin, true
		}
	}
	return game.Pin{}, false
}

func (f *gameFile) pinned(ctx context.Context, pin game.Pin) (game.Release, error) {
	pkg, err := f.Package(ctx, pin)
	return game.Release{Pin: pin, Package: pkg}, err
}

func (f *gameFile) keep(release game.Release) error {
	name := f.ZipOf(release.Pin)
	if _, err := f.Folder.Package(f.cmd.Context(), release.Pin); err == nil || f.dryRun {
		return nil
	}
	return f.write(name, release.Package.WriteZip)
}

// write writes a file that the game keeps in its folder.
func (f *gameFile) write(name string, content func(io.Writer) error) error {
	err := f.keepInside(f.Path("."), name)
	if err == nil {
		err = disk.Stream(name, disk.Shared, content)
	}
	if err == nil {
		f.say("wrote %s", name)
	}
	return err
}

// try applies operations in turn, and returns the last one's change without saving it.
func (f *gameFile) try(operations ...game.Operation) (change *game.Change, err error) {
	g := f.game
	for _, operation := range game.Group(operations...) {
		if change, err = g.Apply(f.cmd.Context(), operation); err != nil {
			return nil, blameContent(err)
		}
		g = change.Game
	}
	return change, nil
}

// save writes the game last, so that it never names a file that is not there. In a dry run it prints the diff.
func (f *gameFile) save(change *game.Change) error {
	f.tell(change.Warnings)
	for _, release := range change.Releases {
		if err := f.keep(release); err != nil {
			return err
		}
	}
	for _, file := range change.Files {
		// One that is there is from an earlier detach, and may have been worked on since.
		if name := f.Path(file.Path); !f.dryRun && !fspath.Exists(f.fsys, name) {
			if err := f.write(name, file.CopyTo); err != nil {
				return err
			}
		}
	}
	after, err := syntax.Encode(change.Game.Text(), f.raw)
	if err != nil || bytes.Equal(after, f.raw) {
		return err
	}
	return f.apply(f.stdout, []tenon.Change{{Name: f.name, Before: f.raw, After: after}}, f.dryRun, "wrote")
}

// conclude says what was done or, in a dry run, beside the diff what would be.
func (f *gameFile) conclude(done, planned, format string, args ...any) {
	if f.dryRun {
		f.remark("would "+planned+" "+format, args...)
	} else {
		f.say(done+" "+format, args...)
	}
}
