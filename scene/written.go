package scene

import (
	"iter"
	"slices"

	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Written returns a field as the entity spells it out, under its name or a former one.
func (e *Entity) Written(component *schema.Type, field string) (v value.Value) {
	for _, written := range e.written {
		if written.component.Type == component {
			v = v.Or(component.FormerFields.Get(written.table, field))
		}
	}
	return v
}

// DeclaredArchetype returns the entity's archetype, or nil if it has none that is declared.
func (e *Entity) DeclaredArchetype() *schema.Archetype { return e.archetype }

// Spelt returns a key of the entity as it is written: its archetype, its parent, or a component by any of its names.
func (e *Entity) Spelt(key string) value.Value {
	former := &e.scene.loader.schemas.Components.Former
	return former.Get(e.override, key).Or(former.Get(e.Table, key))
}

// Tables yields the components that the entity spells out, an override's before its prefab's.
func (e *Entity) Tables() iter.Seq[value.Value] {
	return func(yield func(value.Value) bool) {
		for _, layer := range [...]value.Value{e.override, e.Table} {
			for table := range layer.Members() {
				if isComponent(table) && !yield(table) {
					return
				}
			}
		}
	}
}

// Declared yields, once each, the entity's components that have a schema, under whatever name they are written.
func (e *Entity) Declared() iter.Seq[*schema.Type] {
	return func(yield func(*schema.Type) bool) {
		if e.archetype != nil {
			for _, part := range e.archetype.Parts {
				if !yield(part.Component) {
					return
				}
			}
		}
		for i, written := range e.written {
			again := slices.ContainsFunc(e.written[:i], func(earlier writtenComponent) bool { return earlier.component == written.component })
			if !again && e.part(written.component) == nil && !yield(written.component.Type) {
				return
			}
		}
	}
}
