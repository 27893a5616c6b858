package evolve

import (
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// records compares two records, once however many fields hold them.
func (d *Diff) records(before, after *schema.Type) {
	if pair := [2]*schema.Type{before, after}; d.compared[pair] {
		return
	} else if d.compared[pair] = true; takesAnyTable(after) && takesAnyTable(before) {
		return
	}
	at := declaredAt(after.Origin, before.Origin)
	switch {
	case before.Unknown == "":
		d.watchWhole(after, newChange(diag.TypeNarrowed, at, "%s took any table, and now has declared fields", after.Name))
	case before.Kind != after.Kind || after.FormerFields.Current(before.Tag) != after.Tag:
		d.watchWhole(after, newChange(diag.TypeNarrowed, at, "%s no longer picks its variants in the same way", after.Name))
	default:
		d.fields(before, after, always)
		d.variants(before, after)
	}
}

// watchWhole notes a change that touches each table that the record no longer accepts.
func (d *Diff) watchWhole(record *schema.Type, c *change) {
	c.written = func(v value.Value) bool { return len(record.Check(v)) > 0 }
	d.watch(record, c)
}

// variants compares the fields that are not shared. A variant that is gone is a value of the tag that is gone.
func (d *Diff) variants(before, after *schema.Type) {
	isOwn := func(f *schema.Field) bool { return before.Field(f.Name) != f && after.Field(f.Name) != f }
	for i, variant := range before.Variants {
		tag := value.Of(map[string]value.Value{after.Tag: before.Field(before.Tag).Type.Values[i]})
		if now := after.For(tag); now != after {
			d.fields(variant, now, isOwn)
		}
	}
}

// fields compares each pair of fields of which at least one is wanted.
func (d *Diff) fields(before, after *schema.Type, wanted func(*schema.Field) bool) {
	kept := map[*schema.Field]bool{}
	for _, old := range before.Fields {
		now := after.Field(after.FormerFields.Current(old.Name))
		switch kept[now] = true; {
		case now != nil && (wanted(old) || wanted(now)):
			d.field(slot{after.Name + "." + now.Name, after, old, now}, before.Name)
		case now == nil && wanted(old):
			c := newChange(diag.FieldRemoved, declaredAt(after.Origin, old.Origin), "%s: the field %s was removed", after.Name, value.Quote(old.Name))
			c.field, c.written = old.Name, always
			d.watch(after, c)
		}
	}
	for _, now := range after.Fields {
		s := slot{after.Name + "." + now.Name, after, now, now}
		switch {
		case kept[now] || !wanted(now):
		case now.Required:
			d.report(s, diag.FieldRequired, nil, "this new field is required").omitted = lacksDefault(after, now.Name)
		case namesEntity(now.Type, now.Default):
			d.report(s, diag.FieldRequired, nil, "this new field's default needs the entity %s", now.Default.Brief()).omitted = lacksDefault(after, now.Name)
		}
	}
}

func namesEntity(t *schema.Type, v value.Value) bool {
	return v.Exists() && len(slices.Collect(t.Links(t.Resolve(v), schema.ToEntity))) > 0
}

// lacksDefault returns a test for what gets no value for a field from an archetype.
func lacksDefault(component *schema.Type, field string) func(*scene.Entity) bool {
	return func(e *scene.Entity) bool {
		return e == nil || !e.DeclaredArchetype().Part(component.Name).Default(field).Exists()
	}
}

func (d *Diff) field(s slot, formerOwner string) {
	old, now := s.before, s.after
	if old.Name != now.Name {
		d.report(s, diag.NameChanged, func(v value.Value) bool { return v.Key() == old.Name }, "it was named %s", value.Quote(old.Name))
	}
	d.accepted(s)
	switch lacks := lacksDefault(s.record, now.Name); {
	case old.Required:
	case now.Required:
		isNull := func(v value.Value) bool { return v.Kind() == value.Null }
		d.report(s, diag.FieldRequired, isNull, "it is now required").omitted = lacks
	case !d.sameDefault(now.Type, old.Default, now.Default):
		// Where an archetype gave the value, it is the archetype's change that tells.
		d.defaultChanged(s, old.Default, now.Default).omitted = func(e *scene.Entity) bool {
			return e == nil || (lacks(e) && !d.formerArchetypes[e.DeclaredArchetype()].Part(formerOwner).Default(old.Name).Exists())
		}
	}
}

// accepted compares the types of a field.
func (d *Diff) accepted(s slot) {
	before := len(d.changes)
	if d.types(s, s.before.Type, s.after.Type); len(d.changes) == before && spelling(s.before.Type) != spelling(s.after.Type) {
		d.report(s, diag.TypeWidened, s.refuses(always), "the type changed from %s to %s", s.before.Type, s.after.Type)
	}
}

// sameDefault compares by meaning, so that neither a new spelling nor a migrated name is a change.
func (d *Diff) sameDefault(t *schema.Type, old, now value.Value) bool {
	if !old.Exists() || !now.Exists() {
		return old.Exists() == now.Exists()
	}
	old = t.Resolve(old)
	for id := range t.Links(old, schema.ToRecord) {
		for _, record := range d.after.Records.Sorts() {
			if renamed := d.after.Records.Former(record).Now(id.Text()); renamed != "" {
				id.SetString(renamed)
			}
		}
	}
	return value.Equal(old, t.Resolve(now))
}

func (d *Diff) defaultChanged(s slot, old, now value.Value) *change {
	word := func(v value.Value) string {
		if !v.Exists() {
			return "nothing"
		}
		return v.Brief()
	}
	effect, id := "from "+word(old)+" to "+word(now), diag.DefaultChanged
	if namesEntity(s.after.Type, now) {
		id = diag.FieldRequired // Each scene must now have that entity.
	}
	c := d.report(s, id, nil, "the default changed %s", effect)
	c.effect = effect
	return c
}
