package schema

import (
	"maps"
	"slices"
	"sync"

	"github.com/tenon/tenon/value"
)

// fileFormats declares the format of schema files, in the model that they describe.
type fileFormats struct {
	file, shape, record, field, fieldTable *Type
	// whole is file with its shapes spelt out.
	whole *Type
}

var formats = sync.OnceValue(func() fileFormats {
	description := Optional("description", String()).Describe("shown in help, editors and generated code")
	extend := Optional("extend", Bool()).Describe("add to an earlier layer's definition instead of replacing it")

	was := wasField()
	field, fieldTable := fieldFormats(description, was)
	fields := fieldTable.Field("fields")
	shape := Record("schema", description, extend, fields)
	record := shape.Clone().Add(
		Optional("id", String()).Describe(`the field that identifies a record; "id" by default`),
		Optional("tag", String()).Describe(`the field that picks a variant; "type" by default`),
		Optional("variants", Map(Record("variant", description, was, fields))),
	)
	shape.Add(was)
	archetype := Record("archetype", description, was, extend,
		Optional("components", List(String())),
		Optional("defaults", Table()).Describe("for each component, a table of fields"),
		Optional("visual", Any()),
	)
	// A shape can hold fields directly, so its keys are checked one by one as it is read.
	file := Record("a schema file",
		Optional("component", Map(Table())),
		Optional("archetype", Map(archetype)),
		Optional("table", Map(Table())),
		Optional("record", Map(Table())),
		Optional("constraint", List(Table())),
	)
	whole := file.Clone().Add(Optional("component", Map(shape)), Optional("table", Map(shape)), Optional("record", Map(record)))
	return fileFormats{file, shape, record, field, fieldTable, whole}
})

// fieldFormats declares a field, which is a type's name or a table, and that table.
func fieldFormats(description, was *Field) (field, fieldTable *Type) {
	renamedValue := Record("renamed value", Required("value", String()), was).Closed()
	allowed := Union(renamedValue, Any())
	allowed.Pick = func(v value.Value) *Type {
		if v.Kind() == value.Table {
			return renamedValue
		}
		return allowed.Variants[1]
	}

	fieldTable = Record("field")
	typeName := String()
	typeName.Examples = slices.Sorted(maps.Keys(typeNames))
	field = Union(typeName, fieldTable)
	field.Name = "field"
	fieldTable.Add(
		Required("type", typeName).Describe(`such as "f32", "enum" or a record's name`),
		description, was,
		Optional("default", Any()),
		Optional("optional", Bool()).Describe("may be left out although it has no default"),
		Optional("required", Bool()).Describe("must be given even where fields are optional"),
		Optional("min", Float()),
		Optional("max", Float()),
		Optional("min_length", Int32().AtLeast(0)),
		Optional("max_length", Int32().AtLeast(1)),
		Optional("values", List(allowed).Distinct("")).Describe("the values that are allowed; one that is renamed is a table of value and was"),
		Optional("pattern", String()).Describe("a regular expression that a string must match"),
		Optional("root", String()).Describe("the folder that holds an asset"),
		Optional("to", String()).Describe("the record or Lua spec whose id a ref gives"),
		Optional("element", field).Describe("the type of an array's or map's members"),
		Optional("keys", field).Describe("the type of a map's keys"),
		Optional("unique", Union(Bool(), String())).Describe("an array's members differ, or differ in this field"),
		Optional("fields", Map(field)).Describe("each field: a type's name, or a table"),
		// Flint's own, which mean nothing to a check.
		Optional("kind", Any()), Optional("unless", Any()), Optional("panel", Any()),
	)

	return field, fieldTable
}

// FileFormat describes a schema file, for editors and generators.
func FileFormat() *Type { return formats().whole }
