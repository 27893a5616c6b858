// Package toml reads TOML 1.1 into the value tree. The tokens come from
// go-toml; the rules about tables and keys, and the values, are worked out here.
package toml

import (
	"errors"
	"regexp"
	"sync"
	"unsafe"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/complaint"
	"github.com/tenon/tenon/value"
)

const (
	// A file with more syntax errors than this is probably not TOML.
	mostErrors = 20
	// About what scenes average, so that a tree seldom has to grow.
	bytesPerValue = 12
)

type reader struct {
	parser unstable.Parser
	source *diag.Source
	root   value.Value
	// base is where in the source the parser's input begins.
	base int
	// table is the section that key-value lines now belong to.
	table value.Value
	depth int
	found diag.List
	// stopped is set when reading on would only repeat the last error.
	stopped bool
}

// Read fills doc from source. After a syntax error it goes on at the next
// table header, so doc holds what could be read and the list has every error.
func Read(doc *value.Doc, source *diag.Source) diag.List {
	doc.Reset(source)
	if isCrowded(source.Text, value.MaxValues) {
		doc.New().SetKind(value.Table).SetStyle(value.Header)
		return diag.List{complaint.TooMany(source)}
	}
	doc.GrowForSource(bytesPerValue)
	r := reader{source: source, root: doc.New().SetKind(value.Table).SetStyle(value.Header)}
	r.table = r.root
	for r.readToError() && len(r.found) < mostErrors { //nolint:revive // the condition is the body
	}
	return r.found
}

var headerLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\n[ \t]*\[\[?[A-Za-z_][^\n=,]*\][ \t]*(#|\r?\n|$)`)
})

// readToError reads from r.base, and reports whether it moved r.base past an error.
func (r *reader) readToError() bool {
	r.parser.Reset(r.source.Text[r.base:])
	for !r.stopped && len(r.found) < mostErrors && r.parser.NextExpression() {
		if expression := r.parser.Expression(); expression.Kind == unstable.KeyValue {
			r.keyValue(r.table, expression, r.depth)
		} else {
			r.header(expression)
		}
		if r.root.Doc().Len() > value.MaxValues {
			r.stopped = true
			r.found.Add(complaint.TooMany(r.source))
		}
	}
	failure, failed := errors.AsType[*unstable.ParserError](r.parser.Error())
	if !failed {
		return false
	}
	at := r.span(r.parser.Range(failure.Highlight)).Start
	d, binary := explain(r.source, at, failure.Message)
	r.found.Add(d)
	next := headerLine().FindIndex(r.source.Text[at:])
	if next == nil || binary {
		return false
	}
	r.base = at + next[0] + 1
	return true
}

func (r *reader) span(raw unstable.Range) diag.Span {
	start := r.base + int(raw.Offset)
	return diag.Span{Start: start, End: start + int(raw.Length)}
}

func text(n *unstable.Node) string { return unsafe.String(unsafe.SliceData(n.Data), len(n.Data)) }

// member looks a key up. Consecutive headers mostly repeat the newest one.
func member(table value.Value, key string) value.Value {
	if last := table.Last(); last.Key() == key {
		return last
	}
	return table.Get(key)
}

func (r *reader) addTable(parent value.Value, key *unstable.Node, style value.Style) value.Value {
	span := r.span(key.Raw)
	return parent.AddAt(text(key), span).SetKind(value.Table).SetStyle(style).SetSpan(span)
}

func (r *reader) header(header *unstable.Node) {
	table, key := r.root, header.Child()
	start := r.span(key.Raw).Start
	for r.depth = 1; key.Next() != nil; key, r.depth = key.Next(), r.depth+1 {
		switch inner := member(table, text(key)); {
		case r.tooDeep(r.depth, r.span(key.Raw)):
			return
		case !inner.Exists():
			table = r.addTable(table, key, value.Implied)
		case inner.Style() == value.Inline:
			r.table = r.redefined(inner, key)
			return
		default:
			inner.Mention(r.span(key.Raw))
			if table = inner; inner.Kind() == value.List {
				table = inner.Last()
				r.depth++
			}
		}
	}
	if header.Kind == unstable.ArrayTable {
		r.depth++
	}
	if !r.tooDeep(r.depth, r.span(key.Raw)) {
		r.table = r.open(table, key, header.Kind).SetStyle(value.Header).SetSpan(r.bracketed(start, key, header.Kind))
	}
}

// open returns the table that a header's last key begins.
func (r *reader) open(parent value.Value, key *unstable.Node, kind unstable.Kind) value.Value {
	existing := member(parent, text(key))
	isList := existing.Kind() == value.List && existing.Style() == value.Header
	switch {
	case kind == unstable.Table && !existing.Exists():
		return r.addTable(parent, key, value.Header)
	case kind == unstable.Table && existing.Style() == value.Implied:
		existing.Mention(r.span(key.Raw))
		return existing
	case kind == unstable.ArrayTable && !existing.Exists():
		return r.addTable(parent, key, value.Header).SetKind(value.List).Append().SetKind(value.Table)
	case kind == unstable.ArrayTable && isList:
		existing.Mention(r.span(key.Raw))
		return existing.Append().SetKind(value.Table)
	default:
		return r.redefined(existing, key)
	}
}

// bracketed widens a header's keys to its brackets.
func (r *reader) bracketed(start int, lastKey *unstable.Node, kind unstable.Kind) diag.Span {
	end := r.span(lastKey.Raw).End
	for r.source.Text[start] != '[' {
		start--
	}
	for r.source.Text[end] != ']' {
		end++
	}
	if kind == unstable.ArrayTable {
		return diag.Span{Start: start - 1, End: end + 2}
	}
	return diag.Span{Start: start, End: end + 1}
}

// keyValue adds one `key = value` to a table, and returns where it ends.
func (r *reader) keyValue(table value.Value, pair *unstable.Node, depth int) int {
	node := pair.Child()
	key := node.Next()
	for ; key.Next() != nil; key = key.Next() {
		depth++
		switch inner := member(table, text(key)); {
		case r.tooDeep(depth, r.span(key.Raw)):
			return 0
		case !inner.Exists():
			table = r.addTable(table, key, value.Dotted)
		case inner.Style() == value.Dotted:
			inner.Mention(r.span(key.Raw))
			table = inner
		default:
			table = r.redefined(inner, key)
		}
	}
	if existing := table.Get(text(key)); existing.Exists() {
		table = r.redefined(existing, key)
	}
	keySpan := r.span(key.Raw)
	return r.value(table.AddAt(text(key), keySpan), node, keySpan.End, depth+1)
}

// redefined reports a key that is given twice. It returns a table outside the
// tree, to take what follows without further errors.
func (r *reader) redefined(first value.Value, key *unstable.Node) value.Value {
	d := diag.Errorf(diag.Syntax, r.source.Locate(r.span(key.Raw)), "%s is defined twice", value.Quote(text(key)))
	d.Path = first.Path()
	d.Hint = "remove one of them, or rename it"
	if first.Kind() == value.Table && first.Style() != value.Header {
		d.Hint = "add to the table where it was first written"
	}
	r.found.Add(d.WithRelated(first.KeyLocation(), "first defined here"))
	return r.root.Doc().New().SetKind(value.Table)
}

func (r *reader) tooDeep(depth int, at diag.Span) bool {
	if depth > value.MaxDepth && !r.stopped {
		r.stopped = true
		r.found.Add(complaint.TooDeep(r.source.Locate(at)))
	}
	return r.stopped
}
