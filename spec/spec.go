// Package spec owns specs: shapes that are declared as an ordered list of field
// descriptors, in Lua's vocabulary. It is the Go side of the Lua module
// tenon.schema, and Go programs can use it alone: it links no Lua.
//
// A spec is compiled to a [schema.Type], and the one validator checks it.
// This package adds the way that specs are declared, worded and printed.
package spec

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Field describes one key of a spec.
type Field struct {
	Name string
	// Type is a Lua type's name, "integer" or "any", or several joined by "|". "" takes anything.
	Type string
	// Required fields must be written, even if they have a Default.
	Required bool
	// Default is Go data as [value.Of] takes it, or a func() any that is called for each use.
	Default any
	// Of is the spec that a table must satisfy.
	Of *Spec
	// ArrayOf and MapOf give the type of a table's members: as Type does, or by the name of an earlier spec.
	ArrayOf, MapOf string
	// Values, Min, Max and Ref apply to the value or, with ArrayOf or MapOf, to each member.
	Values   []any
	Min, Max any
	// Ref names the constructor or spec whose id a string gives. In a map of anything else, each key gives one.
	Ref string
	// Check has the last word on a value that is otherwise right.
	Check func(value.Value) error
	// Sig is the type to show editors, such as a function's signature.
	Sig string
	Doc string
	// Was lists the names that the field has had, and ValuesWere those of each of its Values.
	Was        []string
	ValuesWere map[string][]string
	// Origin is the declaration, if that is in a file.
	Origin value.Value

	members *Spec
}

// MemberSpec returns the spec that ArrayOf or MapOf names, or nil. It is set once the field is declared.
func (f *Field) MemberSpec() *Spec { return f.members }

// Spec is a declared shape. It must not be changed, and is safe for concurrent use.
type Spec struct {
	Name string
	// Handle names the type of the handles that can stand for this shape, if any can.
	Handle string
	Fields []Field
	// Type is the same shape in the schema model, with its Fields in the same order.
	Type *schema.Type

	index map[string]int
}

// Field returns the field of that name, or nil.
func (s *Spec) Field(name string) *Field {
	if i, ok := s.index[name]; ok {
		return &s.Fields[i]
	}
	return nil
}

// Constructor describes what Lua calls to define things of one spec.
type Constructor struct {
	Name string
	Spec *Spec
	// Global is set if Lua reaches it by a global of its name.
	Global bool
	// Methods are those of its handles, and Variants its forms that fix some fields.
	Methods, Variants []string
}

// Registry holds specs by name. Its zero value is empty. It is safe for concurrent use once nothing more is declared.
type Registry struct {
	// Constructors are those that Lua declared for these specs.
	Constructors []Constructor

	byName map[string]*Spec
	order  []*Spec
}

// Get returns the spec of that name, or nil.
func (r *Registry) Get(name string) *Spec { return r.byName[name] }

// All returns the specs in the order they were declared.
func (r *Registry) All() []*Spec { return slices.Clone(r.order) }

// Names returns the names of the specs, sorted.
func (r *Registry) Names() []string { return slices.Sorted(maps.Keys(r.byName)) }

// Define declares a spec. handle may be "". If the fields are at fault, the error is their [Mistakes].
func (r *Registry) Define(name string, fields []Field, handle string) (*Spec, error) {
	if name == "" {
		return nil, errors.New("schema.define: the name must be a non-empty string")
	}
	if r.Get(name) != nil {
		return nil, fmt.Errorf("schema.define: %s is already declared", value.Quote(name))
	}
	s := &Spec{Name: name, Handle: handle, Fields: slices.Clone(fields), Type: schema.Record(name).Closed(), index: map[string]int{}}
	c := compiler{registry: r, spec: s}
	if c.compile(); len(c.mistakes) > 0 {
		return nil, c.mistakes
	}
	if r.byName == nil {
		r.byName = map[string]*Spec{}
	}
	r.byName[name], r.order = s, append(r.order, s)
	return s, nil
}

// Derive declares a copy of base, with its handle and checks, after letting each change edit the field that it names.
func (r *Registry) Derive(name string, base *Spec, changes map[string]func(*Field)) (*Spec, error) {
	fields := slices.Clone(base.Fields)
	for _, field := range slices.Sorted(maps.Keys(changes)) {
		if base.Field(field) == nil {
			return nil, base.NotAField(name, field)
		}
		changes[field](&fields[base.index[field]])
	}
	return r.Define(name, fields, base.Handle)
}

// NotAField returns the error for deriving a spec with a change to a field that s lacks.
func (s *Spec) NotAField(derived, field string) error {
	return fmt.Errorf("schema.derive(%s): %s is not a field of %s", derived, value.Quote(field), s.Name)
}

// Mistake is a fault in the declaration of a field.
type Mistake struct {
	// Field is an index into the fields that were given.
	Field int
	// Key is the descriptor key at fault, as Lua spells it, or "" for the name.
	Key     string
	Message string
}

// Mistakes is every fault in a declaration.
type Mistakes []Mistake

func (m Mistakes) Error() string {
	lines := make([]string, len(m))
	for i := range m {
		lines[i] = m[i].Message
	}
	return strings.Join(lines, "\n")
}
