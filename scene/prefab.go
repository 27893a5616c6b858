package scene

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/value"
)

// The endings of file names, in any letter case.
const (
	Suffix       = ".scene.toml"
	PrefabSuffix = ".prefab.toml"
)

// MaxExpandedValues is how many values the prefab instances of one scene may come to.
const MaxExpandedValues = 10_000_000

const placeholder = "${PREFIX}"

func hasPlaceholder(text string) bool { return strings.Contains(text, placeholder) }

// Instance is one use of a prefab in a scene.
type Instance struct {
	Prefix string
	// Table is the scene's [prefabs.ID].
	Table value.Value

	// template is the prefab's [entities], with the prefix put in.
	template value.Value
}

// attribute fits a finding to an entity that is written with a placeholder, perhaps in another file.
func (in *Instance) attribute(d diag.Diagnostic) diag.Diagnostic {
	inTemplate := d.File == in.template.Doc().Source().Name
	if d.Fix != nil && len(d.Fix.Edits) == 1 && d.Code != diag.Constraint {
		edit := &d.Fix.Edits[0]
		old := edit.Excerpt.Text[edit.Excerpt.Mark.Start:edit.Excerpt.Mark.End]
		if hasPlaceholder(old) || (inTemplate && d.Code == diag.UnknownEntity) {
			rest, prefixed := strings.CutPrefix(edit.NewText[1:], in.Prefix+"_")
			switch {
			case prefixed:
				edit.NewText = edit.NewText[:1] + placeholder + "_" + rest
				d.Hint, d.Fix.Title = "did you mean "+edit.NewText+"?", "Change to "+edit.NewText
			case hasPlaceholder(old):
				d.Fix = nil
			default:
				d.Fix.Safe = false // Another scene may have an entity of just that name.
			}
		}
	}
	if inTemplate && (d.Code == diag.UnknownEntity || d.Code == diag.MissingField || d.Code == diag.Constraint) {
		d = d.WithRelated(in.Table.KeyLocation(), "as used here")
	}
	return d
}

type template struct {
	root  value.Value
	found diag.List
	ok    bool
	// entities names its entities, for suggestions.
	entities func() *diag.Names
}

func once[T any](cache *sync.Map, key string, compute func() T) T {
	entry, ok := cache.Load(key)
	if !ok {
		entry, _ = cache.LoadOrStore(key, sync.OnceValue(compute))
	}
	return entry.(func() T)()
}

func (l *Loader) template(file string) *template {
	return once(&l.templates, file, func() *template {
		root, found, ok := new(syntax.Reader).Read(l.fsys, file, syntax.TOML)
		return &template{root, found, ok, sync.OnceValue(func() *diag.Names { return diag.NewNames(root.Get(entitiesKey).Keys()) })}
	})
}

// prefabFolder is a listing, so that a template's name must match in letter case on every system.
type prefabFolder struct {
	files map[string]string
	names []string
}

func (l *Loader) prefabFolder(dir string) *prefabFolder {
	return once(&l.folders, dir, func() *prefabFolder {
		folder := &prefabFolder{files: map[string]string{}}
		entries, _ := fs.ReadDir(l.fsys, dir) // Most scenes have only one of the two folders.
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(strings.ToLower(name), PrefabSuffix) {
				stem := norm.NFC.String(name[:len(name)-len(PrefabSuffix)]) // macOS may store accents apart from their letters.
				folder.files[stem], folder.names = path.Join(dir, name), append(folder.names, stem)
			}
		}
		return folder
	})
}

// CheckTemplate checks a prefab file with no scene around it. What depends on
// a scene is left to the scenes that use it. If used is false, a name that
// begins with the placeholder must be one of the prefab's own entities.
func (l *Loader) CheckTemplate(file string, used bool) *Scene {
	t := l.template(file)
	if !t.ok {
		return &Scene{Root: t.root, Diagnostics: t.found, loader: l}
	}
	return l.checkAlone(t.root, used)
}

// Template is CheckTemplate for a prefab that is already parsed, perhaps only in part.
func (l *Loader) Template(root value.Value) *Scene { return l.checkAlone(root, true) }

func (l *Loader) checkAlone(root value.Value, used bool) *Scene {
	c := l.newChecker(root)
	c.alone, c.unused = true, !used
	c.gather()
	c.topLevel()
	c.checkEntities()
	c.Diagnostics = c.validator.Found
	return c.Scene
}

// Forget makes the Loader read a prefab's file again when it is next needed.
func (l *Loader) Forget(file string) { l.templates.Delete(file) }

// Reference returns the text by which the scene's own file names one of its entities.
func (s *Scene) Reference(e *Entity) string {
	if s.alone {
		return placeholder + "_" + e.Name
	}
	return e.Name
}

