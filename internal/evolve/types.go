package evolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// slot is a field, as it was and as it is.
type slot struct {
	name          string
	record        *schema.Type
	before, after *schema.Field
}

// refuses returns a test for a value that breaks one of the rules, or any rule if none is named.
// What lies in the fields of a record inside the value is for that record's changes.
func (s slot) refuses(culprit func(value.Value) bool, rules ...schema.Rule) func(value.Value) bool {
	return func(v value.Value) (refused bool) {
		c := schema.Validator{Report: func(violation schema.Violation) {
			outdated := violation.Rule == schema.FormerKey || violation.Rule == schema.FormerValue
			refused = refused || (!outdated && len(rules) == 0) ||
				(violation.Field == s.after && slices.Contains(rules, violation.Rule) && culprit(violation.Value))
		}}
		c.CheckField(v, s.record, s.after)
		return refused
	}
}

// report notes a change to a field, which touches the values that written accepts.
func (d *Diff) report(s slot, id diag.Code, written func(value.Value) bool, format string, args ...any) *change {
	return d.reportValue(s, value.Value{}, id, written, format, args...)
}

// reportValue is report for a change that can touch only what holds one of the allowed values.
func (d *Diff) reportValue(s slot, old value.Value, id diag.Code, written func(value.Value) bool, format string, args ...any) *change {
	c := newChange(id, declaredAt(s.after.Origin, s.record.Origin, s.before.Origin), format, args...)
	c.message, c.field, c.written, c.value = s.name+": "+c.message, s.after.Name, written, old
	return d.watch(s.record, c)
}

// types compares what a field, or a member of it, accepts.
func (d *Diff) types(s slot, before, after *schema.Type) {
	if !d.values(s, before, after) {
		return
	}
	if before.Kind == schema.KindUnion {
		for _, variant := range before.Variants {
			d.shapes(s, variant, after)
		}
	} else {
		d.shapes(s, before, after)
	}
}

// values compares the lists of allowed values, and reports whether there is more to compare.
func (d *Diff) values(s slot, before, after *schema.Type) bool {
	if len(before.Values) == 0 {
		if len(after.Values) > 0 {
			d.report(s, diag.TypeNarrowed, s.refuses(always), "it now takes only %s", after.ValueNames())
		}
		return len(after.Values) == 0
	}
	for _, old := range before.Values {
		isOld := func(v value.Value) bool { return value.Equal(v, old) }
		switch now := after.For(old).FormerValues.Now(old.Text()); {
		case now != "":
			d.reportValue(s, old, diag.NameChanged, s.refuses(isOld, schema.FormerValue), "the value %s is now %s", old.Brief(), value.Quote(now))
		case !after.Accepts(old):
			refused := s.refuses(isOld, schema.NotAllowed, schema.WrongKind, schema.WrongLength, schema.NoMatch, schema.TooSmall, schema.TooLarge)
			d.reportValue(s, old, diag.ValueRemoved, refused, "the value %s was removed", old.Brief())
		}
	}
	return len(after.Values) == 0
}

func (d *Diff) shapes(s slot, before, after *schema.Type) {
	if after.Kind == schema.KindUnion {
		after = counterpart(before, after)
	}
	switch {
	case !takesKindOf(after, before):
		d.report(s, diag.TypeNarrowed, s.refuses(always), "the type changed from %s to %s", s.before.Type, s.after.Type)
	case after.Kind == schema.KindAny:
	case isRecord(after):
		if isRecord(before) {
			d.records(before, after)
		}
	default:
		d.bounds(s, before, after)
		d.demands(s, before, after)
		if after.Kind == schema.KindList || after.Kind == schema.KindMap {
			d.types(s, before.Elem, after.Elem)
		}
		if after.Key != nil {
			d.types(s, cmp.Or(before.Key, schema.String()), after.Key)
		}
	}
}

