package schema

import (
	"iter"

	"github.com/tenon/tenon/value"
)

// LinksTo reports whether a value of type t can hold a string that names that sort of thing.
func (t *Type) LinksTo(kind LinkKind) (links bool) {
	t.Each(map[*Type]bool{}, func(inner *Type) { links = links || (inner.Link != nil && inner.Link.Kind == kind) })
	return links
}

// Each visits t and the types inside it, but for those already seen.
func (t *Type) Each(seen map[*Type]bool, visit func(*Type)) {
	if t == nil || seen[t] {
		return
	}
	seen[t] = true
	visit(t)
	t.Elem.Each(seen, visit)
	t.Key.Each(seen, visit)
	for _, variant := range t.Variants {
		variant.Each(seen, visit)
	}
	for _, field := range t.Fields {
		field.Type.Each(seen, visit)
	}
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
