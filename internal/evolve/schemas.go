package evolve

import (
	"regexp"
	"slices"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/link"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Side is one version of what a project declares.
type Side struct {
	Schemas *schema.Registry
	// Specs are those of its Lua.
	Specs schema.Catalog[*schema.Type]
	// IDs has the place that defines each id, and Records knows the former ones.
	IDs     map[ID]func() diag.Location
	Records *link.Records
}

// ID is the id of a record of some sort.
type ID struct{ Record, Name string }

// Diff is the changes between two Sides. Show it the content, from any goroutines, and then take its Diagnostics.
type Diff struct {
	before, after Side
	changes       []*change

	// byRecord holds the changes to the fields of each of after's records.
	byRecord map[*schema.Type][]*change
	// byName holds the changes to what content mentions by name.
	byName map[mention][]*change
	// components are those that have, or hold, a record of byRecord. reach remembers that for any type.
	components map[*schema.Type]bool
	reach      sync.Map

	watched          map[watched]bool
	compared         map[[2]*schema.Type]bool
	formerArchetypes map[*schema.Archetype]*schema.Archetype
}

type watched struct {
	record  *schema.Type
	message string
}

// mention is a name of a component, an archetype, a table, a record, a constraint or, under its record's name, an id.
type mention struct{ sort, name string }

// The sorts of mention. That of an id ends in its record's name.
const (
	componentSort  = "component"
	archetypeSort  = "archetype"
	tableSort      = "table"
	recordSort     = "record"
	constraintSort = "constraint"
	memberSort     = "member of an archetype"
	idSort         = "id of "
)

func newDiff(before, after Side) *Diff {
	return &Diff{
		before: before, after: after, byRecord: map[*schema.Type][]*change{}, byName: map[mention][]*change{},
		components: map[*schema.Type]bool{}, watched: map[watched]bool{},
		compared: map[[2]*schema.Type]bool{}, formerArchetypes: map[*schema.Archetype]*schema.Archetype{},
	}
}

// Compare finds the changes between two versions of a project's declarations.
func Compare(before, after Side) *Diff {
	d := newDiff(before, after)
	old, now := before.Schemas, after.Schemas
	shape := func(t *schema.Type) value.Value { return t.Origin }
	pair(d, recordSort, diag.RecordRemoved, &old.Records, &now.Records, shape, d.records)
	pair(d, recordSort, diag.RecordRemoved, &before.Specs, &after.Specs, shape, d.records)
	pair(d, componentSort, diag.ComponentRemoved, &old.Components, &now.Components, shape, d.records)
	pair(d, tableSort, diag.TableRemoved, &old.Tables, &now.Tables, shape, d.records)
	pair(d, archetypeSort, diag.ArchetypeRemoved, &old.Archetypes, &now.Archetypes, func(a *schema.Archetype) value.Value { return a.Origin }, d.archetypes)
	if old.Tables.Len() == 0 {
		// A project that declares no tables may have any.
		for _, t := range now.Tables.All() {
			d.records(schema.Table(), t)
		}
	}
	d.ids()
	d.constraints()
	for _, t := range now.Components.All() {
		if d.reaches(t) {
			d.components[t] = true
		}
	}
	return d
}

// Empty reports whether there is no change to look for in content.
func (d *Diff) Empty() bool { return len(d.changes) == 0 }

// Diagnostics returns a finding for each change, with the content that it touches as its related places.
func (d *Diff) Diagnostics() diag.List { return diagnostics(d.changes) }

// watch notes a change to a record, unless another route has led to the same one.
func (d *Diff) watch(record *schema.Type, c *change) *change {
	if d.watched[watched{record, c.message}] {
		return c
	}
	d.changes, d.watched[watched{record, c.message}] = append(d.changes, c), true
	if !c.value.Exists() {
		d.byRecord[record] = append(d.byRecord[record], c)
		return c
	}
	// The changes to a field's values come together, and are watched as one, so that each use is looked up and not tried on all.
	all := d.byRecord[record]
	if len(all) == 0 || all[len(all)-1].field != c.field || all[len(all)-1].byValue == nil {
		all = append(all, &change{field: c.field, byValue: map[string][]*change{}})
	}
	values := all[len(all)-1].byValue
	d.byRecord[record], values[valueKey(c.value)] = all, append(values[valueKey(c.value)], c)
	return c
}

func (d *Diff) watchName(sort, name string, c *change) {
	d.changes, d.byName[mention{sort, name}] = append(d.changes, c), append(d.byName[mention{sort, name}], c)
}

// pair finds what each definition has become.
func pair[T any](d *Diff, sort string, removed diag.Code, before, after *schema.Catalog[*T], origin func(*T) value.Value, compare func(old, now *T)) {
	for name, old := range before.All() {
		current := after.Former.Current(name)
		now := after.Get(current)
		if now == nil {
			d.watchName(sort, name, newChange(removed, declaredAt(origin(old)), "the %s %s was removed", sort, value.Quote(name)))
			continue
		}
		if current != name {
			d.watchName(sort, name, newChange(diag.NameChanged, declaredAt(origin(now)), "%s", schema.Outdated(sort, name, current).Message))
		}
		compare(old, now)
	}
}

func (d *Diff) archetypes(before, after *schema.Archetype) {
	d.formerArchetypes[after] = before
	at, kept := declaredAt(after.Origin, before.Origin), map[*schema.Part]bool{}
	// A part matters to the entities that do not spell the component out.
	changed := func(id diag.Code, component, verb, effect string) {
		c := newChange(id, at, "the archetype %s %s the component %s", after.Name, verb, component)
		c.effect, c.omitted = effect, func(e *scene.Entity) bool { return !e.Spelt(component).Exists() }
		d.watchName(memberSort, after.Name, c)
	}
	for _, old := range before.Parts {
		name := d.after.Schemas.Components.Former.Current(old.Component.Name)
		now := after.Part(name)
		if kept[now] = true; now == nil {
			changed(diag.PartsChanged, name, "has lost", "to have no "+name)
		}
		if component := d.after.Schemas.Components.Get(name); component != nil {
			d.parts(after, old, now, component)
		}
	}
	for _, now := range after.Parts {
		unmet := func(f *schema.Field) bool {
			return (f.Required && !now.Default(f.Name).Exists()) || namesEntity(f.Type, now.Default(f.Name).Or(f.Default))
		}
		switch name := now.Component.Name; {
		case kept[now]:
			continue
		case slices.ContainsFunc(now.Component.Fields, unmet):
			changed(diag.FieldRequired, name, "now needs fields of", "")
		default:
			changed(diag.PartsChanged, name, "has gained", "to have "+name)
		}
		if old := d.before.Schemas.Components.Get(now.Component.Name); old != nil {
			d.parts(after, &schema.Part{Component: old}, now, now.Component)
		}
	}
}

// parts compares the values that an archetype gives a component's fields. after is nil if it has lost the component.
func (d *Diff) parts(archetype *schema.Archetype, before, after *schema.Part, component *schema.Type) {
	for _, field := range before.Component.Fields {
		current := component.Field(component.FormerFields.Current(field.Name))
		if current == nil || !before.Default(field.Name).Or(after.Default(current.Name)).Exists() {
			continue
		}
		s := slot{archetype.Name + ": " + component.Name + "." + current.Name, component, field, current}
		old, now := before.Default(field.Name).Or(field.Default), after.Default(current.Name).Or(current.Default)
		var c *change
		switch {
		case d.sameDefault(current.Type, old, now) || (field.Required && !old.Exists()):
			continue
		case current.Required && !now.Exists():
			c = d.report(s, diag.FieldRequired, nil, "the archetype no longer gives this required field")
		default:
			c = d.defaultChanged(s, old, now)
		}
		c.at = declaredAt(after.Default(current.Name), archetype.Origin, current.Origin)
		c.omitted = func(e *scene.Entity) bool { return e != nil && e.DeclaredArchetype() == archetype }
	}
}

func (d *Diff) ids() {
	for id, at := range d.before.IDs {
		switch now := d.after.Records.Former(id.Record).Now(id.Name); {
		case d.after.IDs[id] != nil:
		case d.after.IDs[ID{id.Record, now}] != nil:
			c := newChange(diag.NameChanged, d.after.IDs[ID{id.Record, now}](), "%s", schema.Outdated(id.Record, id.Name, now).Message)
			d.watchName(idSort+id.Record, id.Name, c)
		default:
			d.watchName(idSort+id.Record, id.Name, newChange(diag.IDRemoved, at(), "the %s %s was removed", id.Record, value.Quote(id.Name)))
		}
	}
}

// constraints reports each that is new or says something else, since no comparison could tell that it asks for less.
func (d *Diff) constraints() {
	word, renames := regexp.MustCompile(`[\pL\pN_-]+`), d.renames()
	// Former names are replaced on both sides, so that a migration is no change.
	meaning := func(table value.Value) string {
		text := table.Get("query").Text() + " " + table.Get("severity").Text()
		for _, key := range slices.Sorted(slices.Values(table.Get("kind").Keys())) {
			text += " " + key + " " + table.Get("kind").Get(key).String()
		}
		return word.ReplaceAllStringFunc(text, func(name string) string {
			for _, r := range renames {
				name = r.Current(name)
			}
			return name
		})
	}
	for name, table := range d.after.Schemas.Constraints.All() {
		old, verb := d.before.Schemas.Constraints.Get(name), "is new"
		if old.Exists() {
			verb = "has changed"
		}
		if severity := table.Get("severity"); meaning(old) != meaning(table) && (!severity.Exists() || severity.Text() == string(diag.Error)) {
			d.watchName(constraintSort, name, newChange(diag.ConstraintAdded, table.Get("name").Location(), "the constraint %s %s", value.Quote(name), verb))
		}
	}
}

// renames returns every set of former names that a constraint could draw on.
func (d *Diff) renames() []*schema.Renames {
	all := []*schema.Renames{&d.after.Schemas.Components.Former, &d.after.Schemas.Archetypes.Former}
	for _, record := range d.after.Records.Sorts() {
		all = append(all, d.after.Records.Former(record))
	}
	seen := map[*schema.Type]bool{}
	for _, component := range d.after.Schemas.Components.All() {
		component.Each(seen, func(t *schema.Type) { all = append(all, &t.FormerFields, &t.FormerValues) })
	}
	return slices.DeleteFunc(all, func(r *schema.Renames) bool { return r.Len() == 0 })
}

// reaches reports whether a value of the type can hold a record that has changed.
func (d *Diff) reaches(t *schema.Type) bool {
	if known, ok := d.reach.Load(t); ok {
		return known.(bool)
	}
	changed := false
	t.Each(map[*schema.Type]bool{}, func(inner *schema.Type) { changed = changed || d.byRecord[inner] != nil })
	d.reach.Store(t, changed)
	return changed
}

// Concerns reports whether the changes can touch a record of the spec, or of one that is gone.
func (d *Diff) Concerns(name string, spec *schema.Type) bool {
	return d.byName[mention{recordSort, name}] != nil || (spec != nil && d.reaches(spec))
}
