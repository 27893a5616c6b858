// Package schema owns the one schema model and the one validator.
//
// A [Type] describes a shape. TOML schema files, Lua specs and Tenon's own
// formats are all declared as Types, so the same code checks them, fills their
// defaults and explains them. Build a Type with the functions here, then leave
// it alone: a finished Type is safe for concurrent use.
package schema

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// Kind is the sort of value that a Type accepts.
type Kind uint8

// The kinds. Each is made by the function of the same name.
const (
	KindAny Kind = iota
	KindNull
	KindBool
	KindString
	KindInt
	KindFloat
	KindVector
	KindColor
	KindList
	KindMap
	KindRecord
	KindUnion
	KindTagged
	KindHost
)

// Type is a shape that values are checked against.
type Type struct {
	Kind Kind
	// Name is what authors call the type: "f32", "vec3", or a record's own name.
	Name string
	Doc  string
	// Origin is the declaration, if the type came from a file.
	Origin value.Value
	// Advisory makes every finding at or under this type a warning.
	Advisory bool

	// Bits is the width of a number: 32 or 64.
	Bits int
	// Min and Max bound a number, or each number of a vector or colour.
	Min, Max value.Value
	// AboveMin excludes Min itself.
	AboveMin bool
	// Values lists the scalars that are allowed, if not all are.
	Values []value.Value
	// FormerValues are the strings that Values have replaced.
	FormerValues Renames
	// Examples are strings to offer in an editor, where others are allowed too.
	Examples []string
	// Pattern must match somewhere in a string.
	Pattern *regexp.Regexp
	// MinLen and MaxLen bound the characters of a string or the members of a list or map. A MaxLen of 0 is no bound.
	MinLen, MaxLen int
	// Link says that a string names something else.
	Link *Link

	// Elem is the type of the members of a list, map, vector or colour.
	Elem *Type
	// Key, if set, is the type of a map's keys.
	Key *Type
	// Unique forbids equal members in a list or, if UniqueBy is set, members that are equal in that field.
	Unique   bool
	UniqueBy string

	// Fields are those of a record, in order, or those that a tagged union's variants share.
	// A vector or colour has one for each of its members. Change them only with Add.
	Fields []*Field
	// FormerFields are the names that Fields have replaced. A value under one is reported, and otherwise stands for the field.
	FormerFields Renames
	// Unknown is how bad it is to write a key that is not a field. "" allows it.
	Unknown diag.Severity
	// ID names the field that identifies a record, if one does.
	ID string
	// Anonymous records have no id, not even their key in a map.
	Anonymous bool

	// Variants are the alternatives of a union or tagged union.
	Variants []*Type
	// Tag names the field whose value picks a tagged union's variant.
	Tag string
	// Pick, if set, chooses a union's variant in place of trying each.
	Pick func(value.Value) *Type

	// Guard, on a variant of a union, says that a value which satisfies it is meant as this variant and no other.
	Guard *Type

	// Rules checks what no declaration can say. It runs on any value of the
	// right kind, whose members may themselves be wrong.
	Rules func(*Validator, value.Value)

	fieldIndex map[string]int
	required   []*Field
	lookups    *lookups
}

// Link is what a string refers to. The empty string refers to nothing.
type Link struct {
	Kind LinkKind
	// Target is the name of a record type, or the folder that holds assets.
	Target string
}

// LinkKind is the sort of thing that a Link names.
type LinkKind uint8

// The things that a string can name.
const (
	ToEntity LinkKind = iota
	ToAsset
	ToRecord
)

// Field is one key of a record.
type Field struct {
	Name string
	Doc  string
	Type *Type
	// Required fields must be written.
	Required bool
	// RequiredHint, if set, replaces the usual advice for leaving the field out.
	RequiredHint string
	// Nullable lets null stand for leaving the field out.
	Nullable bool
	// Default is the value of the field where it is left out.
	Default value.Value
	// Check has the last word on a value that is otherwise free of errors.
	Check func(value.Value) error
	// Origin is the declaration, if the field came from a file.
	Origin value.Value
}

// lookups holds what is worth building only for the types that need it.
type lookups struct {
	fieldsOnce, valuesOnce, variantsOnce sync.Once
	fieldNames, valueNames               *diag.Names
	// valueIndex has the place of each string in Values.
	valueIndex map[string]int
	// withField and withFormer have the first variant in which a name is a field, or a former one.
	withField, withFormer map[string]*Type
}

