package editor_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/editor"
)

// open gives a file of the dungeon a text, in which ¦ is the cursor. A text that
// begins with … is instead the part of the saved file that the cursor is in.
func open(t *testing.T, name, text string) (*tenon.Workspace, *tenon.Document, int) {
	t.Helper()
	if part, ok := strings.CutPrefix(text, "…"); ok {
		saved, _ := os.ReadFile("../../examples/dungeon/" + name)
		text = strings.Replace(string(saved), strings.Replace(part, "¦", "", 1), part, 1)
	}
	before, after, _ := strings.Cut(text, "¦")
	w := tenon.NewWorkspace(os.DirFS("../../examples/dungeon"), tenon.Options{}, nil)
	_, _ = w.Check(t.Context())
	w.Edit(name, []byte(before+after))
	_, _ = w.Check(t.Context())
	d := w.Document(name)
	if d == nil {
		t.Fatalf("%s is no document", name)
	}
	return w, d, len(before)
}

const (
	hall   = "scenes/hall.scene.toml"
	torch  = "prefabs/torch.prefab.toml"
	gear   = "data/items/gear.json"
	effect = "effects/new.vfx.json"
)

func TestCompletionWorksInHalfTypedFiles(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{hall, "[entities.a.door]\nlocked = true\n¦", "style = |open_angle = |key = "},
		{hall, "[entities.a.door]\nsty¦\n[entities.b]", "style = |locked = |open_angle = |key = "},
		{hall, "[entities.a.door]\nst¦le = 1", "style|locked|open_angle|key"},
		{hall, "[entities.a.door]\r\nstyle = ¦\r\n", `"hinged"|"sliding"|"rotating"`},
		{hall, "[entities.a.door]\nstyle = 'sl¦", `'hinged'|'sliding'|'rotating'`},
		{hall, "[entities.a]\ndoor = { style = \"hinged\", locked = ¦", "true|false"},
		{hall, "[entities.a]\nlever.¦", "opens = |once = "},
		{hall, "[entities.a]\nhealth.resists = [\"fire\",\n  \"¦\"]", `"fire"|"frost"|"poison"`},
		{hall, "[entities.a]\nhealth.resists = ¦", ""},
		{hall, "[entities.\"門 🕯\"]\nparent = \"¦\n[entities.b]\n[prefabs.p]\ntemplate = 'torch'\nprefix = 'p'", `"門 🕯"|"b"|"p_post"|"p_flame"`},
		{hall, "[entities.a]\nbrain.route = [\n[entities.b.loot]\ntable = ¦", `"bones"|"sexton"`},
		{hall, "[prefabs.p]\ntemplate = \"¦", `"torch"`},
		{hall, "[¦", "scene|ambience|entities|prefabs"},
		{hall, "[entities.a]\n[entities.¦]", "a"},
		{hall, "[prefabs.p.overrides.flame.light]\neffect = ¦", `"bone_dust"|"torch_flame"`},
		{hall, "[entities.a.door]\n# style = ¦", ""},
		{torch, "[entities.a]\n[entities.b]\nparent = ¦", `"${PREFIX}_a"|"${PREFIX}_b"`},
		{gear, `[{"id": "a", "type": "key"}, {"type": "potion", "name": "b", "¦`, `"id": |"icon": |"price": |"heals": `},
		{gear, "[{\"type\":\n ¦}]", `"weapon"|"potion"|"material"|"key"`},
		{"data/loot.json", `{"a": {"drops": [{"chance": 1, /* "x": [ */ "item": "¦"}]}}`, `"bone"|"bone_club"|"crypt_key"|"moss"|"tonic"`},
		{"data/recipes.toml", "[[recipe]]\nneeds = { bone = 1, moss = 1 }\n[[recipe]]\nneeds = { tonic = 1, ¦ }", "bone = |bone_club = |crypt_key = |moss = "},
		{effect, `{"kind": "baked", "baked": {"schemaVersion": 2, "layers": [{"blend": ¦`, `"additive"|"alpha"|"multiply"|"screen"|"erase"`},
		{effect, `{"kind": "baked", "baked": {"bake": {"tileSize": ¦}}}`, "16|32|64|128|256|512"},
		{effect, "¦", ""},
		{"tenon.toml", "[lua]\nfiles = []\n¦", "preset = "},
		{"schemas/scene/ambience.toml", "[[constraint]]\nseverity = ¦", `"error"|"warning"|"info"`},
	} {
		_, d, at := open(t, c.name, c.text)
		_, completions := editor.Complete(d, at)
		var texts []string
		for _, completion := range completions {
			texts = append(texts, completion.Text)
		}
		if got := strings.Join(texts, "|"); got != c.want {
			t.Errorf("%q offers %s, not %s", c.text, got, c.want)
		}
	}
}

