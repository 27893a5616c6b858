package game_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/pack"
)

// project is a game with its folder, in memory.
type project struct {
	t     *testing.T
	files fstest.MapFS
	*game.Game
}

func newProject(t *testing.T, text []byte) *project {
	t.Helper()
	p := &project{t: t, files: fstest.MapFS{}}
	p.open(text)
	return p
}

func blank(t *testing.T) *project { return newProject(t, game.Blank("Test")) }

// open reads the game afresh, so that it has nothing but what was saved.
func (p *project) open(text []byte) {
	p.t.Helper()
	g, found, err := game.Open(p.t.Context(), "test.game.json", text, game.NewFolder(p.files, "."))
	if err != nil || g == nil {
		p.t.Fatalf("%v %v in\n%s", err, found, text)
	}
	p.Game = g
}

// do applies operations and saves their results. It returns the last one's change.
func (p *project) do(operations ...game.Operation) (change *game.Change) {
	p.t.Helper()
	for _, operation := range operations {
		var err error
		change, err = p.Apply(p.t.Context(), operation)
		must(p.t, err)
		p.save(change)
	}
	return change
}

func (p *project) save(change *game.Change) {
	p.t.Helper()
	for _, release := range change.Releases {
		var zip bytes.Buffer
		must(p.t, release.Package.WriteZip(&zip))
		p.files[game.NewFolder(p.files, ".").ZipOf(release.Pin)] = &fstest.MapFile{Data: zip.Bytes()}
	}
	for _, file := range change.Files {
		var content bytes.Buffer
		must(p.t, file.CopyTo(&content))
		p.files[file.Path] = &fstest.MapFile{Data: content.Bytes()}
	}
	p.open(change.Game.Text())
}

// field returns, as JSON, what keys lead to from an object, or "" if that is not written.
func (p *project) field(id string, keys ...string) string {
	v := p.Object(id)
	for _, key := range keys {
		v = v.Get(key)
	}
	if !v.Exists() {
		return ""
	}
	text, _ := v.MarshalJSON()
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func fileAt(t *testing.T, name string) pack.File {
	t.Helper()
	content, err := os.ReadFile(name)
	must(t, err)
	return pack.FileOf(name, content)
}

const components = "../examples/components/"

func example(t *testing.T, name string) game.Release {
	t.Helper()
	files, _ := pack.ReadDir(os.DirFS(components), name)
	return releaseOf(t, 1, files...)
}

func releaseOf(t *testing.T, version int, files ...pack.File) game.Release {
	t.Helper()
	pkg, found, err := pack.Check(t.Context(), files, pack.Options{SkipScript: true})
	if err != nil || found.HasErrors() {
		t.Fatal(err, found)
	}
	release, err := game.NewRelease(pkg, version)
	must(t, err)
	return release
}

func manifest(format string, args ...any) pack.File {
	return pack.FileOf(pack.ManifestName, fmt.Appendf(nil, format, args...))
}

// sign is a version of a component that has a picture, two texts, and a button that names the picture.
func sign(t *testing.T, version int, exposed string) game.Release {
	t.Helper()
	return releaseOf(t, version, fileAt(t, components+"coin/glow.png"), manifest(`{"name": "Road Sign",
		"root": {"type": "container", "id": "sign", "name": "v%d", "children": [
			{"type": "sprite", "id": "glow", "texture": {"alias": "glow"}},
			{"type": "text", "id": "words", "text": "Stop", "align": "center"},
			{"type": "text", "id": "words_2", "text": "ahead", "align": "bottom"},
			{"type": "button", "id": "switch", "text": "Light", "onClick": {"action": "flip", "targets": ["glow"]}}]},
		"exposed": [%s], "assets": [{"alias": "glow", "files": ["glow.png"]}]}`, version, exposed))
}

const (
	glowVisible = `{"objectId": "glow", "field": "visible"}`
	wordsText   = `{"objectId": "words", "field": "text"}`
)

func override(id, key, value string) game.Override {
	return game.Override{ID: id, Key: key, Value: []byte(value)}
}

func set(id, field, value string) game.Set {
	return game.Set{ID: id, Field: field, Value: []byte(value)}
}

func add(parent, object string) game.Add {
	return game.Add{Object: []byte(object), Into: game.Target{Parent: parent}}
}

// forgetComponents deletes every version that has been pinned.
func (p *project) forgetComponents() {
	maps.DeleteFunc(p.files, func(name string, _ *fstest.MapFile) bool { return strings.HasPrefix(name, game.PinnedFolder) })
	p.open(p.Text())
}
