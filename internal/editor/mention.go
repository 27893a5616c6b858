package editor

import (
	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// sort is what a symbol names.
type sort uint8

const (
	nothing sort = iota
	entitySort
	recordSort
	archetypeSort
	// fieldSort is also for a component, which is a field of an entity.
	fieldSort
)

// symbol is something that files can mention. Equal symbols are the same thing.
type symbol struct {
	sort sort
	// owner is the sort of record, or the record that has a field.
	owner, name string
}

// mention is a key or a scalar, with what the document's type says of it.
type mention struct {
	symbol
	value value.Value
	isKey bool
	// defines is set where the symbol is brought into being.
	defines bool
	// kind is the value's type, and field the innermost around it. Either may be nil.
	kind  *schema.Type
	field *schema.Field
}

func (m mention) spans() []diag.Span {
	if m.isKey {
		return m.value.KeySpans()
	}
	return []diag.Span{m.value.Span()}
}

func (m mention) locations() (all []diag.Location) {
	for _, span := range m.spans() {
		all = append(all, m.value.Doc().Source().Locate(span))
	}
	return all
}

// eachMention visits the keys and scalars of a document.
func eachMention(d *tenon.Document, visit func(mention)) {
	walker{Document: d, visit: visit}.walk(d.Root, d.Format, nil)
}

type walker struct {
	*tenon.Document
	visit func(mention)
	// only, if set, holds the values to enter.
	only map[value.Value]bool
}

func (w walker) walk(v value.Value, t *schema.Type, field *schema.Field) {
	if t = t.For(v); v.Kind() != value.List && v.Kind() != value.Table {
		w.visit(w.named(mention{value: v, kind: t, field: field}, t, schema.NameOf(v)))
		return
	}
	for member := range v.Members() {
		if w.only != nil && !w.only[member] {
			continue
		}
		inner, innerField := t.Member(member), field
		if inner == nil {
			continue
		}
		if v.Kind() == value.Table {
			key := mention{value: member, isKey: true, kind: inner, field: field}
			if declared := t.Field(member.Key()); declared != nil && t.Elem == nil {
				key.symbol, key.field, innerField = symbol{fieldSort, t.Name, member.Key()}, declared, declared
			}
			w.visit(w.named(key, t.Key, member.Key()))
		}
		w.walk(member, inner, innerField)
	}
}

// named gives a mention the symbol that its text, of the type t, stands for.
func (w walker) named(m mention, t *schema.Type, text string) mention {
	record, isID := w.IDs[m.value]
	switch {
	case isID && m.isKey == (m.value.Kind() == value.Table):
		m.symbol, m.defines = symbol{recordSort, record, text}, true
	case m.isKey && w.Scene != nil && m.value.Parent() == w.Root.Get("entities"):
		m.symbol, m.defines = symbol{entitySort, "", w.Scene.Reference(w.Scene.Entity(text))}, true
	case t == nil || text == "":
	case t.Name == scene.ArchetypeType && w.Scene != nil:
		m.symbol = symbol{archetypeSort, "", text}
	case t.Link != nil && t.Link.Kind == schema.ToRecord:
		m.symbol = symbol{recordSort, t.Link.Target, text}
	case t.Link != nil && t.Link.Kind == schema.ToEntity && w.Scene != nil:
		m.symbol = symbol{entitySort, "", text}
	}
	return m
}

// mentionAt returns what is at an offset, and the span of it that is there.
func mentionAt(d *tenon.Document, offset int) (found mention, at diag.Span) {
	w := walker{Document: d, only: map[value.Value]bool{}, visit: func(m mention) {
		for _, span := range m.spans() {
			if span.Start <= offset && offset <= span.End && span.End > 0 {
				found, at = m, span
			}
		}
	}}
	for spelt := range d.Root.Doc().SpeltAt(offset) {
		for v := spelt; v.Exists(); v = v.Parent() {
			w.only[v] = true
		}
	}
	w.walk(d.Root, d.Format, nil)
	return found, at
}
