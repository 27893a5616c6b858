package scene_test

import (
	"errors"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/property"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// FuzzScene queries and edits a scene. A condition and its opposite must share out the entities,
// and an edit to one entity must leave the others as they are written.
func FuzzScene(f *testing.F) {
	f.Add(armoury, `has notes or not (gear.weight >= 1e0 and parent == 'rack')`, "gear.tags[1]", "oak")
	f.Add(armoury, `gear.tags contains "sharp" AND transform.position.y != -2`, "transform.position.z", "0.50")
	f.Add("entities = { a = { gear.owner = 'b' }, b.parent = 'a' }", `gear.tint[0] < 1`, `notes."a b".c`, "{ d = [1] }")
	f.Add("[entities.a.gear]\r\nstats = {}\r\n[entities.b]\r\n[entities.a]", `name contains ''`, "gear.stats.luck", "3")
	fsys := fstest.MapFS{"schemas/a.toml": {Data: []byte(schemas)}}
	registry, _ := schema.Load(fsys, schema.LoadOptions{Dirs: []string{"schemas"}})
	f.Fuzz(func(t *testing.T, text, condition, field, word string) {
		root, _, ok := new(syntax.Reader).Parse(&diag.Source{Name: "a.scene.toml", Text: []byte(text)}, syntax.TOML)
		if !ok {
			return
		}
		loader := scene.NewLoader(fsys, ".", registry)
		s := loader.Check(root)
		property.PlacedIn(t, s.Diagnostics, []byte(text))
		requireOpposites(t, loader, s, condition)
		if len(s.Entities) == 0 || s.Diagnostics.HasErrors() {
			return
		}
		e := s.Entities[len(s.Entities)-1]
		if after, _ := applied(t)(e.Set(field, word)); after != nil {
			requireOthersKept(t, s, after, e, 0)
		}
		if after, _ := applied(t)(e.Delete()); after != nil {
			requireOthersKept(t, s, after, e, -1)
		}
		if after, _ := applied(t)(s.Create(scene.NewEntity{Name: word, Archetype: "sword", Parent: e.Name})); after != nil {
			requireOthersKept(t, s, after, nil, 1)
		}
		if after, added := applied(t)(e.Rename(word)); after != nil && !added.HasErrors() {
			if back, _ := applied(t)(after.Entity(word).Rename(e.Name)); back != nil && !value.Equal(back.Root, root) {
				t.Fatalf("renaming there and back gives\n%s", back.Root.Doc().Source().Text)
			}
		}
	})
}

func requireOpposites(t *testing.T, loader *scene.Loader, s *scene.Scene, condition string) {
	query, err := loader.ParseQuery("entities where " + condition)
	if failure, ok := errors.AsType[*diag.Failure](err); ok {
		property.Placed(t, failure.Found, func(string) []byte { return nil })
	}
	opposite, oppositeErr := loader.ParseQuery("entities where not (" + condition + ")")
	if err != nil || oppositeErr != nil {
		return
	}
	selected, rest := query.Select(s), opposite.Select(s)
	for _, e := range s.Entities {
		if slices.Contains(selected, e) == slices.Contains(rest, e) {
			t.Fatalf("%q is in both or neither", e.Name)
		}
	}
}

// applied returns no scene for an edit that is refused. One that is planned must apply.
func applied(t *testing.T) func(*scene.Edit, error) (*scene.Scene, diag.List) {
	return func(edit *scene.Edit, refused error) (*scene.Scene, diag.List) {
		if refused != nil {
			return nil, nil
		}
		after, added, err := edit.Apply()
		if err != nil {
			t.Fatal(err)
		}
		return after, added
	}
}

func requireOthersKept(t *testing.T, before, after *scene.Scene, edited *scene.Entity, more int) {
	changed := func(e *scene.Entity) bool {
		return e != edited && (after.Entity(e.Name) == nil || !value.Equal(after.Entity(e.Name).Table, e.Table))
	}
	if len(after.Entities) != len(before.Entities)+more || slices.ContainsFunc(before.Entities, changed) {
		t.Fatalf("the edit changes another entity:\n%s", after.Root.Doc().Source().Text)
	}
}
