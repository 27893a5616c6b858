package gen

import (
	"cmp"
	"fmt"
	"go/format"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

type goPrinter struct {
	printer
	*model
	taken     scope
	constants map[*decl][]string
}

func generateGo(src Source) ([]File, error) {
	name := cmp.Or(src.Package, "content")
	if !token.IsIdentifier(name) || name == "_" {
		return nil, fmt.Errorf("%q cannot be the name of a Go package", name)
	}
	p := &goPrinter{model: newModel(src, true), constants: map[*decl][]string{}}
	p.taken = p.name("Load")
	for _, d := range p.decls {
		if d.isEnum() {
			p.constants[d] = p.taken.members(d.ident, d.ValueNames().All())
		}
	}
	p.line("// %s\n\n// Package %s has the types of a game's content, as tenon export writes it.\npackage %[2]s\n", Mark, name)
	p.runtime("go.txt")
	for _, d := range p.decls {
		p.line("")
		p.doc(strings.TrimSpace(fmt.Sprintf("%s is the schema %s.\n%s", d.ident, strconv.Quote(d.title), d.Doc)))
		switch {
		case d.isEnum():
			p.enum(d)
		case d.Kind == schema.KindTagged:
			p.union(d)
		default:
			p.record(d)
		}
	}
	text, err := format.Source([]byte(p.String()))
	return []File{{"content.go", string(text)}}, err
}

// doc quotes +build, since gofmt turns a line that begins with it into a constraint on the whole file.
func (p *goPrinter) doc(text string) {
	p.comment("// ", strings.ReplaceAll(text, "+build", `"+build"`))
}

func (p *goPrinter) enum(d *decl) {
	p.line("type %s string\n\n// The values of %[1]s.\nconst (", d.ident)
	for i, text := range d.ValueNames().All() {
		p.line("%s %s = %q", p.constants[d][i], d.ident, text)
	}
	p.line(")")
}

func (p *goPrinter) union(d *decl) {
	variant := p.taken.members(d.ident, []string{"Variant"})[0]
	var names []string
	for _, v := range d.variants {
		names = append(names, "*"+v.ident)
	}
	p.line("type %s struct{ Value %s }\n", d.ident, variant)
	p.line("// %s is one of %s.\ntype %[1]s interface{ is%[3]s() }\n", variant, strings.Join(names, ", "), d.ident)
	p.line("// MarshalJSON writes the variant with its tag.\nfunc (x %s) MarshalJSON() ([]byte, error) { return json.Marshal(x.Value) }\n", d.ident)
	p.line("// UnmarshalJSON reads the variant that the tag picks.\nfunc (x *%s) UnmarshalJSON(data []byte) error {", d.ident)
	p.line("switch tag := tagOf(data, %q); tag {", d.Tag)
	for _, v := range d.variants {
		p.line("case %q:\nx.Value = new(%s)", v.tagValue, v.ident)
	}
	p.line("default:\nreturn fmt.Errorf(\"%%q is no variant of %s\", tag)\n}\nreturn json.Unmarshal(data, x.Value)\n}", d.ident)
}

func (p *goPrinter) record(d *decl) {
	fields := d.fields()
	names := reserving("Extra", "MarshalJSON", "UnmarshalJSON").members("", fieldNames(fields))
	var defaults, members []string
	if d.union != nil {
		members = append(members, fmt.Sprintf("{%q, &[]string{%q}[0], false},", d.union.Tag, d.tagValue))
	}
	p.line("type %s struct {", d.ident)
	for i, field := range fields {
		p.doc(fieldDoc(field))
		p.line("%s %s", names[i], p.fieldType(field))
		members = append(members, fmt.Sprintf("{%q, &x.%s, %t},", field.Name, names[i], !isAlwaysThere(field)))
		if v := defaultOf(field); v.Exists() {
			defaults = append(defaults, fmt.Sprintf("%s: %s,", names[i], p.literal(field, v)))
		}
	}
	p.line("// Extra holds the keys that the schema does not declare.\nExtra map[string]json.RawMessage\n}\n")
	if len(defaults) > 0 {
		p.line("// %s returns a value with the schema's defaults.\nfunc %[1]s() *%[2]s {\nreturn &%[2]s{\n%s\n}\n}\n",
			p.taken.members("New", []string{d.ident})[0], d.ident, strings.Join(defaults, "\n"))
	}
	if d.union != nil {
		p.line("func (*%s) is%s() {}\n", d.ident, d.union.ident)
	}
	p.line("func (x *%s) members() []member {\nreturn []member{\n%s\n}\n}\n", d.ident, strings.Join(members, "\n"))
	p.line("// MarshalJSON writes the fields, and then Extra.\nfunc (x %s) MarshalJSON() ([]byte, error) { return encodeObject(x.members(), x.Extra) }\n", d.ident)
	p.line("// UnmarshalJSON reads the fields that the data has.\nfunc (x *%s) UnmarshalJSON(data []byte) error { return decodeObject(data, x.members(), &x.Extra) }", d.ident)
}

// fieldType is a pointer where nothing else could stand for a missing value, or where a record could hold itself.
func (p *goPrinter) fieldType(field *schema.Field) string {
	name, d := p.typeOf(field.Type), p.byType[field.Type]
	canBeNil := strings.HasPrefix(name, "[]") || strings.HasPrefix(name, "map[") || name == "json.RawMessage"
	if (!isAlwaysThere(field) && !canBeNil) || (d != nil && d.Kind == schema.KindRecord) {
		return "*" + name
	}
	return name
}

func (p *goPrinter) typeOf(t *schema.Type) string {
	if d := p.byType[t]; d != nil {
		return d.ident
	}
	switch t.Kind {
	case schema.KindBool:
		return "bool"
	case schema.KindString, schema.KindHost:
		return "string"
	case schema.KindInt:
		return "int" + strconv.Itoa(t.Bits)
	case schema.KindFloat:
		return "float" + strconv.Itoa(t.Bits)
	case schema.KindVector, schema.KindColor:
		return fmt.Sprintf("[%d]float32", len(t.Fields))
	case schema.KindList:
		return "[]" + p.typeOf(t.Elem)
	case schema.KindMap:
		return "map[string]" + p.typeOf(t.Elem)
	case schema.KindRecord:
		return "map[string]json.RawMessage"
	default:
		return "json.RawMessage"
	}
}

func (p *goPrinter) literal(field *schema.Field, v value.Value) string {
	t := field.Type
	switch d := p.byType[t]; {
	case d != nil && d.isEnum():
		return p.constants[d][slices.Index(d.ValueNames().All(), v.Text())]
	case t.Kind == schema.KindString:
		return strconv.Quote(v.Text())
	case t.Kind == schema.KindBool || t.Kind == schema.KindInt || t.Kind == schema.KindFloat:
		return v.String()
	case t.Kind == schema.KindVector || t.Kind == schema.KindColor:
		return p.typeOf(t) + "{" + strings.Trim(v.String(), "[]") + "}"
	default:
		return fmt.Sprintf("decoded[%s](%q)", p.fieldType(field), jsonText(v))
	}
}
