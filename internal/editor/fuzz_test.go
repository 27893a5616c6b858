package editor_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/editor"
	"github.com/tenon/tenon/internal/property"
)

// FuzzEditor asks everything at a cursor in half-typed text. Each answer must mark whole characters of the
// text, a completion must replace text at the cursor, and a rename must be made of edits that lie apart.
func FuzzEditor(f *testing.F) {
	names := []string{hall, torch, gear, effect, "data/recipes.toml", "schemas/scene/ambience.toml"}
	f.Add(uint8(0), "[entities.\"門\"]\nparent = \"", "\n[entities.b]\ndoor = { style = 'hinged', locked = true } # note")
	f.Add(uint8(0), "[entities.a]\r\nhealth.resists = ['''x''', ]\r\n[entities.b]\r\nparent = 'a", "'\r\n[prefabs.p]\r\ntemplate = 'torch'")
	f.Add(uint8(1), "[entities.a]\n[entities.", "b]\nparent = \"${PREFIX}_a\"")
	f.Add(uint8(2), `[{"id": "bone_cl`, `ub", /* [ */ "type": "key"}, {"type": "potion", "name": "\u00e9"`)
	f.Add(uint8(3), `{"kind": "baked", "baked": {"layers": [{"blend": `, "}]}} // end")
	f.Add(uint8(4), "[[recipe]]\nneeds = { bone = 1, mo", "ss = 1 }\n[[recipe]]")
	f.Add(uint8(5), "[table.ambience.fields]\nfog = { type = \"f3", "2\", min = 0 }\n[[constraint]]\nkind.type = ")
	dungeon := property.Folder(f, os.DirFS("../../examples/dungeon"))
	maps.DeleteFunc(dungeon, func(name string, _ *fstest.MapFile) bool { return strings.HasPrefix(name, "scenes/crypt") })
	w := tenon.NewWorkspace(dungeon, tenon.Options{}, nil)
	f.Fuzz(func(t *testing.T, which uint8, before, after string) {
		// An editor sends only Unicode, and no byte-order mark.
		name, text, cursor := names[int(which)%len(names)], before+after, len(before)
		if !utf8.ValidString(before) || !utf8.ValidString(after) || strings.HasPrefix(text, "\ufeff") {
			return
		}
		w.Edit(name, []byte(text))
		defer w.Revert(name)
		_, _ = w.Check(t.Context())
		d := w.Document(name)
		if d == nil {
			return
		}
		within := func(what string, span diag.Span) {
			if span.Start < 0 || span.Start > span.End || span.End > len(text) || !utf8.ValidString(text[span.Start:span.End]) {
				t.Fatalf("%s is at %v", what, span)
			}
		}
		if replaced, all := editor.Complete(d, cursor); len(all) > 0 {
			if within("a completion", replaced); cursor < replaced.Start || cursor > replaced.End {
				t.Fatalf("a completion at %d replaces %v", cursor, replaced)
			}
		}
		_, hovered := editor.Hover(d, cursor)
		within("a hover", hovered)
		places := slices.Concat(editor.Definition(w, d, cursor), editor.References(w, d, cursor, true))
		for _, symbol := range editor.Symbols(d) {
			places = append(places, symbol.At, symbol.Extent)
		}
		edits, _ := editor.Rename(w, d, cursor, "new name")
		for i, edit := range edits {
			places = append(places, edit.Location)
			if slices.ContainsFunc(edits[:i], func(e diag.Edit) bool {
				return e.File == edit.File && e.Span.Start < edit.Span.End && edit.Span.Start < e.Span.End
			}) {
				t.Fatalf("a rename's edits overlap: %v", edits)
			}
		}
		for _, at := range places {
			if at.File == name {
				within("a place", at.Span)
			}
		}
	})
}
