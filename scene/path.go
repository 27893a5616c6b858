package scene

import (
	"strconv"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// fieldPath names a value of an entity: name, archetype, parent, or a
// component's field with any steps into it, as in transform.position[1].
type fieldPath struct {
	// text is the path as it was typed.
	text string
	// own is the key, for name, archetype and parent.
	own       string
	component *component
	field     string
	fallback  value.Value
	steps     []pathStep
	// kind is the type at the end of the path. It is Any where the schemas say nothing.
	kind *schema.Type
}

// pathStep leads into a value of type from: by key or, if that is "", by index.
type pathStep struct {
	from  *schema.Type
	key   string
	index int
}

const nameKey = "name"

// get returns the value in force, or the zero Value. It is not for name, archetype and parent.
func (p *fieldPath) get(e *Entity) value.Value {
	v, _ := e.field(p.component, p.field, p.fallback)
	for _, step := range p.steps {
		v = step.into(v)
	}
	return v
}

// inherited returns the value that the entity would have if it gave none.
func (p *fieldPath) inherited(e *Entity) value.Value {
	if p.own != "" {
		return value.Value{}
	}
	v := e.part(p.component).Default(p.field).Or(p.fallback)
	for _, step := range p.steps {
		v = step.into(v)
	}
	return v
}

func isVector(t *schema.Type) bool { return t.Kind == schema.KindVector || t.Kind == schema.KindColor }

func (s pathStep) isIntoVector() bool { return isVector(s.from) }

func (s pathStep) into(v value.Value) value.Value {
	switch t := s.from.For(v); {
	case isVector(t):
		return t.VectorMember(v, s.index)
	case s.key == "":
		return v.At(s.index)
	case t.Field(s.key) != nil && v.Exists():
		return v.Get(s.key).Or(t.Field(s.key).Default)
	default:
		return v.Get(s.key)
	}
}

// ownText returns an entity's name, archetype or parent.
func (p *fieldPath) ownText(e *Entity) string {
	switch p.own {
	case nameKey:
		return e.Name
	case archetypeKey:
		return e.Archetype()
	default:
		return e.ParentName()
	}
}

// path reads a fieldPath, and checks it against the schemas.
func (p *parser) path() *fieldPath {
	start := p.token
	first := p.key("a field, such as name or transform.position")
	path := &fieldPath{text: first.text, kind: schema.String()}
	if own := first.text; !p.at(".") && (own == nameKey || own == archetypeKey || own == parentKey) {
		path.own = own
		return path
	}
	if !p.at(".") && p.loader.components[first.text] == nil {
		p.fail(first, diag.BadQuery, value.DidYouMean(diag.Suggest(first.text, nameKey, archetypeKey, parentKey)),
			"%s is not a field: use name, archetype, parent or COMPONENT.FIELD", value.Quote(first.text))
	}
	if p.lenient && p.loader.components[p.loader.schemas.Components.Former.Current(first.text)] == nil {
		path.component = &component{Type: schema.Record(first.text).Open()}
	} else {
		path.component = p.component(first)
	}
	if !p.accept(".") {
		p.fail(first, diag.BadQuery, "name one of its fields, as in "+first.text+".FIELD", "%s is a component, not a field", first.text)
	}
	field := p.field(path.component.Type)
	path.field, path.kind = field.text, schema.Any()
	if !p.lenient || path.component.Field(field.text) != nil {
		path.kind = p.member(path.component.Type, field)
	}
	if declared := path.component.Field(field.text); declared != nil {
		path.fallback = declared.Default
	}
	for p.failure == nil && (p.at(".") || p.at("[")) {
		p.step(path)
	}
	path.text = strings.TrimSpace(p.text[start.start:p.token.start])
	return path
}

// field reads a key of a value of type t, and returns it by the name that it has now.
func (p *parser) field(t *schema.Type) token {
	key := p.key("a field")
	if former := t.RenamesOf(key.text); former != nil && t.AnyField(key.text) == nil {
		key.text = p.current(former, t.Name+" field", key)
	} else if t.Key != nil {
		key.text = p.current(&t.Key.FormerValues, "key", key)
	}
	return key
}

func (p *parser) component(name token) *component {
	c := p.loader.components[p.current(&p.loader.schemas.Components.Former, "component", name)]
	if c == nil {
		p.fail(name, diag.UnknownComponent, value.DidYouMean(p.loader.schemas.Components.Names().Suggest(name.text)),
			"unknown component %s", value.Quote(name.text))
		return &component{Type: schema.Table()}
	}
	return c
}

func (p *parser) step(path *fieldPath) {
	step := pathStep{from: path.kind}
	if p.accept(".") {
		key := p.field(step.from)
		step.key, path.kind = key.text, p.member(step.from, key)
		for i, field := range step.from.Fields {
			if field.Name == key.text {
				step.index = i
			}
		}
	} else {
		p.advance()
		at := p.token
		index, err := strconv.Atoi(at.text)
		if p.advance(); err != nil || index < 0 || !p.accept("]") {
			p.fail(at, diag.BadQuery, "", "expected an index from 0, as in [1]")
		}
		step.index, path.kind = index, schema.Any()
		switch {
		case step.isIntoVector() && index >= len(step.from.Fields):
			p.fail(at, diag.BadQuery, "indexes count from 0", "a %s has no index %d", step.from.Name, index)
		case step.isIntoVector() || step.from.Kind == schema.KindList:
			path.kind = step.from.Elem
		case !isLoose(step.from):
			p.fail(at, diag.BadQuery, "", "a value of the type %s has no indexes", step.from)
		}
	}
	path.steps = append(path.steps, step)
}

// isLoose reports whether t leaves open what kind of value it holds.
func isLoose(t *schema.Type) bool { return t.Kind == schema.KindAny || t.Kind == schema.KindUnion }

func (p *parser) member(t *schema.Type, key token) *schema.Type {
	if field := t.AnyField(key.text); field != nil {
		return field.Type
	}
	switch {
	case t.Kind == schema.KindMap:
		return t.Elem
	case !isLoose(t) && (t.Kind != schema.KindRecord || t.Unknown != ""):
		hint := value.DidYouMean(t.FieldNames().Suggest(key.text))
		if hint == "" && len(t.Fields) > 0 {
			hint = "its fields: " + t.FieldNames().String()
		}
		p.fail(key, diag.UnknownField, hint, "%s has no field %s", t.Name, value.Quote(key.text))
	}
	return schema.Any()
}
