package scene

import (
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// The strategies of a constraint's fix.
const (
	setDefault       = "set_default"
	addChild         = "add_child"
	removeInvalid    = "remove_invalid"
	assignFromParent = "assign_from_parent"
)

// remedy is a constraint's fix.
type remedy struct {
	strategy string
	// path is the field to set or remove, and source the parent's field to copy.
	path, source *fieldPath
	value        value.Value
	// component is for set_default with no field, which adds the missing component.
	component *component
	archetype string
	defaults  value.Value
}

func (b *constraintCompiler) remedy(c *constraint) *remedy {
	table := c.table.Get("auto_fix").Or(c.table.Get("fix"))
	if c.table.Get("auto_fix").Exists() && c.table.Get("fix").Exists() {
		b.Add(c.table.Get("fix").KeyErrorf(diag.BadSchema, "a constraint has one fix, spelt auto_fix or fix").WithHint("remove one of them"))
	}
	r := &remedy{
		strategy: table.Get("strategy").Text(), path: b.path(table.Get("field")), source: b.path(table.Get("source_field")),
		value: table.Get("value"), archetype: b.archetype(table.Get(archetypeKey)), defaults: table.Get("defaults"),
	}
	if r.path == nil {
		r.path = c.path
	}
	if r.source == nil {
		r.source = r.path
	}
	if r.archetype == "" {
		r.archetype = c.child
	}
	if r.path == nil && !r.value.Exists() {
		r.component = c.component
	}
	if !b.Found.HasErrors() {
		b.checkRemedy(c, r, table)
	}
	if enabled := table.Get("enabled"); !table.Exists() || (enabled.Exists() && !enabled.Bool()) {
		return nil
	}
	return r
}

// checkRemedy refuses a fix that could only ever write bad content.
func (b *constraintCompiler) checkRemedy(c *constraint, r *remedy, table value.Value) {
	needs := func(key string) {
		b.Add(table.KeyErrorf(diag.MissingField, "this %s fix needs the field %s", r.strategy, value.Quote(key)))
	}
	switch {
	case r.strategy == addChild:
		if r.archetype == "" {
			needs(archetypeKey)
		}
		for defaults := range r.defaults.Members() {
			former := &b.loader.schemas.Components.Former
			if former.Now(defaults.Key()) != "" {
				b.Add(former.ReportKey("component", defaults))
			}
			if c := b.loader.components[former.Current(defaults.Key())]; c != nil {
				b.CheckPart(defaults, c.Type)
			} else {
				b.Add(b.loader.schemas.UnknownComponent(defaults, true))
			}
		}
	case r.strategy == removeInvalid || r.strategy == "" || (r.strategy == setDefault && r.component != nil):
	case r.path == nil:
		needs("field")
	case r.path.own == nameKey:
		b.Add(table.KeyErrorf(diag.BadSchema, "a fix cannot change an entity's name"))
	case r.strategy == setDefault && r.value.Exists():
		b.CheckField(r.value, schema.Record("fix"), schema.Optional("value", r.path.kind))
		if c.kind == valueRange && r.path.text == c.path.text && c.testRange(r.value, c.path.kind) != nil {
			b.Add(r.value.Errorf(diag.BadSchema, "this value breaks the constraint that it is to mend"))
		}
	case r.strategy == setDefault && !r.path.fallback.Exists():
		needs("value")
	}
}
