package tenon_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/tenon/tenon"
)

func TestSpecsComeFromTheFilesThatTheSettingsNameAndWorkFromGo(t *testing.T) {
	project, err := tenon.Open(fstest.MapFS{
		"tenon.toml": {Data: []byte("[lua]\nfiles = [\"specs/*.lua\"]\n")},
		"specs/lamp.lua": {Data: []byte(`require("tenon.schema").define("Lamp", {
			{ "fuel", type = "string", default = "oil", check = function(fuel) return fuel ~= "water", "does not burn" end } })`)},
		"tools/build.lua": {Data: []byte(`error("not named")`)},
	}, tenon.Options{})
	if err != nil {
		t.Fatal(err)
	}
	specs, found, err := project.Specs(t.Context())
	if err != nil || len(found) > 0 || !slices.Equal(specs.Names(), []string{"Lamp"}) {
		t.Fatalf("got %v, %v", found, err)
	}
	if lamp, err := specs.Get("Lamp").Validate(nil, ""); err != nil || lamp.Get("fuel").Text() != "oil" {
		t.Errorf("got %v, %v", lamp, err)
	}
	_, err = specs.Get("Lamp").Validate(map[string]any{"fuel": "water"}, "")
	if want := `Lamp: field "fuel" is invalid: does not burn`; err == nil || err.Error() != want {
		t.Errorf("got %v; want %s", err, want)
	}
}
