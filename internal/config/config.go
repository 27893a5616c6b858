// Package config reads a project's settings from tenon.toml and flint.toml, and finds the project around a path.
package config

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// The names that mark a project's root.
const (
	TenonFile      = "tenon.toml"
	FlintFile      = "flint.toml"
	DefaultSchemas = "schemas"
)

// VFXSpec is the name by which tenon.toml and references speak of VFX definitions.
const VFXSpec = "vfx"

// Config is a project's settings. Paths and patterns are relative to its root.
type Config struct {
	// Exists is false for a project with no settings file.
	Exists bool
	// Schemas is the list of schema folders, if the project gives one.
	Schemas        value.Value
	Strict         bool
	FieldsOptional bool
	// Flint is set for a project of the Flint engine, which brings all its own schemas.
	Flint   bool
	Exclude Patterns
	// Preset is the name of the Lua preset, if the project gives one.
	Preset value.Value
	Lua    Patterns
	Data   []*Data
	// Warnings are about the settings themselves.
	Warnings diag.List
}

// Data is a [[data]] table: files, and the record that they hold.
type Data struct {
	Files Patterns
	Spec  value.Value
	// At is the top-level key that the records lie under, if they do.
	At string
	// Holds says how the files hold their records. "" is for Tenon to tell.
	Holds Holding
}

// Holding is a way in which a file holds records.
type Holding string

// The holdings.
const (
	HoldsOne  Holding = "one"
	HoldsList Holding = "list"
	HoldsMap  Holding = "map"
)

// Format declares tenon.toml. A misspelt key is an error where it would leave files unchecked.
var Format = sync.OnceValue(func() *schema.Type {
	optional, required := schema.Optional, schema.Required
	pattern := schema.String().NonEmpty().WithRules(func(c *schema.Validator, v value.Value) {
		if text := clean(v.Text()); !doublestar.ValidatePattern(text) {
			c.Add(v.Errorf(diag.BadValue, "%s is not a file pattern", v.Brief()).WithHint("close its brackets"))
		} else if !fs.ValidPath(text) {
			c.Add(v.Errorf(diag.BadValue, "%s is outside the project", v.Brief()).WithHint("give the path from the folder of %s", TenonFile))
		}
	})
	patterns := schema.List(pattern)
	return schema.Record(TenonFile,
		optional("project", schema.Record("project",
			optional("name", schema.String()),
			optional("schemas", schema.List(schema.String().NonEmpty())).Describe("the schema folders; later ones win"),
			optional("strict", schema.Bool()).Describe("make warnings errors"),
			optional("fields_optional", schema.Bool()).Describe("let any field be left out unless it is required = true"),
			optional("exclude", patterns).Describe("files and folders to skip"),
		)),
		optional("lua", schema.Record("lua",
			optional("preset", schema.String()),
			optional("files", patterns).Describe("the Lua files to run"),
		).Closed()),
		optional("data", schema.List(schema.Record("data",
			required("files", schema.List(pattern).NonEmpty()).Describe("JSON or TOML files"),
			required("spec", schema.String().NonEmpty()).Describe(`a record, a component, a Lua spec, or "vfx"`),
			optional("at", schema.String()).Describe("the top-level key that the records lie under"),
			optional("holds", schema.Enum(HoldsOne, HoldsList, HoldsMap)).Describe("how a file holds its records"),
		).Closed())),
	).Closed()
})

// Flint's file has much that is the engine's own.
var flintFormat = sync.OnceValue(func() *schema.Type {
	project := schema.Record("project", Format().Field("project").Type.Field("schemas")).Open()
	return schema.Record(FlintFile, schema.Optional("project", project)).Open()
})

// Load reads the settings of the project in root. Faults in them are a [*diag.Failure].
func Load(fsys fs.FS, root string) (*Config, error) {
	c := new(Config)
	flint := c.read(fsys, fspath.Join(fsys, root, FlintFile), flintFormat())
	own := c.read(fsys, fspath.Join(fsys, root, TenonFile), Format())
	if c.Warnings.HasErrors() {
		return nil, &diag.Failure{Reason: "the project's settings are at fault", Found: c.Warnings.Sorted(), Setup: true}
	}
	project := own.Get("project")
	c.Flint, c.Exists = flint.Exists(), flint.Exists() || own.Exists()
	c.Schemas = project.Get("schemas").Or(flint.Get("project").Get("schemas"))
	c.Strict = project.Get("strict").Bool()
	c.FieldsOptional = project.Get("fields_optional").Or(value.Of(c.Flint)).Bool()
	c.Exclude = patternsOf(project.Get("exclude"))
	c.Preset, c.Lua = own.Get("lua").Get("preset"), patternsOf(own.Get("lua").Get("files"))
	for table := range own.Get("data").Members() {
		c.Data = append(c.Data, &Data{patternsOf(table.Get("files")), table.Get("spec"), table.Get("at").Text(), Holding(table.Get("holds").Text())})
	}
	return c, nil
}

