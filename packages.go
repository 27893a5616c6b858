package tenon

import (
	"context"
	"errors"
	"io/fs"
	"path"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/pack"
)

// checkPackage checks the package of a component.json, or a zip. It is called from several goroutines.
// The error is for a check that could not be made, as when the TypeScript compiler cannot be installed.
func (p *Project) checkPackage(ctx context.Context, name string) (diag.List, error) {
	pkg, found, err := pack.Load(ctx, p.fsys, name, pack.Options{Progress: p.options.Progress})
	return found, errors.Join(err, pkg.Close())
}

// checkGame checks a game with the versions that it pins and its assets. It is called from several goroutines.
func (p *Project) checkGame(ctx context.Context, name string) (diag.List, error) {
	source, err := new(syntax.Reader).Source(p.fsys, name)
	if err != nil {
		return diag.List{syntax.Unreadable(name, err)}, nil
	}
	folder := game.NewFolder(p.fsys, path.Dir(name))
	_, found, err := game.Open(ctx, name, source.Text, folder)
	return found, errors.Join(err, folder.Close())
}

// GameFiles lists the games of a project that has settings, and otherwise those that lie right in its folder.
func (p *Project) GameFiles() []string {
	f := p.newFinder()
	if p.config.Exists {
		f.folder(p.options.Root, ".", true)
		return namesOf(f.sorted(), kindGame)
	}
	entries, _ := fs.ReadDir(p.fsys, p.options.Root) // A folder that cannot be listed has no games to show.
	for _, entry := range entries {
		f.file(p.name(entry.Name()), entry.Name(), false)
	}
	return namesOf(f.sorted(), kindGame)
}
