package spec

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Fault is a violation of a spec, in a spec's words.
type Fault struct {
	schema.Violation
	Code    diag.Code
	Message string
	// Path names the value from the root, as in "recipe.materials.Wood" or "skills[2]".
	Path string
	// Meant is the key or string that was probably intended, if one is close.
	Meant string

	rank []int
}

// Faults is everything that is wrong with one value.
type Faults []Fault

func (f Faults) Error() string {
	lines := make([]string, len(f))
	for i := range f {
		lines[i] = f[i].Message
	}
	return strings.Join(lines, "\n")
}

const oddKeyMark = "\x00key of type "

// OddKey returns the key that stands, in a value tree, for a Lua key that is not a string.
func OddKey(typeName string) string { return oddKeyMark + typeName }

// Ranks of the keys that come before every field.
const (
	rankOddKey = iota - 2
	rankUnknownKey
)

// route is the way from the root to a value.
type route struct {
	// context names the innermost table that has a spec, which is record.
	context string
	record  *Spec
	// field is the field of record that holds the value, or nil if the value is that table or a stray key in it.
	field *Field
	// label is the field's name and, for a member, its index or key.
	label    string
	isMember bool
	path     string
	rank     []int
}

func (s *Spec) routeTo(v value.Value, context string) route {
	parent := v.Parent()
	if !parent.Exists() {
		return route{context: context, record: s}
	}
	r := s.routeTo(parent, context)
	if r.field != nil && r.nested() == nil {
		step := "." + v.Key()
		if parent.Kind() == value.List {
			step = "[" + strconv.Itoa(v.Index()+1) + "]"
		}
		r.label, r.path, r.isMember, r.rank = r.label+step, r.path+step, true, append(r.rank, v.Index())
		return r
	}
	return r.enter().to(v.Key())
}

// nested returns the spec that the value must satisfy, if there is one.
func (r route) nested() *Spec {
	if r.isMember {
		return r.field.members
	}
	return r.field.Of
}

// enter makes the value the innermost table.
func (r route) enter() route {
	if r.field == nil {
		return r
	}
	return route{context: r.subject() + " (" + r.nested().Name + ")", record: r.nested(), path: r.path, rank: r.rank}
}

// to steps from a table to one of its keys.
func (r route) to(key string) route {
	rank, known := r.record.index[r.record.Type.FormerFields.Current(key)]
	if strings.HasPrefix(key, oddKeyMark) {
		r.rank = append(r.rank, rankOddKey)
		return r
	} else if !known {
		rank = rankUnknownKey
	}
	r.field, r.label, r.rank = r.record.Field(r.record.Type.FormerFields.Current(key)), key, append(r.rank, rank)
	r.path = strings.TrimPrefix(r.path+"."+key, ".")
	return r
}

func (r route) subject() string { return r.context + ": field " + value.Quote(r.label) }

func (s *Spec) explain(v schema.Violation, context string) Fault {
	r, fault := s.routeTo(v.Value, context), Fault{Violation: v}
	switch v.Rule {
	case schema.NotDeclared:
		fault.Code = diag.UnknownField
		fault.Message, fault.Meant = r.strayKey(v.Value.Key())
	case schema.NotWritten:
		r = r.enter().to(v.Field.Name)
		fault.Code = diag.MissingField
		fault.Message = fmt.Sprintf("%s is required (%s)", r.subject(), cmp.Or(r.field.Doc, r.field.Type, "any"))
	case schema.WrongKind:
		fault.Code, fault.Message = diag.BadType, r.wrongKind(v.Value)
	case schema.NotAllowed:
		fault.Code, fault.Meant = diag.BadEnumValue, v.Type.ValueNames().Suggest(v.Value.Text())
		fault.Message = fmt.Sprintf("%s must be one of %s, got %s", r.subject(), r.field.valueList(), value.Quote(spell(v.Value)))
	case schema.FormerKey:
		fault.Code, fault.Meant = diag.Renamed, v.Field.Name
		fault.Message = fmt.Sprintf("%s is now %s", r.subject(), value.Quote(fault.Meant))
	case schema.FormerValue:
		fault.Code, fault.Meant = diag.Renamed, v.Type.FormerValues.Now(v.Value.Text())
		fault.Message = fmt.Sprintf("%s: %s is now %s", r.subject(), v.Value.Brief(), value.Quote(fault.Meant))
	case schema.Refused:
		fault.Code, fault.Message = diag.BadValue, fmt.Sprintf("%s is invalid: %v", r.subject(), v.Reason)
	default:
		fault.Code = diag.OutOfRange
		fault.Message = fmt.Sprintf("%s must be %s, got %s", r.subject(), requirement(v), spell(v.Value))
	}
	fault.Path, fault.rank = r.path, slices.Clip(r.rank)
	return fault
}

