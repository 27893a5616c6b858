package tenon

import (
	"context"
	"errors"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/pack"
)

// checkPackage checks the package of a component.json, or a zip. It is called from several goroutines.
// The error is for a check that could not be made, as when the TypeScript compiler cannot be installed.
func (p *Project) checkPackage(ctx context.Context, name string) (diag.List, error) {
	pkg, found, err := pack.Load(ctx, p.fsys, name, pack.Options{Progress: p.options.Progress})
	return found, errors.Join(err, pkg.Close())
}
