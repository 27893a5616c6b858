package gen

import (
	"errors"
	"slices"
	"strings"

	"github.com/tenon/tenon/internal/config"
	"github.com/tenon/tenon/internal/data"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

func generateJSONSchemas(src Source) (files []File, err error) {
	add := func(name string, root func(*translator) object) {
		j := newTranslator()
		file, failure := j.file(name, root(j))
		files, err = append(files, file), errors.Join(err, failure)
	}
	add("scene", func(j *translator) object { return j.sceneFile(src, src.Scenes.Format(), true) })
	add("prefab", func(j *translator) object { return j.sceneFile(src, src.Scenes.PrefabFormat(), false) })
	for _, format := range Formats() {
		add(format.Stem, func(j *translator) object { return j.of(format.Type) })
	}
	var names []string
	for _, d := range src.Data {
		names = append(names, d.Name)
	}
	for i, name := range (scope{}).members("", names) {
		if plain := names[i]; strings.Trim(plain, "abcdefghijklmnopqrstuvwxyz0123456789_-") == "" {
			name = plain
		}
		add("data."+name, func(j *translator) object { return j.dataFile(src.Data[i]) })
	}
	return files, err
}

// sceneFile asks for required fields only of a scene's own entities, and only where the archetype gives no default.
func (j *translator) sceneFile(src Source, format *schema.Type, whole bool) object {
	entity := format.Field("entities").Type.Elem
	archetype := entity.Field("archetype").Type
	archetype.Values = append(archetype.Values, value.Of(""))
	for _, component := range src.Schemas.Components.All() {
		j.partial[component] = true
	}
	s := j.spell(format)
	s["minProperties"] = 1
	if rules := requirements(src.Schemas); whole && len(rules) > 0 {
		s["allOf"] = []any{object{"properties": object{"entities": object{"type": "object", "additionalProperties": object{"type": "object", "allOf": rules}}}}}
	}
	return s
}

func requirements(registry *schema.Registry) (rules []any) {
	hasArchetype := func(names []string) any {
		return object{"properties": object{scene.ArchetypeType: object{"enum": names}}, "required": []string{scene.ArchetypeType}}
	}
	for name, component := range registry.Components.All() {
		for _, field := range component.RequiredFields() {
			var giving, lacking []string
			for _, archetype := range registry.Archetypes.All() {
				if part := archetype.Part(name); part.Default(field.Name).Exists() {
					giving = append(giving, archetype.Name)
				} else if part != nil {
					lacking = append(lacking, archetype.Name)
				}
			}
			written := object{"properties": object{name: object{"type": "object", "required": []string{field.Name}}}}
			if len(giving) > 0 {
				written = object{"if": hasArchetype(giving), "else": written}
			}
			if rules = append(rules, written); len(lacking) > 0 {
				rules = append(rules, object{"if": hasArchetype(lacking), "then": object{"required": []string{name}}})
			}
		}
	}
	return rules
}

func (j *translator) dataFile(d Data) object {
	one := j.of(d.Type)
	keyed := j.of(withOptionalID(d.Type))
	forms := map[config.Holding]object{
		config.HoldsOne:  one,
		config.HoldsList: {"type": "array", "items": []any{object{"anyOf": []any{one, object{"type": "null"}}}}, "additionalItems": one},
		config.HoldsMap:  {"type": "object", "patternProperties": object{"^[$_/#]": true}, "additionalProperties": keyed},
	}
	var alternatives []any
	for _, layout := range d.Layouts {
		form := forms[layout.Holds]
		if form == nil {
			form = j.anyHolding(d.Type, forms, layout)
		}
		if layout.At != "" {
			form = object{"type": "object", "properties": object{layout.At: form}, "required": []string{layout.At}}
		}
		alternatives = append(alternatives, form)
	}
	return object{"anyOf": alternatives}
}

// anyHolding takes a table for one record if it has a field's key with no table under it, much as a check does.
func (j *translator) anyHolding(t *schema.Type, forms map[config.Holding]object, layout data.Layout) object {
	many := []any{forms[config.HoldsList], object{"allOf": []any{forms[config.HoldsMap], object{"type": "object", "minProperties": 1}}}}
	if layout.At == "" {
		many = append(many, object{"type": "object", "minProperties": 1, "maxProperties": 1, "additionalProperties": object{"anyOf": slices.Clone(many)}})
	}
	notFields := object{}
	for _, field := range t.Fields {
		notFields[field.Name] = object{"type": "object"}
	}
	return object{"anyOf": []any{forms[config.HoldsOne], object{"anyOf": many, "if": object{"type": "object"}, "then": object{"type": "object", "properties": notFields}}}}
}

// withOptionalID returns the type of a record in a map, whose key is its id.
func withOptionalID(t *schema.Type) *schema.Type {
	keyed := t.Clone()
	if id := t.Field(t.ID); id != nil {
		keyed.Add(schema.Optional(id.Name, id.Type))
	}
	keyed.Variants = slices.Clone(t.Variants)
	for i, variant := range keyed.Variants {
		variant = variant.Clone()
		variant.ID = t.ID
		keyed.Variants[i] = withOptionalID(variant)
	}
	return keyed
}
