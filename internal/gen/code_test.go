package gen_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/internal/conformance"
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func run(t *testing.T, dir string, stdin []byte, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Stdin, command.Stderr = dir, bytes.NewReader(stdin), &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%.3000s\n%.3000s", args, err, output, &stderr)
	}
	return output
}

func folderOf(t *testing.T, files map[string][]byte) string {
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// nodeFolder returns a folder with TypeScript and Ajv installed.
func nodeFolder(t *testing.T, files map[string][]byte) string {
	conformance.Need(t, "npm", "node")
	for _, name := range []string{"package.json", "package-lock.json"} {
		files[name] = must(os.ReadFile(filepath.Join("testdata", name)))
	}
	dir := folderOf(t, files)
	run(t, dir, nil, "npm", "ci", "--ignore-scripts", "--prefer-offline", "--no-audit")
	return dir
}

// roundTrips compile the generated file into a program that loads content from its input, and saves it to its output.
var roundTrips = map[string]func(t *testing.T, files map[string][]byte) (dir string, command []string){
	"go": func(t *testing.T, files map[string][]byte) (string, []string) {
		files["content.go"] = bytes.Replace(files["content.go"], []byte("package content"), []byte("package main"), 1)
		files["go.mod"] = []byte("module game\n\ngo 1.18\n")
		files["main.go"] = []byte(`package main
			import ("encoding/json"; "io"; "os")
			func main() {
				NewTransform()
				data, _ := io.ReadAll(os.Stdin)
				content, err := Load(data)
				if err != nil { panic(err) }
				if err := json.NewEncoder(os.Stdout).Encode(content); err != nil { panic(err) }
			}`)
		dir := folderOf(t, files)
		run(t, dir, nil, "go", "vet")
		return dir, []string{"go", "run", "."}
	},
	"ts": func(t *testing.T, files map[string][]byte) (string, []string) {
		files["main.cjs"] = []byte(`const c = require("./content.js");
			for (const name in c) if (name.startsWith("default")) c[name]();
			console.log(c.saveContent(c.loadContent(require("node:fs").readFileSync(0, "utf8"))));`)
		dir := nodeFolder(t, files)
		run(t, dir, nil, "npx", "tsc", "--strict", "--target", "es2020", "--module", "nodenext", "content.ts")
		return dir, []string{"node", "main.cjs"}
	},
	"csharp": func(t *testing.T, files map[string][]byte) (string, []string) {
		conformance.Need(t, "mcs", "mono")
		files["Main.cs"] = []byte(`class Program { static void Main() {
			System.Threading.Thread.CurrentThread.CurrentCulture = new System.Globalization.CultureInfo("de-DE");
			var text = new System.IO.StreamReader(System.Console.OpenStandardInput()).ReadToEnd();
			var saved = System.Text.Encoding.UTF8.GetBytes(GameContent.ContentJson.Save(GameContent.ContentJson.Load(text)));
			System.Console.OpenStandardOutput().Write(saved, 0, saved.Length);
		} }`)
		dir := folderOf(t, files)
		run(t, dir, nil, "mcs", "-warnaserror", "-nowarn:1591", "-doc:doc.xml", "-codepage:utf8", "-out:main.exe", "Main.cs", "Content.cs")
		return dir, []string{"mono", "main.exe"}
	},
}

// sameJSON compares integers exactly, and other numbers in the 32 bits that most fields have.
func sameJSON(t *testing.T, want, got []byte) {
	t.Helper()
	parse := func(text []byte) (data any) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&data); err != nil {
			t.Fatal(err)
		}
		return data
	}
	if diff := cmp.Diff(parse(want), parse(got), cmp.Comparer(func(a, b json.Number) bool {
		if !strings.ContainsAny(string(a+b), ".eE") {
			return a == b
		}
		x, _ := strconv.ParseFloat(string(a), 32)
		y, _ := strconv.ParseFloat(string(b), 32)
		return x == y && (len(strings.Trim(string(a), "-0.")) < 16 || a == b || strings.ContainsAny(string(a), "."))
	})); diff != "" {
		t.Error(diff)
	}
}

func TestGeneratedCodeCompilesAndLoadsAndSavesAnExportWithoutLoss(t *testing.T) {
	projects := map[string]func(*testing.T) (dir string, paths []string){
		"dungeon": func(*testing.T) (string, []string) { return "../../examples/dungeon", nil },
		"mod":     func(*testing.T) (string, []string) { return "../../examples/mod", nil },
		"awkward": func(*testing.T) (string, []string) { return "testdata/awkward", nil },
		"flint": func(t *testing.T) (string, []string) {
			return conformance.Dir(t, "flint"), []string{"scenes/showcase.scene.toml", "scenes/particles_demo.scene.toml"}
		},
	}
	for name, locate := range projects {
		for target, compile := range roundTrips {
			t.Run(name+"/"+target, func(t *testing.T) {
				t.Parallel()
				root, paths := locate(t)
				project := must(tenon.Open(os.DirFS(root), tenon.Options{}))
				exported := must(project.Export(t.Context(), paths...))
				dir, command := compile(t, must(project.Generate(t.Context(), target, "")))
				sameJSON(t, exported, run(t, dir, exported, command...))
			})
		}
	}
}

func TestNamesDoNotDependOnTheOrderOfDeclarations(t *testing.T) {
	constants := func(values string) map[string]string {
		project := must(tenon.Open(fstest.MapFS{"schemas/components/a.toml": {Data: []byte(`component.clock.fields.unit = { type = "enum", values = ` + values + ` }`)}}, tenon.Options{}))
		names := map[string]string{}
		for _, match := range regexp.MustCompile(`(\w+) +ClockUnit = "(.*)"`).FindAllSubmatch(must(project.Generate(t.Context(), "go", ""))["content.go"], -1) {
			names[string(match[2])] = string(match[1])
		}
		return names
	}
	first, second := constants(`["mHz", "MHz", "<", "<="]`), constants(`["<=", "new", "MHz", "<", "mHz"]`)
	if delete(second, "new"); !maps.Equal(first, second) || first["MHz"] != "ClockUnitMHz" || first["<="] != "ClockUnitLessEqual" || first["mHz"] == first["MHz"] {
		t.Errorf("got %v and %v", first, second)
	}
}

func TestAPackageNameThatCannotCompileIsRefused(t *testing.T) {
	project := must(tenon.Open(os.DirFS("testdata/awkward"), tenon.Options{}))
	for name, target := range map[string]string{"_": "go", "a b": "go", "game": "csharp", "My.System": "csharp"} {
		if _, err := project.Generate(t.Context(), target, name); err == nil {
			t.Errorf("%s takes %q", target, name)
		}
	}
}

func TestLuaAnnotationsAreOnlyCommentsAndEmptyTables(t *testing.T) {
	for _, root := range []string{"testdata/awkward", "../../examples/mod", "../../examples/dungeon"} {
		text := must(must(tenon.Open(os.DirFS(root), tenon.Options{})).Generate(t.Context(), "lua", ""))["content.lua"]
		for _, line := range regexp.MustCompile("[\r\n]+").Split(strings.TrimSpace(string(text)), -1) {
			if !regexp.MustCompile(`^(---|-- |(local _|\w+) = \{\}$)`).MatchString(line) {
				t.Errorf("%s has the line %q", root, line)
			}
		}
	}
}
