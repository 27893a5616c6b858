package toolchain

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-json-experiment/json"

	"github.com/tenon/tenon/internal/budget"
	"github.com/tenon/tenon/web"
)

const (
	// ScriptsPart is the part of the player that runs scripts.
	ScriptsPart = "worker"
	mainPart    = "main"
	engineFile  = "node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm"
	outputDir   = "out"
)

// SpinePart is the part of the player that draws the exports of a series of Spine, such as "4.2".
func SpinePart(series string) string { return "spine-" + series }

// Player is the bundled player, in parts, so that a game carries only those that it uses.
type Player struct {
	// Folder holds its files in a build. It is named after their content, so that browsers may keep them.
	Folder string
	files  map[string]*output
}

// output is one file, with the files that it loads and the npm packages that it was made from.
type output struct {
	content  []byte
	loads    []string
	licences map[string][]byte
}

// bundleForBrowser bundles modules of web/browser, having installed their libraries in dir if need be.
func bundleForBrowser(ctx context.Context, progress io.Writer, what string, entries ...string) (dir string, result api.BuildResult, err error) {
	if dir, err = InstallBrowser(ctx, progress); err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return dir, result, err
	}
	sandbox, err := BundleSandbox()
	if err != nil {
		return dir, result, err
	}
	result = remembered(filepath.Join(dir, what+".bundle"), api.BuildOptions{
		EntryPoints: entries, EntryNames: "[name]", ChunkNames: "[hash]", AbsWorkingDir: dir, Outdir: outputDir,
		Bundle: true, Splitting: true, Metafile: true, Format: api.FormatESModule, Target: api.ES2022,
		MinifySyntax: true, MinifyWhitespace: true, MinifyIdentifiers: true, LegalComments: api.LegalCommentsNone,
		JSX: api.JSXAutomatic, JSXImportSource: "preact",
		Define:  map[string]string{"SANDBOX_SOURCE": strconv.QuoteToASCII(sandbox), "BUDGET": budget.JSON()},
		Plugins: []api.Plugin{embedded(dir)},
	})
	if len(result.Errors) > 0 {
		err = fmt.Errorf("bundle the %s: %s; if %s is damaged, delete it", what, result.Errors[0].Text, dir)
	}
	return dir, result, err
}

// BundlePlayer bundles web/browser/player, having installed its libraries if need be.
func BundlePlayer(ctx context.Context, progress io.Writer) (*Player, error) {
	dir, result, err := bundleForBrowser(ctx, progress, "player",
		"browser/player/main.ts", "browser/player/worker.ts", "browser/render/spine-4.2.ts", "browser/render/spine-4.3.ts")
	if err != nil {
		return nil, err
	}
	p := &Player{files: map[string]*output{}}
	for _, file := range result.OutputFiles {
		p.files[filepath.Base(file.Path)] = &output{content: file.Contents, licences: map[string][]byte{}}
	}
	if err := errors.Join(p.link(dir, result.Metafile), p.addPlainFiles(dir)); err != nil {
		return nil, err
	}
	digest := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		digest.Write(p.files[name].content)
	}
	p.Folder = fmt.Sprintf("player-%.4x", digest.Sum(nil))
	return p, nil
}

// link reads from esbuild's description of its work what each file loads and is made of.
func (p *Player) link(dir, metafile string) error {
	var meta struct {
		Outputs map[string]struct {
			Imports []struct{ Path string }
			Inputs  map[string]struct{}
		}
	}
	if err := json.Unmarshal([]byte(metafile), &meta, json.MatchCaseInsensitiveNames(true)); err != nil {
		return err
	}
	packageOf := regexp.MustCompile(`^.*node_modules/((?:@[^/]+/)?[^/]+)`)
	for name, described := range meta.Outputs {
		file := p.files[path.Base(name)]
		for _, imported := range described.Imports {
			file.loads = append(file.loads, path.Base(imported.Path))
		}
		for input := range described.Inputs {
			if match := packageOf.FindStringSubmatch(input); match != nil && file.licences[match[1]] == nil {
				file.licences[match[1]] = licenceIn(filepath.Join(dir, match[0]))
			}
		}
	}
	return nil
}

// licenceIn returns nil for a package that has no such file.
func licenceIn(dir string) []byte {
	for _, name := range []string{"LICENSE", "LICENSE.md"} {
		if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			return text
		}
	}
	return nil
}

func (p *Player) addPlainFiles(dir string) error {
	add := func(part, name string, content []byte) {
		p.files[name] = &output{content: content}
		p.files[part+".js"].loads = append(p.files[part+".js"].loads, name)
	}
	engine, err := os.ReadFile(filepath.Join(dir, engineFile))
	add(ScriptsPart, "quickjs.wasm", engine)
	for _, name := range []string{"page.css", "icon.svg"} {
		content, readErr := web.Sources.ReadFile("browser/player/" + name)
		add(mainPart, name, content)
		err = errors.Join(err, readErr)
	}
	return err
}

// Files returns, by path, the player with some of its parts, and the licences of all that is in them.
// A part that does not exist adds nothing.
func (p *Player) Files(parts ...string) map[string][]byte {
	files, licences := map[string][]byte{}, map[string][]byte{}
	var add func(name string)
	add = func(name string) {
		if file := p.files[name]; file != nil && files[path.Join(p.Folder, name)] == nil {
			files[path.Join(p.Folder, name)] = append([]byte{}, file.content...)
			maps.Copy(licences, file.licences)
			for _, loaded := range file.loads {
				add(loaded)
			}
		}
	}
	for _, part := range append(parts, mainPart) {
		add(part + ".js")
	}
	var notices []byte
	for _, name := range slices.Sorted(maps.Keys(licences)) {
		if licences[name] != nil {
			notices = fmt.Appendf(notices, "== %s ==\n\n%s\n\n", name, licences[name])
		}
	}
	files["licenses.txt"] = notices
	return files
}
