package pack_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/tenon/tenon/internal/property"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

func TestEachFaultOfAManifestIsReportedOnce(t *testing.T) {
	exposing := func(entry string) files { return lamp().manifest(`"objectId": "glow", "field": "visible"`, entry) }
	cases{
		"none":                              {lamp(), ""},
		"broken JSON":                       {lamp().manifest(`"Lamp",`, `"Lamp"`), "syntax component.json:2:1"},
		"a list for a manifest":             {files{"component.json": "[]"}, "bad-type component.json:1:1"},
		"no manifest":                       {files{"Component.json": manifest}, `missing-file … rename "Component.json"`},
		"no name":                           {lamp().manifest(`"name": "Lamp",`, ""), `missing-field … "name"`},
		"a root of another type":            {files{"component.json": `{"name": "A", "root": {"type": "text", "id": "a"}}`}, "root must be a container"},
		"a mistyped type":                   {lamp().manifest(`"sprite"`, `"sprit"`), `bad-enum-value … did you mean "sprite"?`},
		"a nested component":                {lamp().manifest(`"type": "text"`, `"type": "component", "component": "x"`), "nested-component component.json:5:29"},
		"a repeated id":                     {lamp().manifest(`"id": "ok"`, `"id": "label"`), `duplicate-id component.json:6:26 … "label"`},
		"a dot in an id":                    {lamp().manifest(`"id": "ok"`, `"id": "o.k"`), "cannot hold a dot"},
		"too much alpha":                    {lamp().manifest(`"id": "ok"`, `"id": "ok", "alpha": 2`), "out-of-range"},
		"children of a sprite":              {lamp().manifest(`"id": "glow"`, `"id": "glow", "children": []`), `error: sprite object has no field "children"`},
		"an unknown field":                  {lamp().manifest(`"id": "glow"`, `"id": "glow", "visble": true`), `warning … did you mean "visible"?`},
		"a foreign alias":                   {lamp().manifest(`{"alias": "glow"}`, `{"alias": "glw"}`), `unknown-alias component.json:3:55 … did you mean "glow"?`},
		"an empty alias":                    {lamp().manifest(`{"alias": "glow"}`, `{"alias": ""}`), "must not be empty"},
		"an alias of another kind":          {lamp().manifest(`{"alias": "glow"}`, `{"alias": "logoAtlas"}`), "of a Spine atlas, but an image is needed"},
		"a Spine asset's own alias":         {lamp().manifest(`"logoSkeleton"`, `"logo"`), `did you mean "logoSkeleton"?`},
		"the reserved alias":                {lamp().manifest(`"assets": [`, `"assets": [{"alias": "script", "files": ["glow.png"]}, `), "kept for the script"},
		"a repeated alias":                  {lamp().manifest(`"assets": [`, `"assets": [{"alias": "glow", "files": ["glow.png"]}, `), `two assets give the alias "glow"`},
		"an alias that a Spine asset gives": {lamp().manifest(`"logo.png"]}`, `"logo.png"]}, {"alias": "logoAtlas", "files": ["glow.png"]}`), `two assets give the alias "logoAtlas"`},
		"an unknown target":                 {lamp().manifest(`["label"]`, `["lable"]`), `unknown-object … did you mean "label"?`},
		"a button that does nothing":        {lamp().manifest(`"action": "toggle", "targets": ["label"]`, ""), `needs an "action" to run or an "event"`},
		"an unknown animation":              {lamp().manifest(`"spin"`, `"spn"`), `no animation "spn" … did you mean "spin"?`},
		"an unknown slot":                   {lamp().manifest(`"hand"`, `"foot"`), `component.json:5:11 … no slot "foot" … its slots: hand`},
		"an unknown skin":                   {lamp().manifest(`"animation": "spin"`, `"skin": "Gold"`), `did you mean "gold"?`},

		"an exposed field that is not written": {exposing(`"objectId": "label", "field": "size"`), ""},
		"an exposed part of a field":           {exposing(`"objectId": "label", "field": "transform.position.x"`), ""},
		"an exposed field of another type":     {exposing(`"objectId": "glow", "field": "text"`), `unknown-field … "glow" has no field "text"`},
		"an exposed field of no object":        {exposing(`"objectId": "gloww", "field": "visible"`), `unknown-object … did you mean "glow"?`},
		"an exposed id":                        {exposing(`"objectId": "glow", "field": "id"`), "cannot be exposed"},
		"an exposed part of nothing":           {exposing(`"objectId": "glow", "field": "size.width"`), "expose it whole"},
		"a field exposed twice":                {exposing(`"objectId": "ok", "field": "text"}, {"objectId": "ok", "field": "text"`), "exposed twice"},
		"a field exposed within another":       {exposing(`"objectId": "ok", "field": "style.color"}, {"objectId": "ok", "field": "style"`), "as part of"},
	}.run(t)
}

