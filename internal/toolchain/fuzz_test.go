package toolchain

import (
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/property"
)

// FuzzScript requires a script that compiles to give JavaScript that parses, and to import nothing but the API as a bundler sees it.
func FuzzScript(f *testing.F) {
	for _, seed := range []string{
		"import { a } from 'tenon/component-api'\nexport default class { import() {} from = 'x'; async f(n: number) { while (n) await a(`${n}`) } }",
		"import /* c */ type { A } from \"fs\"; export * from 'é'\u2028const b = import('os'), c = require(`x`)",
		"// import 'a'\r\nconst s = \"from 'b'\", r = /import('c')/; o.require('d'); export default () => { for (;;) setTimeout(s) }",
		"#!x\n/** @import {A} from 'a' */ import b = require('b'); declare module 'c' {} enum E { a }",
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, javaScript bool) {
		source := &diag.Source{Name: "a.ts", Text: []byte(text)}
		if javaScript {
			source.Name = "a.js"
		}
		if !utf8.ValidString(text) {
			return
		}
		compiled, found := Compile(source)
		if property.PlacedIn(t, found, source.Text); found.HasErrors() {
			return
		}
		if faults := api.Transform(compiled.JavaScript, api.TransformOptions{}).Errors; len(faults) > 0 {
			t.Fatalf("%s in\n%s", faults[0].Text, compiled.JavaScript)
		}
		api.Build(api.BuildOptions{
			Stdin: &api.StdinOptions{Contents: text, Loader: transformOptions(source.Name).Loader}, Bundle: true,
			Plugins: []api.Plugin{{Name: "imports", Setup: func(build api.PluginBuild) {
				build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(imported api.OnResolveArgs) (api.OnResolveResult, error) {
					if !slices.Contains([]string{APIModule, APIModuleAlias}, imported.Path) {
						t.Errorf("the import of %q is missed", imported.Path)
					}
					return api.OnResolveResult{External: true}, nil
				})
			}}},
		})
	})
}
