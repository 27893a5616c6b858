package toolchain

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/complaint"
)

// Compiled is a script as the runtime takes it: see Script in web/sandbox/copy.ts.
type Compiled struct {
	// JavaScript is one expression: a function that runs the script's module.
	JavaScript string
	SourceMap  []byte
}

// longestLine also bounds the indentation, which makes the output grow with the square of a script's depth.
const longestLine = 1000

// HasDefaultExport reports whether the script has one. The compiler would also take "module.exports = …" for it.
func (c Compiled) HasDefaultExport() bool {
	return strings.Contains(c.JavaScript, "\n  default: () => ")
}

// IsJavaScript reports whether a script's name says that it is not TypeScript.
func IsJavaScript(name string) bool { return strings.EqualFold(path.Ext(name), ".js") }

var mapComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(\s*/[/*])[#@]( sourceMappingURL=)`) })

// Compile checks a script's syntax and imports, and compiles it. It reads no file.
func Compile(source *diag.Source) (Compiled, diag.List) {
	if found := checkNesting(source); len(found) > 0 {
		return Compiled{}, found
	}
	// A map that came with the script would lead to sources that are not in the package.
	text := mapComment().ReplaceAll(source.Text, []byte("$1 $2"))
	if bytes.HasPrefix(text, []byte("#!")) {
		copy(text, "//")
	}
	result := api.Transform(string(text), transformOptions(source.Name))
	if len(result.Errors) > 0 {
		return Compiled{}, syntaxErrors(source, result.Errors)
	}
	if found := foreignImports(source); len(found) > 0 {
		return Compiled{}, found
	}
	return addMarks(source, Compiled{string(result.Code), result.Map}), absentGlobals(source, text)
}

func transformOptions(name string) api.TransformOptions {
	loader := api.LoaderTS
	if IsJavaScript(name) {
		loader = api.LoaderJS
	}
	return api.TransformOptions{
		Loader:     loader,
		Sourcefile: path.Base(name),
		Format:     api.FormatCommonJS,
		Target:     api.ES2023,
		// web/sandbox/promise.ts says why the engine's own promises are kept out of reach.
		Supported:      map[string]bool{"async-await": false, "async-generator": false, "for-await": false, "dynamic-import": false},
		Banner:         `(function (module, require, ` + markFunction + `) { "use strict";`,
		Footer:         "})",
		LineLimit:      longestLine,
		Sourcemap:      api.SourceMapExternal,
		SourcesContent: api.SourcesContentExclude,
		TsconfigRaw:    `{"compilerOptions": {"alwaysStrict": true}}`,
	}
}

func syntaxErrors(source *diag.Source, messages []api.Message) diag.List {
	var found diag.List
	lines := indexLines(source.Text)
	for _, message := range messages {
		at := diag.InFile(source.Name)
		if place := message.Location; place != nil {
			start := lines.start(place.Line) + place.Column
			at = source.Locate(diag.Span{Start: start, End: start + place.Length})
		}
		d := diag.Errorf(diag.BadScript, at, "%s", message.Text)
		if strings.HasPrefix(message.Text, "Top-level await") {
			d.Message, d.Hint = "a script cannot await outside a function", "move this into an async hook"
		}
		found.Add(complaint.WithSlip(d))
	}
	return found
}

// absentGlobal is something that TypeScript's own library declares and the sandbox removes.
type absentGlobal struct{ name, instead string }

func absentFromSandbox() []absentGlobal {
	const noCode = "a script cannot make code from text"
	const noThreads = "a script shares no memory"
	const noCollector = "it would make a run depend on the garbage collector"
	return []absentGlobal{
		{"Math.random", "use ctx.random()"},
		{"Date", "add up dtMs in onUpdate, or use ctx.setTimeout"},
		{"eval", noCode}, {"Function", noCode},
		{"Intl", "the engine has no locale data"},
		{"SharedArrayBuffer", noThreads}, {"Atomics", noThreads},
		{"WeakRef", noCollector}, {"FinalizationRegistry", noCollector},
	}
}

// absentGlobals warns of what would fail when it is run. It has esbuild put a
// marker in place of each use, which spares types, strings and local names.
func absentGlobals(source *diag.Source, text []byte) diag.List {
	const marker = "$absent$"
	options := transformOptions(source.Name)
	options.Define = map[string]string{}
	advice := map[string]absentGlobal{}
	for _, global := range absentFromSandbox() {
		if word := strings.TrimPrefix(global.name, "Math."); bytes.Contains(text, []byte(word)) {
			options.Define[global.name], advice[word] = marker+word, global
		}
	}
	if len(advice) == 0 {
		return nil
	}
	result := api.Transform(string(text), options)
	sourceMap := ReadSourceMap(source, result.Map)
	var found diag.List
	uses := regexp.MustCompile(regexp.QuoteMeta(marker) + `(\w+)`)
	for i, line := range strings.Split(string(result.Code), "\n") {
		for _, use := range uses.FindAllStringSubmatchIndex(line, -1) {
			if global, ok := advice[line[use[2]:use[3]]]; ok {
				found.Add(diag.Errorf(diag.NotInSandbox, sourceMap.Locate(i+1, use[0]+1), "%s is not available to scripts", global.name).
					WithHint("%s", global.instead).As(diag.Warning))
			}
		}
	}
	return found
}
