package editor

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// mentionsOf returns the mentions of a symbol: in the document for an entity, and
// otherwise in its project. torn names a file that may hide more, since it does not parse.
func mentionsOf(w *tenon.Workspace, d *tenon.Document, s symbol) (all []mention, torn string) {
	search := func(d *tenon.Document) {
		if !d.Whole {
			torn = d.Root.Doc().Source().Name
		}
		eachMention(d, func(m mention) {
			if m.symbol == s {
				all = append(all, m)
			}
		})
	}
	if s.sort == entitySort {
		search(d)
	} else if s.sort != nothing {
		for _, name := range w.Documents() {
			if other := w.Document(name); other != nil && other.Project == d.Project {
				search(other)
			}
		}
	}
	registry, _ := d.Project.Schemas()
	for _, ref := range registry.Links {
		if s.sort == recordSort && ref.Link.Kind == schema.ToRecord && ref.Link.Target == s.owner && scalarText(ref.Value) == s.name {
			all = append(all, mention{symbol: s, value: ref.Value.KeyOf().Or(ref.Value), isKey: ref.Value.KeyOf().Exists()})
		}
	}
	return all, torn
}

// Definition returns where the thing at an offset is declared or defined.
func Definition(w *tenon.Workspace, d *tenon.Document, offset int) (places []diag.Location) {
	m, _ := mentionAt(d, offset)
	switch {
	case m.sort == recordSort:
		all, _ := mentionsOf(w, d, m.symbol)
		for _, other := range all {
			if other.defines {
				places = append(places, other.locations()[0])
			}
		}
	case m.sort == entitySort:
		for _, e := range d.Scene.Entities {
			if d.Scene.Reference(e) == m.name {
				places = append(places, e.Table.KeyLocation())
			}
		}
	case m.sort == archetypeSort && archetypeNamed(d, m.kind, m.name) != nil:
		places = append(places, archetypeNamed(d, m.kind, m.name).Origin.KeyLocation())
	case m.field != nil && m.field == templateField(d):
		places = templateFiles(d, m.value.Text())
	case m.field != nil:
		places = append(places, m.field.Origin.KeyLocation())
	}
	return slices.DeleteFunc(places, func(at diag.Location) bool { return at.File == "" })
}

// References returns the places that mention the thing at an offset.
func References(w *tenon.Workspace, d *tenon.Document, offset int, withDefinition bool) (places []diag.Location) {
	m, _ := mentionAt(d, offset)
	all, _ := mentionsOf(w, d, m.symbol)
	for _, other := range all {
		if !other.defines {
			places = append(places, other.locations()...)
		} else if withDefinition {
			places = append(places, other.locations()[0])
		}
	}
	return places
}

// Renamable returns the name at an offset and its span, or why it cannot be renamed.
func Renamable(d *tenon.Document, offset int) (name string, at diag.Span, err error) {
	if declared, at := declarationAt(d, offset); declared.value.Exists() {
		return declared.name(), at, nil
	}
	m, at := mentionAt(d, offset)
	switch {
	case m.sort == entitySort && d.Scene.Entity(m.name) == nil:
		return "", at, errors.New("this names no entity of a scene; a prefab's entities have names in many scenes, and are renamed by hand")
	case m.sort != entitySort && m.sort != recordSort:
		return "", at, errors.New("only entities, the ids of records, and what the project's TOML schemas declare can be renamed")
	}
	return m.name, at, nil
}

// Rename returns the edits that give the thing at an offset another name, wherever it is mentioned.
func Rename(w *tenon.Workspace, d *tenon.Document, offset int, name string) (edits []diag.Edit, err error) {
	if declared, _ := declarationAt(d, offset); declared.value.Exists() {
		return redeclare(w, d, declared, name)
	}
	if _, _, err := Renamable(d, offset); err != nil {
		return nil, err
	}
	m, _ := mentionAt(d, offset)
	all, torn := mentionsOf(w, d, m.symbol)
	switch {
	case torn != "":
		return nil, fmt.Errorf("mend the syntax of %s first", torn)
	case m.sort == entitySort:
		return renameEntity(d, m.name, name)
	case strings.TrimSpace(name) == "" || slices.Contains(d.Known(m.owner).All(), name):
		return nil, fmt.Errorf("%s is not a free %s id", value.Quote(name), m.owner)
	case !slices.ContainsFunc(all, func(other mention) bool { return other.defines }):
		return nil, fmt.Errorf("no TOML or JSON file defines the %s %s", m.owner, value.Quote(m.name))
	}
	for _, other := range all {
		if err := other.allows(name); err != nil {
			return nil, err
		}
		switch edit := other.value.Respell(name); {
		case other.isKey:
			edits = append(edits, other.value.Rekey(name)...)
		case other.value.Kind() == value.Int:
			edits = append(edits, diag.Edit{Location: edit.Location, NewText: name})
		default:
			edits = append(edits, edit)
		}
		if other.defines {
			edits = append(edits, formerID(d, other, name)...)
		}
	}
	return edits, nil
}

// allows says why an id's type would not take a name, such as for its pattern or its range.
func (m mention) allows(name string) error {
	if m.isKey {
		return nil
	}
	id := value.Of(name)
	if m.value.Kind() == value.Int {
		n, err := strconv.ParseInt(name, 10, 64)
		if id = value.Of(n); err != nil || id.String() != name {
			return fmt.Errorf("%s ids are integers, and %s is not one", m.owner, value.Quote(name))
		}
	}
	if m.defines && !m.kind.Accepts(id) {
		return fmt.Errorf("%s is no valid %s id (%s)", id, m.owner, strings.Join(append([]string{m.kind.String()}, m.kind.Constraints()...), "; "))
	}
	return nil
}

func renameEntity(d *tenon.Document, from, to string) ([]diag.Edit, error) {
	edit, err := d.Scene.Entity(from).Rename(to)
	if err != nil {
		return nil, err
	}
	if _, added, err := edit.Apply(); err != nil || added.HasErrors() {
		return nil, errors.Join(err, &diag.Failure{Reason: "this would add errors", Found: added})
	}
	return edit.Splices(), nil
}

// Symbol is an entry in a document's outline.
type Symbol struct {
	Name, Detail string
	// At is the name, and Extent all that spells the thing.
	At, Extent diag.Location
	Children   []Symbol
}

// Symbols returns a document's entities with their components, and its records.
func Symbols(d *tenon.Document) (all []Symbol) {
	if d == nil {
		return nil
	}
	eachMention(d, func(m mention) {
		if !m.defines {
			return
		}
		s, whole := Symbol{Name: m.name, Detail: m.owner, At: m.locations()[0]}, m.value
		if !m.isKey {
			whole = whole.Parent()
		}
		if s.Extent = extent(whole); m.sort == entitySort {
			s.Name, s.Detail = m.value.Key(), m.value.Get("archetype").Text()
			for component := range m.value.Members() {
				if component.Kind() == value.Table && component.Key() != "" {
					s.Children = append(s.Children, Symbol{Name: component.Key(), At: component.KeyLocation(), Extent: extent(component)})
				}
			}
		}
		if strings.TrimSpace(s.Name) != "" {
			all = append(all, s)
		}
	})
	return all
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
