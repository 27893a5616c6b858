package scene

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/complaint"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

type token struct {
	text       string
	quoted     bool
	start, end int
}

// parser reads a query or a field path. After its first failure it sees only the end of the text.
type parser struct {
	loader *Loader
	text   string
	token  token
	depth  int
	// templated lets strings hold {name} and {archetype}.
	templated bool
	// lenient lets a path name what the schemas do not declare, for a later check to judge.
	lenient bool
	// outdated are the former names that were read, each as the name that it has now.
	outdated []outdated
	// ids are the strings that are compared with a reference to a record.
	ids []namedID
	// failure has a Span within text, and no place in any file yet.
	failure *diag.Diagnostic
}

func (l *Loader) newParser(text string) *parser {
	p := &parser{loader: l, text: text}
	p.advance()
	return p
}

func (p *parser) fail(at token, code diag.Code, hint, format string, args ...any) {
	if p.failure == nil {
		p.failure = &diag.Diagnostic{Severity: diag.Error, Code: code, Message: fmt.Sprintf(format, args...)}
		p.failure.Span = diag.Span{Start: at.start, End: at.end}
		p.failure.Hint = cmp.Or(hint, complaint.Slip(p.text, at.start))
	}
	p.token = token{start: len(p.text), end: len(p.text)}
}

func (p *parser) expected(what string, alternatives ...string) {
	got := "the end"
	if !p.atEnd() {
		got = p.text[p.token.start:p.token.end]
	}
	p.fail(p.token, diag.BadQuery, value.DidYouMean(diag.Suggest(p.token.text, alternatives...)), "expected %s, got %s", what, got)
}

func isWordChar(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' || c == '-'
}

func (p *parser) advance() {
	rest := strings.TrimLeftFunc(p.text[p.token.end:], unicode.IsSpace)
	t := token{start: len(p.text) - len(rest)}
	after := strings.TrimLeftFunc(rest, isWordChar)
	switch {
	case rest == "":
	case rest[0] == '"' || rest[0] == '\'':
		var closed bool
		if t.text, after, closed = strings.Cut(rest[1:], rest[:1]); !closed {
			p.fail(token{start: t.start, end: len(p.text)}, diag.BadQuery, "", "this string is not closed")
			return
		}
		t.quoted = true
	case len(after) < len(rest):
	case strings.ContainsAny(rest[:1], "=!<>&|"):
		after = strings.TrimLeft(rest, "=!<>&|")
	default:
		after = rest[len(strings.SplitN(rest, "", 2)[0]):]
	}
	if t.end = len(p.text) - len(after); !t.quoted {
		t.text = p.text[t.start:t.end]
	}
	p.token = t
}

func (p *parser) atEnd() bool { return p.token.start == len(p.text) }

func (p *parser) at(word string) bool {
	return !p.token.quoted && strings.EqualFold(p.token.text, word)
}

func (p *parser) accept(word string) bool {
	at := p.at(word)
	if at {
		p.advance()
	}
	return at
}

func (p *parser) key(what string) token {
	t := p.token
	if !t.quoted && strings.IndexFunc(t.text, isWordChar) != 0 {
		p.expected(what)
	}
	p.advance()
	return t
}

func (p *parser) query() *Query {
	q := &Query{Components: p.at("components")}
	if !p.accept("entities") && !p.accept("components") {
		p.expected(`"entities" or "components"`, "entities", "components")
	}
	if p.accept("where") {
		if q.where = p.joined(opOr); !p.atEnd() {
			p.expected(`"and", "or" or the end`, "and", "or")
		}
	} else if !p.atEnd() {
		p.expected(`"where"`, "where")
	}
	return q
}

// joined reads terms with "or", or with the tighter "and", between them.
func (p *parser) joined(op operator) *condition {
	all := &condition{op: op}
	for more := true; more; more = p.accept(operators[op]) {
		if op == opOr {
			all.terms = append(all.terms, p.joined(opAnd))
		} else {
			all.terms = append(all.terms, p.term())
		}
	}
	if len(all.terms) == 1 {
		return all.terms[0]
	}
	return all
}

func (p *parser) term() *condition {
	if p.depth > value.MaxDepth {
		p.fail(p.token, diag.Limit, "", "nested more than %d levels deep", value.MaxDepth)
	}
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.accept("not"):
		return &condition{op: opNot, terms: []*condition{p.term()}}
	case p.accept("("):
		inner := p.joined(opOr)
		if !p.accept(")") {
			p.expected(`")"`)
		}
		return inner
	case p.accept("has"):
		return &condition{op: opHas, path: &fieldPath{component: p.component(p.key("a component"))}}
	default:
		return p.comparison()
	}
}

