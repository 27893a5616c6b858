package scene_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
)

const schemas = `
[component.gear.fields]
tags = { type = "array", default = [] }
weight = { type = "f32", default = 1.0 }
tint = { type = "color", default = 0xFF0000 }
owner = { type = "entity_ref", optional = true }
stats = { type = "table", default = {}, fields = { luck = { type = "i32", default = 7 } } }

[component.notes]

[archetype.sword]
components = ["transform", "gear"]
defaults.gear = { tags = ["sharp"], weight = 10.1 }

[table.camera.fields]
follows = { type = "entity_ref" }
zoom = { type = "f32", default = 1.0 }
`

const armoury = `
[camera]
follows = "rack"

[entities.rack]
archetype = "furniture"
transform.position = { x = 0, y = 2, z = 0 }

[entities.sabre]
archetype = "sword"
parent = "rack"

[entities.club]
gear = { tags = ["blunt", "wood"], stats.luck = 1, owner = "rack", tint = [0, 1, 0] }
notes.age = 12
`

func load(t *testing.T, files map[string]string) (*scene.Loader, *scene.Scene) {
	t.Helper()
	fsys := fstest.MapFS{"schemas/components/a.toml": {Data: []byte(schemas)}}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	registry, found := schema.Load(fsys, schema.LoadOptions{Dirs: []string{"schemas"}})
	loader := scene.NewLoader(fsys, ".", registry)
	s, err := loader.Load("a.scene.toml")
	if err != nil || len(found)+len(loader.Diagnostics) > 0 {
		t.Fatal(err, found, loader.Diagnostics)
	}
	return loader, s
}

