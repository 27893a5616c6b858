package tenon_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/property"
	"github.com/tenon/tenon/internal/syntax"
)

// FuzzProject changes one file of the dungeon: a schema, a scene, a prefab, data, Lua or the settings.
// Findings must be placed, fixes must parse and settle, and a project without errors must export.
func FuzzProject(f *testing.F) {
	dungeon := property.Folder(f, os.DirFS("examples/dungeon"))
	maps.DeleteFunc(dungeon, func(name string, _ *fstest.MapFile) bool {
		return strings.HasSuffix(name, ".scene.toml") && !strings.Contains(name, "hall")
	})
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(dungeon)), func(name string) bool { return strings.HasSuffix(name, ".svg") })
	for i, name := range names {
		f.Add(uint8(i), dungeon[name].Data)
		if broken, err := fs.ReadFile(os.DirFS("examples/dungeon-broken"), name); err == nil {
			f.Add(uint8(i), broken)
		}
	}
	f.Add(uint8(slices.Index(names, "scenes/hall.scene.toml")), []byte("[entities]\na.archetype = 'Room'\nb = { Brain = { habit = 'GUARD', sight = 1 } }"))
	f.Fuzz(func(t *testing.T, which uint8, text []byte) {
		fsys := maps.Clone(dungeon)
		fsys[names[int(which)%len(names)]] = &fstest.MapFile{Data: text}
		report, changes, err := tenon.Fix(t.Context(), fsys, tenon.Options{})
		if err != nil || slices.ContainsFunc(report.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == diag.Limit }) {
			return
		}
		for _, change := range changes {
			fsys[change.Name] = &fstest.MapFile{Data: change.After}
			if parses(change.Name, change.Before) && !parses(change.Name, change.After) {
				t.Fatalf("the fixes break %s:\n%s", change.Name, change.After)
			}
		}
		property.Placed(t, report.Diagnostics, func(name string) []byte {
			if source, err := new(syntax.Reader).Source(fsys, name); err == nil {
				return source.Text
			}
			return nil
		})
		if len(changes) > 0 {
			if _, more, err := tenon.Fix(t.Context(), fsys, tenon.Options{}); err != nil || len(more) > 0 {
				t.Fatalf("a second run fixes more: %s %v", more, err)
			}
		}
		if !report.Diagnostics.HasErrors() {
			if exported, err := must(tenon.Open(fsys, tenon.Options{})).Export(t.Context()); err != nil || !json.Valid(exported) {
				t.Fatalf("it checks, but does not export: %v\n%s", err, exported)
			}
		}
	})
}

func parses(name string, raw []byte) bool {
	_, _, ok := new(syntax.Reader).ParseBytes(name, raw, syntax.FormatOf(name))
	return ok
}
