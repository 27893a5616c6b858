package evolve

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// visit is a look at one subject.
type visit struct {
	*Diff
	subject subject
	// kept is the subject as the changes keep it, once one touches it.
	kept   *subject
	locate func(value.Value) diag.Location
}

func (v *visit) touch(c *change, at diag.Location) {
	if v.kept == nil {
		v.kept = new(v.subject)
		v.kept.name, v.kept.file = strings.Clone(v.subject.name), cmp.Or(v.subject.file, at.File)
	}
	c.touch(v.kept, at)
}

func (v *visit) mention(sort, name string, at func() diag.Location) {
	for _, c := range v.byName[mention{sort, name}] {
		v.touch(c, at())
	}
}

// Scene notes what the changes touch in a scene, or in a prefab that no scene uses.
func (d *Diff) Scene(s *scene.Scene, fileNoun string) {
	one := func(noun, name string) visit {
		return visit{Diff: d, subject: subject{noun, name, s.File(), fileNoun}, locate: value.Value.KeyLocation}
	}
	for _, e := range s.Entities {
		v := one("entity", e.Name)
		v.entity(e)
	}
	tables := &d.after.Schemas.Tables
	for table := range s.Root.Members() {
		v := one("table", table.Key())
		v.mention(tableSort, table.Key(), table.KeyLocation)
		v.walk(table, tables.Get(tables.Former.Current(table.Key())))
	}
	for _, ref := range s.RecordLinks {
		d.Reference(ID{ref.Link.Target, schema.NameOf(ref.Value)}, ref.Value.Location)
	}
	for _, found := range s.Diagnostics {
		v := one("place", "")
		v.mention(constraintSort, found.Rule, func() diag.Location { return found.Location })
	}
}

// Reference notes a use of an id.
func (d *Diff) Reference(id ID, at func() diag.Location) {
	for _, c := range d.byName[mention{idSort + id.Record, id.Name}] {
		place := at()
		c.touch(&subject{noun: "reference", file: place.File, fileNoun: "file"}, place)
	}
}

// Record notes what the changes touch in a record of data or of Lua. spec is nil if the project no longer has it.
func (d *Diff) Record(name string, spec *schema.Type, record value.Value, locate func(value.Value) diag.Location) {
	v := visit{Diff: d, subject: subject{noun: "record", name: record.Key(), fileNoun: "file"}, locate: locate}
	if spec != nil && spec.ID != "" && record.Get(spec.ID).Exists() {
		v.subject.name = schema.NameOf(record.Get(spec.ID))
	}
	v.mention(recordSort, name, func() diag.Location { return locate(record) })
	v.walk(record, spec)
}

func (v *visit) entity(e *scene.Entity) {
	if len(v.byName) > 0 {
		archetype := e.Spelt("archetype")
		v.mention(archetypeSort, archetype.Text(), archetype.Location)
		for table := range e.Tables() {
			v.mention(componentSort, table.Key(), table.KeyLocation)
		}
		for _, c := range v.byName[mention{memberSort, e.Archetype()}] {
			if c.omitted(e) {
				v.touch(c, e.Table.KeyLocation())
			}
		}
	}
	for component := range e.Declared() {
		if v.components[component] {
			v.component(e, component)
		}
	}
}

func (v *visit) component(e *scene.Entity, t *schema.Type) {
	home := e.Spelt(t.Name)
	for _, c := range v.byRecord[t] {
		given := home
		if c.field != "" {
			given = e.Written(t, c.field)
		}
		v.judge(c, e, given, home.Or(e.Table))
	}
	for _, field := range t.Fields {
		if !v.reaches(field.Type) {
			continue
		}
		if given := e.Written(t, field.Name); given.Exists() {
			v.walk(given, field.Type)
		} else {
			v.inherit(e.DeclaredArchetype().Part(t.Name).Default(field.Name).Or(field.Default), field.Type, home.Or(e.Table))
		}
	}
}

// judge notes a change if it touches what is given for its field, or the table that leaves that out.
func (v *visit) judge(c *change, e *scene.Entity, given, table value.Value) {
	if c.byValue != nil {
		for key := range valueKeys(given, map[string]bool{}) {
			for _, each := range c.byValue[key] {
				v.judge(each, e, given, table)
			}
		}
	}
	if given.Exists() && c.written != nil && c.written(given) {
		v.touch(c, v.locate(given))
	} else if (!given.Exists() || given.Kind() == value.Null) && c.omitted != nil && c.omitted(e) {
		v.touch(c, v.locate(table))
	}
}

// valueKey is the same for equal scalars.
func valueKey(v value.Value) string {
	if v.IsNumber() {
		return strconv.FormatFloat(v.Float()+0, 'g', -1, 64)
	}
	return v.Text()
}

// valueKeys adds to a set those of the scalars and the keys at or under v.
func valueKeys(v value.Value, set map[string]bool) map[string]bool {
	set[valueKey(v)], set[v.Key()] = true, true
	for member := range v.Members() {
		valueKeys(member, set)
	}
	return set
}

// inherit walks a default, and lays what it finds at the table that takes it.
func (v *visit) inherit(fallback value.Value, t *schema.Type, table value.Value) {
	outer := v.locate
	v.locate = func(value.Value) diag.Location { return outer(table) }
	v.walk(fallback, t)
	v.locate = outer
}

func (v *visit) walk(given value.Value, t *schema.Type) {
	if t == nil || (given.Kind() != value.Table && given.Kind() != value.List) || !v.reaches(t) {
		return
	}
	if t.Kind == schema.KindUnion {
		for _, variant := range t.Variants {
			if variant.Kind == schema.KindTagged && variant.For(given) == t.For(given) {
				v.judgeFields(given, variant)
			}
		}
	} else if t.For(given) != t {
		v.judgeFields(given, t)
	}
	t = t.For(given)
	v.judgeFields(given, t)
	for member := range given.Members() {
		v.walk(member, t.Member(member))
	}
	for _, field := range t.Fields {
		if field.Default.Kind() == value.Table && !t.FormerFields.Get(given, field.Name).Exists() {
			v.inherit(field.Default, field.Type, given)
		}
	}
}

func (v *visit) judgeFields(table value.Value, t *schema.Type) {
	for _, c := range v.byRecord[t] {
		given := table
		if c.field != "" {
			given = t.FormerFields.Get(table, c.field)
		}
		v.judge(c, nil, given, table)
	}
}
