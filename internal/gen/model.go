package gen

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// decl is a type that needs a name in generated code: a record, a tagged union, one of its variants, or an enum of strings.
type decl struct {
	*schema.Type
	ident string
	// title is what the schemas call it.
	title string
	// union and tagValue are set for a variant.
	union    *decl
	tagValue string
	variants []*decl
	// own keeps the answer of ownFields.
	own []*schema.Field
}

func (d *decl) isEnum() bool { return d.Kind == schema.KindString }

func (d *decl) variantIdents() (idents []string) {
	for _, variant := range d.variants {
		idents = append(idents, variant.ident)
	}
	return idents
}

// fields returns a record's fields, but for the tag, which its variant implies.
func (d *decl) fields() []*schema.Field {
	tagged := cmp.Or(d.union, d)
	return slices.DeleteFunc(slices.Clone(d.Fields), func(f *schema.Field) bool { return tagged.Kind == schema.KindTagged && f.Name == tagged.Tag })
}

// isStandIn reports whether a union's shared field only tolerates what belongs to another variant.
func (d *decl) isStandIn(field *schema.Field) bool {
	union := cmp.Or(d.union, d)
	return field.Type.Advisory && union.Kind == schema.KindTagged && union.Field(field.Name) == field
}

func fieldNames(fields []*schema.Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

// isAlwaysThere reports whether an export has the field in every record.
func isAlwaysThere(field *schema.Field) bool { return field.Required || field.Default.Exists() }

// defaultOf returns a field's default as an export has it.
func defaultOf(field *schema.Field) value.Value {
	if !field.Default.Exists() {
		return value.Value{}
	}
	v := field.Type.Resolve(field.Default)
	if _, err := v.MarshalJSON(); err != nil {
		return value.Value{}
	}
	return v
}

func jsonText(v value.Value) string {
	text, _ := v.MarshalJSON() // defaultOf has let through only what JSON can hold.
	return string(text)
}

// model is the named types of a project, in order.
type model struct {
	decls  []*decl
	byType map[*schema.Type]*decl
	claims []claim
	// titles, if set, lets a nested type go by its own name while that is free.
	titles map[string]bool
	// queue holds the declarations whose members are yet to be looked at.
	queue []*decl
}

// The ranks of names that clash.
const (
	nestedRank = iota
	specRank
	recordRank
	tableRank
	componentRank
	ownRank
)

// newModel gathers a project's types. With content, the type of a whole export comes first.
func newModel(src Source, content bool) *model {
	m := &model{byType: map[*schema.Type]*decl{}}
	if content {
		m.declareContent(src)
	}
	for rank, catalog := range []*schema.Catalog[*schema.Type]{&src.Schemas.Components, &src.Schemas.Tables, &src.Schemas.Records} {
		for name, t := range catalog.All() {
			m.declare(t, name, pascal(name), componentRank-rank)
		}
	}
	for _, s := range src.Specs.All() {
		m.declare(s.Type, s.Name, pascal(s.Name), specRank)
	}
	m.complete()
	return m
}

func (m *model) declareContent(src Source) {
	required, optional := schema.Required, schema.Optional
	file := src.Scenes.Format()
	entities, header := file.Field("entities").Type, file.Fields[0].Type
	resolved := schema.Record("scene", slices.DeleteFunc(slices.Clone(file.Fields), func(f *schema.Field) bool { return f.Name == "prefabs" })...)
	resolved.Add(required("entities", entities).Describe("by name, with those of its prefabs"))
	data, definitions := schema.Record("data"), schema.Record("definitions")
	for _, d := range src.Data {
		data.Add(optional(d.Name, schema.List(d.Type)))
	}
	for _, c := range src.Specs.Constructors {
		definitions.Add(optional(c.Spec.Name, schema.Map(c.Spec.Type)))
	}
	content := schema.Record("content",
		required("format", schema.Int32()),
		required("scenes", schema.Map(resolved)).Describe("by their paths in the project"),
		required("data", data).Describe("the records of the data files"),
		required("vfx", schema.Map(schema.Any())).Describe("the effects, by id"),
		required("definitions", definitions).Describe("what the Lua files define, by id"),
	)
	content.Doc = "What tenon export writes."
	m.declare(content, "content", "Content", ownRank)
	m.declare(resolved, "scene", "Scene", ownRank)
	m.declare(header, "scene header", "SceneHeader", ownRank)
	m.declare(entities.Elem, scene.EntityType, "Entity", ownRank)
	m.declare(entities.Elem.Field("archetype").Type, scene.ArchetypeType, "Archetype", ownRank)
}

func needsName(t *schema.Type) bool {
	return (t.Kind == schema.KindString && len(t.Values) > 0) || t.Kind == schema.KindTagged || (t.Kind == schema.KindRecord && len(t.Fields) > 0)
}

func (m *model) declare(t *schema.Type, title, wanted string, rank int) *decl {
	if m.byType[t] != nil || (!needsName(t) && (t.Kind != schema.KindRecord || rank == nestedRank)) {
		return m.byType[t]
	}
	d := &decl{Type: t, title: title, ident: exported(wanted)}
	m.decls, m.queue, m.byType[t] = append(m.decls, d), append(m.queue, d), d
	m.claims = append(m.claims, claim{d.ident, title + string(rune('0'+rank)), rank, &d.ident})
	return d
}

// complete declares the types inside those that have a name, each after the field that holds it.
func (m *model) complete() {
	for ; len(m.queue) > 0; m.queue = m.queue[1:] {
		d := m.queue[0]
		for _, field := range d.fields() {
			if !d.isStandIn(field) {
				m.nested(field.Type, d.title+"."+field.Name, d.ident+pascal(field.Name))
			}
		}
		if d.Kind != schema.KindTagged {
			continue
		}
		for i, tag := range d.Field(d.Tag).Type.Values {
			variant := m.declare(d.Variants[i], d.title+" as "+tag.Text(), d.ident+pascal(tag.Text()), nestedRank)
			variant.union, variant.tagValue, d.variants = d, tag.Text(), append(d.variants, variant)
		}
	}
}

func (m *model) nested(t *schema.Type, title, wanted string) {
	if d := m.declare(t, title, wanted, nestedRank); d != nil && d.title == title && m.titles != nil && !d.isEnum() && !m.titles[t.Name] {
		d.title, m.titles[t.Name] = t.Name, true
	}
	if t.Elem != nil {
		m.nested(t.Elem, title, wanted)
	}
	for _, variant := range t.Variants {
		if t.Kind == schema.KindUnion {
			m.nested(variant, title+" ("+variant.Name+")", wanted)
		}
	}
}

// name gives each type an identifier that is not reserved, and returns all that are then taken.
func (m *model) name(reserved ...string) scope {
	taken := reserving(reserved...)
	taken.grant(m.claims)
	return taken
}