func TestQueriesSelectByTheValuesInForce(t *testing.T) {
	loader, s := load(t, map[string]string{"a.scene.toml": armoury})
	for condition, want := range map[string]string{
		`archetype == 'sword'`:                           "sabre",
		`archetype != "sword"`:                           "rack club",
		`parent == ''`:                                   "rack club",
		`name contains 'ab'`:                             "sabre",
		`name < 'rack'`:                                  "club",
		`has gear`:                                       "sabre club",
		`not has gear`:                                   "rack",
		`gear.weight == 10.1`:                            "sabre",
		`gear.weight <= 1`:                               "club",
		`gear.weight != 1`:                               "sabre",
		`gear.weight>=1e0`:                               "sabre club",
		`gear.tags contains 'sharp'`:                     "sabre",
		`gear.tags[1] == 'wood'`:                         "club",
		`gear.tint.r > 0.5`:                              "sabre",
		`gear.stats.luck == 7`:                           "sabre",
		`gear.stats contains 'luck'`:                     "club",
		`transform.position[1] > -0.5`:                   "rack sabre",
		`transform.position.y == 2`:                      "rack",
		`transform.position contains 2`:                  "rack",
		`notes.age > 10`:                                 "club",
		`has notes or has gear and parent == 'rack'`:     "sabre club",
		`(has notes or has gear) and parent == 'rack'`:   "sabre",
		`NOT (has notes OR archetype == 'furniture')`:    "sabre",
		`not not gear.owner == 'rack' and name != 'x y'`: "club",
	} {
		query, err := loader.ParseQuery("entities where " + condition)
		if err != nil {
			t.Errorf("%s: %v", condition, err)
			continue
		}
		var names []string
		for _, e := range query.Select(s) {
			names = append(names, e.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s selects %q, not %q", condition, got, want)
		}

		// A constraint first narrows its query by archetype, which must select the same.
		rule := fmt.Sprintf("[[constraint]]\nname = 'x'\nmessage = '{name}'\nquery = %q\nkind = { type = 'required_component', component = 'door' }", "entities where "+condition)
		_, ruled := load(t, map[string]string{"a.scene.toml": armoury, "schemas/constraints/a.toml": rule})
		names = nil
		for _, d := range ruled.Diagnostics {
			names = append(names, d.Message)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("a constraint where %s looks at %q, not %q", condition, got, want)
		}
	}
}

func TestAQueryCanNest256Deep(t *testing.T) {
	loader, _ := load(t, map[string]string{"a.scene.toml": armoury})
	for _, depth := range []int{256, 257} {
		_, err := loader.ParseQuery("entities where " + strings.Repeat("(", depth) + "has gear" + strings.Repeat(")", depth))
		if (err == nil) != (depth == 256) {
			t.Errorf("%d deep: %v", depth, err)
		}
	}
}

func TestAQueryThatCouldNeverMatchIsRefused(t *testing.T) {
	loader, _ := load(t, map[string]string{"a.scene.toml": armoury})
	for query, want := range map[string]string{
		``:                                           `1:1: error: expected "entities" or "components", got the end`,
		`entites`:                                    `did you mean "entities"?`,
		`entities where`:                             `expected a field`,
		`entities where nmae == 'x'`:                 `did you mean "name"?`,
		`entities where gear == 1`:                   `is a component, not a field`,
		`entities where gaer.weight == 1`:            `1:16: error: unknown component "gaer" (did you mean "gear"?)`,
		`entities where name = 'x'`:                  `did you mean "=="?`,
		`entities where name == x`:                   `put it in quotes: 'x'`,
		`entities where name == 'x`:                  `not closed`,
		`entities where gear.weight == 'x'`:          `of the type f32`,
		`entities where transform.position > 1`:      `as in transform.position[0]`,
		`entities where transform.position[3] == 1`:  `no index 3`,
		`entities where door.style == 'hindged'`:     `did you mean "hinged"?`,
		`entities where door.locked < true`:          `cannot be < true`,
		`entities where (has gear`:                   `expected ")"`,
		`entities where has gear && has door`:        `expected "and", "or" or the end`,
		`entities where name == “x”`:                 `expected a string`,
		"entities where " + strings.Repeat("(", 1e5): `nested more than`,
	} {
		_, err := loader.ParseQuery(query)
		if _, ok := errors.AsType[*diag.Failure](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gives %v; want %s", query, err, want)
		}
	}
}

func TestRenamingFollowsEveryKindOfReference(t *testing.T) {
	_, s := load(t, map[string]string{
		"a.scene.toml":               armoury + "notes.home = 'rack'\nnotes.word = 'rack'\n",
		"schemas/constraints/a.toml": "[[constraint]]\nname = 'x'\nkind = { type = 'reference_valid', field = 'notes.home' }",
	})
	edit, err := s.Entity("rack").Rename("stand")
	if err != nil {
		t.Fatal(err)
	}
	after, added, err := edit.Apply()
	if err != nil || len(added) > 0 {
		t.Fatal(err, added)
	}
	want := strings.ReplaceAll(armoury, "rack", "stand") + "notes.home = 'stand'\nnotes.word = 'rack'\n"
	if got := string(after.Root.Doc().Source().Text); got != want {
		t.Errorf("got\n%s", got)
	}
	if got := after.Table("camera").String(); got != `{ follows = "stand", zoom = 1.0 }` {
		t.Errorf("the camera is %s", got)
	}
}

func TestPrefabsThatExpandPastTheLimitAreRefusedBeforeTheyDo(t *testing.T) {
	const values = 10_000
	var instances strings.Builder
	for i := range scene.MaxExpandedValues/values + 1 {
		fmt.Fprintf(&instances, "prefabs.p%d = { template = 'big', prefix = 'p%d' }\n", i, i)
	}
	_, s := load(t, map[string]string{
		"a.scene.toml":            instances.String(),
		"prefabs/big.prefab.toml": "entities.a.notes.list = [" + strings.Repeat("0,", values) + "]",
	})
	if len(s.Entities) > 0 || len(s.Diagnostics) != 1 || s.Diagnostics[0].Code != diag.Limit {
		t.Errorf("%d entities, and %v", len(s.Entities), s.Diagnostics)
	}
}

func TestAWalkUpFromAnEntityEndsEvenInACycle(t *testing.T) {
	_, s := load(t, map[string]string{"a.scene.toml": "[entities]\na.parent = 'b'\nb.parent = 'a'\n"})
	if top := s.Entity("b").Parent; top.Name != "a" || top.Parent != nil || s.Diagnostics[0].Code != diag.ParentCycle {
		t.Errorf("got %v", s.Diagnostics)
	}
}
