package schema

import (
	"context"
	_ "embed"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/parallel"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/value"
)

//go:embed builtin.toml
var builtinText []byte

// LoadOptions say where schemas are, and by which rules they are read.
type LoadOptions struct {
	// Dirs are the schema folders. A later one's definitions replace, or extend, an earlier one's.
	Dirs []string
	// NoBuiltins leaves out Tenon's own components and archetypes.
	NoBuiltins bool
	// FieldsOptional lets any field be left out unless it says required = true.
	FieldsOptional bool
}

// Load reads folders of TOML schemas. Faults in them come back as diagnostics,
// with a Registry of all that could be read.
func Load(fsys fs.FS, options LoadOptions) (*Registry, diag.List) {
	l := &loader{fsys: fsys, options: options, registry: new(Registry), declared: map[declarationKey][]declaration{}, typeOptions: typeOptions()}
	if !options.NoBuiltins {
		root, _, _ := new(syntax.Reader).Parse(&diag.Source{Text: builtinText}, syntax.TOML)
		l.collect(root)
	}
	for _, dir := range options.Dirs {
		entries, err := fs.ReadDir(fsys, dir)
		if err != nil {
			l.Found.Add(syntax.Unreadable(dir, err))
		}
		l.layer++
		first := len(l.registry.Files)
		l.listFolder(dir, entries, true)
		l.readFiles(l.registry.Files[first:])
	}
	slices.Sort(l.registry.Files)
	l.build()
	return l.registry, l.Found.Sorted()
}

type loader struct {
	Validator
	fsys     fs.FS
	options  LoadOptions
	registry *Registry
	layer    int
	// typeOptions refer back to the loader's methods, so they cannot be a package variable.
	typeOptions []typeOption
	// declared holds, for each name, the definition in force and then those that extend it.
	declared map[declarationKey][]declaration
	// later holds the checks that wait until every record is complete.
	later []func()
}

type declarationKey struct{ section, name string }

type declaration struct {
	// table is absent for a name that was only glimpsed in a file with bad syntax.
	table value.Value
	layer int
}

// Folders returns the folders of a schema folder that are read.
func Folders() []string {
	return []string{"components", "archetypes", "scene", "constraints", "records"}
}

func (l *loader) listFolder(dir string, entries []fs.DirEntry, top bool) {
	for _, entry := range entries {
		name := fspath.Join(l.fsys, dir, entry.Name())
		switch lower := strings.ToLower(entry.Name()); {
		case strings.HasPrefix(lower, "."):
		case !entry.IsDir() && strings.HasSuffix(lower, ".toml"):
			if !top || !slices.ContainsFunc(notSchemas, func(suffix string) bool { return strings.HasSuffix(lower, suffix) }) {
				l.registry.Files = append(l.registry.Files, name)
			}
		case (top && slices.Contains(Folders(), lower)) || (!top && entry.IsDir()):
			inner, err := fs.ReadDir(l.fsys, name)
			if err != nil {
				l.Found.Add(syntax.Unreadable(name, err))
			}
			l.listFolder(name, inner, false)
		case top && entry.IsDir() && !slices.Contains(l.options.Dirs, name):
			if meant := diag.NewNames(Folders()).Nearest(lower, 2); meant != "" {
				l.Found.Add(diag.Errorf(diag.BadSchema, diag.InFile(name), "schemas in this folder are not read").
					WithHint("%s", value.DidYouMean(meant)).As(diag.Warning))
			}
		}
	}
}

// notSchemas may lie in a schema folder that is also the project's own.
var notSchemas = []string{".scene.toml", ".prefab.toml", "tenon.toml", "flint.toml"}

// readFiles parses and checks files side by side, and then takes their declarations in order.
func (l *loader) readFiles(names []string) {
	files := make([]struct {
		root  value.Value
		found diag.List
		ok    bool
	}, len(names))
	_ = parallel.Each(context.Background(), len(names), func(_ *struct{}, i int) {
		f := &files[i]
		if f.root, f.found, f.ok = new(syntax.Reader).Read(l.fsys, names[i], syntax.TOML); f.ok && f.root.Len() > 0 {
			f.found = append(f.found, formats().file.Check(f.root)...)
		}
	})
	for i, f := range files {
		l.Found = append(l.Found, f.found...)
		switch {
		case !f.ok && f.root.Exists():
			l.salvage(f.root)
		case f.ok && f.root.Len() == 0:
			l.Found.Add(diag.Errorf(diag.EmptyFile, diag.InFile(names[i]), "this schema file declares nothing").As(diag.Warning))
		case f.ok:
			l.collect(f.root)
		}
	}
}

// salvage notes the names that a file with bad syntax was going to declare, so that their uses are not errors too.
func (l *loader) salvage(root value.Value) {
	header := regexp.MustCompile(`(?m)^\s*\[\s*(component|archetype|table|record)\s*\.\s*["']?([\w-]+)`)
	for _, match := range header.FindAllSubmatch(root.Doc().Source().Text, -1) {
		l.declared[declarationKey{string(match[1]), string(match[2])}] = []declaration{{layer: l.layer}}
	}
}

