package editor_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/editor"
	"github.com/tenon/tenon/internal/syntax/splice"
)

func TestRenamingWhatASchemaDeclaresWritesWasAndMigrates(t *testing.T) {
	const schemas, scene = "schemas/game.toml", "a.scene.toml"
	texts := map[string]string{
		schemas: `[component.life.fields]
hp = "i32"
side = { type = "enum", values = ["wild", "tame"], default = "wild", was = "team" }

[archetype.wolf]
components = ["life"]
defaults.life.hp = 8
`,
		scene: "[entities.grey]\narchetype = \"wolf\"\nlife = { hp = 2, side = \"wild\" }\n",
	}
	for _, c := range []struct{ file, at, to, inSchema, inScene string }{
		{scene, "hp", "points", `points = { type = "i32", was = "hp" }`, "{ points = 2"},
		{schemas, "hp", "points", "defaults.life.points = 8", "{ points = 2"},
		{scene, "side", "camp", `was = ["team", "side"]`, "camp = "},
		{scene, "side", "team", `was = "side"`, "team = "},
		{scene, "life", "vitals", `was = "life"`, "vitals = {"},
		{scene, "wolf", "hound", `was = "wolf"`, `"hound"`},
		{scene, "wild", "feral", `[{ value = "feral", was = "wild" }, "tame"], default = "feral"`, `"feral"`},
		{scene, "hp", "side", "", `"side" is not a free name`},
		{scene, "wild", "tame", "", "this would add errors"},
	} {
		fsys := fstest.MapFS{schemas: {Data: []byte(texts[schemas])}, scene: {Data: []byte(texts[scene])}}
		w := tenon.NewWorkspace(fsys, tenon.Options{}, nil)
		_, _ = w.Check(t.Context())
		edits, err := editor.Rename(w, w.Document(c.file), strings.Index(texts[c.file], c.at)+1, c.to)
		if err != nil {
			if c.inSchema != "" || !strings.Contains(err.Error(), c.inScene) {
				t.Errorf("%s to %s: %v", c.at, c.to, err)
			}
			continue
		}
		for name, want := range map[string]string{schemas: c.inSchema, scene: c.inScene} {
			text := splice.Text(fsys[name].Data, slices.DeleteFunc(slices.Clone(edits), func(e diag.Edit) bool { return e.File != name }))
			if w.Edit(name, text); !strings.Contains(string(text), want) {
				t.Errorf("%s to %s gives\n%s", c.at, c.to, text)
			}
		}
		if report, err := w.Check(t.Context()); err != nil || len(report.Diagnostics) > 0 {
			t.Errorf("%s to %s leaves %v, %v", c.at, c.to, report, err)
		}
	}
}
