// Package splice is the one way to change a TOML or JSON file. A change to the
// value tree becomes a few byte splices, so that every other byte survives:
// comments, order, the spelling of numbers, and line ends.
package splice

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/large"
	"github.com/tenon/tenon/value"
)

// Plan gathers changes to one file. No change may lie inside a value that another removes or replaces.
//
// In TOML, a new table or list of tables of the style Header gets headers of its own, unless
// the tables beside it are spelt another way.
type Plan struct {
	*file
	replaced map[value.Value]value.Value
	renamed  map[value.Value]string
	removed  map[value.Value]bool
	added    map[value.Value][]addition
	// changed lists the values that are keys of the maps above, in order, so that the result is repeatable.
	changed []value.Value
}

type addition struct {
	key   string
	value value.Value
	// after is the sibling to follow, if it is not the last.
	after value.Value
}

// New returns an empty plan for the file that has the root.
func New(root value.Value) *Plan {
	f := &file{root: root, text: root.Doc().Source().Text, toml: root.Style() == value.Header, newline: "\n", surveys: map[value.Value]*survey{}}
	if i := bytes.IndexByte(f.text, '\n'); i > 0 && f.text[i-1] == '\r' {
		f.newline = "\r\n"
	}
	return (&Plan{file: f}).Another()
}

// Another returns an empty plan for the same file. The two share what is learnt of
// its layout, so that many small plans cost no more than one large one. They must not be used at the same time.
func (p *Plan) Another() *Plan {
	return &Plan{
		file:     p.file,
		replaced: map[value.Value]value.Value{}, renamed: map[value.Value]string{},
		removed: map[value.Value]bool{}, added: map[value.Value][]addition{},
	}
}

func (p *Plan) touch(v value.Value) {
	_, replaced := p.replaced[v]
	_, renamed := p.renamed[v]
	if !replaced && !renamed && !p.removed[v] && p.added[v] == nil {
		p.changed = append(p.changed, v)
	}
}

// Set makes v the value that the keys lead to from table, adding the tables on the way.
func (p *Plan) Set(table value.Value, keys []string, v value.Value) {
	for len(keys) > 0 && table.Get(keys[0]).Exists() {
		table, keys = table.Get(keys[0]), keys[1:]
	}
	switch {
	case len(keys) == 0:
		p.Replace(table, v)
	case table.Kind() != value.Table:
		p.Replace(table, nest(keys, v))
	default:
		p.Add(table, keys[0], nest(keys[1:], v))
	}
}

func nest(keys []string, v value.Value) value.Value {
	if len(keys) == 0 {
		return v
	}
	outer := new(value.Doc).New()
	inner := outer
	for _, key := range keys {
		inner = inner.SetKind(value.Table).SetStyle(value.Header).Add(key)
	}
	copyStyles(inner.SetSpelt(v), v)
	return outer
}

func copyStyles(to, from value.Value) {
	to.SetStyle(from.Style())
	for a, b := to.First(), from.First(); a.Exists(); a, b = a.Next(), b.Next() {
		copyStyles(a, b)
	}
}

// Add adds a member to the end of a table, under a key that it lacks, or of a list.
// A list of [[tables]] takes only tables.
func (p *Plan) Add(container value.Value, key string, v value.Value) {
	p.touch(container)
	p.added[container] = append(p.added[container], addition{key: key, value: v})
}

// AddAfter is Add that puts a new [header] right after a sibling's.
func (p *Plan) AddAfter(sibling value.Value, key string, v value.Value) {
	p.touch(sibling.Parent())
	p.added[sibling.Parent()] = append(p.added[sibling.Parent()], addition{key, v, sibling})
}

// Remove takes a member out of its table or list.
func (p *Plan) Remove(v value.Value) {
	p.touch(v)
	p.removed[v] = true
}

// Rename gives a member of a table a key that the table lacks.
func (p *Plan) Rename(v value.Value, key string) {
	p.touch(v)
	p.renamed[v] = key
}

