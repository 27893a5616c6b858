package vfx_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/tenon/tenon/internal/property"
	"github.com/tenon/tenon/vfx"
)

const (
	head    = `"id": "fx", "name": "Fx", "category": "muzzle"`
	bake    = `"bake": {"frameCount": 8, "tileSize": 64, "loopMode": "loop", "fps": 30}`
	palette = `[[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]]`
)

var bases = map[string]string{
	"legacy": `{` + head + `, "kind": "baked", "baked": {"shader": "ring", "params": {"r": 0.5}, "palette": ` + palette + `, ` + bake + `}}`,
	"layered": `{` + head + `, "kind": "baked", "baked": {"schemaVersion": 2, ` + bake + `, "postChain": [{"kind": "bloom", "params": {"a": 1}}], "layers": [
		{"id": "a", "kind": "shape", "blend": "alpha", "opacity": 0.5, "palette": ` + palette + `},
		{"id": "b", "kind": "glow", "blend": "screen", "opacity": 1, "mask": {"source": "layerAlpha", "targetId": "a"}, "animation": {"phase": 0.5, "freq": 2}}]}}`,
	"live": `{` + head + `, "kind": "live_shader", "live": {"fragGlsl": "uniform highp float u_a; uniform vec2 u_b;", "blendMode": "alpha",
		"uniformSchema": [{"name": "u_a", "type": "float", "default": 0.5, "range": [0, 1]}, {"name": "u_b", "type": "vec2", "default": [0, 1], "range": [0, 1]}],
		"previewSampleInputs": {"u_a": 1}}}`,
}

// changed returns a base with the JSON at a path replaced or, for "", removed.
func changed(base, path, text string) []byte {
	var root, replacement any
	if json.Unmarshal([]byte(bases[base]), &root) != nil || (text != "" && !json.Valid([]byte(text))) {
		panic(text)
	}
	replacement = json.RawMessage(text)
	keys, at := strings.Split(path, "."), root
	for i, key := range keys {
		table, _ := at.(map[string]any)
		list, _ := at.([]any)
		switch last := i == len(keys)-1; {
		case table != nil && last && text == "":
			delete(table, key)
		case table != nil && last:
			table[key] = replacement
		case table != nil:
			at = table[key]
		case last:
			list[key[0]-'0'] = replacement
		default:
			at = list[key[0]-'0']
		}
	}
	data, _ := json.MarshalIndent(root, "", "  ")
	return data
}

