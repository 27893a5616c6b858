package syntax_test

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/conformance"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/value"
)

func TestEveryValidTOMLCaseReadsAsItsValue(t *testing.T) {
	files := conformance.TOMLCases(t, "valid")
	if len(files) != 220 {
		t.Errorf("there are %d cases, not 220", len(files))
	}
	for _, file := range files {
		root, found, _ := new(syntax.Reader).ParseBytes(file, conformance.Read(t, file), syntax.TOML)
		var want any
		if err := json.Unmarshal(conformance.Read(t, strings.TrimSuffix(file, "toml")+"json"), &want); err != nil {
			t.Fatal(err)
		}
		if len(found) > 0 {
			t.Errorf("%s", found[0])
		} else if err := agrees(root, want); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func TestEveryInvalidTOMLCaseIsRefused(t *testing.T) {
	files := conformance.TOMLCases(t, "invalid")
	if len(files) != 492 {
		t.Errorf("there are %d cases, not 492", len(files))
	}
	for _, file := range files {
		raw := conformance.Read(t, file)
		_, found, ok := new(syntax.Reader).ParseBytes(file, raw, syntax.TOML)
		// The parser takes only UTF-8. Before it, the reader converts what a byte-order mark says is UTF-16.
		if strings.HasSuffix(file, "utf16-bom.toml") {
			_, found, ok = new(syntax.Reader).Parse(&diag.Source{Name: file, Text: raw}, syntax.TOML)
		}
		if ok || found[0].Code != diag.Syntax || found[0].Line < 1 {
			t.Errorf("%s: got %v", file, found)
		}
	}
}

func agrees(v value.Value, want any) error {
	list, _ := want.([]any)
	table, isTable := want.(map[string]any)
	kind, isTyped := table["type"].(string)
	switch text, _ := table["value"].(string); {
	case isTyped:
		if !scalarAgrees(v, kind, text) {
			return fmt.Errorf("%s is %s, not the %s %s", v.Path(), v, kind, text)
		}
		return nil
	case isTable != (v.Kind() == value.Table) || isTable == (v.Kind() == value.List) || v.Len() != len(list)+len(table):
		return fmt.Errorf("%s is %s, not %v", v.Path(), v, want)
	}
	for member := range v.Members() {
		counterpart := table[member.Key()]
		if !isTable {
			counterpart = list[member.Index()]
		}
		if err := agrees(member, counterpart); err != nil {
			return err
		}
	}
	return nil
}

var (
	minutesOnly   = regexp.MustCompile(`(^|T)(\d\d:\d\d)($|[Z+-])`)
	trailingZeros = regexp.MustCompile(`(\.\d*[1-9])0+|\.0+\b`)
)

func plainTime(text string) string {
	text = minutesOnly.ReplaceAllString(strings.ToUpper(strings.Replace(text, " ", "T", 1)), "$1$2:00$3")
	return trailingZeros.ReplaceAllString(text, "$1")
}

func scalarAgrees(v value.Value, kind, text string) bool {
	switch kind {
	case "string":
		return v.Kind() == value.String && v.Text() == text
	case "integer", "bool":
		return v.Kind() != value.String && v.String() == text
	case "float":
		f, err := strconv.ParseFloat(text, 64)
		return err == nil && v.Kind() == value.Float && (math.Float64bits(f) == math.Float64bits(v.Float()) || math.IsNaN(f) && math.IsNaN(v.Float()))
	default:
		return v.Kind() == value.Time && plainTime(v.Text()) == plainTime(text)
	}
}
