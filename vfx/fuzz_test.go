package vfx_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/property"
	"github.com/tenon/tenon/vfx"
)

// FuzzVFX requires a definition without errors to decode, and its migrated file to say what its migrated struct does.
// Uniforms must be found whatever code comes before them.
func FuzzVFX(f *testing.F) {
	for _, base := range bases {
		f.Add([]byte(base), "/* uniform int u_a; */ layout(std140) uniform B { mat2 m[f(1, 2)], n; } b; // uniform")
	}
	f.Fuzz(func(t *testing.T, text []byte, shader string) {
		glsl, _ := json.Marshal(shader + "\n*/;};};\nuniform highp float u_a; uniform vec2 u_c[2], u_b;")
		if found := vfx.Validate("fx", changed("live", "live.fragGlsl", string(glsl))); len(found) > 0 {
			t.Fatalf("%s: %v", glsl, found)
		}
		def, found := vfx.Parse("fx", text)
		if property.PlacedIn(t, found, bytes.TrimPrefix(text, []byte("\ufeff"))); (def == nil) != vfx.Validate("fx", text).HasErrors() {
			t.Fatalf("Parse and Validate disagree: %v", found)
		}
		migrated, err := vfx.Migrate("fx", text)
		if errors.As(err, new(*diag.Failure)) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		after, found := vfx.Parse("fx", migrated)
		if again, err := vfx.Migrate("fx", migrated); after == nil || !bytes.Equal(again, migrated) {
			t.Fatalf("%v %v in\n%s", found, err, migrated)
		}
		if def.Kind == vfx.KindBaked {
			*def.Baked, err = vfx.MigrateBakedToV2(*def.Baked)
		}
		if diff := cmp.Diff(def, after, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
	})
}