// Replace puts v in the place of old. The parts that they have in common stay as they are written.
func (p *Plan) Replace(old, v value.Value) {
	switch same := old.Kind() == v.Kind(); {
	case same && old.Kind() == value.Table:
		for member := range old.Members() {
			if counterpart := v.Get(member.Key()); counterpart.Exists() {
				p.Replace(member, counterpart)
			} else {
				p.Remove(member)
			}
		}
		for member := range v.Members() {
			if !old.Get(member.Key()).Exists() {
				p.Add(old, member.Key(), member)
			}
		}
	case same && old.Kind() == value.List && old.Len() == v.Len() && (old.Style() == value.Inline || holdsOnlyTables(v)):
		for a, b := old.First(), v.First(); a.Exists(); a, b = a.Next(), b.Next() {
			p.Replace(a, b)
		}
	case same && value.Equal(old, v):
	case old.Style() == value.Inline:
		p.touch(old)
		p.replaced[old] = v
	case old.Parent().Kind() == value.List:
		p.replaceIn(old.Parent(), old, v)
	default:
		p.Remove(old)
		p.Add(old.Parent(), old.Key(), v)
	}
}

func holdsOnlyTables(list value.Value) bool {
	for member := range list.Members() {
		if member.Kind() != value.Table {
			return false
		}
	}
	return true
}

// replaceIn respells a list of [[tables]] that is to hold something else too.
func (p *Plan) replaceIn(list, old, v value.Value) {
	whole := new(value.Doc).New().SetKind(value.List)
	for member := range list.Members() {
		if member == old {
			member = v
		}
		whole.Append().SetSpelt(member)
	}
	p.Remove(list)
	p.Add(list.Parent(), list.Key(), whole)
}

// Edits returns the splices that make the changes, in the order of the file.
func (p *Plan) Edits() []diag.Edit {
	splices := p.splices()
	edits := make([]diag.Edit, len(splices))
	for i, s := range splices {
		edits[i] = diag.Edit{Location: p.root.Doc().Source().Locate(s.Span), NewText: s.text}
		edits[i].Span = s.Span
	}
	return edits
}

// Text returns the text with edits made. They must be in order, and must not overlap.
func Text(text []byte, edits []diag.Edit) []byte {
	size := len(text)
	for _, edit := range edits {
		size += len(edit.NewText) - (edit.Span.End - edit.Span.Start)
	}
	out, done := large.Make[byte](0, max(size, 0)), 0
	for _, edit := range edits {
		out, done = append(append(out, text[done:edit.Span.Start]...), edit.NewText...), edit.Span.End
	}
	return append(out, text[done:]...)
}

type splice struct {
	diag.Span
	text string
	// rank orders insertions at one place: a table's own lines come before any new header.
	rank int
}

func cut(start, end int) splice { return splice{Span: diag.Span{Start: start, End: end}} }

func insert(at int, text string) splice {
	return splice{Span: diag.Span{Start: at, End: at}, text: text}
}

func (p *Plan) splices() []splice {
	p.keepEmptiedTables()
	w := writer{Plan: p, inline: map[value.Value]*inlineChange{}}
	for _, v := range p.changed {
		w.change(v)
	}
	for _, container := range w.inlineOrder {
		w.editInline(container, w.inline[container])
	}
	w.cutLines()
	slices.SortStableFunc(w.out, func(a, b splice) int {
		if a.Start != b.Start {
			return a.Start - b.Start
		}
		return a.rank - b.rank
	})
	// Splices that touch become one, so that the result never depends on their order.
	var merged []splice
	for _, s := range w.out {
		switch n := len(merged); {
		case n == 0 || s.Start > merged[n-1].End:
			merged = append(merged, s)
		case s.rank != rankRename || s.End > merged[n-1].End: // A key on a removed line needs no new name.
			merged[n-1].End = max(merged[n-1].End, s.End)
			merged[n-1].text += s.text
		}
	}
	if len(merged) > 0 && merged[0].Start == 0 {
		merged[0].text = strings.TrimPrefix(merged[0].text, w.newline)
	}
	return merged
}

