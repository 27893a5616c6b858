package gen

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

type object = map[string]any

// translator writes one JSON Schema, in draft 7. A document fails it where a
// check would find an error in its shape; warnings, references and custom rules are beyond it.
type translator struct {
	definitions object
	names       map[*schema.Type]string
	// partial holds the records whose required fields may be given elsewhere.
	partial map[*schema.Type]bool
	// tags holds the field that picked each variant. Its union lists the values, so that the variants need not.
	tags map[*schema.Type]*schema.Field
}

func newTranslator() *translator {
	return &translator{definitions: object{}, names: map[*schema.Type]string{}, partial: map[*schema.Type]bool{}, tags: map[*schema.Type]*schema.Field{}}
}

func (j *translator) file(name string, root object) (File, error) {
	whole := value.NewTable()
	whole.Add("$schema").SetString("http://json-schema.org/draft-07/schema#")
	whole.Add("$comment").SetString(Mark)
	for member := range value.Of(root).Members() {
		whole.Add(member.Key()).Set(member)
	}
	whole.Add("definitions").Set(value.Of(j.definitions))
	text, err := whole.AppendJSON(nil, value.Layout{Newline: "\n", Indent: "  "})
	return File{name + ".schema.json", string(text) + "\n"}, err
}

// of returns a type's schema. Records are referred to, since they are shared and may hold themselves.
func (j *translator) of(t *schema.Type) object {
	if t.Advisory {
		// An editor still completes from the first, and the second lets anything pass.
		plain := t.Clone()
		plain.Advisory = false
		return object{"anyOf": []any{j.of(plain), true}}
	}
	if t.Kind != schema.KindTagged && (t.Kind != schema.KindRecord || len(t.Fields) == 0) {
		return j.spell(t)
	}
	if j.names[t] == "" {
		base := strings.Map(func(c rune) rune {
			if c > 'z' {
				return '_'
			}
			return c
		}, pascal(t.Name))
		name := base
		for n := 2; j.definitions[name] != nil; n++ {
			name = base + strconv.Itoa(n)
		}
		j.names[t], j.definitions[name] = name, object{}
		j.definitions[name] = j.spell(t)
	}
	return object{"allOf": []any{object{"$ref": "#/definitions/" + j.names[t]}}}
}

func (j *translator) spell(t *schema.Type) (s object) {
	switch t.Kind {
	case schema.KindNull, schema.KindBool:
		s = object{"type": map[schema.Kind]string{schema.KindNull: "null", schema.KindBool: "boolean"}[t.Kind]}
	case schema.KindString:
		s = text(t)
	case schema.KindInt, schema.KindFloat:
		s = number(t, t)
	case schema.KindVector, schema.KindColor:
		s = vector(t)
	case schema.KindList, schema.KindMap:
		s = j.collection(t)
	case schema.KindRecord, schema.KindTagged:
		s = j.record(t)
	case schema.KindUnion:
		s = j.union(t.Variants)
	case schema.KindHost:
		s = object{"not": true}
	default:
		s = object{}
	}
	if len(t.Values) > 0 {
		s["enum"] = t.Values
	}
	if t.Doc != "" {
		s["description"] = t.Doc
	}
	return s
}

func lengths(s object, t *schema.Type, unit string) object {
	if t.MinLen > 0 {
		s["min"+unit] = t.MinLen
	}
	if t.MaxLen > 0 {
		s["max"+unit] = t.MaxLen
	}
	return s
}

func text(t *schema.Type) object {
	s := lengths(object{"type": "string"}, t, "Length")
	// These are RE2's own, and JavaScript would refuse them or read them otherwise.
	const foreign = `\(\?[^:]|\[\[:|\\[^dDwWsSbBnrt\\^$.*+?()\[\]{}|/]`
	if t.Pattern != nil && !regexp.MustCompile(foreign).MatchString(t.Pattern.String()) {
		s["pattern"] = t.Pattern.String()
	}
	if len(t.Examples) > 0 {
		s["examples"] = t.Examples
	}
	return s
}

