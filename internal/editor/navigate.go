package editor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// gather returns what a function makes of each mention of a symbol: in the document for an entity, and otherwise in its
// project. A mention is valid only during its call. torn names a file that may hide more, since it does not parse.
func gather[T any](w *tenon.Workspace, d *tenon.Document, s symbol, take func(mention) []T) (all []T, torn string) {
	var tornFiles sync.Mutex
	search := func(other *tenon.Document) (found []T) {
		if other.Project != d.Project {
			return nil
		}
		if name := other.Root.Doc().Source().Name; !other.Whole {
			tornFiles.Lock()
			torn = max(torn, name)
			tornFiles.Unlock()
		}
		eachMention(other, func(m mention) {
			if m.symbol == s {
				found = append(found, take(m)...)
			}
		})
		return found
	}
	if s.sort == entitySort {
		all = search(d)
	} else if s.sort != nothing {
		all = tenon.Search(context.Background(), w, s.mayBeIn, search)
	}
	registry, _ := d.Project.Schemas()
	for _, ref := range registry.Links {
		if s.sort == recordSort && ref.Link.Kind == schema.ToRecord && ref.Link.Target == s.owner && schema.NameOf(ref.Value) == s.name {
			all = append(all, take(mention{symbol: s, value: ref.Value.KeyOf().Or(ref.Value), isKey: ref.Value.KeyOf().Exists()})...)
		}
	}
	return all, torn
}

// mayBeIn is false for a text that need not be parsed. Escapes, prefabs' placeholders and numbers can spell a name in other ways.
func (s symbol) mayBeIn(text []byte) bool {
	_, err := strconv.Atoi(s.name)
	return err == nil || bytes.Contains(text, []byte(s.name)) || bytes.IndexByte(text, '\\') >= 0 || bytes.Contains(text, []byte("${"))
}

// Definition returns where the thing at an offset is declared or defined.
func Definition(w *tenon.Workspace, d *tenon.Document, offset int) (places []diag.Location) {
	m, _ := mentionAt(d, offset)
	switch {
	case m.sort == recordSort:
		places, _ = gather(w, d, m.symbol, func(other mention) []diag.Location {
			if other.defines {
				return other.locations()[:1]
			}
			return nil
		})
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
	places, _ = gather(w, d, m.symbol, func(other mention) []diag.Location {
		switch {
		case !other.defines:
			return other.locations()
		case withDefinition:
			return other.locations()[:1]
		default:
			return nil
		}
	})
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
	switch {
	case m.sort == entitySort && !d.Whole:
		return nil, mendFirst(d.Root.Doc().Source().Name)
	case m.sort == entitySort:
		return renameEntity(d, m.name, name)
	case strings.TrimSpace(name) == "" || slices.Contains(d.Known(m.owner).All(), name):
		return nil, fmt.Errorf("%s is not a free %s id", value.Quote(name), m.owner)
	default:
		return renameRecord(w, d, m.symbol, name)
	}
}

func mendFirst(file string) error { return fmt.Errorf("mend the syntax of %s first", file) }

// respelling is what gives one mention another name.
type respelling struct {
	edits   []diag.Edit
	defines bool
	refusal error
}

func renameRecord(w *tenon.Workspace, d *tenon.Document, id symbol, name string) (edits []diag.Edit, err error) {
	all, torn := gather(w, d, id, func(m mention) []respelling {
		r := respelling{defines: m.defines, refusal: m.allows(name)}
		switch edit := m.value.Respell(name); {
		case m.isKey:
			r.edits = m.value.Rekey(name)
		case m.value.Kind() == value.Int:
			r.edits = []diag.Edit{{Location: edit.Location, NewText: name}}
		default:
			r.edits = []diag.Edit{edit}
		}
		if m.defines {
			r.edits = append(r.edits, formerID(d, m, name)...)
		}
		return []respelling{r}
	})
	if torn != "" {
		return nil, mendFirst(torn)
	} else if !slices.ContainsFunc(all, func(r respelling) bool { return r.defines }) {
		return nil, fmt.Errorf("no TOML or JSON file defines the %s %s", id.owner, value.Quote(id.name))
	}
	for _, r := range all {
		if edits = append(edits, r.edits...); r.refusal != nil {
			return nil, r.refusal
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
