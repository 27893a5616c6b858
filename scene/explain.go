package scene

import (
	"iter"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Source is a layer that a field's value can come from.
type Source string

// The layers, strongest first.
const (
	FromOverride  Source = "override"
	FromEntity    Source = "entity"
	FromPrefab    Source = "prefab"
	FromArchetype Source = "archetype"
	FromDefault   Source = "default"
)

// Layer is one layer's say in a field's value.
type Layer struct {
	Source Source
	// Value is as it is written, and knows where.
	Value value.Value
}

// Explanation is a field's final value, and the layers that had a say in it. The first of them won.
type Explanation struct {
	Component, Field string
	// Value is the zero Value for a field that nothing gives.
	Value  value.Value
	Layers []Layer
}

// Explain explains one field; or, where field is "", each field of the
// component; or, where that too is "", each field of the entity.
func (e *Entity) Explain(component, field string) ([]Explanation, error) {
	components := e.Components()
	if component != "" {
		if !slices.Contains(components, component) {
			return nil, notFound(e.Name, "component", component, diag.NewNames(components))
		}
		components = []string{component}
	}
	var all []Explanation
	for _, name := range components {
		final, fields := e.Component(name), e.fieldNames(name)
		if field != "" {
			if !slices.Contains(fields, field) {
				return nil, notFound(e.Name+"."+name, "field", field, diag.NewNames(fields))
			}
			fields = []string{field}
		}
		for _, field := range fields {
			all = append(all, Explanation{name, field, final.Get(field), e.layers(name, field)})
		}
	}
	return all, nil
}

// fieldNames names a component's declared fields, and then the others that the entity has.
func (e *Entity) fieldNames(component string) []string {
	t := e.scene.loader.schemas.Components.Get(component)
	if t == nil {
		t = schema.Table()
	}
	var names []string
	for _, field := range t.Fields {
		names = append(names, field.Name)
	}
	return append(names, slices.DeleteFunc(e.Component(component).Keys(), func(key string) bool { return t.Field(key) != nil })...)
}

func (e *Entity) layers(component, field string) []Layer {
	own := FromEntity
	if e.Instance != nil {
		own = FromPrefab
	}
	layers := []Layer{{FromOverride, e.override.Get(component).Get(field)}, {own, e.Table.Get(component).Get(field)}}
	if part := e.archetype.Part(component); part != nil {
		for _, defaults := range part.Defaults {
			layers = append(layers, Layer{FromArchetype, defaults.Get(field)})
		}
	}
	if t := e.scene.loader.schemas.Components.Get(component); t != nil && t.Field(field) != nil {
		layers = append(layers, Layer{FromDefault, t.Field(field).Default})
	}
	return slices.DeleteFunc(layers, func(layer Layer) bool { return !layer.Value.Exists() })
}

// uses yields each String in force that names the entity, with the entity that
// has it: nil for one in a top-level table. They are parents, fields of the
// type entity_ref, and fields that a reference_valid constraint looks at.
func (e *Entity) uses() iter.Seq2[*Entity, value.Value] {
	return func(yield func(*Entity, value.Value) bool) {
		type use struct {
			user *Entity
			name value.Value
		}
		s, seen := e.scene, map[use]bool{}
		more := true
		offer := func(user *Entity, v value.Value) {
			if more && v.Text() == e.Name && v.Kind() == value.String && !seen[use{user, v.KeyOf().Or(v)}] {
				seen[use{user, v.KeyOf().Or(v)}], more = true, yield(user, v)
			}
		}
		s.eachReference(offer)
	}
}

func (s *Scene) eachReference(visit func(user *Entity, name value.Value)) {
	for name, t := range s.loader.schemas.Tables.All() {
		for v := range t.Links(s.Root.Get(name), schema.ToEntity) {
			visit(nil, v)
		}
	}
	for _, user := range s.Entities {
		user.eachReference(func(v value.Value) { visit(user, v) })
	}
}

func (e *Entity) eachReference(visit func(value.Value)) {
	visit(e.setting(parentKey))
	loader := e.scene.loader
	e.eachWatched(func(c *component) {
		for _, field := range c.watched {
			v, _ := e.field(c, field.Name, field.Default)
			for name := range field.Type.Links(v, schema.ToEntity) {
				visit(name)
			}
		}
	})
	for _, rule := range loader.constraints.byArchetype[e.archetype] {
		if rule.kind == referenceValid && rule.path.own == "" && rule.rest.holds(e, nil) {
			v := rule.path.get(e)
			visit(v)
			for member := range v.Members() {
				visit(member)
			}
		}
	}
}