// Field returns the field of that name, or nil.
func (t *Type) Field(name string) *Field {
	if i, ok := t.fieldIndex[name]; ok {
		return t.Fields[i]
	}
	return nil
}

// AnyField is Field that also looks in a union's variants.
func (t *Type) AnyField(name string) *Field {
	if variant := t.variantLookups().withField[name]; variant != nil {
		return cmp.Or(t.Field(name), variant.Field(name))
	}
	return t.Field(name)
}

// RenamesOf returns the renames that have a key as a former field, of the record or of a variant. It is nil if none has.
func (t *Type) RenamesOf(key string) *Renames {
	if t.FormerFields.Now(key) != "" {
		return &t.FormerFields
	}
	if variant := t.variantLookups().withFormer[key]; variant != nil {
		return &variant.FormerFields
	}
	return nil
}

func (t *Type) variantLookups() *lookups {
	if len(t.Variants) > 0 {
		t.lookups.variantsOnce.Do(func() {
			t.lookups.withField, t.lookups.withFormer = map[string]*Type{}, map[string]*Type{}
			for _, variant := range slices.Backward(t.Variants) {
				for _, field := range variant.Fields {
					t.lookups.withField[field.Name] = variant
				}
				for former := range variant.FormerFields.now {
					t.lookups.withFormer[former] = variant
				}
			}
		})
	}
	return t.lookups
}

// RequiredFields returns the fields that must be written.
func (t *Type) RequiredFields() []*Field { return t.required }

// Add appends fields to a record. A field replaces, in place, one of the same name.
func (t *Type) Add(fields ...*Field) *Type {
	if t.fieldIndex == nil {
		t.fieldIndex = make(map[string]int, len(fields))
	}
	for _, field := range fields {
		if i, ok := t.fieldIndex[field.Name]; ok {
			t.required = slices.DeleteFunc(t.required, func(f *Field) bool { return f == t.Fields[i] })
			t.Fields[i] = field
		} else {
			t.fieldIndex[field.Name] = len(t.Fields)
			t.Fields = append(t.Fields, field)
		}
		if field.Required {
			t.required = append(t.required, field)
		}
	}
	return t
}

// Clone returns a copy that can be changed, and added to, without touching t.
func (t *Type) Clone() *Type {
	clone := *t
	clone.Fields, clone.fieldIndex, clone.required, clone.lookups = nil, nil, nil, new(lookups)
	clone.FormerFields, clone.FormerValues = t.FormerFields.clone(), t.FormerValues.clone()
	return clone.Add(t.Fields...)
}

// FieldNames returns the names of the fields, for suggestions.
func (t *Type) FieldNames() *diag.Names {
	t.lookups.fieldsOnce.Do(func() {
		names := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			names[i] = field.Name
		}
		t.lookups.fieldNames = diag.NewNames(names)
	})
	return t.lookups.fieldNames
}

// ValueNames returns the allowed values as text, for suggestions.
func (t *Type) ValueNames() *diag.Names {
	t.lookups.valuesOnce.Do(func() {
		names := make([]string, len(t.Values))
		t.lookups.valueIndex = make(map[string]int, len(names))
		for i, allowed := range slices.Backward(t.Values) {
			if names[i] = allowed.String(); allowed.Kind() == value.String {
				names[i] = allowed.Text()
				t.lookups.valueIndex[names[i]] = i
			}
		}
		t.lookups.valueNames = diag.NewNames(names)
	})
	return t.lookups.valueNames
}

// Allows reports whether v is one of Values, or there is no such list.
func (t *Type) Allows(v value.Value) bool { return len(t.Values) == 0 || t.valueIndex(v) >= 0 }

// valueIndex returns the place of v in Values, or -1.
func (t *Type) valueIndex(v value.Value) int {
	if v.Kind() != value.String {
		return slices.IndexFunc(t.Values, func(allowed value.Value) bool { return value.Equal(allowed, v) })
	}
	t.ValueNames()
	if i, ok := t.lookups.valueIndex[v.Text()]; ok {
		return i
	}
	return -1
}

// For returns the type that applies to v: for a union, the variant that v is
// meant as, and otherwise t. A union with no such variant returns itself.
func (t *Type) For(v value.Value) *Type { return t.variant(v, nil) }

// Member returns the type of a member of a value of type t, or nil if t says nothing of it.
func (t *Type) Member(member value.Value) *Type {
	if t.Elem != nil {
		return t.Elem
	}
	if field := t.Field(t.FormerFields.Current(member.Key())); field != nil {
		return field.Type
	}
	return nil
}