func requirement(v schema.Violation) string {
	switch v.Rule {
	case schema.TooSmall:
		return "at least " + spell(v.Type.Min)
	case schema.TooLarge:
		return "at most " + spell(v.Type.Max)
	default:
		return "a finite number"
	}
}

func (r route) strayKey(key string) (message, meant string) {
	if typeName, odd := strings.CutPrefix(key, oddKeyMark); odd {
		return fmt.Sprintf("%s: keys must be strings, got a %s key", r.context, typeName), ""
	}
	meant = r.record.Suggest(key)
	return fmt.Sprintf("%s: unknown field %s%s. Valid fields: %s", r.context, value.Quote(key), didYouMean(meant), r.record.fieldList()), meant
}

// Suggest returns the field that was probably meant by a key, or "". A name
// that contains the key, or is contained in it, wins over one that is spelt alike.
func (s *Spec) Suggest(key string) string {
	names := s.Type.FieldNames()
	if name := names.Overlapping(key); name != "" {
		return name
	}
	return names.Nearest(key, max(2, len(key)/3))
}

func didYouMean(name string) string {
	if name == "" {
		return ""
	}
	return " (" + value.DidYouMean(name) + ")"
}

func (s *Spec) fieldList() string {
	names := make([]string, len(s.Fields))
	for i := range s.Fields {
		names[i] = s.Fields[i].Name
	}
	return strings.Join(names, ", ")
}

func (r route) wrongKind(v value.Value) string {
	got := typeName(v)
	// Lua has one kind of table, but other data has two.
	if v.Kind() == value.List {
		got = "a list"
	}
	if r.field == nil || (r.nested() != nil && (r.field.Type == "" || r.isMember)) {
		r = r.enter()
		return fmt.Sprintf("%s: expected a table, got %s. Fields: %s", r.context, got, r.record.fieldList())
	}
	wanted := cmp.Or(r.field.Type, r.field.impliedType())
	switch members := r.field.ArrayOf + r.field.MapOf; {
	case r.isMember:
		wanted = members
	case r.field.ArrayOf != "" && v.Kind() == value.Table:
		wanted = "a list"
	case members != "":
		wanted = cmp.Or(r.field.Type, "table")
	}
	return fmt.Sprintf("%s expects %s, got %s", r.subject(), wanted, got)
}

// typeName returns what Lua would call v's type.
func typeName(v value.Value) string {
	switch v.Kind() {
	case value.Bool:
		return "boolean"
	case value.Int, value.Float:
		return "number"
	case value.String, value.Time:
		return "string"
	case value.List, value.Table:
		return "table"
	case value.Host:
		return v.Text()
	default:
		return "nil"
	}
}

// Infinity stands for math.huge in a value tree. Lua counts that as a number, and the schema model does not.
const Infinity = math.MaxFloat64

// spell is close to Lua's tostring.
func spell(v value.Value) string {
	switch {
	case v.Kind() == value.String || v.Kind() == value.Host:
		return v.Text()
	case math.Abs(v.Float()) == Infinity:
		return value.Of(v.Float() * Infinity).String()
	case v.Kind() == value.List && v.Len() > 0:
		return "{ " + strings.TrimSuffix(v.Brief()[1:], "]") + " }"
	case v.Kind() == value.List:
		return "{}"
	default:
		return v.Brief()
	}
}
