package tenon_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
)

func exportScene(t *testing.T, text string) ([]byte, error) {
	t.Helper()
	p, err := tenon.Open(fstest.MapFS{"a.scene.toml": {Data: []byte(text)}}, tenon.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p.Export(t.Context())
}

func TestASceneOfSeveralMegabytesIsExportedWhole(t *testing.T) {
	const count = 8000
	var scene strings.Builder
	for i := range count {
		fmt.Fprintf(&scene, "[entities.e%d]\narchetype = 'door'\ntransform.position = [%[1]d, 0, 0]\n", i)
	}
	text, err := exportScene(t, scene.String())
	var export struct {
		Scenes map[string]struct {
			Entities map[string]struct{ Transform struct{ Position [3]int } }
		}
	}
	if err = errors.Join(err, json.Unmarshal(text, &export)); err != nil || len(text) < 2<<20 {
		t.Fatalf("got %d bytes, and %v", len(text), err)
	}
	for i := range count {
		if got := export.Scenes["a.scene.toml"].Entities[fmt.Sprint("e", i)].Transform.Position[0]; got != i {
			t.Fatalf("e%d is at %d", i, got)
		}
	}
}

func TestANumberThatJSONCannotHoldIsRefusedAtItsEntity(t *testing.T) {
	_, err := exportScene(t, "[entities.ok]\n[entities.gate]\ndoor.weight = inf\ndoor.width = nan\n")
	failure, ok := errors.AsType[*diag.Failure](err)
	if !ok || failure.Found.Count(diag.Error) != 2 || !strings.HasSuffix(failure.Error(), "a.scene.toml:2:11: error: door.weight is inf, which JSON cannot hold") {
		t.Errorf("got %v", err)
	}
}
