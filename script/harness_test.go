package script_test

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/script"
)

const manifest = `{
	"name": "Probe",
	"root": {"type": "container", "id": "probe", "children": [
		{"type": "text", "id": "label", "text": "start"},
		{"type": "button", "id": "ok", "onClick": {"action": "hide", "params": {"fast": true}, "targets": ["label"], "event": "pressed"}}
	]},
	"exposed": [{"objectId": "label", "field": "text"}, {"objectId": "label", "field": "style.fontSize"}, {"objectId": "ok", "field": "enabled"}]
}`

// compile returns a package whose script is the code, on the line after the import.
func compile(t testing.TB, fileName, code string) *pack.Package {
	t.Helper()
	return check(t, []pack.File{
		pack.FileOf("component.json", []byte(manifest)),
		pack.FileOf(fileName, []byte("import { defineComponent } from \"tenon/component-api\";\n"+code)),
	})
}

// withHooks returns a package whose definition begins on line 3. It is not type-checked, so it can do what types forbid.
func withHooks(t testing.TB, hooks string) *pack.Package {
	t.Helper()
	return check(t, []pack.File{
		pack.FileOf("component.json", []byte(manifest)),
		pack.FileOf("probe.ts", []byte("// @ts-nocheck\nimport { defineComponent } from \"tenon/component-api\"; export default defineComponent({\n"+hooks+"\n});")),
	})
}

func example(t testing.TB, name string) *pack.Package {
	t.Helper()
	files, _ := pack.ReadDir(os.DirFS("../examples/components"), name)
	return check(t, files)
}

func check(t testing.TB, files []pack.File) *pack.Package {
	t.Helper()
	pkg, found, err := pack.Check(t.Context(), files, pack.Options{})
	if err != nil || found.HasErrors() {
		t.Fatalf("the package does not pass: %v %v", err, found)
	}
	return pkg
}

// skipIfRacing skips a test that uses up a budget of steps or memory, where the clock would run out first.
func skipIfRacing(t *testing.T) {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes the engine too slow")
	}
}

func play(t *testing.T, pkg *pack.Package, plan script.Plan) *script.Result {
	t.Helper()
	result, err := script.Play(t.Context(), pkg, plan)
	must(t, err)
	return result
}

func newWorld(t testing.TB) *script.World {
	world := script.NewWorld(t.Context(), 1)
	t.Cleanup(world.Close)
	return world
}

func must(t testing.TB, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// summary gives each event as "frame copy name payload", and then each error as "frame copy kind line:column".
func summary(trace script.Trace) []string {
	var lines []string
	for _, e := range trace.Events {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%d %s %s %s", e.Frame, e.Copy, e.Name, e.Payload)))
	}
	for _, e := range trace.Errors {
		lines = append(lines, fmt.Sprintf("%d %s %s %d:%d", e.Frame, e.Copy, e.Kind, e.Line, e.Column))
	}
	return lines
}

func expect(t *testing.T, trace script.Trace, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, summary(trace)); diff != "" {
		t.Errorf("trace (-want +got):\n%s\nerrors: %v", diff, trace.Errors)
	}
}

// field returns a field of one of a copy's objects, as JSON.
func field(t *testing.T, state script.CopyState, object, name string) string {
	t.Helper()
	var fields map[string]json.RawMessage
	must(t, json.Unmarshal(state.Objects[object], &fields))
	return string(fields[name])
}
