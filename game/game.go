// Package game owns games: the format of *.game.json, its check, the operations
// that change a game, and the build that a browser plays.
//
// A [Game] never changes. [Game.Apply] returns another, with the [Patch] that
// leads back, so to preview an operation is to apply it and not keep the result.
// What a game needs beyond its text comes from a [Store].
package game

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// Game is a game that has passed its check. It is safe for concurrent use if its Store is.
type Game struct {
	root  value.Value
	store Store
	// objects holds the scenes and their objects by id, and copies the copies in the order of the file.
	objects map[string]value.Value
	copies  []value.Value
	pins    []Pin
	pinned  map[version]Release
	assets  *pack.Scope
	// packages, by hash, and files, by path, are what this game and those that it came from have used.
	packages map[string]*pack.Package
	files    map[string]pack.File
}

// Pin names one version of a component, and what its files must be.
type Pin struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	// Hash is the package's [pack.Package.Hash].
	Hash string `json:"hash"`
}

// String returns the name and the version, as in "Gold Coin v2".
func (p Pin) String() string { return fmt.Sprintf("%s v%d", p.Name, p.Version) }

// shortHash tells versions apart in the names of files and aliases.
func (p Pin) shortHash() string { return fmt.Sprintf("%.8s", p.Hash) }

// version is what a copy says of its component.
type version struct {
	name   string
	number int
}

func (p Pin) version() version { return version{p.Name, p.Version} }

func versionOf(placed value.Value) version {
	return version{placed.Get("component").Text(), int(placed.Get("version").Int())}
}

// Release is a version of a component with its package, which has passed [pack.Check].
type Release struct {
	Pin
	Package *pack.Package
}

// NewRelease gives a package its number.
func NewRelease(pkg *pack.Package, number int) (Release, error) {
	hash, err := pkg.Hash()
	return Release{Pin{pkg.Name, number, hash}, pkg}, err
}

// Store holds what a game names. An [*Unavailable] from it is reported as a
// fault of the game, and any other error means that the work could not be done.
type Store interface {
	// Package returns the checked package that has the pin's hash. Its script need not be compiled.
	Package(ctx context.Context, pin Pin) (*pack.Package, error)
	// File returns a file of one of the game's own assets, by a path that satisfies [fs.ValidPath].
	File(ctx context.Context, path string) (pack.File, error)
}

// Source gives the versions of components that can be placed.
type Source interface {
	// Release returns a version of a component, or its newest for the number 0.
	Release(ctx context.Context, name string, number int) (Release, error)
}

// Unavailable says why a Store or a Source cannot give what was asked for.
type Unavailable struct {
	Reason, Hint string
	// Absent says that it is not there at all, as opposed to being damaged.
	Absent bool
}

func (u *Unavailable) Error() string { return u.Reason + "; " + u.Hint }

// Is makes what is absent an [fs.ErrNotExist].
func (u *Unavailable) Is(target error) bool { return u.Absent && target == fs.ErrNotExist }

// Blank returns the text of a game that has one empty scene.
func Blank(title string) []byte {
	return fmt.Appendf(nil, `{
  "format": %d,
  "name": %s,
  "components": [],
  "scenes": [
    {
      "id": "main",
      "children": []
    }
  ]
}
`, FormatVersion, spell(value.Of(title), "", "", 0))
}

// Open checks a game's text. file is what the findings call it. The Game is nil if any of
// them is an error. The error is for a check that could not be made, never for the content.
func Open(ctx context.Context, file string, text []byte, store Store) (*Game, diag.List, error) {
	root, found, ok := new(syntax.Reader).ParseBytes(file, text, syntax.JSON)
	if !ok {
		return nil, found, nil
	}
	return (&Game{store: store, packages: map[string]*pack.Package{}, files: map[string]pack.File{}}).check(ctx, root, found)
}

// successor returns a game with no text yet, which knows all that g has loaded.
func (g *Game) successor() *Game {
	return &Game{root: g.root, store: g.store, assets: g.assets, packages: maps.Clone(g.packages), files: maps.Clone(g.files)}
}

// Text returns the game's file, as UTF-8. It must not be changed.
func (g *Game) Text() []byte { return g.root.Doc().Source().Text }

// Root returns the game as it is written.
func (g *Game) Root() value.Value { return g.root }

// Object returns the scene or object that has an id, if there is one.
func (g *Game) Object(id string) value.Value { return g.objects[id] }

// Pins returns the versions that the game pins. Operations remove those that no copy uses.
func (g *Game) Pins() []Pin { return slices.Clone(g.pins) }

// Newest returns the newest version of a component that the game pins.
func (g *Game) Newest(component string) (newest Release, ok bool) {
	for _, pin := range g.pins {
		if pin.Name == component && pin.Version > newest.Version {
			newest, ok = g.pinned[pin.version()], true
		}
	}
	return newest, ok
}

// ReleaseOf returns the version that a copy is of. ok is false if the id is not a copy's.
func (g *Game) ReleaseOf(id string) (_ Release, ok bool) {
	release, ok := g.pinned[versionOf(g.objects[id])]
	return release, ok && isCopy(g.objects[id])
}

func (g *Game) objectNames() *diag.Names { return diag.NewNames(slices.Sorted(maps.Keys(g.objects))) }
