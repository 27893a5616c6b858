package toolchain

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"pgregory.net/rapid"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/property"
)

func TestInstallsThatRaceRunNpmOnce(t *testing.T) {
	t.Setenv(CacheVariable, t.TempDir())
	var installs sync.WaitGroup
	var progress [3]bytes.Buffer
	for i := range progress {
		installs.Go(func() {
			if dir, err := Install(t.Context(), &progress[i]); err != nil || !installed(dir) {
				t.Errorf("not installed: %v", err)
			}
		})
	}
	installs.Wait()
	if said := progress[0].String() + progress[1].String() + progress[2].String(); strings.Count(said, "Installing") != 1 {
		t.Errorf("progress: %q", said)
	}
}

func TestTheCompilerLoadsNoFileEvenIfAnImportReachesIt(t *testing.T) {
	outside := filepath.ToSlash(filepath.Join(t.TempDir(), "outside.ts"))
	if err := os.WriteFile(outside, []byte(`export type Secret = "hidden";`), 0o600); err != nil {
		t.Fatal(err)
	}
	script := `/// <reference path="` + outside + `" />` + "\n" + `export const a: import("` + outside + `").Secret = 1;`
	failures, err := TypeCheck(t.Context(), &diag.Source{Name: "a.ts", Text: []byte(script)}, "", nil)
	if err != nil || len(failures) == 0 {
		t.Fatalf("no findings: %v", err)
	}
	for _, failure := range failures {
		if strings.Contains(failure.Message, "hidden") {
			t.Errorf("the file was read: %s", failure.Message)
		}
	}
}

// statement draws code in which every call of here() is a place that the source map must lead back to.
func statement(t *rapid.T, depth int) string {
	forms := []string{"here();", "throw here();", "x.throw = x.for(here());", "`\nfor (;;) ${here()}\nthrow 1`;", "/😀 throw x/.test(here());"}
	if depth > 0 {
		forms = append(forms, "for (;here();) _", "while (here()) _", "do _ while (here());", "if (here()) _ else _", "{ _ _ }",
			"a#: b#: for (const y of here()) { if (x) continue b#; _ }", "switch (x) { case 1: _ default: _ }", "f(() => { _ });")
	}
	parts := strings.Split(strings.ReplaceAll(rapid.SampledFrom(forms).Draw(t, "form"), "#", strings.Repeat("x", depth)), "_")
	for i := range len(parts) - 1 {
		parts[i] += statement(t, depth-1)
	}
	return strings.Join(parts, "")
}

func TestMarksKeepTheCodeValidAndTheMapExact(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		source := &diag.Source{Name: "a.ts", Text: []byte(statement(t, 4))}
		compiled, found := Compile(source)
		if failures := api.Transform(compiled.JavaScript, api.TransformOptions{}).Errors; len(found)+len(failures) > 0 {
			t.Fatalf("%v %v in\n%s", found, failures, compiled.JavaScript)
		}
		count := func(text string) int { return strings.Count(string(source.Text), text) }
		marked := count("for (;here") + count("for (const") + count("while (") + count("throw here")
		if marks := strings.Count(compiled.JavaScript, markFunction+"("); marks != marked {
			t.Fatalf("%d marks, want %d, in\n%s", marks, marked, compiled.JavaScript)
		}
		sourceMap := ReadSourceMap(source, compiled.SourceMap)
		for i, line := range strings.Split(strings.ReplaceAll(compiled.JavaScript, "😀", "??"), "\n") {
			if column := strings.LastIndex(line, "here()"); column >= 0 && !sourceMap.beginsWith(i+1, column+1, "here") {
				t.Fatalf("line %d leads to %v in\n%s", i+1, sourceMap.Locate(i+1, column+1), compiled.JavaScript)
			}
		}
	})
}