func (p *parser) comparison() *condition {
	c := &condition{path: p.path()}
	at := p.token
	found := slices.IndexFunc(operators[:opContains+1], p.at)
	if found < 0 {
		p.expected("one of == != < <= > >= contains", operators[:opContains+1]...)
		return c
	}
	p.advance()
	literal := p.token
	c.op, c.literal = operator(found), p.literal()
	literal.end = len(strings.TrimRightFunc(p.text[:p.token.start], unicode.IsSpace))
	c.templated = p.templated && isTemplated(c.literal.Text())
	if p.failure == nil {
		p.checkComparison(c, at, literal)
	}
	return c
}

func (p *parser) literal() value.Value {
	t := p.token
	if t.quoted {
		p.advance()
		return value.Of(t.text)
	}
	if truth := p.at("true"); p.accept("true") || p.accept("false") {
		return value.Of(truth)
	}
	rest := p.text[t.start:]
	t.end = len(p.text) - len(strings.TrimLeft(rest, "+-._0123456789eE"))
	spelling := p.text[t.start:t.end]
	f, err := strconv.ParseFloat(spelling, 64)
	if err != nil {
		if p.expected("a string in quotes, a number, true or false"); strings.IndexFunc(t.text, unicode.IsLetter) == 0 {
			p.failure.Hint = "put it in quotes: '" + t.text + "'"
		}
		return value.Value{}
	}
	p.token = t
	p.advance()
	if i, err := strconv.ParseInt(spelling, 10, 64); err == nil {
		return value.Of(i)
	}
	return value.Of(f)
}

// checkComparison refuses a comparison that no valid entity could ever meet.
func (p *parser) checkComparison(c *condition, op, literal token) {
	t, text := c.path.kind, c.literal.Text()
	if c.op == opContains && t.Kind != schema.KindString {
		switch {
		case t.Kind == schema.KindMap || t.Kind == schema.KindRecord:
			t = schema.String()
		case t.Elem != nil:
			t = t.Elem
		case !isLoose(t):
			p.fail(op, diag.BadQuery, "", "%s is of the type %s, which contains nothing", c.path.text, t)
		}
	}
	exact := c.op <= opUnequal && !c.templated && c.literal.Kind() == value.String
	archetypes := &p.loader.schemas.Archetypes
	if former, sort := &t.FormerValues, c.path.text+" value"; c.literal.Kind() == value.String && c.op.isEquality() {
		if c.path.own == archetypeKey && exact {
			former, sort = &archetypes.Former, archetypeKey
		}
		text = p.current(former, sort, literal)
		c.literal = value.Of(text)
		if t.Link != nil && t.Link.Kind == schema.ToRecord {
			p.ids = append(p.ids, namedID{t.Link.Target, literal})
		}
	}
	switch numeric := t.Kind == schema.KindInt || t.Kind == schema.KindFloat; {
	case exact && c.path.own == archetypeKey && text != "" && archetypes.Get(text) == nil:
		p.fail(literal, diag.UnknownArchetype, value.DidYouMean(archetypes.Names().Suggest(text)), "unknown archetype %s", c.literal.Brief())
	case isLoose(t), numeric && c.literal.IsNumber(), t.Kind == schema.KindBool && c.literal.Kind() == value.Bool && c.op.isEquality():
	case t.Kind != schema.KindString || c.literal.Kind() != value.String:
		hint := ""
		if isVector(t) {
			hint = "compare one of its numbers, as in " + c.path.text + "[0]"
		}
		p.fail(literal, diag.BadType, hint, "%s is of the type %s, so it cannot be %s %s", c.path.text, c.path.kind, op.text, c.literal.Brief())
	case exact && !t.Allows(c.literal):
		hint := value.DidYouMean(t.ValueNames().Suggest(text))
		if hint == "" {
			hint = "one of: " + t.ValueNames().String()
		}
		p.fail(literal, diag.BadEnumValue, hint, "%s is not a valid %s", c.literal.Brief(), c.path.text)
	}
}

// failureIn places the failure in a String of a schema file.
func (p *parser) failureIn(v value.Value) diag.Diagnostic {
	d := *p.failure
	d.Location, d.Path = p.locateIn(v, d.Span), v.Path()
	return d
}

// locateIn places a part of the text in the String that spells it.
func (p *parser) locateIn(v value.Value, part diag.Span) diag.Location {
	span := v.Span()
	if offset := strings.Index(v.Raw(), p.text); offset > 0 {
		span = diag.Span{Start: span.Start + offset + part.Start, End: span.Start + offset + part.End}
	}
	return v.Doc().Source().Locate(span)
}

// err returns the failure, if any, for text that was typed under the name.
func (p *parser) err(name string) error {
	for _, o := range p.outdated {
		p.fail(o.at, diag.Renamed, "use its new name", "%s", schema.Outdated(o.sort, o.at.text, o.now).Message)
	}
	if p.failure == nil {
		return nil
	}
	d := *p.failure
	d.Location = (&diag.Source{Name: "<" + name + ">", Text: []byte(p.text)}).Locate(d.Span)
	return &diag.Failure{Reason: "bad " + name, Found: diag.List{d}}
}
