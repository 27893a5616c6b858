package vfx

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/internal/syntax/splice"
	"github.com/tenon/tenon/value"
)

// MigratedLayerID is the id of the layer that a legacy section becomes.
const MigratedLayerID = "l0"

// legacyKeys are those that move into the layer.
func legacyKeys() []string { return []string{"shader", "params", "palette"} }

// MigrateBakedToV2 returns a section in the layered form. One that already is,
// or that lacks a shader, params or palette, comes back as it is. The argument is never changed.
// A legacy section that also has layers is refused, since they would be lost.
func MigrateBakedToV2(baked BakedSection) (BakedSection, error) {
	if baked.Shader == "" || baked.Params == nil || baked.Palette == nil || (baked.SchemaVersion == LayeredVersion && baked.Layers != nil) {
		return baked, nil
	}
	if baked.Layers != nil {
		return baked, errors.New(hasLayers)
	}
	layer := migratedLayer(baked.Shader)
	layer.Params, layer.Palette = maps.Clone(baked.Params), new(*baked.Palette)
	return BakedSection{SchemaVersion: LayeredVersion, Layers: []Layer{layer}, PostChain: slices.Clone(baked.PostChain), Bake: baked.Bake}, nil
}

const hasLayers = "this legacy section already has layers, which a migration would lose"

func migratedLayer(shader string) Layer {
	return Layer{ID: MigratedLayerID, Name: shader, Kind: LayerFill, Shader: shader, Blend: LayerBlendAdditive, Opacity: 1}
}

// Migrate returns a definition's file in the layered form, with every other
// byte as it was. A file with errors is refused with a [*diag.Failure].
func Migrate(name string, data []byte) ([]byte, error) {
	root, found, release := read(name, data)
	defer release()
	if found.HasErrors() {
		return nil, &diag.Failure{Reason: "cannot migrate a file with errors", Found: found}
	}
	lifted, err := lift(root.Get("baked"))
	if err != nil {
		return nil, err
	}
	if lifted == root.Get("baked") {
		return data, nil
	}
	// A postChain that was ignored would now count.
	if found = Format().Check(lifted); found.HasErrors() {
		return nil, &diag.Failure{Reason: "the migrated file would have errors", Found: found.Sorted()}
	}
	return syntax.Encode(lifted.Doc().Source().Text, data)
}

// Resolve returns a checked definition as a game loads it: in the layered form. That may be root itself.
func Resolve(root value.Value) (value.Value, diag.List) {
	lifted, err := lift(root.Get("baked"))
	if failure, refused := errors.AsType[*diag.Failure](err); refused {
		return value.Value{}, failure.Found
	} else if err != nil {
		return value.Value{}, diag.List{root.KeyErrorf(diag.BadValue, "%v", err)}
	}
	return lifted.Doc().Root().Or(root), nil
}

// lift returns the root of a valid file with the section migrated, or the section itself if there is nothing to migrate.
func lift(baked value.Value) (value.Value, error) {
	if baked.Parent().Get("kind").Text() != string(KindBaked) || isLayered(baked) {
		return baked, nil
	}
	if layers := baked.Get("layers"); layers.Exists() && layers.Kind() != value.Null {
		d := layers.KeyErrorf(diag.BadValue, hasLayers).
			WithHint(`to use them, give "schemaVersion": %d; to use the shader, remove them`, LayeredVersion)
		return baked, &diag.Failure{Reason: "cannot migrate", Found: diag.List{d}}
	}
	plan := splice.New(baked.Doc().Root())
	layers := new(value.Doc).New().SetKind(value.List)
	layer, fixed := layers.Append().SetKind(value.Table), migratedLayer(baked.Get("shader").Text())
	layer.Add("id").SetString(fixed.ID)
	layer.Add("name").SetString(fixed.Name)
	layer.Add("kind").SetString(string(fixed.Kind))
	for _, key := range legacyKeys() {
		layer.Add(key).SetSpelt(baked.Get(key))
		plan.Remove(baked.Get(key))
	}
	layer.Add("blend").SetString(string(fixed.Blend))
	layer.Add("opacity").SetNumber(fixed.Opacity)
	plan.Set(baked, []string{"schemaVersion"}, value.Of(LayeredVersion))
	plan.Set(baked, []string{"layers"}, layers)
	root, err := plan.Apply()
	if err != nil {
		return baked, fmt.Errorf("cannot migrate: %w", err)
	}
	return root, nil
}