func (c *checker) expandPrefabs() {
	instances := c.Root.Get(prefabsKey)
	if !c.isTable(instances, prefabsKey, "[prefabs.ID], once for each instance") || instances.Len() == 0 {
		return
	}
	c.lostPrefixes = map[string]bool{}
	templates, size, entities := make([]*template, instances.Len()), 0, 0
	sought := map[string]soughtTemplate{}
	for table := range instances.Members() {
		c.validator.Check(table, format().instance)
		if t := c.findTemplate(table.Get("template"), sought); t != nil && t.ok && table.Get("prefix").Text() != "" {
			templates[table.Index()], size, entities = t, size+t.root.Doc().Len(), entities+t.root.Get(entitiesKey).Len()
		} else {
			c.lostPrefixes[table.Get("prefix").Text()] = true
		}
	}
	slices.Sort(c.Templates)
	c.Templates = slices.Compact(c.Templates)
	if size > MaxExpandedValues {
		c.report(instances.KeyErrorf(diag.Limit, "these prefabs expand to more than %d values", MaxExpandedValues).WithHint("split the scene"))
		c.lostPrefixes[""] = true
		return
	}
	c.fromPrefabs, c.Entities = make(map[string]*Entity, entities), slices.Grow(c.Entities, entities)
	for table := range instances.Members() {
		if t := templates[table.Index()]; t != nil {
			c.expand(table, t)
		}
	}
}

// soughtTemplate is what a name leads to from one scene: a file, or else the folders that lack it and the names that they have.
type soughtTemplate struct {
	file    string
	folders []string
	known   *diag.Names
}

func (c *checker) findTemplate(name value.Value, sought map[string]soughtTemplate) *template {
	if name.Text() == "" {
		return nil
	}
	s, ok := sought[name.Text()]
	if !ok {
		s = c.seekTemplate(name.Text())
		sought[name.Text()] = s
	}
	if s.file != "" {
		c.Templates = append(c.Templates, s.file)
		return c.loader.template(s.file)
	}
	d := name.SuggestText(name.Errorf(diag.UnknownPrefab, "there is no prefab %s", name.Brief()), s.known)
	c.report(d.WithNote("looked for %s in %s/", name.Text()+PrefabSuffix, strings.Join(s.folders, "/ and ")))
	return nil
}

func (c *checker) seekTemplate(name string) soughtTemplate {
	dir := path.Dir(c.File())
	sub, stem := path.Split(name)
	var listings []*prefabFolder
	folders := []string{fspath.Join(c.loader.fsys, dir, prefabsKey), fspath.Join(c.loader.fsys, dir, "..", prefabsKey)}
	// Scenes that are sorted into folders still share their project's prefabs.
	if shared := fspath.Join(c.loader.fsys, c.loader.root, prefabsKey); !slices.Contains(folders, shared) {
		folders = append(folders, shared)
	}
	for _, base := range folders {
		if !fs.ValidPath(name) {
			break
		}
		folder := c.loader.prefabFolder(fspath.Join(c.loader.fsys, base, sub))
		if file, ok := folder.files[norm.NFC.String(stem)]; ok {
			return soughtTemplate{file: file}
		}
		listings = append(listings, folder)
	}
	return soughtTemplate{folders: folders, known: once(&c.loader.prefabNames, fmt.Sprint(dir, "//", sub, len(listings)), func() *diag.Names {
		var known []string
		for _, folder := range listings {
			for _, other := range folder.names {
				known = append(known, sub+other)
			}
		}
		return diag.NewNames(known)
	})}
}

func (c *checker) expand(table value.Value, t *template) {
	in := &Instance{Prefix: table.Get("prefix").Text(), Table: table}
	in.template = t.root.Doc().Clone().Root().Get(entitiesKey)
	if in.template.Kind() != value.Table {
		return
	}
	overrides := table.Get(overridesKey)
	in.template.ReplaceText(placeholder, in.Prefix)
	overrides.ReplaceText(placeholder, in.Prefix)
	clashed := false
	for written := range in.template.Members() {
		e := &Entity{Name: in.Prefix + "_" + written.Key(), Table: written, Instance: in, scene: c.Scene}
		if override := overrides.Get(written.Key()); override.Kind() == value.Table {
			e.override = override
		}
		if taken := c.Entity(e.Name); taken == nil {
			c.Entities, c.fromPrefabs[e.Name] = append(c.Entities, e), e
		} else if !clashed {
			clashed = true
			c.report(table.Get("prefix").Errorf(diag.DuplicateID, "this prefix makes a second entity named %s", value.Quote(e.Name)).
				WithHint("choose another prefix").WithRelated(taken.Location(), "the first"))
		}
	}
	for override := range overrides.Members() {
		if overrides.Kind() == value.Table && !in.template.Get(override.Key()).Exists() {
			d := override.KeyErrorf(diag.UnknownEntity, "the prefab %s has no entity %s", table.Get("template").Brief(), value.Quote(override.Key()))
			c.report(override.SuggestKey(d, t.entities()))
		}
	}
}

// Location returns where the scene's file brings the entity in: its own table, or its prefab instance.
func (e *Entity) Location() diag.Location {
	if e.Instance != nil {
		return e.Instance.Table.KeyLocation()
	}
	return e.Table.KeyLocation()
}
