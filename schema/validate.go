package schema

import (
	"math"
	"unicode/utf8"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// Validator checks values against types. It reports every fault once, where it
// was written, and a bad value causes no further findings. The zero Validator
// collects diagnostics in Found. It is for one goroutine at a time.
type Validator struct {
	// Found gathers the findings.
	Found diag.List
	// Report, if set, takes each Violation in place of Found.
	Report func(Violation)
	// Follow, if set, is given each string that names something, to see that it exists.
	Follow func(*Link, value.Value)

	// record and field say where the validator is, for messages.
	record   *Type
	field    *Field
	advisory bool
	errors   int
	picks    picks
}

// Check returns the findings for v.
func (t *Type) Check(v value.Value) diag.List {
	var c Validator
	c.Check(v, t)
	return c.Found
}

// Accepts reports whether v is free of errors.
func (t *Type) Accepts(v value.Value) bool {
	c := Validator{Report: func(Violation) {}}
	return c.Check(v, t)
}

// Check checks v against t, and reports whether it is free of errors.
func (c *Validator) Check(v value.Value, t *Type) bool {
	before := c.errors
	c.check(v, t)
	return c.errors == before
}

// CheckMember checks one member of a table against the record's field of that name.
func (c *Validator) CheckMember(member value.Value, record *Type) bool {
	before := c.errors
	c.member(member, record, record.Field(member.Key()))
	return c.errors == before
}

// CheckField checks a value that is meant for a field but written elsewhere, as a default is.
func (c *Validator) CheckField(v value.Value, record *Type, field *Field) bool {
	before := c.errors
	c.member(v, record, field)
	return c.errors == before
}

// CheckPart checks a table that gives some of a record's fields. Other tables
// may give the rest, so it is for the caller to report what is Missing.
func (c *Validator) CheckPart(table value.Value, record *Type) {
	if table.Kind() != value.Table {
		c.check(table, record)
	} else if len(record.Fields) > 0 || record.Unknown != "" {
		c.members(table, record)
	}
}

// Missing reports that nothing gives a field of the record that table stands for.
func (c *Validator) Missing(table value.Value, record *Type, field *Field) {
	c.emit(Violation{Rule: NotWritten, Severity: diag.Error, Value: table, Type: field.Type, Record: record, Field: field})
}

// Add reports a finding of a Type's Rules.
func (c *Validator) Add(d diag.Diagnostic) {
	c.emit(Violation{Rule: Custom, Severity: d.Severity, Custom: &d})
}

func (c *Validator) fail(rule Rule, v value.Value, t *Type) {
	c.emit(Violation{Rule: rule, Severity: diag.Error, Value: v, Type: t, Record: c.record, Field: c.field})
}

func (c *Validator) emit(violation Violation) {
	if violation.Severity == diag.Error && c.advisory {
		violation.Severity = diag.Warning
	}
	if violation.isError() {
		c.errors++
	}
	switch {
	case c.Found.IsFull():
	case c.Report != nil:
		c.Report(violation)
	default:
		c.Found.Add(violation.Diagnostic())
	}
}

func (c *Validator) check(v value.Value, t *Type) {
	if t.Advisory && !c.advisory {
		c.advisory = true
		c.check(v, t)
		c.advisory = false
		return
	}
	if !t.takesKind(v) {
		if v.Kind() != value.Unknown {
			c.fail(WrongKind, v, t)
		}
		return
	}
	if len(t.Values) > 0 && !t.Allows(v) && v.Kind() != value.Unknown {
		if t.FormerValues.Now(v.Text()) != "" {
			c.fail(FormerValue, v, t)
		} else {
			c.fail(NotAllowed, v, t)
		}
		return
	}
	switch t.Kind {
	case KindInt, KindFloat:
		c.number(v, t, t)
	case KindString:
		c.text(v, t)
	case KindVector, KindColor:
		c.vector(v, t)
	case KindList, KindMap:
		c.collection(v, t)
	case KindRecord:
		c.whole(v, t)
	case KindUnion, KindTagged:
		if c.union(v, t) {
			return
		}
		c.sharedFields(v, t)
	case KindAny, KindNull, KindBool, KindHost:
	}
	if t.Rules != nil {
		t.Rules(c, v)
	}
}

// union checks v as the variant that it is meant as, and reports whether there is one.
func (c *Validator) union(v value.Value, t *Type) bool {
	// The picks last only for the outermost union, since a tree's memory may be used again.
	if c.picks == nil && t.Kind == KindUnion && t.Pick == nil && v.Len() > 0 {
		c.picks = picks{}
		defer func() { c.picks = nil }()
	}
	variant := t.variant(v, c.picks)
	if variant != t {
		c.check(v, variant)
	}
	return variant != t
}

// kindsTaken has, for each kind of type, a bit for each kind of value that it takes.
var kindsTaken = [...]uint16{
	KindAny:    math.MaxUint16,
	KindNull:   1 << value.Null,
	KindBool:   1 << value.Bool,
	KindString: 1 << value.String,
	KindInt:    1 << value.Int,
	KindFloat:  1<<value.Int | 1<<value.Float,
	KindVector: 1<<value.List | 1<<value.Table,
	KindColor:  1<<value.List | 1<<value.Table | 1<<value.Int,
	KindList:   1 << value.List,
	KindMap:    1 << value.Table,
	KindRecord: 1 << value.Table,
	KindTagged: 1 << value.Table,
	KindUnion:  0,
	KindHost:   0,
}

func (t *Type) takesKind(v value.Value) bool {
	return kindsTaken[t.Kind]&(1<<v.Kind()) != 0 || t.takesOtherwise(v)
}

func (t *Type) takesOtherwise(v value.Value) bool {
	if t.Kind == KindUnion {
		for _, variant := range t.Variants {
			if variant.takesKind(v) {
				return true
			}
		}
	}
	return t.Kind == KindHost && v.Kind() == value.Host && v.Text() == t.Name
}

// number checks v's size against t, and its range against bounds: t itself, or the vector that holds it.
func (c *Validator) number(v value.Value, t, bounds *Type) {
	switch f := v.Float(); {
	case !v.IsFinite():
		c.fail(NotFinite, v, t)
	case bounds.Min.Exists() && !t.reaches(v, bounds.Min, bounds.AboveMin):
		c.fail(TooSmall, v, bounds)
	case bounds.Max.Exists() && t.Compare(v, bounds.Max) > 0:
		c.fail(TooLarge, v, bounds)
	case t.Bits == 32 && t.Kind == KindInt && int64(int32(v.Int())) != v.Int(),
		t.Bits == 32 && math.IsInf(float64(float32(f)), 0):
		c.fail(Overflow, v, t)
	case t.Link != nil && c.Follow != nil:
		c.Follow(t.Link, v)
	}
}

func (t *Type) reaches(v, bound value.Value, exclusive bool) bool {
	order := t.Compare(v, bound)
	return order > 0 || (order == 0 && !exclusive)
}

// Compare orders two numbers at the precision that t holds them in.
func (t *Type) Compare(a, b value.Value) int {
	if t.Kind == KindFloat && t.Bits == 32 && float32(a.Float()) == float32(b.Float()) {
		return 0
	}
	return value.Compare(a, b)
}

func (c *Validator) text(v value.Value, t *Type) {
	switch text := v.Text(); {
	case (t.MinLen > 0 || t.MaxLen > 0) && !t.fitsLength(utf8.RuneCountInString(text)):
		c.fail(WrongLength, v, t)
	case t.Pattern != nil && !t.Pattern.MatchString(text):
		c.fail(NoMatch, v, t)
	case t.Link != nil && text != "" && c.Follow != nil:
		c.Follow(t.Link, v)
	}
}

func (t *Type) fitsLength(length int) bool {
	return length >= t.MinLen && (t.MaxLen == 0 || length <= t.MaxLen)
}

const largestColor = 0xFFFFFF

func (c *Validator) vector(v value.Value, t *Type) {
	switch {
	case v.Kind() == value.Int:
		if v.Int() < 0 || v.Int() > largestColor {
			c.fail(Overflow, v, t)
		}
		return
	case v.Len() < len(t.required) || v.Len() > len(t.Fields) || (v.Kind() == value.Table && !t.namesMembers(v)):
		c.fail(WrongKind, v, t)
		return
	}
	for member := range v.Members() {
		if !member.IsNumber() {
			c.fail(WrongKind, member, t)
			return
		}
		c.number(member, t.Elem, t)
	}
}

// namesMembers reports whether a table's keys are the first so many of a vector's members.
func (t *Type) namesMembers(table value.Value) bool {
	for _, field := range t.Fields[:table.Len()] {
		if !table.Get(field.Name).Exists() {
			return false
		}
	}
	return true
}

func (c *Validator) collection(v value.Value, t *Type) {
	if !t.fitsLength(v.Len()) {
		c.fail(WrongLength, v, t)
	}
	for member := range v.Members() {
		if t.Key != nil {
			c.check(member.KeyAsValue(), t.Key)
		}
		c.check(member, t.Elem)
	}
	if t.Unique && v.Len() > 1 {
		c.distinct(v, t)
	}
}

func (c *Validator) distinct(list value.Value, t *Type) {
	type identity struct {
		kind   value.Kind
		number int64
		text   string
	}
	seen := make(map[identity]value.Value, list.Len())
	for member := range list.Members() {
		if t.UniqueBy != "" {
			member = member.Get(t.UniqueBy)
		}
		id := identity{member.Kind(), member.Int(), member.Text()}
		if id.kind == value.Absent || id.kind == value.Unknown {
			continue
		} else if id.kind != value.String && id.kind != value.Int {
			id.text = member.String()
		}
		if first, repeated := seen[id]; repeated {
			c.emit(Violation{Rule: Repeated, Severity: diag.Error, Value: member, First: first, Type: t, Record: c.record, Field: c.field})
		} else {
			seen[id] = member
		}
	}
}

func (c *Validator) whole(table value.Value, record *Type) {
	if len(record.Fields) == 0 && record.Unknown == "" {
		return
	}
	if c.members(table, record) < len(record.required) {
		c.missing(table, record)
	}
}

func (c *Validator) missing(table value.Value, record *Type) {
	for _, field := range record.required {
		if !record.FormerFields.Get(table, field.Name).Exists() {
			c.Missing(table, record, field)
		}
	}
}

// sharedFields checks a tagged union whose tag is bad. Which other keys belong there is then unknown.
func (c *Validator) sharedFields(table value.Value, t *Type) {
	for member := range table.Members() {
		if field := t.Field(member.Key()); field != nil || t.FormerFields.Now(member.Key()) != "" {
			c.member(member, t, field)
		}
	}
	c.missing(table, t)
}

// members checks what a table has, and returns how many of those are required.
func (c *Validator) members(table value.Value, record *Type) (required int) {
	next := 0
	for member := range table.Members() {
		// Files mostly follow the declared order, which spares the lookup.
		if key := member.Key(); next >= len(record.Fields) || record.Fields[next].Name != key {
			var known bool
			if next, known = record.fieldIndex[key]; !known {
				c.member(member, record, nil)
				continue
			}
		}
		field := record.Fields[next]
		if next++; field.Required {
			required++
		}
		c.member(member, record, field)
	}
	return required
}

func (c *Validator) member(member value.Value, record *Type, field *Field) {
	if field == nil {
		if now := record.FormerFields.Now(member.Key()); now != "" {
			c.emit(Violation{Rule: FormerKey, Severity: diag.Error, Value: member, Record: record, Field: record.Field(now)})
			c.member(member, record, record.Field(now))
		} else if record.Unknown != "" {
			c.emit(Violation{Rule: NotDeclared, Severity: record.Unknown, Value: member, Record: record})
		}
		return
	}
	if field.Nullable && member.Kind() == value.Null {
		return
	}
	outerRecord, outerField, before := c.record, c.field, c.errors
	c.record, c.field = record, field
	c.check(member, field.Type)
	if field.Check != nil && c.errors == before && member.Kind() != value.Unknown {
		if err := field.Check(member); err != nil {
			c.emit(Violation{Rule: Refused, Severity: diag.Error, Value: member, Type: field.Type, Record: record, Field: field, Reason: err})
		}
	}
	c.record, c.field = outerRecord, outerField
}
