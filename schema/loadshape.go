package schema

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// fillShape reads the declarations of a component, scene table or record into t.
func (l *loader) fillShape(t *Type, section string, declarations []declaration) {
	t.Origin = declarations[0].table
	format, readable := formats().shape, true
	if section == "record" {
		format = formats().record
	}
	var tag, id value.Value
	var variants []value.Value
	for _, d := range declarations {
		if readable = readable && d.table.Kind() == value.Table; !readable {
			break
		}
		for member := range d.table.Members() {
			if member.Key() != "fields" && member.Key() != "variants" && member.Get("type").Exists() {
				l.Check(member, formats().field)
				l.addField(t, member)
			} else if l.CheckMember(member, format); member.Key() == "fields" {
				l.addFields(t, member)
			}
		}
		if doc := d.table.Get("description").Text(); doc != "" {
			t.Doc = doc
		}
		tag, id = d.table.Get("tag").Or(tag), d.table.Get("id").Or(id)
		variants = slices.AppendSeq(variants, d.table.Get("variants").Members())
	}
	l.formerFields(t, t.Fields)
	if !readable || (len(t.Fields) == 0 && len(variants) == 0) {
		t.Open()
	}
	if readable && section == "record" {
		l.addVariants(t, tag, variants)
		l.identify(t, id)
	}
}

func (l *loader) addFields(t *Type, fields value.Value) {
	if fields.Kind() == value.Table {
		for declaration := range fields.Members() {
			l.addField(t, declaration)
		}
	}
}

func (l *loader) identify(t *Type, id value.Value) {
	if name := t.FormerFields.Current("id"); t.AnyField(name) != nil {
		t.ID = name
	}
	if id.Kind() == value.String {
		if t.ID, t.Anonymous = l.current(&t.FormerFields, "field", id), id.Text() == ""; t.ID != "" && t.AnyField(t.ID) == nil {
			l.Found.Add(id.SuggestText(id.Errorf(diag.BadSchema, "%s has no field %s to be its id", t.Name, id.Brief()), t.Clone().FieldNames()))
			t.ID = ""
		}
	}
}

func (l *loader) addVariants(t *Type, tag value.Value, declarations []value.Value) {
	if len(declarations) == 0 {
		if tag.Kind() == value.String {
			l.Found.Add(tag.KeyErrorf(diag.BadSchema, "%s has a tag but no variants", t.Name).
				WithHint("declare each as [record.%s.variants.NAME.fields]", t.Name))
		}
		return
	}
	var variants []*Type
	byName := map[string]*Type{}
	for _, declaration := range declarations {
		variant := byName[declaration.Key()]
		if variant == nil {
			variant = Record(declaration.Key())
			variant.Doc, variant.Origin = declaration.Get("description").Text(), declaration
			variants, byName[variant.Name] = append(variants, variant), variant
		}
		l.addFields(variant, declaration.Get("fields"))
	}
	name := cmp.Or(l.current(&t.FormerFields, "field", tag), t.FormerFields.Current("type"))
	t.Tagged(name, variants...)
	tags := t.Field(name).Type
	for i, variant := range variants {
		l.formerFields(t.Variants[i], variant.Fields)
		l.formerly(&tags.FormerValues, variant.Name, variant.Origin, func(name string) bool { return tags.Allows(value.Of(name)) })
	}
	l.checkDefault(t, t.Field(name))
}

const impliedRequiredHint = "add it; or let it be left out, with optional = true on the field or fields_optional = true in tenon.toml"

func (l *loader) field(record *Type, declaration value.Value) *Field {
	f := &Field{
		Name: declaration.Key(), Doc: declaration.Get("description").Text(), Origin: declaration,
		Type: l.fieldType(record.Name+"."+declaration.Key(), declaration), Default: declaration.Get("default"),
	}
	optional, required := declaration.Get("optional"), declaration.Get("required")
	switch {
	case optional.Bool() && required.Bool():
		l.Found.Add(required.KeyErrorf(diag.BadSchema, "a field cannot be both optional and required").WithHint("remove one of them"))
	case f.Default.Exists():
	case required.Exists():
		f.Required = required.Bool()
	case !optional.Bool() && !l.options.FieldsOptional:
		f.Required, f.RequiredHint = true, impliedRequiredHint
	}
	f.Nullable = !f.Required
	l.checkDefault(record, f)
	return f
}

// checkDefault reports a bad default once, and drops it so that it is not reported wherever it applies.
func (l *loader) checkDefault(record *Type, f *Field) {
	l.later = append(l.later, func() {
		if f.Default.Exists() && !l.CheckField(f.Default, record, f) {
			f.Default = value.Value{}
		} else if f.Type.fillsIn(f.Default, f, map[*Field]bool{}) {
			l.Found.Add(f.Default.Errorf(diag.BadSchema, "this default holds itself, without end").WithHint("make the field optional = true instead"))
			f.Default = value.Value{}
		}
	})
}

// fillsIn reports whether filling v's defaults would come to fill those of a field.
func (t *Type) fillsIn(v value.Value, field *Field, seen map[*Field]bool) bool {
	t = t.For(v)
	for member := range v.Members() {
		if inner := t.Member(member); inner != nil && inner.fillsIn(member, field, seen) {
			return true
		}
	}
	for _, f := range t.Fields {
		if v.Kind() == value.Table && f.Default.Exists() && !v.Get(f.Name).Exists() && !seen[f] {
			if seen[f] = true; f == field || f.Type.fillsIn(f.Default, field, seen) {
				return true
			}
		}
	}
	return false
}
