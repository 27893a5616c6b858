package editor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/splice"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// declaration is where a schema gives a name: as the key of a table or a field, or as one of a field's values.
type declaration struct {
	value value.Value
	isKey bool
}

func (d declaration) name() string {
	if d.isKey {
		return d.value.Key()
	}
	return d.value.Text()
}

// declarationAt returns the declaration of the field, component, archetype or allowed value at an offset, in content or in a schema.
func declarationAt(d *tenon.Document, offset int) (found declaration, at diag.Span) {
	registry, _ := d.Project.Schemas()
	if file := d.Root.Doc().Source().Name; registry.HasFile(file) {
		eachDeclaration(registry, func(other declaration) {
			for _, span := range (mention{value: other.value, isKey: other.isKey}).spans() {
				if span.Start <= offset && offset <= span.End && other.value.Location().File == file {
					found, at = other, span
				}
			}
		})
		return found, at
	}
	m, at := mentionAt(d, offset)
	switch {
	case m.sort == fieldSort:
		found = declaration{m.field.Origin, true}
	case m.sort == archetypeSort && registry.Archetypes.Get(m.name) != nil:
		found = declaration{registry.Archetypes.Get(m.name).Origin, true}
	case m.sort == nothing && m.kind != nil && !m.isKey:
		if i := slices.IndexFunc(m.kind.Values, func(v value.Value) bool { return v.Kind() == value.String && v.Text() == m.value.Text() }); i >= 0 {
			found = declaration{m.kind.Values[i], false}
		}
	}
	// What is built in, or declared in Lua, has no text that could take a "was".
	if !found.value.Exists() || !registry.HasFile(found.value.Location().File) || (m.sort == fieldSort && found.name() != m.name) {
		return declaration{}, at
	}
	return found, at
}

func eachDeclaration(registry *schema.Registry, visit func(declaration)) {
	seen := map[*schema.Type]bool{}
	within := func(t *schema.Type) {
		for _, field := range t.Fields {
			// A tag that no field declares has its record's place.
			if field.Origin.Key() == field.Name {
				visit(declaration{field.Origin, true})
			}
		}
		for _, allowed := range t.Values {
			if allowed.Kind() == value.String {
				visit(declaration{allowed, false})
			}
		}
		if t.Kind == schema.KindTagged {
			for _, variant := range t.Variants {
				visit(declaration{variant.Origin, true})
			}
		}
	}
	for _, catalog := range []*schema.Catalog[*schema.Type]{&registry.Components, &registry.Tables, &registry.Records} {
		for _, t := range catalog.All() {
			if t.Each(seen, within); catalog != &registry.Records && t.Origin.Exists() {
				visit(declaration{t.Origin, true})
			}
		}
	}
	for _, archetype := range registry.Archetypes.All() {
		if archetype.Origin.Exists() {
			visit(declaration{archetype.Origin, true})
		}
	}
}

// addFormer plans a table's "was" for a change of name. Going back to a former name takes it off the list.
func addFormer(plan *splice.Plan, table, from value.Value, to string) {
	former := slices.DeleteFunc(schema.FormerNames(table.Get(schema.WasKey)), func(v value.Value) bool { return schema.NameOf(v) == to })
	was := from
	if len(former) > 0 {
		was = value.Of(append(former, from))
	}
	plan.Set(table, []string{schema.WasKey}, was)
}

// renamed returns the text of the declaration's file, with the new name and a "was" for the old.
func (d declaration) renamed(name string) ([]byte, error) {
	v, former := d.value, value.Of(d.name())
	plan := splice.New(v.Doc().Root())
	withFormer := func(key string, member value.Value) value.Value {
		table := value.NewTable()
		table.Add(key).Set(member)
		table.Add(schema.WasKey).Set(former)
		return table
	}
	switch {
	case strings.TrimSpace(name) == "" || name == d.name() || (d.isKey && v.Parent().Get(name).Exists()):
		return nil, fmt.Errorf("%s is not a free name", value.Quote(name))
	case !d.isKey && v.Parent().Kind() == value.Table:
		plan.Replace(v, value.Of(name))
		addFormer(plan, v.Parent(), former, name)
	case !d.isKey:
		plan.Replace(v, withFormer("value", value.Of(name)))
	case v.Kind() == value.Table:
		addFormer(plan, v, former, name)
	default:
		plan.Replace(v, withFormer("type", v))
	}
	root, err := plan.Apply()
	if err == nil && d.isKey {
		// The key changes last, since a new header may spell it too.
		plan = splice.New(root)
		plan.Rename(counterpart(root, v), name)
		root, err = plan.Apply()
	}
	if err != nil {
		return nil, err
	}
	return root.Doc().Source().Text, nil
}

// counterpart returns the value that has v's keys in another version of its file.
func counterpart(root, v value.Value) value.Value {
	if !v.Parent().Exists() {
		return root
	}
	return counterpart(root, v.Parent()).Get(v.Key())
}

// redeclare returns the edits that rename what a schema declares: its "was", and what tenon migrate makes of that.
func redeclare(w *tenon.Workspace, d *tenon.Document, declared declaration, name string) ([]diag.Edit, error) {
	text, err := declared.renamed(name)
	if err != nil {
		return nil, err
	}
	return w.Redeclare(context.Background(), d.Project, declared.value.Location().File, text)
}

// formerID returns the edits that give a record a "was" for its id, so that Lua and other projects can follow.
func formerID(d *tenon.Document, m mention, name string) []diag.Edit {
	registry, _ := d.Project.Schemas()
	if t := registry.Records.Get(m.owner); t == nil || t.AnyField(schema.WasKey) != nil {
		return nil
	}
	record, former := m.value.Parent(), m.value
	if m.isKey {
		record, former = m.value, value.Of(m.name)
	}
	plan := splice.New(record.Doc().Root())
	addFormer(plan, record, former, name)
	return plan.Edits()
}
