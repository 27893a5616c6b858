package game

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/spine"
	"github.com/tenon/tenon/internal/toolchain"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// Data is a game as the browser takes it, with defaults filled. web/browser/render/data.ts is the other side.
type Data struct {
	Name       string          `json:"name"`
	Size       value.Value     `json:"size"`
	Background string          `json:"background"`
	Scenes     value.Value     `json:"scenes"`
	Actions    value.Value     `json:"actions"`
	Assets     assetData       `json:"assets"`
	Components []componentData `json:"components"`
	ReportURL  string          `json:"reportUrl,omitempty"`

	// Files are the images and Spine exports that it names. Each is named after its content.
	Files []File `json:"-"`
	// needs holds the parts of the player that the game uses.
	needs map[string]bool
	paths map[string]bool
	// locate gives a file's URL.
	locate func(pack.File) (string, error)
}

type componentData struct {
	Name    string      `json:"name"`
	Version int         `json:"version"`
	Root    value.Value `json:"root"`
	Exposed []string    `json:"exposed"`
	Assets  assetData   `json:"assets"`
	Script  *scriptData `json:"script,omitempty"`
}

type scriptData struct {
	File      string `json:"file"`
	Code      string `json:"code"`
	SourceMap string `json:"sourceMap"`
}

type assetData struct {
	Textures  map[string]string       `json:"textures"`
	Skeletons map[string]skeletonData `json:"skeletons"`
}

type skeletonData struct {
	Series     string            `json:"series"`
	Binary     bool              `json:"binary"`
	Skeleton   string            `json:"skeleton"`
	Atlas      string            `json:"atlas"`
	Pages      map[string]string `json:"pages"`
	Animations []string          `json:"animations,omitzero"`
	Skins      []string          `json:"skins,omitzero"`
}

// File is one file of a build.
type File struct {
	// Path is relative, with slashes, and needs no escaping in a URL.
	Path string
	// CopyTo writes the content. It works for as long as the game's Store does.
	CopyTo func(io.Writer) error
}

func fileOf(name string, content []byte) File {
	return File{name, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}}
}

// Data gathers all that drawing and running the game takes. It needs nothing from npm.
func (g *Game) Data(ctx context.Context) (*Data, error) { return g.DataAt(ctx, nil) }

// DataAt is [Game.Data] for files that are served already, at the URLs that locate gives. It reads none of them, and lists no Files.
func (g *Game) DataAt(ctx context.Context, locate func(pack.File) (string, error)) (_ *Data, err error) {
	resolved := gameType().Resolve(g.root)
	d := &Data{
		Name: resolved.Get("name").Text(), Size: resolved.Get("size"), Background: resolved.Get("background").Text(),
		Scenes: resolved.Get("scenes"), Actions: resolved.Get("actions").Or(value.NewTable()),
		Components: []componentData{}, needs: map[string]bool{}, paths: map[string]bool{}, locate: locate,
	}
	used := g.resolveCopies(d.Scenes)
	if d.Assets, err = d.addAssets(ctx, g.assets); err != nil {
		return nil, err
	}
	for _, pin := range g.pins {
		if used[pin.version()] {
			if err := d.addComponent(ctx, g.pinned[pin.version()]); err != nil {
				return nil, fmt.Errorf("%s: %w", pin, err)
			}
		}
	}
	return d, nil
}

// resolveCopies fills the defaults within overrides, and returns the versions that are used.
func (g *Game) resolveCopies(scenes value.Value) map[version]bool {
	used := map[version]bool{}
	for scene := range scenes.Members() {
		for _, object := range pack.Objects(scene) {
			if !isCopy(object) {
				continue
			}
			used[versionOf(object)] = true
			if overrides := object.Get("overrides"); overrides.Exists() {
				filled, _ := g.pinned[versionOf(object)].Package.Overrides(overrides)
				overrides.Clear().Set(filled)
			}
		}
	}
	return used
}

func (d *Data) addComponent(ctx context.Context, release Release) (err error) {
	pkg := release.Package
	component := componentData{Name: release.Name, Version: release.Version, Root: pkg.Root, Exposed: []string{}}
	for _, exposed := range pkg.Exposed {
		component.Exposed = append(component.Exposed, exposed.Key())
	}
	if pkg.Script != nil {
		d.needs[toolchain.ScriptsPart] = true
		if component.Script, err = compile(pkg.Script); err != nil {
			return err
		}
	}
	component.Assets, err = d.addAssets(ctx, pkg.Scope())
	d.Components = append(d.Components, component)
	return err
}

func compile(script *pack.Script) (*scriptData, error) {
	compiled := toolchain.Compiled{JavaScript: script.JavaScript, SourceMap: script.SourceMap}
	if compiled.JavaScript == "" {
		var text bytes.Buffer
		if err := script.File.CopyTo(&text); err != nil {
			return nil, err
		}
		var found diag.List
		if compiled, found = toolchain.Compile(&diag.Source{Name: script.File.Path, Text: text.Bytes()}); found.HasErrors() {
			return nil, &diag.Failure{Reason: "a script does not compile", Found: found}
		}
	}
	return &scriptData{script.File.Name(), compiled.JavaScript, string(compiled.SourceMap)}, nil
}

func (d *Data) addAssets(ctx context.Context, scope *pack.Scope) (_ assetData, err error) {
	assets := assetData{map[string]string{}, map[string]skeletonData{}}
	for _, alias := range scope.Aliases() {
		add := func(name string) (url string) {
			if err == nil {
				url, err = d.addFile(ctx, scope.File(alias.Asset, name))
			}
			return url
		}
		switch export := alias.Asset.Spine; alias.Kind {
		case pack.TextureAlias:
			assets.Textures[alias.Name] = add(alias.Asset.Files[0])
		case pack.SkeletonAlias:
			series := spine.Version(export.Version).Series()
			skeleton := skeletonData{Series: series, Binary: export.Binary, Skeleton: add(export.SkeletonFile), Atlas: add(export.AtlasFile), Pages: map[string]string{}}
			for _, page := range export.Pages {
				skeleton.Pages[page.Name] = add(page.File)
			}
			if !export.Binary {
				skeleton.Animations, skeleton.Skins = append([]string{}, export.Animations...), append([]string{}, export.Skins...)
			}
			assets.Skeletons[alias.Name], d.needs[toolchain.SpinePart(series)] = skeleton, true
		case pack.AtlasAlias:
		}
	}
	return assets, err
}

func (d *Data) addFile(ctx context.Context, file pack.File) (string, error) {
	if d.locate != nil {
		return d.locate(file)
	}
	digest := sha256.New()
	if err := file.CopyTo(digest); err != nil {
		return "", fmt.Errorf("read %s: %w", file.Path, err)
	}
	name := fmt.Sprintf("assets/%.12x%s", digest.Sum(nil), strings.ToLower(path.Ext(file.Name())))
	if !d.paths[name] {
		d.paths[name], d.Files = true, append(d.Files, File{name, file.CopyTo})
	}
	return name, ctx.Err()
}

func (d *Data) file() (File, error) {
	text, err := json.Marshal(d)
	return fileOf("game.json", text), err
}
