package game

import (
	"context"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// Showcase returns a game that is one copy of a component, in the middle of the stage. As in a
// headless run, the copy has the id of the component's root. overrides need not exist.
func Showcase(ctx context.Context, release Release, overrides value.Value) (*Game, error) {
	placed := map[string]any{
		"type": copyType, "id": release.Package.Root.Get("id"), "align": "center",
		"component": release.Name, "version": release.Version, "overrides": overrides.Or(value.NewTable()),
	}
	text, err := value.Of(map[string]any{
		"format": FormatVersion, "name": release.Name,
		"components": []any{map[string]any{"name": release.Name, "version": release.Version, "hash": release.Hash}},
		"scenes":     []any{map[string]any{"id": "stage" + release.shortHash(), "children": []any{placed}}},
	}).MarshalJSON()
	if err != nil {
		return nil, err
	}
	g, found, err := Open(ctx, "", text, alone{release.Package})
	if err == nil && g == nil {
		err = &diag.Failure{Reason: "the copy's values do not fit the component", Found: found}
	}
	return g, err
}

// alone is the Store of a game that has one component and no assets.
type alone struct{ pkg *pack.Package }

func (a alone) Package(context.Context, Pin) (*pack.Package, error) { return a.pkg, nil }

func (alone) File(_ context.Context, name string) (pack.File, error) {
	return pack.File{}, &Unavailable{"there is no file " + value.Quote(name), "a showcase has no assets of its own", true}
}
