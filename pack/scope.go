package pack

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Scope is the assets that some objects may use: those of a package, or a game's own.
type Scope struct {
	pkg *Package
	// files holds each asset's files by name, since two assets of a game may each have a glow.png.
	files map[*Asset]map[string]File
}

// Scope returns the package's assets.
func (p *Package) Scope() *Scope {
	s, byName := &Scope{p, map[*Asset]map[string]File{}}, map[string]File{}
	for _, file := range p.Files {
		byName[file.Name()] = file
	}
	for _, asset := range p.Assets {
		s.files[asset] = byName
	}
	return s
}

// ReadScope checks a list of [NewAssetFormat] as a package's assets are checked.
// find returns the file that a string of the list names. It is for find to report one that it lacks.
func ReadScope(ctx context.Context, assets value.Value, find func(listed value.Value) (File, bool)) (*Scope, diag.List) {
	s := &Scope{&Package{Manifest: assets.Parent(), aliases: map[string]Alias{}}, map[*Asset]map[string]File{}}
	var found diag.List
	for entry := range assets.Members() {
		asset := &Asset{Alias: entry.Get("alias").Text(), entry: entry}
		c := &checker{pkg: &Package{Assets: []*Asset{asset}, aliases: s.pkg.aliases}}
		for listed := range entry.Get("files").Members() {
			if listed.Text() == "" || pointsOutside(listed.Text()) {
				continue
			}
			if file, ok := find(listed); ok {
				c.pkg.Files = append(c.pkg.Files, file)
			}
		}
		c.files, c.found = newFileSet(c.pkg.Files)
		c.takeFiles(asset)
		c.classify(asset)
		c.addAliases(asset)
		if c.checkSize() {
			c.readAssets(ctx)
		}
		s.files[asset], found = c.files.byName, append(found, c.found...)
	}
	s.pkg.indexAliases()
	for i := range found {
		found[i] = forGame(found[i])
	}
	return s, found
}

func forGame(d diag.Diagnostic) diag.Diagnostic {
	reword := strings.NewReplacer("no asset of the package", "no asset of the game", "outside the package", "outside the game's folder",
		"into the package, and list it by name", "into the game's folder")
	d.Message, d.Hint = reword.Replace(d.Message), reword.Replace(d.Hint)
	return d
}

// Aliases returns every alias, by name.
func (s *Scope) Aliases() []Alias {
	return slices.SortedFunc(maps.Values(s.pkg.aliases), func(a, b Alias) int { return strings.Compare(a.Name, b.Name) })
}

// Alias returns the alias of a name. Its Asset is nil if there is none.
func (s *Scope) Alias(name string) Alias { return s.pkg.aliases[name] }

// File returns one of an asset's Files.
func (s *Scope) File(asset *Asset, name string) File { return s.files[asset][name] }

// Validator returns a validator for a game's objects, which adds its findings to
// found. It follows aliases itself, and gives each string that names an object to followID.
func (s *Scope) Validator(found *diag.List, followID func(value.Value)) *schema.Validator {
	validator := reportingTo(found, func(v schema.Violation) diag.Diagnostic { return forGame(word(v)) })
	validator.Follow = func(link *schema.Link, name value.Value) {
		if link.Kind == schema.ToRecord {
			s.pkg.followAlias(validator, AliasKind(link.Target), name)
		} else {
			followID(name)
		}
	}
	return validator
}

// CheckSpine checks what a spine object says of its skeleton.
func (s *Scope) CheckSpine(object value.Value) diag.List { return s.pkg.checkSpine(object.Get) }
