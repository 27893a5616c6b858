package gen

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/spec"
	"github.com/tenon/tenon/value"
)

// luaPrinter writes annotations for the Lua language server. Specs keep their own names, dots and all.
type luaPrinter struct {
	printer
	*model
	specs               map[*schema.Type]*spec.Spec
	plainName, plainKey *regexp.Regexp
}

func generateLua(src Source) ([]File, error) {
	p := &luaPrinter{
		model: newModel(src, false), specs: map[*schema.Type]*spec.Spec{},
		plainName: regexp.MustCompile(`^[A-Za-z_][\w.]*$`), plainKey: regexp.MustCompile(`^[A-Za-z_]\w*$`),
	}
	p.nameTypes(src)
	p.line("---@meta\n-- %s", Mark)
	for _, d := range p.decls {
		// A project of Lua alone has no use for the built-in components.
		if len(src.Schemas.Files) > 0 || p.isOfSpec(d, src) {
			p.declaration(d)
		}
	}
	p.handles(src.Specs)
	for _, c := range src.Specs.Constructors {
		p.constructor(c)
	}
	return []File{{"content.lua", p.String()}}, nil
}

func (p *luaPrinter) isOfSpec(d *decl, src Source) bool {
	owner := d.title[:max(0, strings.LastIndexByte(d.title, '.'))]
	return p.specs[d.Type] != nil || src.Specs.Get(owner) != nil
}

func (p *luaPrinter) nameTypes(src Source) {
	for _, s := range src.Specs.All() {
		p.specs[s.Type] = s
	}
	var reserved []string
	for _, c := range src.Specs.Constructors {
		reserved = append(reserved, p.className(c.Name), p.handleOf(c))
	}
	for i, d := range p.decls {
		dot := max(0, strings.LastIndexByte(d.title, '.'))
		if p.specs[d.Type] != nil {
			p.claims[i].wanted, p.claims[i].rank = p.className(d.title), ownRank
		} else if p.isOfSpec(d, src) {
			p.claims[i].wanted = p.className(d.title[:dot]) + "." + pascal(d.title[dot+1:])
		}
	}
	p.name(slices.DeleteFunc(reserved, func(name string) bool { return src.Specs.Get(name) != nil })...)
}

func (p *luaPrinter) className(name string) string {
	if p.plainName.MatchString(name) {
		return name
	}
	return exported(pascal(name))
}

func (p *luaPrinter) declaration(d *decl) {
	p.line("")
	p.comment("--- ", d.Doc)
	switch {
	case d.isEnum():
		p.line("---@alias %s %s", d.ident, luaValues(d.Values))
	case d.Kind == schema.KindTagged:
		p.line("---@alias %s %s", d.ident, strings.Join(d.variantIdents(), "|"))
	default:
		p.line("---@class %s", d.ident)
		if d.union != nil {
			p.line("---@field %s %s", p.key(d.union.Tag, false), value.Of(d.tagValue))
		}
		for _, field := range d.fields() {
			p.field(d, field)
		}
	}
}

func (p *luaPrinter) field(d *decl, field *schema.Field) {
	kind, optional := p.typeOf(field.Type), !isAlwaysThere(field)
	// A spec describes what is written, and a TOML schema what an export holds.
	if s := p.specs[d.Type]; s != nil {
		kind, optional = cmp.Or(strings.Join(lines(s.Field(field.Name).Sig), " "), kind), !field.Required
	}
	if doc := strings.Join(lines(field.Doc), " "); doc != "" {
		kind += " # " + doc
	}
	p.line("---@field %s %s", p.key(field.Name, optional), kind)
}

func (p *luaPrinter) key(name string, optional bool) string {
	// These words would be read as the field's scope.
	if !p.plainKey.MatchString(name) || slices.Contains([]string{"private", "protected", "public", "package"}, name) {
		name = "[" + value.Of(name).String() + "]"
	}
	if optional {
		return name + "?"
	}
	return name
}

func luaValues(values []value.Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		if texts[i] = v.String(); v.Kind() == value.Float {
			return "number"
		}
	}
	return strings.Join(texts, "|")
}

func (p *luaPrinter) typeOf(t *schema.Type) string {
	switch d, s := p.byType[t], p.specs[t]; {
	case s != nil && s.Handle != "":
		return d.ident + "|" + p.className(s.Handle)
	case d != nil:
		return d.ident
	case len(t.Values) > 0:
		return luaValues(t.Values)
	case t.Kind == schema.KindHost || t.Name == "table":
		return t.Name
	case t.Kind == schema.KindMap:
		return fmt.Sprintf("table<string, %s>", p.typeOf(t.Elem))
	case t.Elem != nil:
		member := p.typeOf(t.Elem)
		if strings.Contains(member, "|") {
			member = "(" + member + ")"
		}
		return member + "[]"
	case t.Kind == schema.KindUnion:
		var names []string
		for _, variant := range t.Variants {
			names = append(names, p.typeOf(variant))
		}
		return strings.Join(slices.Compact(names), "|")
	default:
		return cmp.Or(map[schema.Kind]string{
			schema.KindNull: "nil", schema.KindBool: "boolean", schema.KindString: "string", schema.KindInt: "integer", schema.KindFloat: "number",
		}[t.Kind], "any")
	}
}

func (p *luaPrinter) handleOf(c spec.Constructor) string {
	return p.className(cmp.Or(c.Spec.Handle, c.Name+".Handle"))
}

// handles declares the handles that specs name, but that no constructor makes.
func (p *luaPrinter) handles(specs *spec.Registry) {
	var declared []string
	for _, c := range specs.Constructors {
		declared = append(declared, p.handleOf(c))
	}
	for _, s := range specs.All() {
		if name := p.className(s.Handle); s.Handle != "" && !slices.Contains(declared, name) {
			declared = append(declared, name)
			p.line("\n---@class %s", name)
		}
	}
}

func (p *luaPrinter) constructor(c spec.Constructor) {
	handle, name := p.handleOf(c), p.className(c.Name)
	call := fmt.Sprintf("fun(spec: %s, options?: { register?: boolean, pack?: string }): %s", p.byType[c.Spec.Type].ident, handle)
	p.line("\n---@class %s : %s", handle, p.byType[c.Spec.Type].ident)
	for _, method := range c.Methods {
		p.line("---@field %s fun(self: %s, ...): any", p.key(method, false), handle)
	}
	p.line("\n---@class %s\n---@field get fun(id: string): %s\n---@field get_all fun(): %[2]s[]\n---@field has fun(id: string): boolean", name, handle)
	for _, variant := range c.Variants {
		p.line("---@field %s %s", p.key(variant, false), call)
	}
	if p.line("---@overload %s", call); c.Global && p.plainKey.MatchString(c.Name) && exported(c.Name) == c.Name {
		p.line("%s = {}", c.Name)
	} else {
		p.line("local _ = {}")
	}
}
