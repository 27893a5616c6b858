package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// definition is something that a project declares, as tenon schema shows it.
type definition struct {
	Kind        string `json:"kind,omitempty"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Source is "file:line" or "built-in".
	Source     string             `json:"source"`
	Components []string           `json:"components,omitempty"`
	Open       bool               `json:"open,omitzero"`
	Fields     []fieldDescription `json:"fields,omitempty"`
	Variants   []definition       `json:"variants,omitempty"`
	// Rule is a constraint as it is written.
	Rule value.Value `json:"rule,omitzero"`
	// Help, if set, is the whole text form.
	Help string `json:"-"`
	// detail, if set, fills in the fields and the help. A list needs neither, and records can hold many others.
	detail func(*definition)
}

type fieldDescription struct {
	Name        string             `json:"name"`
	Type        string             `json:"type"`
	Required    bool               `json:"required"`
	Default     value.Value        `json:"default,omitzero"`
	Min         value.Value        `json:"min,omitzero"`
	Max         value.Value        `json:"max,omitzero"`
	Values      []value.Value      `json:"values,omitempty"`
	Constraints []string           `json:"constraints,omitempty"`
	Description string             `json:"description,omitempty"`
	Source      string             `json:"source"`
	Fields      []fieldDescription `json:"fields,omitempty"`
	Variants    []definition       `json:"variants,omitempty"`
}

func sourceOf(origin value.Value) string { return origin.KeyLocation().FileLine() }

func describeType(kind, name string, t *schema.Type) definition {
	d := definition{Kind: kind, Name: name, Description: t.Doc, Source: sourceOf(t.Origin), Open: len(t.Fields) == 0 && t.Unknown == ""}
	d.detail = func(d *definition) { d.Fields, d.Variants = describeFields(t, map[*schema.Type]bool{}) }
	return d
}

// describeFields spells out each record where it first appears, since records can hold themselves.
func describeFields(t *schema.Type, seen map[*schema.Type]bool) (fields []fieldDescription, variants []definition) {
	if seen[t] || t.Kind == schema.KindVector || t.Kind == schema.KindColor {
		return nil, nil
	}
	if seen[t] = true; t.Elem != nil {
		return describeFields(t.Elem, seen)
	}
	for _, field := range t.Fields {
		if !field.Type.Advisory || t.Kind != schema.KindTagged {
			fields = append(fields, describeField(field, seen))
		}
	}
	for _, variant := range t.Variants {
		d := definition{Name: strings.TrimSuffix(variant.Name, " "+t.Name), Description: variant.Doc, Source: sourceOf(variant.Origin)}
		if t.Kind != schema.KindTagged {
			d.Fields, _ = describeFields(variant, seen)
		}
		for _, field := range variant.Fields {
			if t.Kind == schema.KindTagged && !slices.Contains(t.Fields, field) {
				d.Fields = append(d.Fields, describeField(field, seen))
			}
		}
		if len(d.Fields) > 0 {
			variants = append(variants, d)
		}
	}
	return fields, variants
}

func describeField(field *schema.Field, seen map[*schema.Type]bool) fieldDescription {
	t := field.Type
	f := fieldDescription{
		Name: field.Name, Type: t.String(), Required: field.Required, Default: field.Default, Min: t.Min, Max: t.Max,
		Values: t.Values, Constraints: t.Constraints(), Description: field.Doc, Source: sourceOf(field.Origin),
	}
	f.Fields, f.Variants = describeFields(t, seen)
	return f
}

// describeArchetype gives each field as an entity of the archetype gets it.
func describeArchetype(a *schema.Archetype) definition {
	return definition{Kind: "archetype", Name: a.Name, Description: a.Doc, Source: sourceOf(a.Origin), detail: func(d *definition) { describeParts(d, a) }}
}

func describeParts(d *definition, a *schema.Archetype) {
	for _, part := range a.Parts {
		d.Components = append(d.Components, part.Component.Name)
		for _, field := range part.Component.Fields {
			f := describeField(field, map[*schema.Type]bool{field.Type: true})
			f.Name, f.Description = part.Component.Name+"."+field.Name, ""
			if own := part.Default(field.Name); own.Exists() {
				f.Default, f.Required, f.Source = own, false, sourceOf(own)
			}
			d.Fields = append(d.Fields, f)
		}
	}
}

// luaSchemas returns the project's Lua specs, for tenon schema to show, and what was found as Lua ran.
func luaSchemas(ctx context.Context, p *tenon.Project) (all []definition, found diag.List, err error) {
	specs, found, err := p.Specs(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, s := range specs.All() {
		d := describeType("spec", s.Name, s.Type)
		describe := d.detail
		d.detail = func(d *definition) {
			describe(d)
			d.Help = s.Help()
			for i, field := range s.Fields {
				d.Fields[i].Type = cmp.Or(field.Type, d.Fields[i].Type)
			}
		}
		all = append(all, d)
	}
	return all, found, nil
}
