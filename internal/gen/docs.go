package gen

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tenon/tenon/internal/markdown"
	"github.com/tenon/tenon/schema"
)

type docsPrinter struct {
	printer
	*model
}

func generateDocs(src Source) ([]File, error) {
	p := &docsPrinter{model: newModel(src, false)}
	p.line("<!-- %s -->\n\n# Content reference", Mark)
	p.archetypes(src.Schemas)
	p.line("\n## Components, tables, records and specs")
	p.types()
	if src.Schemas.Constraints.Len() > 0 {
		p.line("\n## Constraints\n\n| name | looks at | description |\n|---|---|---|")
	}
	for name, table := range src.Schemas.Constraints.All() {
		p.row(markdown.Code(name), markdown.Text(table.Get("query").Text()), markdown.Text(table.Get("description").Or(table.Get("message")).Text()))
	}
	return []File{{"content.md", p.String()}}, nil
}

// FormatDocs returns the reference of Tenon's own kinds of file.
func FormatDocs() File {
	p := &docsPrinter{model: &model{byType: map[*schema.Type]*decl{}, titles: map[string]bool{}}}
	p.line("<!-- %s -->\n\n# Format reference\n\nEvery key of Tenon's own files. `tenon gen docs --formats` writes this page.", Mark)
	for _, format := range Formats() {
		p.decls = nil
		p.declare(format.Type, format.Name, pascal(format.Name), ownRank)
		p.complete()
		p.line("\n## %s", markdown.Code(format.Name))
		p.decls[0].title = "The top of " + format.Name
		p.types()
	}
	return File{"formats.md", p.String()}
}

// row escapes the bars in code spans too, which a table would otherwise end its cell at.
func (p *docsPrinter) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.ReplaceAll(cell, `\|`, "|"), "|", `\|`)
	}
	p.line("| %s |", strings.Join(cells, " | "))
}

func (p *docsPrinter) archetypes(registry *schema.Registry) {
	if registry.Archetypes.Len() > 0 {
		p.line("\n## Archetypes\n\n| name | components | its own defaults | description |\n|---|---|---|---|")
	}
	for name, archetype := range registry.Archetypes.All() {
		var components, defaults []string
		for _, part := range archetype.Parts {
			components = append(components, p.typeOf(part.Component))
			for _, field := range part.Component.Fields {
				if v := part.Default(field.Name); v.Exists() {
					defaults = append(defaults, markdown.Code(part.Component.Name+"."+field.Name+" = "+v.String()))
				}
			}
		}
		p.row(markdown.Code(name), strings.Join(components, ", "), strings.Join(defaults, ", "), markdown.Text(archetype.Doc))
	}
}

func (p *docsPrinter) types() {
	for _, d := range p.decls {
		if d.isEnum() {
			continue
		}
		p.line("\n### %s", markdown.Text(d.title))
		if d.Doc != "" {
			p.line("\n%s", markdown.Text(d.Doc))
		}
		fields := slices.DeleteFunc(slices.Clone(d.Fields), d.isStandIn)
		if d.union != nil {
			fields = slices.DeleteFunc(fields, func(f *schema.Field) bool { return slices.Contains(d.union.Fields, f) })
			p.line("\nIt has the fields of %s.", p.typeOf(d.union.Type))
		} else if len(fields) == 0 {
			p.line("\nAny fields are allowed.")
		}
		if len(fields) > 0 {
			p.line("\n| field | type | default | rules | description |\n|---|---|---|---|---|")
		}
		for _, field := range fields {
			p.field(field)
		}
	}
}

func (p *docsPrinter) field(field *schema.Field) {
	presence := ""
	if field.Required {
		presence = "required"
	} else if field.Default.Exists() {
		presence = markdown.Code(field.Default.String())
	}
	p.row(markdown.Code(field.Name), p.typeOf(field.Type), presence, markdown.Text(strings.Join(field.Type.Constraints(), "; ")), markdown.Text(field.Doc))
}

func (p *docsPrinter) typeOf(t *schema.Type) string {
	switch d := p.byType[t]; {
	case d != nil && !d.isEnum():
		return "[" + markdown.Text(d.title) + "](#" + anchor(d.title) + ")"
	case t.Kind == schema.KindList || t.Kind == schema.KindMap:
		return t.Name + " of " + p.typeOf(t.Elem)
	case t.Kind == schema.KindUnion && t.Name != "table":
		var names []string
		for _, variant := range t.Variants {
			names = append(names, p.typeOf(variant))
		}
		return strings.Join(names, " or ")
	default:
		return markdown.Text(t.String())
	}
}

// anchor returns the id that GitHub gives a heading.
func anchor(title string) string {
	return strings.Map(func(c rune) rune {
		switch {
		case c == ' ':
			return '-'
		case unicode.IsLetter(c) || unicode.IsDigit(c) || c == '-' || c == '_':
			return unicode.ToLower(c)
		default:
			return -1
		}
	}, title)
}
