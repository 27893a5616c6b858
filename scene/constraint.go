package scene

import (
	"slices"
	"strings"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// The kinds of constraint.
const (
	requiredComponent = "required_component"
	requiredChild     = "required_child"
	valueRange        = "value_range"
	referenceValid    = "reference_valid"
	queryRule         = "query_rule"
)

// The counts that a query rule can expect.
const (
	expectNone       = "none"
	expectOne        = "exactly_one"
	expectAtLeastOne = "at_least_one"
)

// ConstraintFormat declares a [[constraint]] table. A mistake in a rule would
// silently let content through, so here even an unknown key is an error. It must not be changed.
func ConstraintFormat() *schema.Type { return constraintFormat() }

var constraintFormat = sync.OnceValue(func() *schema.Type {
	required, optional, text := schema.Required, schema.Optional, schema.String()
	field := required("field", text).Describe("COMPONENT.FIELD")
	archetype := optional(archetypeKey, text).Describe("look only at entities of this archetype")
	kind := schema.Record("constraint").Closed().Tagged("type",
		schema.Record(requiredComponent, archetype, required("component", text)),
		schema.Record(requiredChild, archetype, required("child_archetype", text)),
		schema.Record(valueRange, field, optional("min", schema.Float()), optional("max", schema.Float())),
		schema.Record(referenceValid, field),
		schema.Record(queryRule, optional("rule", text), optional("rule_query", text),
			optional("expected", schema.Enum(expectNone, expectOne, expectAtLeastOne))),
	)
	fix := schema.Record("fix", optional("enabled", schema.Bool()).Defaults(true)).Closed().Tagged("strategy",
		schema.Record(setDefault, optional("field", text), optional("value", schema.Any())),
		schema.Record(addChild, optional(archetypeKey, text), optional("defaults", schema.Map(schema.Table()))),
		schema.Record(removeInvalid),
		schema.Record(assignFromParent, optional("field", text), optional("source_field", text)),
	)
	// A fix that is switched off need not say how it would work.
	off, on := schema.Record("disabled fix", optional("enabled", schema.Bool())).Closed(), fix
	fix = schema.Union(on, off)
	fix.Pick = func(v value.Value) *schema.Type {
		if enabled := v.Get("enabled"); v.Len() == 1 && enabled.Exists() && !enabled.Bool() {
			return off
		}
		return on
	}
	return schema.Record("constraint",
		required(nameKey, schema.String().NonEmpty()),
		optional("description", text),
		optional("query", text).Describe("the entities to look at; all by default"),
		optional("severity", schema.Enum(diag.Error, diag.Warning, diag.Info)).Defaults(diag.Error),
		optional("message", text).Describe("{name} and {archetype} stand for the entity's"),
		required("kind", kind),
		optional("auto_fix", fix), optional("fix", fix),
	).Closed()
})

// constraint is a rule of the project's own, ready to run.
type constraint struct {
	table value.Value
	// number is the constraint's place in its set.
	number   int
	kind     string
	severity diag.Severity
	where    *condition

	// archetype, if set, narrows where.
	archetype string
	component *component
	child     string
	path      *fieldPath
	min, max  value.Value
	rule      *countRule
	fix       *remedy
}

// countRule is a query with the count that it must give.
type countRule struct {
	where    *condition
	expected string
	// personal is set if the count depends on the entity. key is then, if it
	// can be, a test for equality that every entity counted must pass.
	personal bool
	key      *condition
	// common is the part of a personal rule that is the same for every entity, or nil.
	common *condition
	// ofScene is set if the rule holds for a scene as a whole, even an empty one.
	ofScene bool
}

type constraintSet struct {
	all []*constraint
	// byArchetype spares each entity the constraints that cannot apply to it. The key nil is for no archetype.
	byArchetype map[*schema.Archetype][]applicable
}

// applicable is a constraint, with the part of its query that an archetype leaves open.
type applicable struct {
	*constraint
	rest *condition
}

func (l *Loader) compileConstraints() {
	set := &l.constraints
	for _, table := range l.schemas.Constraints.All() {
		compiler := constraintCompiler{loader: l}
		compiler.Follow = func(link *schema.Link, v value.Value) {
			if link.Kind == schema.ToRecord {
				l.fixLinks = append(l.fixLinks, schema.Reference{Link: link, Value: v})
			}
		}
		if compiler.Check(table, ConstraintFormat()) {
			if c := compiler.compile(table); !compiler.Found.HasErrors() {
				c.number, set.all = len(set.all), append(set.all, c)
			}
		}
		l.Diagnostics = append(l.Diagnostics, compiler.Found...)
	}
	set.byArchetype = map[*schema.Archetype][]applicable{nil: set.applicableTo("")}
	for name, archetype := range l.schemas.Archetypes.All() {
		set.byArchetype[archetype] = set.applicableTo(name)
	}
}

func (s *constraintSet) applicableTo(archetype string) []applicable {
	var list []applicable
	for _, c := range s.all {
		if rest, possible := c.where.given(archetype); possible && (c.archetype == "" || c.archetype == archetype) && (c.rule == nil || !c.rule.ofScene) {
			list = append(list, applicable{c, rest})
		}
	}
	return list
}

// constraintCompiler checks the names in a well-formed constraint against the schemas.
type constraintCompiler struct {
	schema.Validator
	loader *Loader
}

// current returns the name that a String gives. A former one is reported, and does not stop the constraint.
func (b *constraintCompiler) current(former *schema.Renames, sort string, name value.Value) string {
	if former.Now(name.Text()) != "" {
		b.loader.Diagnostics.Add(former.ReportText(sort, name))
	}
	return former.Current(name.Text())
}

func (b *constraintCompiler) compile(table value.Value) *constraint {
	kind := table.Get("kind")
	c := &constraint{
		table: table, kind: kind.Get("type").Text(),
		severity:  diag.Severity(table.Get("severity").Or(ConstraintFormat().Field("severity").Default).Text()),
		where:     b.query(table.Get("query"), false),
		archetype: b.archetype(kind.Get(archetypeKey)), child: b.archetype(kind.Get("child_archetype")),
		path: b.path(kind.Get("field")), min: kind.Get("min"), max: kind.Get("max"),
	}
	switch c.kind {
	case requiredComponent:
		if c.component = b.loader.components[b.current(&b.loader.schemas.Components.Former, "component", kind.Get("component"))]; c.component == nil {
			b.Add(b.loader.schemas.UnknownComponent(kind.Get("component"), false))
		}
	case valueRange:
		b.valueRange(c, kind)
	case referenceValid:
		if t := c.path.kind; t.Kind != schema.KindString && !isLoose(t) && (t.Kind != schema.KindList || t.Elem.Kind != schema.KindString) {
			b.Add(kind.Get("field").Errorf(diag.BadType, "%s is of the type %s, which cannot name an entity", c.path.text, t))
		}
	case queryRule:
		c.rule = b.countRule(c, kind)
	}
	if !b.Found.HasErrors() {
		c.fix = b.remedy(c)
		b.checkSense(c)
	}
	return c
}

// checkSense reports a well-formed constraint that cannot do what it seems to say.
func (b *constraintCompiler) checkSense(c *constraint) {
	query, message := c.table.Get("query"), c.table.Get("message")
	if isTemplated(query.Text()) {
		b.Add(query.Errorf(diag.BadQuery, "a query cannot speak of {name} or {archetype}").WithHint("it picks the entities; only a rule and the message are about one of them"))
	}
	if _, possible := c.where.given(c.archetype); c.archetype != "" && !possible {
		b.Add(query.Errorf(diag.BadQuery, "this query selects no %s, so the constraint never applies", c.archetype).As(diag.Warning))
	}
	for _, after := range strings.Split(message.Text(), "{")[1:] {
		word, _, closed := strings.Cut(after, "}")
		if meant := diag.Suggest(word, nameKey, archetypeKey); closed && meant != "" && meant != word {
			b.Add(message.Errorf(diag.BadValue, "{%s} stands for nothing", word).WithHint("did you mean {%s}?", meant).As(diag.Warning))
		}
	}
}

func (b *constraintCompiler) query(text value.Value, templated bool) *condition {
	if !text.Exists() {
		return nil
	}
	p := b.loader.newParser(text.Text())
	p.templated = templated
	q := p.query()
	b.loader.noteNames(p, text)
	if p.failure != nil {
		b.Add(p.failureIn(text))
		return nil
	}
	return q.where
}

func (p *parser) wholePath() *fieldPath {
	path := p.path()
	if !p.atEnd() {
		p.expected("the end of the field's name")
	}
	return path
}

func (b *constraintCompiler) path(text value.Value) *fieldPath {
	if !text.Exists() {
		return nil
	}
	p := b.loader.newParser(text.Text())
	path := p.wholePath()
	b.loader.noteNames(p, text)
	if p.failure != nil {
		b.Add(p.failureIn(text))
		path.kind = schema.Any()
	}
	return path
}

func (b *constraintCompiler) archetype(name value.Value) string {
	now := b.current(&b.loader.schemas.Archetypes.Former, archetypeKey, name)
	if name.Exists() && b.loader.schemas.Archetypes.Get(now) == nil {
		b.Add(b.loader.schemas.UnknownArchetype(name))
	}
	return now
}

func (b *constraintCompiler) valueRange(c *constraint, kind value.Value) {
	t := c.path.kind
	if t.Elem != nil {
		t = t.Elem
	}
	switch {
	case t.Kind != schema.KindInt && t.Kind != schema.KindFloat && !isLoose(t):
		b.Add(kind.Get("field").Errorf(diag.BadType, "%s is of the type %s, which has no range", c.path.text, c.path.kind))
	case !c.min.Exists() && !c.max.Exists():
		b.Add(kind.KeyErrorf(diag.MissingField, "a value_range needs min, max or both"))
	case c.min.Exists() && c.max.Exists() && value.Compare(c.min, c.max) > 0:
		b.Add(c.min.Errorf(diag.BadSchema, "min is %s, above the max of %s", c.min, c.max))
	}
}

func (b *constraintCompiler) countRule(c *constraint, kind value.Value) *countRule {
	text := kind.Get("rule").Or(kind.Get("rule_query"))
	if kind.Get("rule").Exists() == kind.Get("rule_query").Exists() {
		b.Add(kind.KeyErrorf(diag.BadSchema, "a query_rule needs one of rule and rule_query"))
	}
	r := &countRule{where: b.query(text, true), expected: kind.Get("expected").Or(value.Of(expectAtLeastOne)).Text()}
	r.personal = isPersonal(r.where)
	r.ofScene = !r.personal && (c.where == nil || c.table.Get("query").Text() == text.Text())
	terms := []*condition{r.where}
	if r.personal && r.where.op == opAnd {
		terms = r.where.terms
	}
	for _, term := range terms {
		// An archetype is shared by too many entities to narrow the search.
		if r.personal && term.templated && term.op == opEqual && (r.key == nil || term.path.own != archetypeKey) {
			r.key = term
		}
	}
	if common := slices.DeleteFunc(slices.Clone(terms), isPersonal); r.personal && len(common) > 0 {
		r.common = &condition{op: opAnd, terms: common}
	}
	return r
}

func isPersonal(c *condition) (personal bool) {
	c.each(func(term *condition) { personal = personal || term.templated })
	return personal
}
