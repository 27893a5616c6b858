package tenon_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/conformance"
	"github.com/tenon/tenon/internal/evolve"
	"github.com/tenon/tenon/internal/property"
	"github.com/tenon/tenon/value"
)

type texts map[string]string

func (files texts) open(t rapid.TB) *tenon.Project {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	p, err := tenon.Open(fsys, tenon.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (files texts) with(name, old, replacement string) texts {
	changed := maps.Clone(files)
	changed[name] = strings.ReplaceAll(files[name], old, replacement)
	return changed
}

const schemaFile = "schemas/game.toml"

var village = texts{
	"tenon.toml": "[[data]]\nfiles = ['items.json']\nspec = 'item'",
	"items.json": `[{"id": "axe"}, {"id": "saw", "worth": 2}]`,
	schemaFile: `[component.life.fields]
hp = { type = "i32", default = 5, max = 99 }
side = { type = "enum", values = ["wild", "tame"], optional = true }
holds = { type = "ref", to = "item", optional = true }
pack = { type = "array", element = "item", optional = true }
[component.aura]
[table.sky]
[archetype.wolf]
components = ["life"]
defaults.life.hp = 8
[record.spare]
[record.item.fields]
id = "string"
worth = { type = "i32", default = 1 }
`,
	"a.scene.toml": `[sky]
[entities]
grey = { archetype = "wolf" }
cow = { life = { hp = 50, side = "tame", holds = "axe" }, aura = {} }
hen = { life = { pack = [{ id = "egg" }] } }
`,
}

// Each fixture turns the village into its next version. touched are the places that the one change must list.
var fixtures = []struct {
	rule                    diag.Code
	file, old, new, touched string
}{
	{diag.FieldRemoved, schemaFile, "side = {", "#", "entity cow"},
	{diag.FieldRemoved, schemaFile, "worth = {", "#", "record saw"},
	{diag.ComponentRemoved, schemaFile, "[component.aura]", "", "entity cow"},
	{diag.TableRemoved, schemaFile, "[table.sky]", "", "table sky"},
	{diag.RecordRemoved, schemaFile, "[record.spare]", "", ""},
	{diag.ArchetypeRemoved, schemaFile, "archetype.wolf", "archetype.dog", "entity grey"},
	{diag.IDRemoved, "items.json", "axe", "adze", "reference"},
	{diag.ValueRemoved, schemaFile, `, "tame"`, "", "entity cow"},
	{diag.FieldRequired, schemaFile, `"tame"], optional = true`, `"tame"]`, "entity grey, entity hen"},
	{diag.FieldRequired, schemaFile, "default = 5, ", "", "entity hen"},
	{diag.FieldRequired, schemaFile, `id = "string"`, "id = 'string'\nname = 'string'", "entity hen, record axe, record saw"},
	{diag.TypeNarrowed, schemaFile, `"item", optional = true }` + "\n[comp", `"string", optional = true }` + "\n[comp", "entity hen"},
	{diag.RangeNarrowed, schemaFile, "99", "20", "entity cow"},
	{diag.ConstraintAdded, schemaFile, "[table.sky]", "[table.sky]\n[[constraint]]\nname = 'c'\nkind = { type = 'value_range', field = 'life.hp', max = 9 }", "place"},
	{diag.TypeWidened, schemaFile, `hp = { type = "i32"`, `hp = { type = "f64"`, ""},
	{diag.DefaultChanged, schemaFile, "default = 5", "default = 6", "entity hen"},
	{diag.DefaultChanged, schemaFile, "hp = 8", "hp = 9", "entity grey"},
	{diag.DefaultChanged, schemaFile, "default = 1", "default = 3", "entity hen, record axe"},
	{diag.PartsChanged, schemaFile, `["life"]`, `["life", "aura"]`, "entity grey"},
	{diag.NameChanged, schemaFile, "hp = {", "points = { was = 'hp',", "entity cow"},
	{diag.NameChanged, schemaFile, "component.aura]", "component.glow]\nwas = 'aura'", "entity cow"},
	{diag.NameChanged, schemaFile, `"tame"`, `{ value = "kept", was = "tame" }`, "entity cow"},
	{diag.NameChanged, "items.json", `"axe"`, `"adze", "was": "axe"`, "reference"},
}

func TestEachRuleFindsItsChangeAndTheContentThatItTouches(t *testing.T) {
	// The rules for packages have their fixture in the script diff-of-packages.
	covered := map[diag.Code]bool{diag.ExposedRemoved: true, diag.ObjectRemoved: true}
	for _, f := range fixtures {
		covered[f.rule] = true
		report, err := village.with(f.file, f.old, f.new).open(t).Diff(t.Context(), village.open(t))
		if err != nil || len(report.Diagnostics) != 1 {
			t.Errorf("%s by %q: got %v, %v", f.rule, f.new, report, err)
			continue
		}
		var touched []string
		for _, place := range report.Diagnostics[0].Related {
			touched = append(touched, place.Message)
		}
		if got := strings.Join(touched, ", "); report.Diagnostics[0].Code != f.rule || got != f.touched {
			t.Errorf("%s by %q: got %s, which touches %q", f.rule, f.new, report.Diagnostics[0].Code, got)
		}
	}
	for _, rule := range evolve.Rules {
		if !covered[rule.ID] {
			t.Errorf("the rule %s has no fixture", rule.ID)
		}
	}
}

var (
	someTypes = []string{
		`"i32"`, `"i64"`, `"f32"`, `"f64"`, `"i32", min = 0`, `"f32", min = 0, max = 5`, `"f64", max = 500`, `"bool"`, `"any"`,
		`"string"`, `"string", max_length = 1`, `"string", pattern = "^a"`, `"entity_ref"`, `"string|i32"`, `"entity_ref|string"`, `"f32|vec2"`,
		`"enum", values = ["a"]`, `"enum", values = ["a", "bb"]`, `"i32", values = [1, 7]`, `"vec2"`, `"vec2", min = 2`, `"vec3"`, `"color"`,
		`"array"`, `"array", unique = true`, `"array", element = "i32"`, `"array", element = "f32", min_length = 3`, `"table"`, `"map"`,
		`"map", element = "i32"`, `"map", keys = { type = "enum", values = ["x"] }`, `"table", fields = { x = "i32" }`,
		`"table", fields = { x = "f32", y = { type = "i32", optional = true } }`, `"table", fields = { x = "i32", y = "i32" }`,
	}
	someValues = []string{
		"1", "7", "-3", "0.5", "1e300", "9000000000", "true", `"a"`, `"bb"`, `"e"`, "[1, 2]", "[1, 2, 3]", "[]", `["a", "a"]`, "{}", "{ x = 1 }", "{ x = 1, y = 2 }",
	}
	somePresences = []string{"", ", optional = true", ", default = 1", `, default = "a"`}
	someExtras    = []string{"", "g = 'i32'", "g = { type = 'i32', default = 1 }", "g = { type = 'entity_ref', default = 'z' }"}
	someKinds     = []string{"components = []", "components = ['c']", "components = ['c']\ndefaults.c.f = 1"}
)

func TestAChangeThatDiffPassesLeavesValidContentValid(t *testing.T) {
	contents := []string{"c = {}", "archetype = 'k'"}
	for _, v := range someValues {
		contents = append(contents, "c.f = "+v)
	}
	// faulty gives the files that have a finding.
	faulty := func(rt *rapid.T, p *tenon.Project) map[string]bool {
		report, err := p.Check(t.Context())
		if err != nil {
			rt.Fatal(err)
		}
		files := map[string]bool{}
		for _, d := range report.Diagnostics {
			files[d.File] = true
		}
		return files
	}
	project := func(rt *rapid.T, parts [4]string) *tenon.Project {
		files := texts{schemaFile: fmt.Sprintf("[component.c.fields]\nf = { type = %s%s }\n%s\n[archetype.k]\n%s\n", parts[0], parts[1], parts[2], parts[3])}
		for _, text := range contents {
			files[fmt.Sprintf("%x.scene.toml", text)] = "[entities.e]\n" + text
		}
		return files.open(rt)
	}
	choices, passed := [4][]string{someTypes, somePresences, someExtras, someKinds}, 0
	property.Check(t, func(rt *rapid.T) {
		var parts [4]string
		for i := range parts {
			parts[i] = rapid.SampledFrom(choices[i]).Draw(rt, "part")
		}
		before := project(rt, parts)
		invalid, changed := faulty(rt, before), rapid.IntRange(0, len(parts)-1).Draw(rt, "changed")
		for _, parts[changed] = range choices[changed] {
			after := project(rt, parts)
			if report, err := after.Diff(t.Context(), before); err != nil {
				rt.Fatal(err)
			} else if invalid[schemaFile] || report.Diagnostics.HasErrors() {
				continue
			}
			passed++
			for name := range faulty(rt, after) {
				if !invalid[name] && name != schemaFile {
					rt.Fatalf("the change to %q passed, and broke %s", parts, name)
				}
			}
		}
	})
	if passed == 0 {
		t.Error("no change passed, so nothing was shown")
	}
}

func TestRenamingPositionInFlintChangesOnlyThoseKeys(t *testing.T) {
	const file = "schemas/components/transform.toml"
	dir, text := t.TempDir(), string(conformance.Read(t, conformance.Dir(t, "flint"), file))
	if err := os.CopyFS(dir, os.DirFS(conformance.Dir(t, "flint"))); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	findings, resolved := findingsAndScenes(t)
	if err := os.WriteFile(file, []byte(strings.Replace(text, "position = {", `placement = { was = "position",`, 1)), 0o666); err != nil {
		t.Fatal(err)
	}
	migration, err := tenon.Migrate(t.Context(), os.DirFS("."), tenon.Options{})
	if err != nil || len(migration.Changes) == 0 || len(migration.Left) > 0 {
		t.Fatalf("got %v, %v", migration, err)
	}
	undo := strings.NewReplacer("placement", "position").Replace
	for _, change := range migration.Changes {
		if undo(string(change.After)) != undo(string(change.Before)) {
			t.Errorf("more than keys changed in %s", change.Name)
		}
		if err := os.WriteFile(change.Name, change.After, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	findingsAfter, resolvedAfter := findingsAndScenes(t)
	if !slices.Equal(findings, findingsAfter) {
		t.Errorf("the findings were\n%q\nand are\n%q", findings, findingsAfter)
	}
	if undo(resolvedAfter) != undo(resolved) || strings.Contains(resolvedAfter, "transform = { position") || resolvedAfter == resolved {
		t.Error("the resolved values are not the same under the new name")
	}
}

// findingsAndScenes returns the findings of the project in the working directory, by line, and its scenes as a game reads them.
func findingsAndScenes(t *testing.T) (findings []string, resolved string) {
	p, err := tenon.Open(os.DirFS("."), tenon.Options{})
	if err != nil {
		t.Fatal(err)
	}
	report, err := p.Check(t.Context())
	names, _ := p.SceneFiles()
	if err != nil || len(names) == 0 {
		t.Fatal(err, names)
	}
	for _, d := range report.Diagnostics {
		findings = append(findings, d.FileLine()+" "+string(d.Code))
	}
	for _, name := range names {
		if s, err := p.LoadScene(name); err == nil {
			for _, table := range s.TableNames() {
				resolved += s.Table(table).String()
			}
			for _, e := range s.Entities {
				resolved += e.Name + e.ResolveInto(value.NewTable()).String()
			}
		}
	}
	return findings, resolved
}