// keepEmptiedTables respells, as empty, a table or list that only its removed members spelt.
func (p *Plan) keepEmptiedTables() {
	losses := map[value.Value]int{}
	for v := range p.removed {
		losses[v.Parent()]++
	}
	for _, v := range p.changed {
		parent := v.Parent()
		speltByMembers := parent.Style() != value.Inline && (parent.Style() != value.Header || parent.Kind() == value.List)
		if !p.removed[v] || !speltByMembers || losses[parent] < parent.Len() || p.added[parent] != nil || p.removed[parent] {
			continue
		}
		key, renamed := p.renamed[parent]
		if delete(p.renamed, parent); !renamed {
			key = parent.Key()
		}
		p.Remove(parent)
		p.Add(parent.Parent(), key, new(value.Doc).New().SetKind(parent.Kind()).SetStyle(value.Header))
	}
}

// writer turns a plan into splices.
type writer struct {
	*Plan
	out []splice
	// lines are the statements and headers to take out, each from the start of a line to the start of another.
	lines       []diag.Span
	inline      map[value.Value]*inlineChange
	inlineOrder []value.Value
}

func (w *writer) change(v value.Value) {
	if w.removed[v.Parent()] {
		return
	}
	if key, ok := w.renamed[v]; ok {
		w.rename(v, key)
	}
	if with, ok := w.replaced[v]; ok {
		text := w.spell(with, w.newline+w.indent(v.Span().Start), isMultiline(v.Raw()))
		if v.Kind() == value.String && with.Kind() == value.String {
			text = v.Respell(with.Text()).NewText
		}
		w.out = append(w.out, splice{Span: v.Span(), text: text})
	}
	if w.removed[v] {
		if container := block(v.Parent()); container.Style() == value.Inline {
			eachEntry(v, func(entry value.Value) { w.inlineChange(container).gone[entry] = true })
		} else {
			w.removeLines(v)
		}
	} else if additions := w.added[v]; additions != nil {
		if container := block(v); container.Style() == value.Inline {
			change := w.inlineChange(container)
			for _, a := range additions {
				change.additions = append(change.additions, inlineAddition{v, a})
			}
		} else {
			w.addLines(v, additions)
		}
	}
}

func (w *writer) rename(v value.Value, key string) {
	for _, edit := range v.Rekey(key) {
		w.out = append(w.out, splice{Span: edit.Span, text: edit.NewText, rank: rankRename})
	}
}

// block returns the table whose header or braces hold a table's statements.
func block(table value.Value) value.Value {
	for table.Style() == value.Dotted {
		table = table.Parent()
	}
	return table
}

// eachEntry visits the `key = value` statements that spell v, if v is a value or a table made by dotted keys.
func eachEntry(v value.Value, visit func(value.Value)) {
	switch v.Style() {
	case value.Inline:
		visit(v)
	case value.Dotted:
		for member := range v.Members() {
			eachEntry(member, visit)
		}
	case value.Header, value.Implied:
	}
}

// keyPath spells the keys that lead down to a table from another.
func (w *writer) keyPath(from, to value.Value) []byte {
	if to == from {
		return nil
	}
	path := w.keyPath(from, to.Parent())
	if to.Parent().Kind() == value.List {
		return path
	}
	key, renamed := w.renamed[to]
	if !renamed {
		key = to.Key()
	}
	return withKey(path, key)
}

func withKey(path []byte, key string) []byte {
	if path = slices.Clip(path); len(path) > 0 {
		path = append(path, '.')
	}
	return value.AppendKey(path, key)
}

func isMultiline(text string) bool { return strings.Contains(text, "\n") }

// spell writes a value on one line or, in JSON that is laid out, on lines that begin with newline.
func (w *writer) spell(v value.Value, newline string, laidOut bool) string {
	if w.toml {
		return v.Spelt()
	}
	layout := value.Layout{Spelt: true}
	if laidOut {
		layout.Newline, layout.Indent = newline, w.indentStep()
	}
	text, _ := v.AppendJSON(nil, layout) // What JSON cannot hold fails the comparison in Apply.
	return string(text)
}
