// Package typescript spells the schema model's types in TypeScript, for generated types and for a component's declarations.
package typescript

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Names gives the types that a file has its own name for. It returns "" for one that is to be spelt out.
type Names func(*schema.Type) string

// Type spells the type of a value whose defaults are filled.
func (names Names) Type(t *schema.Type) string {
	if name := names(t); name != "" {
		return name
	} else if len(t.Values) > 0 {
		return OneOf(t.Values)
	}
	switch t.Kind {
	case schema.KindNull:
		return "null"
	case schema.KindBool:
		return "boolean"
	case schema.KindString, schema.KindHost:
		return "string"
	case schema.KindInt, schema.KindFloat:
		return "number"
	case schema.KindVector, schema.KindColor:
		return "[" + join(t.Fields, ", ", func(field *schema.Field) string { return field.Name + ": number" }) + "]"
	case schema.KindList:
		elem := names.Type(t.Elem)
		if strings.Contains(elem, "|") {
			elem = "(" + elem + ")"
		}
		return elem + "[]"
	case schema.KindMap:
		return "Record<string, " + names.Type(t.Elem) + ">"
	case schema.KindRecord:
		if len(t.Fields) == 0 {
			return "Record<string, unknown>"
		}
		return "{ " + join(t.Fields, "; ", names.Member) + " }"
	case schema.KindUnion:
		return join(t.Variants, " | ", names.Type)
	default:
		return "unknown"
	}
}

// Member spells a field as a member of an interface.
func (names Names) Member(field *schema.Field) string {
	colon := "?: "
	if field.Required || field.Default.Exists() {
		colon = ": "
	}
	return Key(field.Name) + colon + names.Type(field.Type)
}

var plainKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w*$`) })

// Key spells a member's name, in quotes if it needs them.
func Key(name string) string {
	if plainKey().MatchString(name) {
		return name
	}
	return Literal(value.Of(name))
}

// Older compilers take these for line ends, even in a string.
var lineSeparators = strings.NewReplacer("\u2028", `\u2028`, "\u2029", `\u2029`)

// Literal spells a scalar, so that an author's text stays text in generated source.
func Literal(v value.Value) string {
	if v.Int() >= value.MaxExactInt || v.Int() <= -value.MaxExactInt {
		return v.String() + "n"
	}
	return lineSeparators.Replace(v.String())
}

// OneOf spells the type that has just those scalars, or strings.
func OneOf[T value.Value | string](values []T) string {
	if len(values) == 0 {
		return "never"
	}
	return join(values, " | ", func(v T) string { return Literal(value.Of(v)) })
}

// join leaves out a spelling that repeats the one before, as the variants i32 and f32 do.
func join[T any](items []T, separator string, spell func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return strings.Join(slices.Compact(texts), separator)
}
