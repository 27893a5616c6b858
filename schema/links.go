package schema

import (
	"iter"
	"slices"

	"github.com/tenon/tenon/value"
)

// LinksTo reports whether a value of type t can hold a string that names that sort of thing.
func (t *Type) LinksTo(kind LinkKind) bool { return t.linksTo(kind, map[*Type]bool{}) }

func (t *Type) linksTo(kind LinkKind, seen map[*Type]bool) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	inner := func(t *Type) bool { return t.linksTo(kind, seen) }
	return (t.Link != nil && t.Link.Kind == kind) || inner(t.Elem) || inner(t.Key) || slices.ContainsFunc(t.Variants, inner) ||
		slices.ContainsFunc(t.Fields, func(f *Field) bool { return inner(f.Type) })
}

// Links yields the strings at or under v that name that sort of thing.
func (t *Type) Links(v value.Value, kind LinkKind) iter.Seq[value.Value] {
	return func(yield func(value.Value) bool) {
		if v.Kind() == value.String && v.Text() == "" {
			return
		}
		wanted := true
		c := Validator{Report: func(Violation) {}, Follow: func(link *Link, name value.Value) {
			wanted = wanted && (link.Kind != kind || yield(name))
		}}
		c.Check(v, t)
	}
}
