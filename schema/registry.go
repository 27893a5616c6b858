package schema

import (
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// Registry is a project's schemas. Once loaded it is safe for concurrent use.
type Registry struct {
	Components Catalog[*Type]
	Archetypes Catalog[*Archetype]
	// Tables are the top-level tables that a scene may have.
	Tables Catalog[*Type]
	// Records are the named shapes that fields and data files use.
	Records Catalog[*Type]
	// Constraints are the [[constraint]] tables, for the scene package to compile.
	Constraints Catalog[value.Value]
	// Links are the defaults that name an asset or a record, for the project to follow.
	Links []Reference
	// Targets are the strings by which ref fields name a record. A Lua spec may yet supply it.
	Targets []value.Value
	// Files lists the schema files that were read, in order of name.
	Files []string
}

// HasFile reports whether a file is one of Files.
func (r *Registry) HasFile(name string) bool {
	_, found := slices.BinarySearch(r.Files, name)
	return found
}

// Reference is a string that names something.
type Reference struct {
	Link  *Link
	Value value.Value
}

// Archetype is a bundle of components, with defaults for their fields.
type Archetype struct {
	Name string
	Doc  string
	// Origin is the declaration.
	Origin value.Value
	Parts  []*Part
	// Unreadable is set if the declaration is at fault, so that it may have meant more than it has.
	Unreadable bool

	byName map[string]*Part
}

// Part is one component of an archetype.
type Part struct {
	Component *Type
	// Defaults are tables of fields. One that extends the archetype comes before the one it extends.
	Defaults []value.Value
}

// Part returns the archetype's part for a component, or nil. A nil Archetype has none.
func (a *Archetype) Part(component string) *Part {
	if a == nil {
		return nil
	}
	return a.byName[component]
}

// Default returns the archetype's default for a field. A nil Part has none.
func (p *Part) Default(field string) value.Value {
	if p != nil {
		for _, table := range p.Defaults {
			if v := p.Component.FormerFields.Get(table, field); v.Exists() {
				return v
			}
		}
	}
	return value.Value{}
}

// Catalog holds definitions by name. Its zero value is empty.
type Catalog[T any] struct {
	// Former are the names that definitions have had.
	Former Renames

	byName map[string]T
	names  func() *diag.Names
}

// Get returns the definition of that name, or the zero T.
func (c *Catalog[T]) Get(name string) T { return c.byName[name] }

// Len returns the number of definitions.
func (c *Catalog[T]) Len() int { return len(c.byName) }

// Put adds or replaces a definition. It must not run beside other calls.
func (c *Catalog[T]) Put(name string, definition T) {
	if c.byName == nil {
		c.byName = map[string]T{}
	}
	c.byName[name] = definition
	c.names = sync.OnceValue(func() *diag.Names { return diag.NewNames(slices.Sorted(maps.Keys(c.byName))) })
}

// All yields the definitions in the order of their names.
func (c *Catalog[T]) All() iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for _, name := range c.Names().All() {
			if !yield(name, c.byName[name]) {
				return
			}
		}
	}
}

// Names returns the names, for suggestions.
func (c *Catalog[T]) Names() *diag.Names {
	if c.names == nil {
		return diag.NewNames(nil)
	}
	return c.names()
}

// UnknownComponent reports a component that no schema declares. v is the String that names it, or the table under its key.
func (r *Registry) UnknownComponent(v value.Value, asKey bool) diag.Diagnostic {
	name, errorf, suggest := v.Text(), v.Errorf, v.SuggestText
	if asKey {
		name, errorf, suggest = v.Key(), v.KeyErrorf, v.SuggestKey
	}
	d := suggest(errorf(diag.UnknownComponent, "unknown component %s", value.Quote(name)), r.Components.Names())
	advice := "declare it in schemas/components/ as [component." + string(value.AppendKey(nil, name)) + "]; with no fields, it is left unchecked"
	if d.Hint == "" {
		return d.WithHint("%s", advice)
	}
	return d.WithNote("or %s", advice)
}

// UnknownArchetype reports a String that names no archetype.
func (r *Registry) UnknownArchetype(v value.Value) diag.Diagnostic {
	d := v.SuggestText(v.Errorf(diag.UnknownArchetype, "unknown archetype %s", v.Brief()), r.Archetypes.Names())
	if d.Hint == "" {
		d.Hint = "declare it in schemas/archetypes/ as [archetype." + string(value.AppendKey(nil, v.Text())) + "]"
		if r.Archetypes.Len() > 0 {
			d = d.WithNote("declared: %s", r.Archetypes.Names())
		}
	}
	return d
}
