package syntax_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/property"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/value"
)

// FuzzTOML reads what go-toml's decoder reads, as the same values, and writes it so that it reads again.
func FuzzTOML(f *testing.F) {
	for _, seed := range []string{
		"name = \"hall\" # note\n[entities.\"門\"]\nat = [1, -2.5e3, 0x1F, 0o7, 0b1, 1_000, inf, nan]\n",
		"[a.b.c]\n[a]\nd.e = 'x'\nd.f = { g.h = true, i = [{}, []], }\n",
		"[[wave]]\nn = 1\n[wave.boss]\n[[wave.drops]]\n[[wave]]\r\n[wave.boss]\r\n",
		"s = \"\"\"\none \\\n  two\\u00e9\\t\\x41\"\"\"\nr = '''\r\n''x'''\n'' = \"\"",
		"at = 2031-02-28T07:32:00.5+01:00\nday = 2032-02-29\nnoon = 12:00\nboth = 2031-01-01 00:00:00",
		"a = 9223372036854775807\nb = -0.0\nc = 0.1234567890123456789\n[d\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		root, found := parseWithSpans(t, text, syntax.TOML)
		var want map[string]any
		err := toml.Unmarshal(text, &want)
		// A float that is too large reads as infinity, and is left to the schema to refuse.
		if (err != nil && strings.Contains(err.Error(), "ParseFloat")) || !agreesOnValidity(t, found, err) {
			return
		}
		requireSame(t, root, want)
		written := root.AppendTOML([]byte("root = "))
		if again, found := parseWithSpans(t, written, syntax.TOML); !isLimit(found) && !value.Equal(again.Get("root"), root) {
			t.Fatalf("%s does not read back: %v", written, found)
		}
	})
}

// FuzzJSON is FuzzTOML with encoding/json. Allowing comments changes nothing in a file that has none.
func FuzzJSON(f *testing.F) {
	for _, seed := range []string{
		`{"id": "fx", "at": [1, -2.5e3, 0.10, 1e999, 9007199254740993], "on": true, "off": false, "no": null}`,
		`["\u00e9\ud83d\udd6f\n\/", "門", {"": {}}, []]`, `{"a": {"b": 1}, "a": 2}`,
		"// lead\r\n{\"a\": [1, /* \"x\" */ 2,], \"url\": \"//\\\\\",} /* end */", `{'a': NaN`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		commented, _ := parseWithSpans(t, text, syntax.CommentedJSON)
		root, found := parseWithSpans(t, text, syntax.JSON)
		// encoding/json takes bytes that are not UTF-8.
		if !utf8.Valid(text) || !agreesOnValidity(t, found, json.Unmarshal(text, new(json.RawMessage))) {
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil {
			t.Fatal(err)
		}
		requireSame(t, root, want)
		requireSame(t, commented, want)
		if written, err := root.MarshalJSON(); err == nil {
			if again, found := parseWithSpans(t, written, syntax.JSON); !value.Equal(again, root) {
				t.Fatalf("%s does not read back: %v", written, found)
			}
		}
	})
}

// parseWithSpans returns no root for a text that is not well formed. The span of each scalar must spell it.
func parseWithSpans(t *testing.T, text []byte, format syntax.Format) (value.Value, diag.List) {
	root, found, ok := new(syntax.Reader).Parse(&diag.Source{Name: "file", Text: text}, format)
	if property.PlacedIn(t, found, text); !ok {
		return value.Value{}, found
	}
	prefix, suffix := `{"v": `, "}"
	if format == syntax.TOML {
		prefix, suffix = "v = ", ""
	}
	var reader syntax.Reader
	for v := range values(root) {
		for _, span := range append(v.KeySpans(), v.Span()) {
			if span.Start < 0 || span.Start > span.End || span.End > len(text) {
				t.Fatalf("%s is at %v", v.Path(), span)
			}
		}
		if v.Len() == 0 && v.Style() == value.Inline {
			if alone, _, _ := reader.Parse(&diag.Source{Text: []byte(prefix + v.Raw() + suffix)}, format); !value.Equal(alone.Get("v"), v) {
				t.Fatalf("%s is %s, but is spelt %q", v.Path(), v, v.Raw())
			}
		}
	}
	if format == syntax.TOML {
		return root, found
	}
	return root, nil // A repeated key is well formed.
}

func values(root value.Value) func(func(value.Value) bool) {
	return func(yield func(value.Value) bool) {
		for queue := []value.Value{root}; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			for member := range queue[0].Members() {
				queue = append(queue, member)
			}
		}
	}
}

func isLimit(found diag.List) bool { return len(found) > 0 && found[len(found)-1].Code == diag.Limit }

// agreesOnValidity reports whether both readers took the text.
func agreesOnValidity(t *testing.T, found diag.List, reference error) bool {
	if !isLimit(found) && (len(found) == 0) != (reference == nil) {
		t.Fatalf("found %v, where the reference says %v", found, reference)
	}
	return len(found) == 0
}

func requireSame(t *testing.T, v value.Value, want any) {
	var same bool
	switch want := want.(type) {
	case map[string]any:
		same = v.Kind() == value.Table && v.Len() == len(want)
		for key, member := range want {
			requireSame(t, v.Get(key), member)
		}
	case []any:
		same = v.Kind() == value.List && v.Len() == len(want)
		for i, member := range want {
			requireSame(t, v.At(i), member)
		}
	case nil:
		same = v.Kind() == value.Null
	case bool:
		same = v.Kind() == value.Bool && v.Bool() == want
	case string:
		same = v.Kind() == value.String && v.Text() == want
	case int64:
		same = v.Kind() == value.Int && v.Int() == want
	case float64:
		same = v.Kind() == value.Float && (math.Float64bits(v.Float()) == math.Float64bits(want) || math.IsNaN(want) && math.IsNaN(v.Float()))
	case json.Number:
		number, _ := strconv.ParseFloat(string(want), 64)
		same = v.IsNumber() && v.Float() == number
	case time.Time, fmt.Stringer:
		same = v.Kind() == value.Time
	}
	if !same {
		t.Fatalf("%s is %s, not %#v", v.Path(), v, want)
	}
}
