package scene

import (
	"iter"
	"slices"
	"strings"

	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Query selects entities. It is for the scenes of the Loader that parsed it, and is safe for concurrent use.
type Query struct {
	// Components is set if the query asks for the components of the entities that it selects.
	Components bool

	where  *condition
	fields []*fieldPath
}

// ParseQuery reads a query such as "entities where door.locked == true", and
// checks it against the schemas. The error is a [*diag.Failure].
func (l *Loader) ParseQuery(text string) (*Query, error) {
	p := l.newParser(text)
	q := p.query()
	if err := p.err("query"); err != nil {
		return nil, err
	}
	q.where.each(func(c *condition) {
		if c.op <= opContains && c.path.own == "" && !slices.Contains(q.Fields(), c.path.text) {
			q.fields = append(q.fields, c.path)
		}
	})
	return q, nil
}

// Select returns the entities of a scene that meet the query's condition.
func (q *Query) Select(s *Scene) []*Entity {
	return slices.DeleteFunc(slices.Clone(s.Entities), func(e *Entity) bool { return !q.where.holds(e, nil) })
}

// Fields names the components' fields that the condition looks at.
func (q *Query) Fields() []string {
	names := make([]string, len(q.fields))
	for i, path := range q.fields {
		names[i] = path.text
	}
	return names
}

// Values yields an entity's value for each of Fields.
func (q *Query) Values(e *Entity) iter.Seq[value.Value] {
	return func(yield func(value.Value) bool) {
		for _, path := range q.fields {
			if !yield(path.get(e)) {
				return
			}
		}
	}
}

type operator uint8

const (
	opEqual operator = iota
	opUnequal
	opLess
	opAtMost
	opGreater
	opAtLeast
	opContains
	opHas
	opNot
	opAnd
	opOr
)

var operators = [...]string{"==", "!=", "<", "<=", ">", ">=", "contains", "has", "not", "and", "or"}

func (op operator) isEquality() bool { return op <= opUnequal || op == opContains }

func (op operator) accepts(order int) bool {
	switch op {
	case opUnequal:
		return order != 0
	case opLess:
		return order < 0
	case opAtMost:
		return order <= 0
	case opGreater:
		return order > 0
	case opAtLeast:
		return order >= 0
	default:
		return order == 0
	}
}

// condition is a where clause. A nil one always holds.
type condition struct {
	op      operator
	terms   []*condition
	path    *fieldPath
	literal value.Value
	// templated is set if the literal speaks of the entity that a constraint is looking at.
	templated bool
}

func (c *condition) each(visit func(*condition)) {
	if c != nil {
		visit(c)
		for _, term := range c.terms {
			term.each(visit)
		}
	}
}

const namePlaceholder, archetypePlaceholder = "{name}", "{archetype}"

func isTemplated(text string) bool {
	return strings.Contains(text, namePlaceholder) || strings.Contains(text, archetypePlaceholder)
}

// fill puts an entity's name and archetype into a text. A name that looks like a placeholder stays as it is.
func (e *Entity) fill(text string) string {
	if text == namePlaceholder {
		return e.Name
	}
	parts := strings.Split(text, namePlaceholder)
	for i := range parts {
		parts[i] = strings.ReplaceAll(parts[i], archetypePlaceholder, e.Archetype())
	}
	return strings.Join(parts, e.Name)
}

// holds tests e. subject is the entity that templated literals speak of.
func (c *condition) holds(e, subject *Entity) bool {
	if c == nil {
		return true
	}
	switch c.op {
	case opHas:
		return e.has(c.path.component)
	case opNot:
		return !c.terms[0].holds(e, subject)
	case opAnd, opOr:
		for _, term := range c.terms {
			if term.holds(e, subject) == (c.op == opOr) {
				return c.op == opOr
			}
		}
		return c.op == opAnd
	default:
		return c.compares(e, subject)
	}
}

func (c *condition) compares(e, subject *Entity) bool {
	if c.path.own != "" {
		return c.comparesText(c.path.ownText(e), subject)
	}
	v := c.path.get(e)
	if c.op != opContains || v.Kind() == value.String {
		return c.comparesValue(v, c.path.kind, subject)
	}
	t := c.path.kind.For(v)
	if isVector(t) {
		v = t.Resolve(v)
	} else if v.Kind() == value.Table {
		return v.Get(c.text(subject)).Exists()
	}
	equal := condition{op: opEqual, literal: c.literal, templated: c.templated}
	for member := range v.Members() {
		if equal.comparesValue(member, t.Elem, subject) {
			return true
		}
	}
	return false
}

// comparesValue is false where the entity lacks the value, whatever the operator.
func (c *condition) comparesValue(v value.Value, t *schema.Type, subject *Entity) bool {
	switch {
	case v.IsNumber() && c.literal.IsNumber():
		if t == nil {
			return c.op.accepts(value.Compare(v, c.literal))
		}
		return c.op.accepts(t.Compare(v, c.literal))
	case v.Kind() != c.literal.Kind():
		return c.op == opUnequal && v.Exists()
	case v.Kind() == value.Bool:
		return c.op <= opUnequal && (v.Bool() == c.literal.Bool()) == (c.op == opEqual)
	default:
		return c.comparesText(v.Text(), subject)
	}
}

func (c *condition) text(subject *Entity) string {
	if c.templated {
		return subject.fill(c.literal.Text())
	}
	return c.literal.Text()
}

func (c *condition) comparesText(text string, subject *Entity) bool {
	if c.op == opContains {
		return strings.Contains(text, c.text(subject))
	}
	return c.op.accepts(strings.Compare(text, c.text(subject)))
}

// given returns what is left of c for entities of one archetype: nil if it
// always holds, and possible as false if it never does.
func (c *condition) given(archetype string) (rest *condition, possible bool) {
	switch {
	case c == nil:
		return nil, true
	case c.op == opNot:
		inner, possible := c.terms[0].given(archetype)
		if inner == nil {
			return nil, !possible
		}
		return &condition{op: opNot, terms: []*condition{inner}}, true
	case c.op == opAnd || c.op == opOr:
		return c.joinedGiven(archetype)
	case c.path.own == archetypeKey && !c.templated:
		return nil, c.comparesText(archetype, nil)
	default:
		return c, true
	}
}

func (c *condition) joinedGiven(archetype string) (rest *condition, possible bool) {
	rest = &condition{op: c.op}
	for _, term := range c.terms {
		if inner, possible := term.given(archetype); inner != nil {
			rest.terms = append(rest.terms, inner)
		} else if possible == (c.op == opOr) {
			return nil, possible
		}
	}
	if len(rest.terms) == 0 {
		return nil, c.op == opAnd
	}
	return rest, true
}
