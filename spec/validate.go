package spec

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Validate returns a copy of data with its defaults filled. data is Go data as
// [value.Of] takes it, and nil is an empty table. The error is the [Faults],
// whose messages begin with context, or with the spec's name if that is "".
func (s *Spec) Validate(data any, context string) (value.Value, error) {
	given := value.Of(data)
	if given.Kind() == value.Null {
		given = value.NewTable()
	}
	filled := s.fill(new(value.Doc).New(), given)
	if faults := s.Faults(filled, context); len(faults) > 0 {
		return value.Value{}, faults
	}
	return filled, nil
}

// fill copies v with its defaults, which are then checked like anything written.
func (s *Spec) fill(out, v value.Value) value.Value {
	if v.Kind() != value.Table {
		return out.Set(v)
	}
	out.SetKind(value.Table)
	for i := range s.Fields {
		f, member := &s.Fields[i], v.Get(s.Fields[i].Name)
		if !s.Type.FormerFields.Get(v, f.Name).Exists() || member.Kind() == value.Null {
			member = f.fallback()
		}
		if member.Exists() {
			f.fill(out.Add(f.Name), member)
		}
	}
	for member := range v.Members() {
		if s.Field(member.Key()) == nil {
			out.Add(member.Key()).Set(member)
		}
	}
	return out
}

func (f *Field) fallback() value.Value {
	if f.Required {
		return value.Value{}
	}
	data := f.Default
	if factory, ok := data.(func() any); ok {
		data = factory()
	}
	if data == nil {
		return value.Value{}
	}
	return value.Of(data)
}

func (f *Field) fill(out, v value.Value) {
	switch {
	case f.Of != nil:
		f.Of.fill(out, v)
	case f.members != nil && v.Len() > 0:
		out.SetKind(v.Kind())
		for member := range v.Members() {
			f.members.fill(out.Add(member.Key()), member)
		}
	default:
		out.Set(v)
	}
}

// Faults checks the root of a tree as it stands. In each table, keys that do
// not belong come first, and then the fields in the order they are declared.
func (s *Spec) Faults(root value.Value, context string) (faults Faults) {
	validator := schema.Validator{Report: func(v schema.Violation) {
		faults = append(faults, s.explain(v, cmp.Or(context, s.Name)))
	}}
	validator.Check(root, s.Type)
	slices.SortStableFunc(faults, func(a, b Fault) int { return slices.Compare(a.rank, b.rank) })
	return faults
}