func TestDefaultsAreFilled(t *testing.T) {
	pkg, _ := check(t, lamp().list())
	got, _ := pack.Objects(pkg.Root)[1].MarshalJSON()
	want := `{"type": "sprite", "id": "glow", "visible": true, "alpha": 1, "transform": {"position": {"x": 0, "y": 0}, "rotationDeg": 0, ` +
		`"scale": {"x": 1, "y": 1}}, "texture": {"alias": "glow"}, "anchor": {"x": 0, "y": 0}}`
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Error(diff)
	}
	if exposed := pkg.Exposed[0]; exposed.Key() != "glow.visible" || !exposed.Default.Bool() {
		t.Errorf("%s is exposed with the default %s", exposed.Key(), exposed.Default)
	}
}

func TestOverridesAreCheckedAsTheObjectsAre(t *testing.T) {
	pkg, _ := check(t, lamp().manifest(`"field": "visible"`, `"field": "texture"}, {"objectId": "logo", "field": "animation"`).list())
	for want, overrides := range map[string]map[string]any{
		`does not expose "glow.alpha"`: {"glow.alpha": 1},
		"expected a table":             {"glow.texture": "glow"},
		"unknown-alias":                {"glow.texture": map[string]string{"alias": "other"}},
		`no animation "jump"`:          {"logo.animation": "jump"},
	} {
		_, found := pkg.Overrides(value.Of(overrides))
		expect(t, found, want)
	}
}

func TestAnOutlineOpensOnlyTheManifest(t *testing.T) {
	list := lamp().without("logo.png").with("notes.txt", "").with("lamp.ts", "").list()
	for i := range list {
		if list[i].Name() != pack.ManifestName {
			list[i].Open = func() (io.ReadCloser, error) { return nil, errors.New("not uploaded yet") }
		}
	}
	pkg, found := pack.Outline(list)
	expect(t, found, `missing-file … "logo.png"`, "unlisted-file notes.txt")
	if !slices.Equal(pkg.Assets[1].Missing, []string{"logo.png"}) || pkg.Script.File.Name() != "lamp.ts" || len(pkg.Unlisted) != 1 {
		t.Errorf("missing %v, script %v, unlisted %v", pkg.Assets[1].Missing, pkg.Script.File.Path, pkg.Unlisted)
	}
}

func TestAGameCanAddATypeOfObject(t *testing.T) {
	object := pack.NewObjectFormat(schema.Record("component", schema.Required("version", schema.Int())))
	group := map[string]any{"type": "container", "id": "a", "children": []any{map[string]any{"type": "component", "id": "b", "alpha": 0.5}}}
	expect(t, object.Check(value.Of(group)), `component object needs the field "version"`)
}

func TestAnyDamageToATextFileIsSurvived(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"null", "[]", "{}", `""`, "-1", `"glow"`, `["a"]`, `[{}]`, `{"a": [1]}`, `"container"`, `"../x"`})
	property.Check(t, func(r *rapid.T) {
		damaged := lamp()
		name := rapid.SampledFrom([]string{"component.json", "logo.json"}).Draw(r, "file")
		pkg, _ := pack.Outline([]pack.File{pack.FileOf("component.json", []byte(damaged[name]))})
		values := []value.Value{pkg.Manifest}
		for i := 0; i < len(values); i++ {
			values = slices.AppendSeq(values, values[i].Members())
		}
		span := rapid.SampledFrom(values).Draw(r, "value").Span()
		damaged[name] = damaged[name][:span.Start] + pieces.Draw(r, "replacement") + damaged[name][span.End:]
		pkg, found := check(t, damaged.list())
		for _, d := range found {
			if d.File == "" || strings.Contains(d.Message, "%!") {
				r.Errorf("malformed: %v", d)
			}
		}
		if !strings.Contains(pkg.Declarations(), "defineComponent") {
			r.Error("no declarations")
		}
	})
}
