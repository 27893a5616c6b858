// Package tenon checks data-driven game content: TOML scenes, JSON and TOML
// data, VFX definitions, Lua definitions and component packages.
//
// [Open] a project from any [fs.FS], such as an embed.FS, then [Project.Check]
// it or [Project.LoadScene] from it. A game that needs only scenes can use the
// packages schema and scene directly, and link nothing else.
package tenon

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/config"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
)

// Options override a project's settings. The zero Options override nothing.
// Every name, here and in what comes back, is a name in the file system.
type Options struct {
	// Root is the project's folder. For [Open] it is "." by default, and the other functions look for it.
	Root string
	// Schemas are the schema folders, in place of the project's own. Later ones win.
	Schemas []string
	// Strict makes warnings errors.
	Strict bool
	// Preset names the Lua preset. With it, a folder that is checked has its Lua files run.
	Preset string
	// LuaOutput takes what Lua files print. By default that is dropped.
	LuaOutput io.Writer
	// Progress, if set, is told when the TypeScript compiler is installed for the first script.
	Progress io.Writer
}

// Project is a game's settings and schemas, as they were when it was opened. It is safe for concurrent use.
type Project struct {
	// fsys is unconfined, kept from following links out of the project and its schema folders.
	fsys, unconfined fs.FS
	// given are the options as the caller gave them, and options the same with the settings applied.
	given, options Options
	config         *config.Config
	schemaDirs     []string
	// loaded waits for its first use, since VFX files, packages and mods need no TOML schemas.
	loaded func() loadedSchemas
}

type loadedSchemas struct {
	registry *schema.Registry
	scenes   *scene.Loader
	found    diag.List
}

// Open reads a project's settings. Faults in tenon.toml are a [*diag.Failure].
// Faults in the schemas are no error: Check reports them.
func Open(fsys fs.FS, options Options) (*Project, error) {
	options.Root = path.Clean(options.Root)
	if _, err := fs.Stat(fsys, options.Root); err != nil {
		return nil, fspath.CannotRead(options.Root, err)
	}
	settings, err := config.Load(fspath.Confine(fsys, options.Root), options.Root)
	if err != nil {
		return nil, err
	}
	p := &Project{fsys: fsys, unconfined: fsys, given: options, options: options, config: settings}
	p.options.Strict = options.Strict || settings.Strict
	if p.schemaDirs, err = p.findSchemas(); err != nil {
		return nil, err
	}
	p.fsys = fspath.Confine(fsys, append(p.SchemaFolders(), options.Root)...)
	p.loaded = sync.OnceValue(p.loadSchemas)
	return p, nil
}

// OpenAround opens the project that a file or folder belongs to: the nearest
// folder above it with a tenon.toml or flint.toml, or else with schemas.
func OpenAround(fsys fs.FS, name string, options Options) (*Project, error) {
	root, err := rootAround(fsys, name)
	if err != nil {
		return nil, err
	}
	options.Root = cmp.Or(options.Root, root)
	return Open(fsys, options)
}

func rootAround(fsys fs.FS, name string) (string, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return "", fspath.CannotRead(name, err)
	}
	if !info.IsDir() {
		name, _ = fspath.Parent(fsys, name)
	}
	return config.FindRoot(fsys, name), nil
}

func (p *Project) findSchemas() (dirs []string, err error) {
	for _, dir := range p.options.Schemas {
		if dirs = append(dirs, path.Clean(dir)); !fspath.IsDir(p.fsys, path.Clean(dir)) {
			return nil, fmt.Errorf("there is no schema folder %s", dir)
		}
	}
	if len(dirs) > 0 {
		return dirs, nil
	}
	for named := range p.config.Schemas.Members() {
		dir := p.name(strings.ReplaceAll(named.Text(), `\`, "/"))
		if dirs = append(dirs, dir); !fspath.IsDir(p.fsys, dir) {
			return nil, unusableSchemas(named.Errorf(diag.Unreadable, "there is no schema folder %s", named.Brief()))
		} else if !config.MayShare(p.fsys, p.options.Root, dir) {
			return nil, foreignSchemas(named.Location())
		}
	}
	if dir := p.name(config.DefaultSchemas); !p.config.Schemas.Exists() && fspath.IsDir(p.fsys, dir) {
		if dirs = append(dirs, dir); !config.MayShare(p.fsys, p.options.Root, dir) {
			return nil, foreignSchemas(diag.InFile(dir))
		}
	}
	return dirs, nil
}

func unusableSchemas(d diag.Diagnostic) error {
	return &diag.Failure{Reason: "cannot read the schemas", Found: diag.List{d}, Setup: true}
}

func foreignSchemas(at diag.Location) error {
	return unusableSchemas(diag.Errorf(diag.UnsafePath, at, "this schema folder is outside the project, and outside its git repository").
		WithHint("such a folder must be called %s, or be named with --schemas", config.DefaultSchemas))
}

// owns reports whether a file is the project's to change, as a schema that it shares is not.
func (p *Project) owns(name string) bool { return fspath.Inside(p.fsys, p.options.Root, name) }

func (p *Project) loadSchemas() loadedSchemas {
	registry, found := schema.Load(p.fsys, schema.LoadOptions{Dirs: p.schemaDirs, NoBuiltins: p.config.Flint, FieldsOptional: p.config.FieldsOptional})
	scenes := scene.NewLoader(p.fsys, p.options.Root, registry)
	return loadedSchemas{registry, scenes, slices.Concat(found, scenes.Diagnostics)}
}

// name returns the name of a file, given its path from the project's root.
func (p *Project) name(fromRoot string) string { return fspath.Join(p.fsys, p.options.Root, fromRoot) }

// Root returns the project's folder.
func (p *Project) Root() string { return p.options.Root }

// SchemaFolders returns the folders that the schemas are read from, in order.
func (p *Project) SchemaFolders() []string { return slices.Clone(p.schemaDirs) }

// Schemas returns the project's TOML schemas, and the faults in them.
func (p *Project) Schemas() (*schema.Registry, diag.List) {
	return p.loaded().registry, p.loaded().found.Sorted()
}

// Scenes returns the loader of the project's scenes.
func (p *Project) Scenes() *scene.Loader { return p.loaded().scenes }

// LoadScene reads a scene for a game to run. It is advisory: see [scene.Loader.Load].
func (p *Project) LoadScene(name string) (*scene.Scene, error) { return p.Scenes().Load(name) }
