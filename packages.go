package tenon

import (
	"context"

	"github.com/tenon/tenon/diag"
)

// checkPackage checks the package of a component.json, or a zip. It is called from several goroutines.
func (p *Project) checkPackage(_ context.Context, name string) diag.List {
	return diag.List{diag.Errorf(diag.Unreadable, diag.InFile(name), "this build cannot check packages")}
}