func TestNoQuestionAtAnyPlaceOfACutShortFilePanics(t *testing.T) {
	for _, name := range []string{hall, torch, gear, "data/recipes.toml", "effects/bone_dust.vfx.json", "schemas/records/items.toml"} {
		saved, _ := os.ReadFile("../../examples/dungeon/" + name)
		w, _, _ := open(t, name, string(saved))
		answers := 0
		for at := 0; at < len(saved); at += 7 {
			w.Edit(name, saved[:at])
			_, _ = w.Check(t.Context())
			d := w.Document(name)
			_, completions := editor.Complete(d, at)
			hover, _ := editor.Hover(d, at/2)
			_, _, _ = editor.Renamable(d, at/2)
			answers += len(completions) + len(hover) + len(editor.Symbols(d))
		}
		if answers == 0 {
			t.Errorf("%s gets no answers", name)
		}
	}
}

func TestHoverGivesTheTypeTheRangeAndEachSource(t *testing.T) {
	_, d, at := open(t, hall, "…overrides.flame.light.re¦ach")
	got, _ := editor.Hover(d, at)
	want := "`reach: f32 = 4.0`\n\nIn metres\n\n0.5 to 30.0\n\nDeclared at schemas/components/fittings.toml:6\n\n" +
		"- `light.reach = 8.0` from the override (scenes/hall.scene.toml:58)\n" +
		"- `light.reach = 5.0` from the prefab (prefabs/torch.prefab.toml:14), overridden\n" +
		"- `light.reach = 4.0` from the default (schemas/components/fittings.toml:6), overridden"
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func lines(places []diag.Location) string {
	var texts []string
	for _, at := range places {
		texts = append(texts, at.FileLine())
	}
	return strings.Join(texts, " ")
}

func TestDefinitionsAndReferencesCrossFiles(t *testing.T) {
	for _, c := range []struct{ name, text, definition, references string }{
		{hall, `…opens = "ga¦te"`, hall + ":21", hall + ":37"},
		{hall, `…archetype = "skel¦eton"`, "schemas/archetypes/dungeon.toml:5", "scenes/crypt.scene.toml:32 " + hall + ":40"},
		{hall, `…template = "tor¦ch"`, torch + ":1", ""},
		{hall, "…hab¦it", "schemas/components/creatures.toml:12", "scenes/crypt.scene.toml:35 " + hall + ":47"},
		{torch, `…"${PREFIX}_po¦st"`, torch + ":5", torch + ":12"},
		{"scenes/crypt.scene.toml", `…"crypt¦_key"`, gear + ":3", "data/loot.json:3 scenes/crypt.scene.toml:21"},
		{"data/recipes.toml", "…{ mo¦ss", "data/items/supplies.json:3", "data/loot.json:2 data/recipes.toml:7"},
	} {
		w, d, at := open(t, c.name, c.text)
		if got := lines(editor.Definition(w, d, at)); got != c.definition {
			t.Errorf("%s is defined at %s, not %s", c.text, got, c.definition)
		}
		if got := lines(editor.References(w, d, at, false)); got != c.references {
			t.Errorf("%s is used at %s, not %s", c.text, got, c.references)
		}
	}
}

func TestRenamingRewritesEveryMentionOrSaysWhyNot(t *testing.T) {
	for _, c := range []struct{ name, text, to, want string }{
		{hall, "…[entities.ga¦te]", "wicket", "21:wicket 25:wicket 28:wicket 37:\"wicket\" "},
		{"data/loot.json", `…"bon¦es"`, "old bones", `2:"old bones" 2:, "was": "bones" 42:"old bones" 10:"old bones" `},
		{"data/recipes.toml", "…{ mo¦ss", "lichen", `3:"lichen" 3:, "was": "moss" 2:"lichen" 7:lichen `},
		{"data/recipes.toml", "…{ mo¦ss", "bone", `"bone" is not a free item id`},
		{"data/recipes.toml", "…{ mo¦ss", "Old Moss", `"Old Moss" is no valid item id (string; matches ^[a-z][a-z0-9_]*$)`},
		{hall, "…[entities.ga¦te]", "hero", `there is already an entity named "hero", at scenes/hall.scene.toml:14`},
		{hall, "[entities.ga¦te]\n[", "wicket", "mend the syntax of scenes/hall.scene.toml first"},
		{hall, "[entities.a.transform]\nposi¦tion = [0, 0, 0]", "place", "only entities, the ids of records, and what the project's TOML schemas declare can be renamed"},
	} {
		w, d, at := open(t, c.name, c.text)
		edits, err := editor.Rename(w, d, at, c.to)
		got := ""
		for _, edit := range edits {
			got += fmt.Sprintf("%d:%s ", edit.Line, edit.NewText)
		}
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s gives %s, not %s", c.text, got, c.want)
		}
	}
}
