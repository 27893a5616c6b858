package tenon

import (
	"context"
	"errors"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/pack"
)

// checkPackage checks the package of a component.json, or a zip. It is called from several goroutines.
func (p *Project) checkPackage(ctx context.Context, name string) diag.List {
	pkg, found, err := pack.Load(ctx, p.fsys, name, pack.Options{})
	if err = errors.Join(err, pkg.Close()); err != nil {
		found.Add(syntax.Unreadable(name, err))
	}
	return found
}
