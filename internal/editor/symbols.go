package editor

import (
	"bytes"
	"context"
	"strings"
	"sync/atomic"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// Symbol is an entry in a document's outline.
type Symbol struct {
	Name, Detail string
	// At is the name, and Extent all that spells the thing.
	At, Extent diag.Location
	Children   []Symbol
}

// Symbols returns a document's entities with their components, and its records.
func Symbols(d *tenon.Document) (all []Symbol) {
	eachDefined(d, func(m mention, name string) {
		s, whole := Symbol{Name: name, Detail: m.owner, At: m.locations()[0]}, m.value
		if !m.isKey {
			whole = whole.Parent()
		}
		if s.Extent = extent(whole); m.sort == entitySort {
			s.Detail = m.value.Get("archetype").Text()
			for component := range m.value.Members() {
				if component.Kind() == value.Table && component.Key() != "" {
					s.Children = append(s.Children, Symbol{Name: component.Key(), At: component.KeyLocation(), Extent: extent(component)})
				}
			}
		}
		all = append(all, s)
	})
	return all
}

// FindSymbols returns the Name and At of entities and records whose names hold a text, in any letter case.
// It stops looking soon after it has enough.
func FindSymbols(ctx context.Context, w *tenon.Workspace, text string, enough int) []Symbol {
	var count atomic.Int64
	text = strings.ToLower(text)
	wanted := func(file []byte) bool {
		return count.Load() < int64(enough) && (bytes.IndexByte(file, '\\') >= 0 || bytes.Contains(bytes.ToLower(file), []byte(text)))
	}
	return tenon.Search(ctx, w, wanted, func(d *tenon.Document) (found []Symbol) {
		eachDefined(d, func(m mention, name string) {
			if len(found) < enough && strings.Contains(strings.ToLower(name), text) {
				found = append(found, Symbol{Name: strings.Clone(name), At: m.locations()[0]})
			}
		})
		count.Add(int64(len(found)))
		return found
	})
}

// eachDefined visits the entities and records that a document defines, with the names that it gives them.
func eachDefined(d *tenon.Document, visit func(m mention, name string)) {
	eachMention(d, func(m mention) {
		name := m.name
		if m.sort == entitySort {
			name = m.value.Key()
		}
		if m.defines && strings.TrimSpace(name) != "" {
			visit(m, name)
		}
	})
}

func extent(v value.Value) diag.Location {
	span := v.Span()
	var widen func(value.Value)
	widen = func(inner value.Value) {
		if key := inner.KeySpan(); key.End > 0 {
			span.Start = min(span.Start, key.Start)
		}
		span.Start, span.End = min(span.Start, inner.Span().Start), max(span.End, inner.Span().End, inner.KeySpan().End)
		for member := range inner.Members() {
			widen(member)
		}
	}
	widen(v)
	return v.Doc().Source().Locate(span)
}
