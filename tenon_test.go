package tenon_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/conformance"
	"github.com/tenon/tenon/scene"
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func TestFlintsOwnProjectGivesExactlyTheExpectedFindings(t *testing.T) {
	dir := conformance.Dir(t, "flint")
	want := strings.Split(strings.TrimSuffix(string(conformance.Read(t, dir, "expected.tsv")), "\n"), "\n")[1:]
	var got []string
	for _, d := range must(tenon.Check(t.Context(), os.DirFS(dir), tenon.Options{})).Diagnostics {
		steps := append(strings.Split(d.Path, "."), "")
		got = append(got, strings.Join(append([]string{d.File, string(d.Code)}, steps[1:4]...), "\t"))

		line := []rune(strings.Split(string(conformance.Read(t, dir, d.File)), "\n")[d.Line-1])
		marked := string(line[d.Column-1 : d.EndColumn-1])
		if !strings.Contains(d.Message, `"`+strings.Trim(marked, `"`)+`"`) {
			t.Errorf("%s marks %s", d, marked)
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSettingAFieldOfARealSceneChangesOneLine(t *testing.T) {
	project := must(tenon.Open(os.DirFS(conformance.Dir(t, "flint")), tenon.Options{}))
	change, added, err := project.EditScene(t.Context(), "scenes/phase4_runtime.scene.toml", func(s *scene.Scene) (*scene.Edit, error) {
		return s.Entity("player").Set("rigidbody.mass", "72.5")
	})
	if err != nil || len(added) > 0 {
		t.Fatal(err, added)
	}
	if want := strings.Replace(string(change.Before), "mass = 80.0", "mass = 72.5", 1); string(change.After) != want || want == string(change.Before) {
		t.Error(cmp.Diff(want, string(change.After)))
	}
}

func manyScenes() fstest.MapFS {
	files := fstest.MapFS{"prefabs/p.prefab.toml": {Data: []byte("[entities.a]\nparent = \"${PREFIX}_b\"\n")}}
	for i := range 60 {
		text := fmt.Sprintf("[prefabs.p]\ntemplate = \"p\"\nprefix = \"p%d\"\n", i)
		for j := range i {
			text += fmt.Sprintf("[entities.e%d]\nparent = \"E%d\"\ndoor.style = \"s%d\"\n", j, j+1, i)
		}
		files[fmt.Sprintf("scenes/%d.scene.toml", i)] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func TestFilesCheckedTogetherGiveWhatEachGivesAloneOnEveryRun(t *testing.T) {
	files := manyScenes()
	project := must(tenon.Open(files, tenon.Options{}))
	var alone diag.List
	for _, name := range must(fs.Glob(files, "scenes/*")) {
		alone = append(alone, must(project.Check(t.Context(), name)).Diagnostics...)
	}
	for range 5 {
		if together := must(project.Check(t.Context())).Diagnostics; len(together) < 3000 || !reflect.DeepEqual(together, alone.Sorted()) {
			t.Fatalf("%d findings together differ from the %d alone", len(together), len(alone.Sorted()))
		}
	}
}

func TestACancelledCheckReturnsNoReport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if report, err := tenon.Check(ctx, manyScenes(), tenon.Options{}); report != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", report, err)
	}
}

func TestALongChainOfFixesIsNoCycle(t *testing.T) {
	const length = 2000
	text := "[entities.e0]\ndoor.open_angle = 10\n"
	for i := 1; i < length; i++ {
		text += fmt.Sprintf("[entities.e%d]\nparent = \"e%d\"\ndoor = {}\n", i, i-1)
	}
	report, changes, err := tenon.Fix(t.Context(), fstest.MapFS{
		"a.scene.toml": {Data: []byte(text)},
		"schemas/constraints/a.toml": {Data: []byte(`[[constraint]]
			name = "narrow"
			kind = { type = "value_range", field = "door.open_angle", max = 45 }
			fix.strategy = "assign_from_parent"`)},
	}, tenon.Options{})
	if err != nil || len(report.Diagnostics) > 0 || strings.Count(string(changes[0].After), "open_angle = 10") != length {
		t.Errorf("got %v, %v", report, err)
	}
}

func TestAGameThatImportsSceneLinksNoInterpreterOrServer(t *testing.T) {
	for name := range strings.FieldsSeq(string(must(exec.Command("go", "list", "-deps", "./scene", "./vfx").Output()))) {
		if strings.Contains(name, "lua") || strings.Contains(name, "quickjs") || strings.Contains(name, "esbuild") || name == "net/http" {
			t.Errorf("it links %s", name)
		}
	}
}
