package scene

import (
	"strconv"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/splice"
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
		b.checkRemedy(r, table)
	}
	if enabled := table.Get("enabled"); !table.Exists() || (enabled.Exists() && !enabled.Bool()) {
		return nil
	}
	return r
}

// checkRemedy refuses a fix that could only ever write bad content.
func (b *constraintCompiler) checkRemedy(r *remedy, table value.Value) {
	needs := func(key string) {
		b.Add(table.KeyErrorf(diag.MissingField, "this %s fix needs the field %s", r.strategy, value.Quote(key)))
	}
	switch {
	case r.strategy == addChild:
		if r.archetype == "" {
			needs(archetypeKey)
		}
		for defaults := range r.defaults.Members() {
			if c := b.loader.components[defaults.Key()]; c != nil {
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
	case r.strategy == setDefault && !r.path.fallback.Exists():
		needs("value")
	}
}

// plan returns the edits to the scene's file that mend a breach, or nil if there are none.
func (r *remedy) plan(e *Entity, b *breach) *diag.Fix {
	plan := splice.New(e.scene.Root)
	title := ""
	switch {
	case r.strategy == addChild:
		title = r.addChild(plan, e)
	case r.strategy == removeInvalid:
		title = r.remove(plan, e, b)
	case r.component != nil:
		title = "Add " + r.component.Name
		table, keys := e.writable()
		plan.Set(table, append(keys, r.component.Name), section(r.component.Resolve(value.NewTable())))
	default:
		if v := r.valueFor(e); v.Exists() && (r.path.kind.Accepts(v)) && e.set(plan, r.path, v) == nil {
			title = "Set " + r.path.text + " to " + v.Brief()
		}
	}
	if edits := plan.Edits(); len(edits) > 0 {
		return &diag.Fix{Title: title, Safe: true, Edits: edits}
	}
	return nil
}

func (r *remedy) valueFor(e *Entity) value.Value {
	switch {
	case r.strategy == setDefault && r.value.Exists():
		return r.value
	case r.strategy == setDefault:
		v := e.part(r.path.component).Default(r.path.field).Or(r.path.fallback)
		for _, step := range r.path.steps {
			v = step.into(v)
		}
		return v
	case e.Parent == nil:
		return value.Value{}
	case r.source.own != "":
		return value.Of(r.source.ownText(e.Parent))
	default:
		return r.source.get(e.Parent)
	}
}

func (r *remedy) addChild(plan *splice.Plan, parent *Entity) string {
	s, name := parent.scene, parent.Name+"_"+r.archetype
	for n := 2; s.Entity(name) != nil; n++ {
		name = parent.Name + "_" + r.archetype + "_" + strconv.Itoa(n)
	}
	child := s.draft(NewEntity{Archetype: r.archetype, Parent: parent.Name, Components: r.defaults}, false)
	if parent.Instance == nil {
		plan.AddAfter(parent.Table, name, child)
	} else {
		plan.Set(s.Root, []string{entitiesKey, name}, child)
	}
	return "Add the child " + name
}

// remove takes away the value at fault or, if no one value is, the entity.
func (r *remedy) remove(plan *splice.Plan, e *Entity, b *breach) string {
	if !b.at.Exists() && e.Instance == nil {
		plan.Remove(e.Table)
		return "Remove " + e.Name
	}
	if b.at.Doc() != e.scene.Root.Doc() {
		return ""
	}
	at := b.at
	// A vector with a number missing would be worse than none.
	if len(r.path.steps) > 0 && r.path.steps[len(r.path.steps)-1].isIntoVector() || (isVector(r.path.kind) && at != r.path.get(e)) {
		at = at.Parent()
	}
	plan.Remove(at)
	return "Remove " + at.Path()
}