func number(t, bounds *schema.Type) object {
	s := object{"type": "number"}
	if t.Kind == schema.KindInt {
		s["type"] = "integer"
	}
	if t.Bits == 32 {
		if s["minimum"], s["maximum"] = -math.MaxFloat32, math.MaxFloat32; t.Kind == schema.KindInt {
			s["minimum"], s["maximum"] = math.MinInt32, math.MaxInt32
		}
	}
	if bounds.AboveMin {
		s["exclusiveMinimum"] = bounds.Min
	} else if bounds.Min.IsFinite() {
		s["minimum"] = bounds.Min
	}
	if bounds.Max.IsFinite() {
		s["maximum"] = bounds.Max
	}
	return s
}

func vector(t *schema.Type) object {
	member, members := number(t.Elem, t), object{}
	for _, field := range t.Fields {
		members[field.Name] = member
	}
	forms := []any{
		object{"type": "array", "items": member, "minItems": len(t.RequiredFields()), "maxItems": len(t.Fields)},
		object{"type": "object", "properties": members, "required": fieldNames(t.RequiredFields()), "additionalProperties": false},
	}
	if t.Kind == schema.KindColor {
		forms = append(forms, object{"type": "integer", "minimum": 0, "maximum": 0xFFFFFF})
	}
	return object{"anyOf": forms}
}

func (j *translator) collection(t *schema.Type) object {
	if t.Kind == schema.KindList {
		return lengths(object{"type": "array", "items": j.of(t.Elem), "uniqueItems": t.Unique && t.UniqueBy == ""}, t, "Items")
	}
	s := lengths(object{"type": "object", "additionalProperties": j.of(t.Elem)}, t, "Properties")
	if t.Key != nil && t.Key.Kind == schema.KindString {
		s["propertyNames"] = j.of(t.Key)
	}
	return s
}

func (j *translator) record(t *schema.Type) object {
	properties := object{}
	for _, field := range t.Fields {
		if j.tags[t] == field {
			properties[field.Name] = object{}
			continue
		}
		s := j.of(field.Type)
		if field.Nullable {
			s = object{"anyOf": []any{s, object{"type": "null"}}}
		}
		if field.Doc != "" {
			s["description"] = field.Doc
		}
		if v := defaultOf(field); v.Exists() {
			s["default"] = v
		}
		properties[field.Name] = s
	}
	s := object{"type": "object", "properties": properties}
	if required := fieldNames(t.RequiredFields()); len(required) > 0 && !j.partial[t] {
		s["required"] = required
	}
	if t.Kind == schema.KindTagged {
		return j.tagged(t, s)
	}
	if t.Unknown == diag.Error {
		s["additionalProperties"] = false
	}
	return s
}

// tagged leaves all but the tag to the variants, since one may declare a shared field anew.
func (j *translator) tagged(t *schema.Type, shared object) object {
	tag := t.Field(t.Tag)
	s := object{"type": "object", "properties": object{t.Tag: shared["properties"].(object)[t.Tag]}}
	if tag.Required {
		s["required"] = []string{t.Tag}
	}
	var cases []any
	for i, name := range tag.Type.Values {
		picked := object{"properties": object{t.Tag: object{"const": name}}}
		if !value.Equal(name, tag.Default) {
			picked["required"] = []string{t.Tag}
		}
		j.tags[t.Variants[i]] = tag
		cases = append(cases, object{"if": picked, "then": j.of(t.Variants[i])})
	}
	s["allOf"] = cases
	return s
}

func (j *translator) union(variants []*schema.Type) object {
	if i := slices.IndexFunc(variants, func(t *schema.Type) bool { return t.Guard != nil }); i >= 0 {
		return object{"if": j.of(variants[i].Guard), "then": j.of(variants[i]), "else": j.union(slices.Delete(slices.Clone(variants), i, i+1))}
	}
	var forms []any
	for _, variant := range variants {
		forms = append(forms, j.of(variant))
	}
	return object{"anyOf": forms}
}
