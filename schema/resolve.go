package schema

import (
	"strconv"

	"github.com/tenon/tenon/value"
)

// Resolve returns a copy of v in the form that a game reads: defaults are
// filled, fields come in declared order, a vector is a list, and a colour is a
// list of four. Parts that do not fit t are copied as they are.
func (t *Type) Resolve(v value.Value) value.Value { return t.ResolveInto(new(value.Doc).New(), v) }

// ResolveInto is Resolve into a value that is being built.
func (t *Type) ResolveInto(out, v value.Value) value.Value { return t.resolve(out, v, 0) }

// ResolveLayersInto is ResolveInto for a record whose fields are spread over
// several tables. Each field comes from the first table that has it.
func (t *Type) ResolveLayersInto(out value.Value, layers []value.Value) value.Value {
	return t.resolveRecord(out, layers, 0)
}

func (t *Type) resolve(out, v value.Value, depth int) value.Value {
	// A record can hold itself by default, which would never end.
	if t = t.For(v); !t.takesKind(v) || depth > value.MaxDepth {
		return out.Set(v)
	}
	switch t.Kind {
	case KindRecord:
		return t.resolveRecord(out, []value.Value{v}, depth)
	case KindList, KindMap:
		out.SetKind(v.Kind())
		for member := range v.Members() {
			t.Elem.resolve(out.Add(member.Key()), member, depth+1)
		}
		return out
	case KindVector, KindColor:
		return t.resolveVector(out, v)
	default:
		if now := t.FormerValues.Now(v.Text()); now != "" {
			return out.SetString(now)
		}
		return out.Set(v)
	}
}

func (t *Type) resolveRecord(out value.Value, layers []value.Value, depth int) value.Value {
	out.SetKind(value.Table)
	for _, field := range t.Fields {
		var v value.Value
		for _, layer := range layers {
			if v = t.FormerFields.Get(layer, field.Name); v.Exists() {
				break
			}
		}
		if v.Kind() == value.Null && field.Nullable {
			v = value.Value{}
		}
		if v = v.Or(field.Default); v.Exists() {
			field.Type.resolve(out.Add(field.Name), v, depth+1)
		}
	}
	for _, layer := range layers {
		if layer.Kind() != value.Table {
			continue
		}
		for extra := range layer.Members() {
			if t.Field(t.FormerFields.Current(extra.Key())) == nil && !out.Get(extra.Key()).Exists() {
				out.Add(extra.Key()).Set(extra)
			}
		}
	}
	return out
}

func (t *Type) resolveVector(out, v value.Value) value.Value {
	fits := v.Len() >= len(t.required) && v.Len() <= len(t.Fields) && (v.Kind() == value.List || t.namesMembers(v))
	if !fits && v.Kind() != value.Int {
		return out.Set(v)
	}
	out.SetKind(value.List)
	for i := range t.Fields {
		out.Append().Set(t.VectorMember(v, i))
	}
	return out
}

// MemberIndex returns the place of a number in a vector or colour, however that is spelt.
func (t *Type) MemberIndex(member value.Value) int {
	if i, named := t.fieldIndex[member.Key()]; named {
		return i
	}
	return member.Index()
}

// VectorMember returns one number of a vector or colour, however that is spelt.
func (t *Type) VectorMember(v value.Value, index int) value.Value {
	if index < 0 || index >= len(t.Fields) {
		return value.Value{}
	}
	field := t.Fields[index]
	if t.Kind == KindColor && v.Kind() == value.Int && field.Required {
		// The shortest decimal that a colour's 32 bits can tell apart.
		channel, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v.Int()>>(16-8*index)&0xFF)/0xFF, 'g', -1, 32), 64)
		return value.Of(channel)
	}
	if !v.Exists() {
		return v
	}
	return v.At(index).Or(v.Get(field.Name)).Or(field.Default)
}
