package tenon

import (
	"context"
	"errors"
	"path"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/syntax"
)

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