func (c *Config) read(fsys fs.FS, name string, format *schema.Type) value.Value {
	if _, err := fs.Stat(fsys, name); errors.Is(err, fs.ErrNotExist) {
		return value.Value{}
	}
	root, found, ok := new(syntax.Reader).Read(fsys, name, syntax.TOML)
	if ok {
		found = format.Check(root)
	}
	c.Warnings = append(c.Warnings, found...)
	return root
}

// Pattern is a glob, or the name of a file or folder. ** stands for any folders.
// The paths that it is given must have their accents composed, which macOS may not store so.
type Pattern struct {
	glob    string
	literal bool
	// Origin is the String in tenon.toml.
	Origin value.Value
}

// Patterns is a list of patterns.
type Patterns []*Pattern

func clean(pattern string) string {
	return path.Clean(strings.ReplaceAll(norm.NFC.String(pattern), `\`, "/"))
}

func patternsOf(list value.Value) (patterns Patterns) {
	for v := range list.Members() {
		glob := lowerExtension(clean(v.Text()))
		patterns = append(patterns, &Pattern{glob, !strings.ContainsAny(glob, "*?[{"), v})
	}
	return patterns
}

// lowerExtension lets *.json find ITEM.JSON, as it would on Windows.
func lowerExtension(name string) string {
	ext := path.Ext(name)
	if lower := strings.ToLower(ext); lower != ext {
		return name[:len(name)-len(ext)] + lower
	}
	return name
}

// Matches reports whether the pattern matches a path from the project's root.
func (p *Pattern) Matches(name string) bool {
	if p.literal {
		return len(name) == len(p.glob) && lowerExtension(name) == p.glob
	}
	return doublestar.MatchUnvalidated(p.glob, lowerExtension(name))
}

// TakesAnyExtension reports whether the pattern ends in a wildcard.
func (p *Pattern) TakesAnyExtension() bool { return strings.HasSuffix(p.glob, "*") }

// Holds reports whether the pattern names a folder that the path lies under.
func (p *Pattern) Holds(name string) bool {
	return len(name) > len(p.glob) && name[len(p.glob)] == '/' && strings.HasPrefix(name, p.glob)
}

// Excludes reports whether a path is to be skipped. As in .gitignore, a pattern with no slash applies in every folder.
func (patterns Patterns) Excludes(name string) bool {
	for _, p := range patterns {
		if p.Matches(name) || (!strings.Contains(strings.TrimSuffix(p.Origin.Text(), "/"), "/") && p.Matches(path.Base(name))) {
			return true
		}
	}
	return false
}

// IsSettings reports whether a file has the name of a project's settings.
func IsSettings(name string) bool {
	return path.Base(name) == TenonFile || path.Base(name) == FlintFile
}

// IsRoot reports whether a folder has a project's settings.
func IsRoot(fsys fs.FS, dir string) bool {
	return fspath.Exists(fsys, path.Join(dir, TenonFile)) || fspath.Exists(fsys, path.Join(dir, FlintFile))
}

// FindRoot returns the root of the project around a folder: the nearest with
// settings, else the nearest with schemas, else the folder itself. It does not look beyond a git repository.
func FindRoot(fsys fs.FS, start string) string {
	withSchemas := ""
	for dir, more := start, true; more; dir, more = fspath.Parent(fsys, dir) {
		if IsRoot(fsys, dir) {
			return dir
		}
		if withSchemas == "" && HasSchemas(fsys, dir) {
			withSchemas = dir
		}
		if isRepository(fsys, dir) {
			break
		}
	}
	if withSchemas != "" {
		return withSchemas
	}
	return start
}

// MayShare reports whether the project in root may take schemas from a folder on its own word.
// Faults are shown with their lines, so a stranger's project must not name just any folder that has TOML in it.
func MayShare(fsys fs.FS, root, schemas string) bool {
	resolved, _ := fspath.Resolve(fsys, schemas)
	if fspath.Inside(fsys, root, schemas) || strings.EqualFold(path.Base(resolved), DefaultSchemas) {
		return true
	}
	for dir, more := root, true; more; dir, more = fspath.Parent(fsys, dir) {
		if isRepository(fsys, dir) {
			return fspath.Inside(fsys, dir, schemas)
		}
	}
	return false
}

func isRepository(fsys fs.FS, dir string) bool { return fspath.Exists(fsys, path.Join(dir, ".git")) }

// HasSchemas reports whether a folder has a schemas folder of Tenon's kind. Other tools use that name too.
func HasSchemas(fsys fs.FS, dir string) bool {
	entries, _ := fs.ReadDir(fsys, path.Join(dir, DefaultSchemas))
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if strings.HasSuffix(name, ".toml") || slices.Contains(schema.Folders(), name) {
			return true
		}
	}
	return false
}
