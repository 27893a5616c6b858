package schema

import (
	"strconv"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

func newType(kind Kind, name string) *Type {
	return &Type{Kind: kind, Name: name, lookups: new(lookups)}
}

func newNumber(kind Kind, name string, bits int) *Type {
	t := newType(kind, name)
	t.Bits = bits
	return t
}

// Any accepts every value.
func Any() *Type { return newType(KindAny, "any") }

// Null accepts null.
func Null() *Type { return newType(KindNull, "null") }

// Bool accepts true and false.
func Bool() *Type { return newType(KindBool, "bool") }

// String accepts text.
func String() *Type { return newType(KindString, "string") }

// Int accepts a 64-bit integer.
func Int() *Type { return newNumber(KindInt, "i64", 64) }

// Int32 accepts an integer that fits in 32 bits.
func Int32() *Type { return newNumber(KindInt, "i32", 32) }

// Float accepts a finite number.
func Float() *Type { return newNumber(KindFloat, "f64", 64) }

// Float32 accepts a number that is finite in 32 bits, and compares it with bounds at that precision.
func Float32() *Type { return newNumber(KindFloat, "f32", 32) }

// Host accepts something that only a running program holds, such as a "function".
func Host(name string) *Type { return newType(KindHost, name) }

// Enum accepts one of the strings.
func Enum[S ~string](values ...S) *Type {
	t := newType(KindString, "enum")
	return t.OneOf(value.Of(values))
}

// Ref accepts a string that names something.
func Ref(kind LinkKind, target string) *Type {
	t := newType(KindString, [...]string{ToEntity: "entity_ref", ToAsset: "asset", ToRecord: "ref"}[kind])
	t.Link = &Link{kind, target}
	return t
}

// Vector accepts 2, 3 or 4 numbers, as a list or as a table of x, y, z and w.
func Vector(size int) *Type {
	t := newType(KindVector, "vec"+strconv.Itoa(size))
	t.Elem, t.Unknown = Float32(), diag.Error
	for _, name := range []string{"x", "y", "z", "w"}[:size] {
		t.Add(Required(name, t.Elem))
	}
	return t
}

// Color accepts 3 or 4 numbers, a table of r, g, b and perhaps a, or an integer 0xRRGGBB.
func Color() *Type {
	t := newType(KindColor, "color")
	t.Elem, t.Unknown = Float32(), diag.Error
	return t.Add(Required("r", t.Elem), Required("g", t.Elem), Required("b", t.Elem), Optional("a", t.Elem).Defaults(1.0))
}

// List accepts a list whose members are all of one type.
func List(elem *Type) *Type {
	t := newType(KindList, "array")
	t.Elem = elem
	return t
}

// Map accepts a table with any keys, whose members are all of one type.
func Map(elem *Type) *Type {
	t := newType(KindMap, "map")
	t.Elem = elem
	return t
}

// Table accepts any table.
func Table() *Type { return newType(KindRecord, "table") }

// Record accepts a table of the fields. Any other key is a warning.
func Record(name string, fields ...*Field) *Type {
	t := newType(KindRecord, name)
	t.Unknown = diag.Warning
	return t.Add(fields...)
}

// Union accepts what any of the variants does.
func Union(variants ...*Type) *Type {
	names := make([]string, len(variants))
	for i, variant := range variants {
		names[i] = variant.Name
	}
	t := newType(KindUnion, strings.Join(names, "|"))
	t.Variants = variants
	return t
}

// Tagged turns a record into a tagged union. The value of its field named tag,
// which is added if it has none, picks the variant of that Name. Each variant
// is a record of the fields that it has beyond the shared ones.
func (t *Type) Tagged(tag string, variants ...*Type) *Type {
	names := make([]string, len(variants))
	for i, variant := range variants {
		names[i] = variant.Name
	}
	tagField := Required(tag, nil)
	tagField.Origin = t.Origin
	if declared := t.Field(tag); declared != nil {
		*tagField = *declared
		tagField.Required = !declared.Default.Exists()
	}
	tagField.Type = Enum(names...)
	t.Add(tagField)
	whole := make([]*Type, len(variants))
	for i, variant := range variants {
		whole[i] = t.Clone().Add(variant.Fields...).Add(tagField)
		whole[i].Name, whole[i].Doc, whole[i].Origin = variant.Name+" "+t.Name, variant.Doc, variant.Origin
		if variant.Rules != nil {
			whole[i].Rules = variant.Rules
		}
	}
	t.Kind, t.Tag, t.Variants = KindTagged, tag, whole
	return t
}

// Between bounds a number on both sides. The bounds are Go numbers.
func (t *Type) Between(least, most any) *Type { return t.AtLeast(least).AtMost(most) }

// AtLeast bounds a number from below.
func (t *Type) AtLeast(least any) *Type {
	t.Min = value.Of(least)
	return t
}

// AtMost bounds a number from above.
func (t *Type) AtMost(most any) *Type {
	t.Max = value.Of(most)
	return t
}

// Above bounds a number from below, and excludes the bound.
func (t *Type) Above(bound any) *Type {
	t.AboveMin = true
	return t.AtLeast(bound)
}

// OneOf allows only the members of a list.
func (t *Type) OneOf(list value.Value) *Type {
	for allowed := range list.Members() {
		t.Values = append(t.Values, allowed)
	}
	return t
}

// Length bounds the length of a string, list or map. A most of 0 is no bound.
func (t *Type) Length(least, most int) *Type {
	t.MinLen, t.MaxLen = least, most
	return t
}

// NonEmpty requires a length of at least 1.
func (t *Type) NonEmpty() *Type { return t.Length(1, t.MaxLen) }

// Distinct forbids equal members in a list or, given a field's name, members that are equal in it.
func (t *Type) Distinct(field string) *Type {
	t.Unique, t.UniqueBy = true, field
	return t
}

// Closed makes a key that is not a field an error.
func (t *Type) Closed() *Type {
	t.Unknown = diag.Error
	return t
}

// Open allows keys that are not fields.
func (t *Type) Open() *Type {
	t.Unknown = ""
	return t
}

// Advise makes every finding at or under t a warning.
func (t *Type) Advise() *Type {
	t.Advisory = true
	return t
}

// WithRules sets Rules.
func (t *Type) WithRules(rules func(*Validator, value.Value)) *Type {
	t.Rules = rules
	return t
}

// Required declares a field that must be written.
func Required(name string, t *Type) *Field { return &Field{Name: name, Type: t, Required: true} }

// Optional declares a field that may be left out.
func Optional(name string, t *Type) *Field { return &Field{Name: name, Type: t} }

// Defaults sets the field's default, from Go data as [value.Of] takes it.
func (f *Field) Defaults(data any) *Field {
	f.Default = value.Of(data)
	return f
}

// OrNull lets null stand for leaving the field out.
func (f *Field) OrNull() *Field {
	f.Nullable = true
	return f
}

// Describe sets the field's documentation.
func (f *Field) Describe(doc string) *Field {
	f.Doc = doc
	return f
}