// rules give, for a place in a base, values that pass, that draw one warning, and that are errors. "" leaves the key out.
var rules = []struct {
	base, path       string
	pass, warn, fail []string
}{
	{"legacy", "id", []string{`"x"`}, nil, []string{``, `""`, `1`}},
	{"legacy", "name", []string{`"x"`}, nil, []string{``, `null`}},
	{"legacy", "category", []string{`"muzzle"`, `"body"`, `"impact"`, `"persistent"`, `"connection"`}, nil, []string{``, `"Muzzle"`}},
	{"legacy", "kind", []string{`"baked"`}, nil, []string{``, `"live"`, `"live_shader"`}},
	{"legacy", "anchors", []string{``, `{"a": [1]}`, `[1]`}, nil, nil},
	{"legacy", "colour", nil, []string{`1`}, nil},
	{"legacy", "live", []string{`null`}, []string{`7`}, nil},
	{"legacy", "baked", nil, nil, []string{``, `null`, `[]`}},
	{"legacy", "baked.shader", []string{`"x"`}, nil, []string{``, `""`, `1`}},
	{"legacy", "baked.params", []string{`{}`, `{"a": "b"}`}, nil, []string{``, `null`, `1`}},
	{"legacy", "baked.palette", nil, nil, []string{``, `[[0,0,0],[0,0,0],[0,0,0]]`, `[[0,0,0],[0,0,0],[0,0,0],[0,0,0],[0,0,0]]`}},
	{"legacy", "baked.palette.0", []string{`[-1, 2.5, 1e300]`}, nil, []string{`[0, 0]`, `[0, 0, 0, 0]`, `[0, 0, "0"]`, `[0, 0, 1e999]`, `{"x":0,"y":0,"z":0}`}},
	{"legacy", "baked.schemaVersion", []string{`1`, `2`}, []string{`3`, `"2"`}, nil},
	{"legacy", "baked.layers", nil, []string{`[]`, `1`}, nil},
	{"legacy", "baked.postChain", nil, []string{`[]`, `1`}, nil},
	{"legacy", "baked.bake", []string{`{"frameCount": 64, "tileSize": 512, "loopMode": "loop", "fps": 1}`},
		[]string{`{"frameCount": 65, "tileSize": 512, "loopMode": "loop", "fps": 1}`}, []string{``, `{}`}},
	{"legacy", "baked.bake.frameCount", []string{`1`, `128`, `8.0`}, nil, []string{``, `0`, `129`, `1.5`, `"8"`}},
	{"legacy", "baked.bake.tileSize", []string{`16`, `32`, `64`, `128`, `256`, `512`}, nil, []string{``, `8`, `48`, `1024`}},
	{"legacy", "baked.bake.loopMode", []string{`"oneshot"`, `"loop"`, `"parameterized"`}, nil, []string{``, `"once"`}},
	{"legacy", "baked.bake.fps", []string{`0.001`}, nil, []string{``, `0`, `-1`, `1e999`}},
	{"layered", "baked.schemaVersion", []string{`2`, `2.0`}, nil, []string{``, `1`, `3`, `"2"`}},
	{"layered", "baked.layers", nil, nil, []string{``, `[]`, `{}`, `[1]`}},
	{"layered", "baked.shader", []string{`""`, `1`}, nil, nil},
	{"layered", "baked.palette", []string{`[]`}, nil, nil},
	{"layered", "baked.postChain", []string{``, `[]`}, []string{`[1]`, `[{}]`}, []string{`{}`, `null`}},
	{"layered", "baked.postChain.0.kind", []string{`"warpBlackHole"`, `"barrel"`}, []string{`"blur"`}, nil},
	{"layered", "baked.postChain.0.params", []string{`{}`}, []string{`{"a": "b"}`}, nil},
	{"layered", "baked.layers.1.id", []string{`"c"`}, nil, []string{``, `""`, `"a"`}},
	{"layered", "baked.layers.0.kind", []string{`"fill"`, `"mask"`, `"stroke"`, `"post"`}, nil, []string{``, `"blob"`}},
	{"layered", "baked.layers.0.blend", []string{`"additive"`, `"multiply"`, `"erase"`}, nil, []string{``, `"normal"`}},
	{"layered", "baked.layers.0.opacity", []string{`0`, `1`}, nil, []string{``, `-0.001`, `1.001`, `"1"`}},
	{"layered", "baked.layers.0.palette", []string{``}, nil, []string{`[]`}},
	{"layered", "baked.layers.0.transform", []string{`{"any": "thing"}`}, []string{`3`}, nil},
	{"layered", "baked.layers.1.mask", []string{`null`}, []string{`"a"`, `{}`}, nil},
	{"layered", "baked.layers.1.mask.source", []string{`"sdf"`, `"noise"`}, []string{`"register"`, `"stencil"`}, nil},
	{"layered", "baked.layers.1.mask.targetId", []string{`"a"`}, []string{``, `"b"`, `"z"`, `1`}, nil},
	{"layered", "baked.layers.1.animation.phase", []string{`0`, `1`}, []string{`-0.001`, `1.001`, `"x"`}, nil},
	{"live", "live", nil, nil, []string{``}},
	{"live", "live.fragGlsl", []string{`"layout(location=0) uniform float u_z[2], u_a = max(1., 2.);\nuniform/**/B { mediump vec2 u_b; } b;"`},
		[]string{`"uniform float u_a; // uniform vec2 u_b;"`, `"uniform float u_a; /* uniform vec2 u_b; */"`, `"uniform float u_a, u_b;"`}, []string{``, `""`}},
	{"live", "live.vertGlsl", []string{`"void main() {}"`}, []string{`1`}, nil},
	{"live", "live.estCostMs", []string{`0.2`}, []string{`"cheap"`}, nil},
	{"live", "live.blendMode", []string{`"additive"`}, nil, []string{``, `"multiply"`}},
	{"live", "live.uniformSchema", nil, nil, []string{``, `{}`, `[1]`}},
	{"live", "live.uniformSchema.1.name", nil, []string{`"u_c"`, `"u_a"`}, []string{``, `""`}},
	{"live", "live.uniformSchema.0.type", nil, []string{`"mat4"`, `"sampler2D"`}, []string{``, `""`}},
	{"live", "live.uniformSchema.0.default", []string{``, `0`, `1`}, []string{`1.001`, `-0.001`, `[1]`, `"x"`}, nil},
	{"live", "live.uniformSchema.1.default", nil, []string{`[0, 2]`, `[0]`, `[0, 0, 0]`, `0`}, nil},
	{"live", "live.uniformSchema.0.range", []string{``}, []string{`[1, 0]`, `[0]`, `[0, "1"]`, `"wide"`}, nil},
	{"live", "live.previewSampleInputs", []string{``, `{}`}, []string{`{"u_c": 1}`, `[1]`}, nil},
}

