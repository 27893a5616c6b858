package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// compiler turns a spec's descriptors into the fields of its Type.
type compiler struct {
	registry *Registry
	spec     *Spec
	field    int
	mistakes Mistakes
}

func (c *compiler) compile() {
	s := c.spec
	for c.field = range s.Fields {
		f := &s.Fields[c.field]
		if f.Name == "" {
			c.report("", "field #%d needs a name as its first element", c.field+1)
		} else if s.Field(f.Name) != nil {
			c.report("", "duplicate field %s", value.Quote(f.Name))
		}
		s.index[f.Name] = c.field
		field := &schema.Field{Name: f.Name, Doc: f.Doc, Type: c.fieldType(f), Required: f.Required, Nullable: !f.Required, Check: f.Check, Origin: f.Origin}
		if _, isFactory := f.Default.(func() any); f.Default != nil && !isFactory {
			field.Default = value.Of(f.Default)
		}
		s.Type.Add(field)
	}
	for c.field = range s.Fields {
		f := &s.Fields[c.field]
		c.formerly(&s.Type.FormerFields, f.Name, f.Was, func(name string) bool { return s.Field(name) != nil })
	}
	if s.Field("id") != nil {
		s.Type.ID = "id"
	}
}

func (c *compiler) formerly(r *schema.Renames, name string, former []string, declared func(string) bool) {
	for _, old := range former {
		if err := r.Declare(name, old, declared(old)); err != nil {
			c.refuse(schema.WasKey, "%v", err)
		}
	}
}

func (c *compiler) report(key, format string, args ...any) {
	message := fmt.Sprintf("schema.define(%s): ", c.spec.Name) + fmt.Sprintf(format, args...)
	c.mistakes = append(c.mistakes, Mistake{c.field, key, message})
}

// refuse reports a key of the current field.
func (c *compiler) refuse(key, format string, args ...any) {
	c.report(key, "field %s: %s", value.Quote(c.spec.Fields[c.field].Name), fmt.Sprintf(format, args...))
}

func (c *compiler) fieldType(f *Field) *schema.Type {
	var table *schema.Type
	switch f.members = c.registry.Get(f.ArrayOf + f.MapOf); {
	case (f.Of != nil && f.ArrayOf+f.MapOf != "") || (f.ArrayOf != "" && f.MapOf != ""):
		c.refuse("", "give only one of of, arrayOf and mapOf; arrayOf and mapOf can name a spec")
		return schema.Any()
	case f.ArrayOf != "":
		table = schema.List(c.memberType(f, "arrayOf", f.ArrayOf))
	case f.MapOf != "":
		table = schema.Map(c.memberType(f, "mapOf", f.MapOf))
		if f.RefersByKey() {
			table.Rules = followKeys(&schema.Link{Kind: schema.ToRecord, Target: f.Ref})
		}
	case f.Of != nil:
		table = f.Of.Type
	default:
		return c.constrained(f, c.variants("type", cmp.Or(f.Type, f.impliedType()), nil))
	}
	variants := c.variants("type", cmp.Or(f.Type, "table"), table)
	if !slices.Contains(variants, table) {
		c.refuse("type", "of, arrayOf and mapOf describe a table, and the type is %s", f.Type)
	}
	if f.Of != nil {
		return c.constrained(f, variants)
	}
	return either(variants)
}

func (f *Field) impliedType() string {
	switch {
	case f.Min != nil || f.Max != nil:
		return "number"
	case f.Ref != "":
		return "string"
	default:
		return "any"
	}
}

// RefersByKey reports whether it is the keys of a map that Ref applies to.
func (f *Field) RefersByKey() bool {
	return f.Ref != "" && f.MapOf != "" && !strings.Contains(f.MapOf, "string")
}

// followKeys does what a Key type would, but at no cost to a validator that follows nothing.
func followKeys(link *schema.Link) func(*schema.Validator, value.Value) {
	return func(c *schema.Validator, table value.Value) {
		for member := table.First(); c.Follow != nil && member.Exists(); member = member.Next() {
			c.Follow(link, member.KeyAsValue())
		}
	}
}

func (c *compiler) memberType(f *Field, key, names string) *schema.Type {
	if f.members != nil {
		return c.constrained(f, []*schema.Type{f.members.Type})
	}
	return c.constrained(f, c.variants(key, names, nil))
}

var typeNames = []string{"string", "number", "integer", "boolean", "table", "function", "userdata", "thread", "nil", "any"}

// variants returns a type for each name in a union. table, if it is not nil, is what "table" means.
func (c *compiler) variants(key, names string, table *schema.Type) (types []*schema.Type) {
	for name := range strings.SplitSeq(names, "|") {
		switch name = strings.TrimSpace(name); name {
		case "string":
			types = append(types, schema.String())
		case "number":
			types = append(types, schema.Float())
		case "integer":
			types = append(types, schema.Int())
		case "boolean":
			types = append(types, schema.Bool())
		case "function", "userdata", "thread":
			types = append(types, schema.Host(name))
		case "nil":
			types = append(types, schema.Null())
		case "any":
			types = append(types, cmp.Or(table, schema.Any()))
		case "table":
			types = append(types, cmp.Or(table, anyTable()))
		default:
			c.refuse(key, "unknown type %s%s. Valid types: %s", value.Quote(name), didYouMean(diag.Suggest(name, typeNames...)), strings.Join(typeNames, ", "))
			types = append(types, cmp.Or(table, schema.Any()))
		}
	}
	return types
}

// anyTable takes a list too, since Lua has one type for both.
func anyTable() *schema.Type {
	t := schema.Union(schema.Table(), schema.List(schema.Any()))
	t.Name = "table"
	return t
}

func either(variants []*schema.Type) *schema.Type {
	if len(variants) == 1 {
		return variants[0]
	}
	return schema.Union(variants...)
}

// constrained joins the variants, once each has those of the field's bounds and links that it can.
func (c *compiler) constrained(f *Field, variants []*schema.Type) *schema.Type {
	least, most := c.bound("min", f.Min), c.bound("max", f.Max)
	if least.Exists() && most.Exists() && value.Compare(least, most) > 0 {
		c.refuse("min", "min is above max")
	}
	needsNumber, needsString := least.Exists() || most.Exists(), f.Ref != "" && !f.RefersByKey()
	for _, t := range variants {
		if t.Kind == schema.KindFloat || t.Kind == schema.KindInt {
			t.Min, t.Max, needsNumber = least, most, false
		} else if t.Kind == schema.KindString && f.Ref != "" {
			t.Link, needsString = &schema.Link{Kind: schema.ToRecord, Target: f.Ref}, false
		}
	}
	if needsNumber {
		c.refuse("", "min and max bound a number, and this field takes none")
	}
	if needsString {
		c.refuse("ref", "a ref is a string, and this field takes none")
	}
	t := either(variants)
	if len(f.Values) > 0 && t.Kind == schema.KindRecord {
		c.refuse("values", "values cannot be combined with a nested spec")
		return t
	} else if len(f.Values) > 0 {
		t.OneOf(value.Of(f.Values))
	}
	for _, allowed := range t.Values {
		c.formerly(&t.FormerValues, allowed.Text(), f.ValuesWere[allowed.Text()], func(name string) bool { return t.Allows(value.Of(name)) })
	}
	return t
}

func (c *compiler) bound(key string, number any) value.Value {
	if number == nil {
		return value.Value{}
	}
	bound := value.Of(number)
	if !bound.IsNumber() {
		c.refuse(key, "%s expects number, got %s", key, typeName(bound))
		return value.Value{}
	}
	return bound
}
