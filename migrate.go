package tenon

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/vfx"
)

// Migrate returns the changes that lift the legacy VFX files under paths to
// the layered form. If any file is refused, so are all, with a [*diag.Failure].
func Migrate(ctx context.Context, fsys fs.FS, options Options, paths ...string) ([]Change, error) {
	selections, err := selectAround(fsys, options, paths)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, selection := range selections {
		names = append(names, namesOf(selection.sorted(), kindVFX)...)
	}
	changes, failures := make([]Change, len(names)), make([]error, len(names))
	err = inParallel(ctx, len(names), func(reader *syntax.Reader, i int) {
		if _, failures[i] = reader.Source(fsys, names[i]); failures[i] == nil {
			changes[i] = Change{Name: names[i], Before: bytes.Clone(reader.Raw())}
			changes[i].After, failures[i] = vfx.Migrate(names[i], changes[i].Before)
		}
	})
	var found diag.List
	for i, failure := range failures {
		if refusal, ok := errors.AsType[*diag.Failure](failure); ok {
			found = append(found, refusal.Found...)
		} else if failure != nil {
			found.Add(syntax.Unreadable(names[i], failure))
		}
	}
	if err == nil && len(found) > 0 {
		err = &diag.Failure{Reason: "nothing was migrated", Found: found.Sorted()}
	}
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return bytes.Equal(c.Before, c.After) }), nil
}