func TestEachRuleAtItsBoundary(t *testing.T) {
	for _, rule := range rules {
		for verdict, texts := range map[string][]string{"pass": rule.pass, "warn": rule.warn, "fail": rule.fail} {
			for _, text := range texts {
				def, found := vfx.Parse("fx", changed(rule.base, rule.path, text))
				got := "pass"
				if found.HasErrors() {
					got = "fail"
				} else if len(found) > 0 {
					got = "warn"
				}
				if got != verdict || (verdict == "warn" && len(found) > 1) || (def == nil) != (verdict == "fail") {
					t.Errorf("%s with %s = %s should %s, but gives %v", rule.base, rule.path, text, verdict, found)
				}
			}
		}
	}
}

func TestAValueOutOfRangeIsOfferedItsClamp(t *testing.T) {
	found := vfx.Validate("fx", changed("legacy", "baked.bake.frameCount", "500"))
	if fix := found[0].Fix; fix == nil || fix.Safe || fix.Edits[0].NewText != "128" {
		t.Errorf("got %+v", fix)
	}
}

func TestMigrationYieldsOneFillLayerAndLeavesItsArgument(t *testing.T) {
	def, _ := vfx.Parse("fx", []byte(bases["legacy"]))
	untouched, _ := vfx.Parse("fx", []byte(bases["legacy"]))
	got, err := vfx.MigrateBakedToV2(*def.Baked)
	want := vfx.BakedSection{SchemaVersion: 2, Bake: def.Baked.Bake, Layers: []vfx.Layer{{
		ID: "l0", Name: "ring", Kind: vfx.LayerFill, Shader: "ring", Params: def.Baked.Params, Palette: def.Baked.Palette, Blend: vfx.LayerBlendAdditive, Opacity: 1,
	}}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Fatal(diff, err)
	}
	if got.Layers[0].Params["r"] = 9; !reflect.DeepEqual(def, untouched) {
		t.Error("the argument changed")
	}
	for _, same := range []vfx.BakedSection{want, {Shader: "ring"}} {
		if got, err := vfx.MigrateBakedToV2(same); err != nil || !reflect.DeepEqual(got, same) {
			t.Errorf("%+v became %+v, %v", same, got, err)
		}
	}
	def.Baked.Layers = want.Layers
	if _, err := vfx.MigrateBakedToV2(*def.Baked); err == nil {
		t.Error("a legacy section's layers were dropped")
	}
}

func TestMigrationKeepsValidFilesValidAndIsIdempotent(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		members := []string{`"shader": ` + fmt.Sprintf("%q", rapid.StringMatching(`[a-zé "]{1,6}`).Draw(t, "shader")), `"palette": ` + palette, bake,
			fmt.Sprintf(`"params": {"a": %v}`, rapid.Float64Range(-1e30, 1e30).Draw(t, "param"))}
		members = append(members, rapid.SliceOfDistinct(rapid.SampledFrom([]string{`"schemaVersion": 1`, `"postChain": []`, `"note": null`}), rapid.ID).Draw(t, "extras")...)
		gap := rapid.SampledFrom([]string{"", " ", "\n\t", "\r\n    "}).Draw(t, "gap")
		before := `{` + head + `, "kind": "baked",` + gap + `"baked": {` + gap + strings.Join(rapid.Permutation(members).Draw(t, "order"), ","+gap) + gap + `}, "anchors": 1.50}`
		once, err := vfx.Migrate("fx", []byte(before))
		if err != nil {
			t.Fatal(err)
		}
		twice, err := vfx.Migrate("fx", once)
		old, _ := vfx.Parse("fx", []byte(before))
		lifted, found := vfx.Parse("fx", once)
		if err != nil || string(twice) != string(once) || lifted == nil || !strings.HasSuffix(string(once), `}, "anchors": 1.50}`) || !strings.Contains(string(once), bake) {
			t.Fatalf("%s\nbecame\n%s\n%v %v", before, once, err, found)
		}
		if want, _ := vfx.MigrateBakedToV2(*old.Baked); !reflect.DeepEqual(want.Layers, lifted.Baked.Layers) {
			t.Fatal(cmp.Diff(want.Layers, lifted.Baked.Layers))
		}
	})
}

func TestAnyBytesGetAVerdict(t *testing.T) {
	junk := []string{`null`, `1`, `-1e999`, `"x"`, `""`, `"uniform"`, `"uniform a {"`, `[]`, `{}`, `[[]]`, `[{}]`, `[null]`, `{"x": null}`, `true`}
	for _, rule := range rules {
		for _, text := range junk {
			data := changed(rule.base, rule.path, text)
			if def, found := vfx.Parse("fx", data); (def == nil) != vfx.Validate("fx", data).HasErrors() {
				t.Errorf("%s with %s = %s is valid, but does not parse: %v", rule.base, rule.path, text, found)
			}
			_, _ = vfx.Migrate("fx", data)
		}
	}
	property.Check(t, func(t *rapid.T) {
		if data := rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"); !vfx.Validate("fx", data).HasErrors() {
			t.Fatalf("%q passes", data)
		}
	})
}