func (l *loader) collect(root value.Value) {
	for section := range root.Members() {
		if formats().file.Field(section.Key()) == nil {
			continue
		}
		for table := range section.Members() {
			switch name := table.Get("name"); {
			case section.Key() != "constraint":
				l.declare(declarationKey{section.Key(), table.Key()}, table, table.KeyLocation)
			case name.Kind() == value.String:
				l.declare(declarationKey{section.Key(), name.Text()}, table, name.Location)
			case section.Kind() == value.List:
				// Nameless, but kept so that its faults are reported.
				l.declare(declarationKey{section.Key(), table.Location().String()}, table, table.Location)
			}
		}
	}
}

func (l *loader) declare(key declarationKey, table value.Value, at func() diag.Location) {
	earlier := l.declared[key]
	this := declaration{table, l.layer}
	switch extends := table.Get("extend").Bool(); {
	case len(earlier) > 0 && earlier[len(earlier)-1].layer == l.layer:
		if first := earlier[len(earlier)-1].table; first.Exists() {
			l.Found.Add(diag.Errorf(diag.DuplicateID, at(), "the %s %s is declared twice", key.section, value.Quote(key.name)).
				WithHint("rename one, or merge them").WithRelated(first.KeyLocation(), "also declared here"))
		}
	case extends && len(earlier) == 0:
		l.Found.Add(table.Get("extend").KeyErrorf(diag.BadSchema, "there is no %s %s to extend", key.section, value.Quote(key.name)).
			WithHint("it must be built in, or come from an earlier schema folder").As(diag.Warning))
		l.declared[key] = []declaration{this}
	case extends:
		l.declared[key] = append(earlier, this)
	default:
		l.declared[key] = []declaration{this}
	}
}

// build turns the declarations in force into the Registry.
func (l *loader) build() {
	r := l.registry
	shapes := map[string]*Catalog[*Type]{"record": &r.Records, "component": &r.Components, "table": &r.Tables}
	l.formerDefinitions()
	// Every name exists before any is filled in, so that records can use each other in any order.
	for key, declarations := range l.declared {
		if catalog := shapes[key.section]; catalog != nil {
			catalog.Put(key.name, Record(key.name))
		} else if key.section == "constraint" {
			r.Constraints.Put(key.name, declarations[0].table)
		}
	}
	for _, section := range []string{"record", "component", "table"} {
		for name, t := range shapes[section].All() {
			l.fillShape(t, section, l.declared[declarationKey{section, name}])
		}
	}
	l.Follow = func(link *Link, v value.Value) {
		if link.Kind != ToEntity {
			r.Links = append(r.Links, Reference{link, v})
		}
	}
	for _, check := range l.later {
		check()
	}
	for key, declarations := range l.declared {
		if key.section == "archetype" {
			r.Archetypes.Put(key.name, l.archetype(key.name, declarations))
		}
	}
}

func (l *loader) archetype(name string, declarations []declaration) *Archetype {
	a := &Archetype{Name: name, Origin: declarations[0].table, byName: map[string]*Part{}}
	for _, d := range declarations {
		components, defaults := d.table.Get("components"), d.table.Get("defaults")
		a.Unreadable = a.Unreadable || d.table.Kind() != value.Table || (components.Exists() && components.Kind() != value.List)
		if doc := d.table.Get("description").Text(); doc != "" {
			a.Doc = doc
		}
		for component := range components.Members() {
			if component.Kind() == value.String {
				l.part(a, l.current(&l.registry.Components.Former, "component", component), func() diag.Diagnostic { return l.registry.UnknownComponent(component, false) })
			}
		}
		if defaults.Kind() == value.Table {
			for table := range defaults.Members() {
				l.archetypeDefaults(a, table, d.layer == 0)
			}
		}
	}
	return a
}

func (l *loader) part(a *Archetype, component string, unknown func() diag.Diagnostic) *Part {
	part := a.Part(component)
	if t := l.registry.Components.Get(component); t == nil {
		l.Found.Add(unknown())
		a.Unreadable = true
	} else if part == nil {
		part = &Part{Component: t}
		a.Parts, a.byName[component] = append(a.Parts, part), part
	}
	return part
}

func (l *loader) archetypeDefaults(a *Archetype, table value.Value, builtin bool) {
	former := &l.registry.Components.Former
	name := former.Current(table.Key())
	if name != table.Key() && !builtin {
		l.Found.Add(former.ReportKey("component", table))
	}
	listed := a.Part(name) != nil
	if !listed && a.Unreadable {
		return
	}
	part := l.part(a, name, func() diag.Diagnostic { return l.registry.UnknownComponent(table, true) })
	if part == nil {
		return
	}
	if !listed {
		l.Found.Add(table.KeyErrorf(diag.UnlistedComponent, "%s has defaults for %s, which is not among its components", a.Name, table.Key()).
			WithHint("add it to components; entities get it either way").As(diag.Warning))
	}
	before := len(l.Found)
	l.CheckPart(table, part.Component)
	if builtin {
		// The project may have replaced the component that these were written for.
		unfit := slices.ContainsFunc(l.Found[before:], func(d diag.Diagnostic) bool { return d.Code != diag.Renamed })
		if l.Found = l.Found[:before]; unfit {
			return
		}
	}
	part.Defaults = slices.Insert(part.Defaults, 0, table)
}
