package scene

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// checkTyped refuses what a file could not hold.
func checkTyped(texts ...string) error {
	for _, text := range texts {
		if !utf8.ValidString(text) {
			return fmt.Errorf("%q is not UTF-8 text; set your terminal to that encoding", text)
		}
	}
	return nil
}

// typedValue reads a value as it is typed on a command line. The shell has
// taken one layer of quotes, so what a string field is given is a string even if it looks like 007 or true.
func typedValue(text string, t *schema.Type) (value.Value, error) {
	const key = "value"
	root, found, ok := new(syntax.Reader).Parse(&diag.Source{Text: []byte(key + " = " + text)}, syntax.TOML)
	v := root.Get(key)
	whole := ok && root.Len() == 1 && v.Raw() == strings.TrimSpace(text)
	switch {
	case whole && (v.Kind() == value.String || t.Kind != schema.KindString):
		return v, nil
	case t.Kind != schema.KindString && !ok && strings.IndexAny(text, `[{"'`) == 0:
		return v, fmt.Errorf("%s is not a TOML value: %s", text, found[0].Message)
	default:
		return value.Of(text), nil
	}
}
