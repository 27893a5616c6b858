package scene

import (
	"sync"

	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// formats are the parts of scenes and prefabs that are the same in every project.
type formats struct {
	header, prefabHeader, instance *schema.Type
}

var format = sync.OnceValue(func() formats {
	text := schema.String()
	name, description := schema.Optional("name", text), schema.Optional("description", text)
	return formats{
		header:       schema.Record("scene", name, schema.Optional("version", text), description, schema.Optional("input_config", text)),
		prefabHeader: schema.Record("prefab", name, description),
		instance: schema.Record("prefab instance",
			schema.Required("template", schema.String().NonEmpty()).Describe("the NAME of prefabs/NAME.prefab.toml"),
			schema.Required("prefix", schema.String().NonEmpty()).Describe("its entities are named PREFIX_ENTITY"),
			schema.Optional(overridesKey, schema.Map(schema.Table())).Describe("for an entity of the prefab, what to change"),
		),
	}
})

// The names of the types in [Loader.Format] that stand for an entity and for its archetype.
const (
	EntityType    = "entity"
	ArchetypeType = "archetype"
)

// Format describes a scene of this project as one type, for editors and
// generators. It cannot say that an archetype or an override may give a required field.
func (l *Loader) Format() *schema.Type {
	entities := schema.Map(l.entityFormat())
	instance := format().instance.Clone().Add(schema.Optional(overridesKey, entities).Describe(format().instance.Field(overridesKey).Doc))
	t := schema.Record("scene file", schema.Optional(headerKey, format().header))
	for name, table := range l.schemas.Tables.All() {
		t.Add(fieldFor(name, table))
	}
	return t.Add(schema.Optional(entitiesKey, entities), schema.Optional(prefabsKey, schema.Map(instance)).Describe("instances of prefabs"))
}

// PrefabFormat is Format for a prefab's file.
func (l *Loader) PrefabFormat() *schema.Type {
	return schema.Record("prefab file", schema.Optional("prefab", format().prefabHeader), schema.Optional(entitiesKey, schema.Map(l.entityFormat())))
}

func (l *Loader) entityFormat() *schema.Type {
	archetype := schema.String()
	archetype.Name = ArchetypeType
	for name := range l.schemas.Archetypes.All() {
		archetype.Values = append(archetype.Values, value.Of(name))
	}
	t := schema.Record(EntityType,
		schema.Optional(archetypeKey, archetype).Describe("gives the entity components, and defaults for them"),
		schema.Optional(parentKey, schema.Ref(schema.ToEntity, "")).Describe("the entity that this one belongs to"),
	).Closed()
	for name, component := range l.schemas.Components.All() {
		if t.Field(name) == nil {
			t.Add(fieldFor(name, component))
		}
	}
	return t
}

func fieldFor(name string, t *schema.Type) *schema.Field {
	return &schema.Field{Name: name, Doc: t.Doc, Type: t, Origin: t.Origin}
}

// SchemaFormat describes a schema file, constraints included, for editors and generators.
func SchemaFormat() *schema.Type {
	return schema.FileFormat().Clone().Add(schema.Optional("constraint", schema.List(ConstraintFormat())))
}