// counterpart returns the variant of a union that takes the values of another type, or else the union.
func counterpart(before, union *schema.Type) *schema.Type {
	fitting := slices.DeleteFunc(slices.Clone(union.Variants), func(variant *schema.Type) bool { return !takesKindOf(variant, before) })
	if len(fitting) == 0 {
		return union
	}
	// A link is followed only once its variant is picked, and the first that fits is.
	same := slices.IndexFunc(fitting, func(variant *schema.Type) bool { return variant.Link != nil || variant.Name == before.Name })
	if len(fitting[max(same, 0)].Values) > 0 && len(before.Values) == 0 {
		return union
	}
	return fitting[max(same, 0)]
}

func isRecord(t *schema.Type) bool { return t.Kind == schema.KindRecord || t.Kind == schema.KindTagged }

func takesAnyTable(t *schema.Type) bool {
	return t.Kind == schema.KindRecord && t.Unknown == "" && len(t.Fields) == 0
}

// takesKindOf reports whether after takes every sort of value that before does, bounds aside.
func takesKindOf(after, before *schema.Type) bool {
	switch after.Kind {
	case schema.KindAny:
		return true
	case schema.KindInt:
		return before.Kind == schema.KindInt && before.Bits <= after.Bits
	case schema.KindFloat:
		return before.Kind == schema.KindInt || (before.Kind == schema.KindFloat && before.Bits <= after.Bits)
	case schema.KindVector, schema.KindHost:
		return before.Kind == after.Kind && before.Name == after.Name
	case schema.KindRecord, schema.KindTagged:
		return isRecord(before) || (takesAnyTable(after) && before.Kind == schema.KindMap)
	default:
		return before.Kind == after.Kind
	}
}

func (d *Diff) bounds(s slot, before, after *schema.Type) {
	beyond := func(old, now value.Value, direction int) bool {
		return now.Exists() && (!old.Exists() || value.Compare(now, old)*direction > 0)
	}
	if beyond(before.Min, after.Min, 1) || beyond(before.Max, after.Max, -1) {
		d.report(s, diag.RangeNarrowed, s.refuses(always, schema.TooSmall, schema.TooLarge),
			"the range is now %s, and was %s", after.Range(), cmp.Or(before.Range(), "unbounded"))
	}
	if after.MinLen > before.MinLen {
		d.report(s, diag.RangeNarrowed, s.refuses(always, schema.WrongLength), "the least length is now %d, and was %d", after.MinLen, before.MinLen)
	}
	if after.MaxLen > 0 && (before.MaxLen == 0 || after.MaxLen < before.MaxLen) {
		d.report(s, diag.RangeNarrowed, s.refuses(always, schema.WrongLength), "the greatest length is now %d", after.MaxLen)
	}
}

func (d *Diff) demands(s slot, before, after *schema.Type) {
	if after.Pattern != nil && (before.Pattern == nil || before.Pattern.String() != after.Pattern.String()) {
		d.report(s, diag.TypeNarrowed, s.refuses(always, schema.NoMatch), "it must now match %s", after.Pattern)
	}
	if after.Unique && (!before.Unique || after.Elem.FormerFields.Current(before.UniqueBy) != after.UniqueBy) {
		d.report(s, diag.TypeNarrowed, s.refuses(always, schema.Repeated), "its members must now be %s", strings.TrimSpace("unique "+after.UniqueBy))
	}
	if after.Link != nil && (before.Link == nil || *before.Link != *after.Link) {
		d.report(s, diag.TypeNarrowed, always, "it must now name %s", [...]string{
			schema.ToEntity: "an entity", schema.ToAsset: "a file in " + after.Link.Target, schema.ToRecord: "an id of " + after.Link.Target,
		}[after.Link.Kind])
	}
}

// spelling words a type without the names of its records, whose own fields are compared instead.
func spelling(t *schema.Type) string {
	switch {
	case isRecord(t):
		return "table"
	case t.Kind == schema.KindList || t.Kind == schema.KindMap:
		return t.Name + " of " + spelling(t.Elem)
	default:
		return t.Name
	}
}
