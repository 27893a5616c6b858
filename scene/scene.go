// Package scene owns TOML scenes: their entities, prefabs, queries and
// constraints. A game that imports it links no Lua, JavaScript or server code.
package scene

import (
	"fmt"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// The keys that mean something to every scene.
const (
	entitiesKey  = "entities"
	prefabsKey   = "prefabs"
	headerKey    = "scene"
	archetypeKey = "archetype"
	parentKey    = "parent"
	overridesKey = "overrides"
)

// Scene is a scene file with its prefabs expanded. It is safe for concurrent reading.
type Scene struct {
	// Root is the file as it is written.
	Root value.Value
	// Entities are the scene's own, in the order of the file, and then those of its prefabs.
	Entities []*Entity
	// Diagnostics are the scene's faults.
	Diagnostics diag.List
	// Templates are the prefab files that the scene uses.
	Templates []string
	// RecordLinks are the strings that name a record, which only a whole project can follow.
	RecordLinks []schema.Reference

	loader *Loader
	own    value.Value // the [entities] table, whose order is that of Entities
	// fromPrefabs holds the entities that are not in own.
	fromPrefabs map[string]*Entity
	memory      *memory
	// alone is set for a prefab's template, with no scene around it.
	alone bool
}

// memory is what a scene's entities are made of, in a form that the next scene can use again.
type memory struct {
	entities []Entity
	pointers []*Entity
	written  []writtenComponent
}

// Release lets the Loader use the scene's memory again. It is optional, and ends the life of the scene's entities.
func (s *Scene) Release() {
	if s.memory != nil {
		s.loader.spare.Put(s.memory)
	}
	s.memory, s.Entities, s.own, s.fromPrefabs = nil, nil, value.Value{}, nil
}

// Name returns the name in the [scene] table.
func (s *Scene) Name() string { return s.Root.Get(headerKey).Get("name").Text() }

// File returns the name of the scene's file.
func (s *Scene) File() string { return s.Root.Doc().Source().Name }

// Entity returns the entity of that name, or nil.
func (s *Scene) Entity(name string) *Entity {
	if table := s.own.Get(name); table.Exists() {
		return s.Entities[table.Index()]
	}
	return s.fromPrefabs[name]
}

// EntityAt returns the entity that a table of the scene's file is, or overrides. It may be nil.
func (s *Scene) EntityAt(table value.Value) *Entity {
	if table.Parent() == s.own && s.own.Exists() {
		return s.Entities[table.Index()]
	}
	if e := s.fromPrefabs[table.Parent().Parent().Get("prefix").Text()+"_"+table.Key()]; e != nil && e.override == table {
		return e
	}
	return nil
}

// Find is Entity with an error, which suggests a name, in place of nil.
func (s *Scene) Find(name string) (*Entity, error) {
	if e := s.Entity(name); e != nil {
		return e, nil
	}
	return nil, notFound(s.File(), "entity", name, s.entityNames())
}

func notFound(owner, sort, name string, names *diag.Names) error {
	if meant := names.Suggest(name); meant != "" {
		return fmt.Errorf("%s has no %s %s; %s", owner, sort, value.Quote(name), value.DidYouMean(meant))
	}
	return fmt.Errorf("%s has no %s %s", owner, sort, value.Quote(name))
}

func (s *Scene) entityNames() *diag.Names {
	names := make([]string, len(s.Entities))
	for i, e := range s.Entities {
		names[i] = s.Reference(e)
	}
	return diag.NewNames(names)
}

// Table returns a top-level table such as [camera], with its defaults filled.
func (s *Scene) Table(name string) value.Value {
	if t := s.loader.schemas.Tables.Get(name); t != nil && s.Root.Get(name).Exists() {
		return t.Resolve(s.Root.Get(name))
	}
	return s.Root.Get(name)
}

// TableNames names the top-level tables that are neither entities nor prefab instances, in the order of the file.
func (s *Scene) TableNames() []string {
	return slices.DeleteFunc(s.Root.Keys(), func(key string) bool { return key == entitiesKey || key == prefabsKey })
}

// Entity is one thing in a scene.
type Entity struct {
	Name string
	// Parent is nil for an entity that has none, or whose parent is not in the scene.
	Parent *Entity
	// Table is the entity as it is written, in the scene or in a prefab's template.
	Table value.Value
	// Instance is the prefab instance that the entity comes from, if any.
	Instance *Instance

	scene     *Scene
	override  value.Value
	archetype *schema.Archetype
	// written holds the declared components that the override and Table spell out, in that order.
	written []writtenComponent
	// firstChild and nextSibling are set once a constraint needs them.
	firstChild, nextSibling *Entity
	// vague is set if a fault hides what the entity was meant to have.
	vague bool
	// misspelt is set if it has a key that is likely meant as a component.
	misspelt bool
	// visit marks the walk that first passed here in the search for cycles.
	visit int32
}

type writtenComponent struct {
	component *component
	table     value.Value
}

// setting returns the archetype or parent as it is written.
func (e *Entity) setting(key string) value.Value { return e.override.Get(key).Or(e.Table.Get(key)) }

// Archetype returns the name of the entity's archetype, or "".
func (e *Entity) Archetype() string {
	if e.archetype != nil {
		return e.archetype.Name
	}
	return e.setting(archetypeKey).Text()
}

// ParentName returns the name that the entity gives as its parent, or "".
func (e *Entity) ParentName() string {
	if e.Parent != nil {
		return e.Parent.Name
	}
	return e.setting(parentKey).Text()
}

// Components names the entity's components: its archetype's, then the others that it spells out.
func (e *Entity) Components() []string {
	var names []string
	if e.archetype != nil {
		for _, part := range e.archetype.Parts {
			names = append(names, part.Component.Name)
		}
	}
	former := &e.scene.loader.schemas.Components.Former
	for _, layer := range [...]value.Value{e.Table, e.override} {
		for table := range layer.Members() {
			if name := former.Current(table.Key()); isComponent(table) && e.archetype.Part(name) == nil && (table == e.home(name) || !isComponent(e.home(name))) {
				names = append(names, name)
			}
		}
	}
	return names
}

func isComponent(member value.Value) bool {
	return member.Kind() == value.Table && member.Parent().Kind() == value.Table && member.Key() != archetypeKey && member.Key() != parentKey
}

// Has reports whether the entity has a component, by writing it or through its archetype.
func (e *Entity) Has(component string) bool {
	return isComponent(e.Spelt(component)) || e.archetype.Part(component) != nil
}

// Component returns a component with its defaults filled, or the zero Value if the entity lacks it.
func (e *Entity) Component(name string) value.Value {
	if !e.Has(name) {
		return value.Value{}
	}
	return e.componentInto(new(value.Doc).New(), name)
}

// Decode stores a component, with its defaults filled, in a struct. See [value.Value.Decode].
func (e *Entity) Decode(component string, into any) error {
	if e == nil {
		return fmt.Errorf("decode %s: there is no such entity", component)
	}
	if !e.Has(component) {
		return notFound(e.Name, "component", component, diag.NewNames(e.Components()))
	}
	if err := e.Component(component).Decode(into); err != nil {
		return fmt.Errorf("%s.%s: %w", e.Name, component, err)
	}
	return nil
}

func (e *Entity) componentInto(out value.Value, name string) value.Value {
	former := &e.scene.loader.schemas.Components.Former
	layers := append(make([]value.Value, 0, 4), former.Get(e.override, name), former.Get(e.Table, name))
	if part := e.archetype.Part(name); part != nil {
		layers = append(layers, part.Defaults...)
	}
	t := e.scene.loader.schemas.Components.Get(name)
	if t == nil {
		t = schema.Table()
	}
	return t.ResolveLayersInto(out, layers)
}

// ResolveInto builds the entity in out, in the shape that a scene gives it, with every default filled.
func (e *Entity) ResolveInto(out value.Value) value.Value {
	out.SetKind(value.Table)
	for _, key := range [...]string{archetypeKey, parentKey} {
		if text := e.setting(key).Text(); text != "" {
			out.Add(key).SetString(text)
		}
	}
	for _, name := range e.Components() {
		e.componentInto(out.Add(name), name)
	}
	return out
}

// eachWatched visits, once each, the entity's components that have watched fields.
func (e *Entity) eachWatched(visit func(*component)) {
	for _, written := range e.written {
		if c := written.component; len(c.watched) > 0 && e.part(c) == nil && written.table == e.home(c.Name) {
			visit(c)
		}
	}
	for _, c := range e.scene.loader.watchedParts[e.archetype] {
		visit(c)
	}
}

// has is Has for a declared component, without comparing names.
func (e *Entity) has(c *component) bool {
	for i := range e.written {
		if e.written[i].component == c {
			return true
		}
	}
	return e.part(c) != nil
}

func (e *Entity) part(c *component) *schema.Part {
	// For the usual few, comparing pointers beats looking up a name.
	const mostScanned = 16
	if e.archetype == nil || len(e.archetype.Parts) > mostScanned {
		return e.archetype.Part(c.Name)
	}
	for _, part := range e.archetype.Parts {
		if part.Component == c.Type {
			return part
		}
	}
	return nil
}

// field returns the value in force for a field, and whether the entity spells it out.
func (e *Entity) field(c *component, name string, fallback value.Value) (v value.Value, written bool) {
	has := false
	for i := range e.written {
		if e.written[i].component == c {
			if v, has = c.FormerFields.Get(e.written[i].table, name), true; v.Exists() {
				return v, true
			}
		}
	}
	if part := e.part(c); part != nil || has {
		return part.Default(name).Or(fallback), false
	}
	return value.Value{}, false
}

// home returns the table that stands for a component in messages: its own, or else the entity's.
func (e *Entity) home(component string) value.Value {
	former := &e.scene.loader.schemas.Components.Former
	return former.Get(e.Table, component).Or(former.Get(e.override, component)).Or(e.Table)
}
