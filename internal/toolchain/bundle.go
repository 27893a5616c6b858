package toolchain

import (
	"fmt"
	"path"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tenon/tenon/web"
)

// BundleSandbox returns the script runtime as one JavaScript expression, whose
// value is the start function of web/sandbox/main.ts. It needs nothing from npm.
func BundleSandbox() (string, error) {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"sandbox/main.ts"},
		Bundle:      true,
		Format:      api.FormatIIFE,
		GlobalName:  "sandbox",
		Target:      api.ES2023,
		// Folded constants and shorter bytecode make a difference to an interpreter.
		MinifySyntax: true,
		Banner:       map[string]string{"js": `(function () { "use strict";`},
		Footer:       map[string]string{"js": "return sandbox.start; })()"},
		Plugins:      []api.Plugin{embedded("")},
	})
	if len(result.Errors) > 0 {
		return "", fmt.Errorf("bundle the script runtime: %s", result.Errors[0].Text)
	}
	return string(result.OutputFiles[0].Contents), nil
}

// embedded serves the sources in web/ to esbuild. They find npm's packages from the folder installed.
func embedded(installed string) api.Plugin {
	const namespace = "web"
	loaders := map[string]api.Loader{".ts": api.LoaderTS, ".tsx": api.LoaderTSX, ".css": api.LoaderCSS}
	return api.Plugin{Name: "embedded", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `\.tsx?$|\.css$`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: path.Join(path.Dir(args.Importer), args.Path), Namespace: namespace}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: namespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			text, err := web.Sources.ReadFile(args.Path)
			return api.OnLoadResult{Contents: new(string(text)), Loader: loaders[path.Ext(args.Path)], ResolveDir: installed}, err
		})
	}}
}
