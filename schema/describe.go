package schema

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tenon/tenon/diag"
)

// String names the type with its members, as in "array of vec3".
func (t *Type) String() string {
	switch {
	case t.Kind == KindList || t.Kind == KindMap:
		return t.Name + " of " + t.Elem.String()
	case t.Link != nil && t.Link.Kind == ToRecord:
		return "ref to " + t.Link.Target
	default:
		return t.Name
	}
}

// Expectation says what t accepts, to follow "expected" in a message.
func (t *Type) Expectation() string {
	switch t.Kind {
	case KindBool:
		return "true or false"
	case KindString:
		if len(t.Values) > 0 {
			return "one of " + t.valueList()
		}
		return "a string"
	case KindInt:
		return "an integer"
	case KindFloat:
		return "a number"
	case KindVector:
		return fmt.Sprintf("float array of %d numbers (%s)", len(t.Fields), t.Name)
	case KindColor:
		return "a colour: 3 or 4 numbers, { r, g, b } or 0xRRGGBB"
	case KindList:
		return "a list"
	case KindMap, KindRecord, KindTagged:
		return "a table"
	case KindUnion:
		var alternatives []string
		for _, variant := range t.Variants {
			if text := variant.Expectation(); len(alternatives) == 0 || alternatives[len(alternatives)-1] != text {
				alternatives = append(alternatives, text)
			}
		}
		return strings.Join(alternatives, " or ")
	case KindHost:
		return "a " + t.Name
	case KindNull:
		return "null"
	default:
		return "any value"
	}
}

func (t *Type) valueList() string {
	values := make([]string, len(t.Values))
	for i, allowed := range t.Values {
		values[i] = allowed.Brief()
	}
	return diag.Join(values, ", ")
}

// Range words the bounds of a number, or returns "" if there are none.
func (t *Type) Range() string {
	switch {
	case t.AboveMin && t.Max.Exists():
		return fmt.Sprintf("above %s, up to %s", t.Min, t.Max)
	case t.AboveMin:
		return "above " + t.Min.String()
	case t.Min.Exists() && t.Max.Exists():
		return fmt.Sprintf("%s to %s", t.Min, t.Max)
	case t.Min.Exists():
		return "at least " + t.Min.String()
	case t.Max.Exists():
		return "at most " + t.Max.String()
	default:
		return ""
	}
}

func (t *Type) lengthRange() string {
	switch {
	case t.MaxLen == 0:
		return "at least " + strconv.Itoa(t.MinLen)
	case t.MinLen == 0:
		return "at most " + strconv.Itoa(t.MaxLen)
	case t.MinLen == t.MaxLen:
		return strconv.Itoa(t.MinLen)
	default:
		return fmt.Sprintf("%d to %d", t.MinLen, t.MaxLen)
	}
}

// Constraints words each thing that t demands beyond its kind.
func (t *Type) Constraints() []string {
	var phrases []string
	add := func(applies bool, phrase func() string) {
		if applies {
			phrases = append(phrases, phrase())
		}
	}
	add(len(t.Values) > 0, func() string { return "one of " + t.valueList() })
	add(t.Range() != "", t.Range)
	add(t.MinLen > 0 || t.MaxLen > 0, func() string { return "length " + t.lengthRange() })
	add(t.Pattern != nil, func() string { return "matches " + t.Pattern.String() })
	add(t.Unique, func() string { return strings.TrimSpace("unique " + t.UniqueBy) })
	add(t.Link != nil && t.Link.Kind == ToAsset, func() string { return "a file in " + t.Link.Target })
	add(t.Key != nil, func() string { return "keys: " + strings.Join(append(t.Key.Constraints(), t.Key.String()), ", ") })
	if t.Kind == KindList || t.Kind == KindMap {
		for _, phrase := range t.Elem.Constraints() {
			phrases = append(phrases, "each "+phrase)
		}
	}
	return phrases
}
