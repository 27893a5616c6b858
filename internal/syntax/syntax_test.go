package syntax_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/property"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/value"
)

func parse(text string, format syntax.Format) (value.Value, diag.List) {
	root, found, _ := new(syntax.Reader).ParseBytes("file", []byte(text), format)
	return root, found
}

func TestAFileAsPeopleSaveItHasTheCleanFilesValuesAndColumns(t *testing.T) {
	const clean = "title = \"café 🕯\" # note\n[room]\nlore = \"\"\"\none\ntwo\"\"\"\n\"größe\" = [1,\n  2]\n"
	want, _ := parse(clean, syntax.TOML)
	for _, saved := range []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		for _, text := range []string{clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.TrimSpace(clean)} {
			raw, _ := saved.NewEncoder().String(text)
			got, found := parse(raw, syntax.TOML)
			if len(found) > 0 || !value.Equal(got, want) {
				t.Fatalf("%q reads as %s, with %v", raw, got, found)
			}
			if at := got.Get("room").Get("größe").Location(); at.String() != "file:6:11" {
				t.Errorf("%q places the list at %s", raw, at)
			}
			if again, err := syntax.Encode(got.Doc().Source().Text, []byte(raw)); err != nil || string(again) != raw {
				t.Errorf("%q is saved again as %q, %v", raw, again, err)
			}
		}
	}
}

func TestEverydaySlipsAreNamed(t *testing.T) {
	for _, c := range []struct {
		format      syntax.Format
		text, place string
		says        string
	}{
		{syntax.TOML, "a = “hall”\n", "file:1:5", "quotes"},
		{syntax.TOML, "a = 0,5\n", "file:1:6", "point"},
		{syntax.TOML, "a = hinged\n", "file:1:5", "in quotes"},
		{syntax.TOML, "a = \"art\\imp.png\"\n", "file:1:9", "path"},
		{syntax.TOML, "a = 1\n<<<<<<< HEAD\n", "file:2:1", "merge"},
		{syntax.TOML, "a = 1\na = 2\n", "file:2:1", "twice"},
		{syntax.TOML, "a = \"caf\xe9\"\n", "file:1:9", "UTF-8"},
		{syntax.JSON, "{\"a\": 1,}", "file:1:8", "comma"},
		{syntax.JSON, "{'a': 1}", "file:1:2", "double quotes"},
		{syntax.JSON, "{\"a\": 1 // why\n}", "file:1:9", "comments"},
		{syntax.JSON, "{\"a\": [1\n", "file:1:9", "ends before"},
		{syntax.JSON, "[NaN]", "file:1:2", "finite"},
		{syntax.JSON, "```json\n{}\n```", "file:1:1", "code fence"},
		{syntax.JSON, "{} {}", "file:1:4", "more after"},
		{syntax.CommentedJSON, "{\"a\": 1 /* é */ \"b\": 2}", "file:1:17", "comma"},
	} {
		_, found := parse(c.text, c.format)
		if len(found) != 1 || found[0].Location.String() != c.place || !strings.Contains(found[0].String(), c.says) {
			t.Errorf("%q gives %v; want one finding at %s that says %q", c.text, found, c.place, c.says)
		}
	}
}

func TestNestingIsReadUpToTheLimitAndRefusedPastIt(t *testing.T) {
	shapes := map[string]func(depth int) (string, syntax.Format){
		"JSON lists": func(n int) (string, syntax.Format) {
			return strings.Repeat("[", n) + strings.Repeat("]", n), syntax.JSON
		},
		"TOML lists": func(n int) (string, syntax.Format) {
			return "a = " + strings.Repeat("[", n) + strings.Repeat("]", n), syntax.TOML
		},
		"TOML tables": func(n int) (string, syntax.Format) {
			return "a = " + strings.Repeat("{a=", n) + "1" + strings.Repeat("}", n), syntax.TOML
		},
		"headers":     func(n int) (string, syntax.Format) { return "[a" + strings.Repeat(".a", n-1) + "]", syntax.TOML },
		"dotted keys": func(n int) (string, syntax.Format) { return "a" + strings.Repeat(".a", n) + " = 1", syntax.TOML },
	}
	for name, shape := range shapes {
		if _, found := parse(shape(value.MaxDepth)); len(found) > 0 {
			t.Errorf("%s at the limit: %v", name, found)
		}
		for _, depth := range []int{value.MaxDepth + 1, 1_000_000} {
			if _, found := parse(shape(depth)); len(found) != 1 || found[0].Code != diag.Limit {
				t.Errorf("%s, %d deep: %.200v", name, depth, found)
			}
		}
	}
}

type hugeFS struct{ fs.FS }
type hugeFile struct{ fs.File }
type hugeInfo struct{ fs.FileInfo }

func (h hugeFS) Open(name string) (fs.File, error) {
	file, err := h.FS.Open(name)
	return hugeFile{file}, err
}
func (hugeFile) Stat() (fs.FileInfo, error) { return hugeInfo{}, nil }
func (hugeInfo) Size() int64                { return syntax.MaxFileSize + 1 }

func TestAFilePastTheSizeLimitIsRefusedUnread(t *testing.T) {
	_, found, ok := new(syntax.Reader).Read(hugeFS{fstest.MapFS{"a": {Data: []byte("a = 1")}}}, "a", syntax.TOML)
	if ok || len(found) != 1 || found[0].Code != diag.Limit {
		t.Errorf("got %v", found)
	}
}

func TestJSONReadsAsTheStandardLibraryReadsIt(t *testing.T) {
	pieces := []string{"{", "}", "[", "]", ",", ":", " ", "\n", `"a"`, `"\u00e9\n"`, `"\ud83d"`, "0", "-1", "2.5", "1e3", "0.1", "01", "true", "null", `{"a":`, `[1,`}
	property.Check(t, func(t *rapid.T) {
		for range 50 {
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, "pieces"), "")
			root, _, ok := new(syntax.Reader).ParseBytes("file", []byte(text), syntax.JSON)
			var got, want any
			if valid := json.Valid([]byte(text)); ok != valid {
				t.Fatalf("%q: ok is %t", text, ok)
			} else if written, err := root.MarshalJSON(); valid && err == nil && json.Unmarshal([]byte(text), &want) == nil {
				if json.Unmarshal(written, &got) != nil || !reflect.DeepEqual(got, want) {
					t.Fatalf("%q reads as %s", text, written)
				}
			}
		}
	})
}

func TestDamagedFilesNeverPanicAndEveryFindingIsInTheFile(t *testing.T) {
	whole := []byte("[a.b]\nc = [1, { d = 'e', f.g = 2.5 }] # h\n[[i]]\nj = \"\"\"k\"\"\"\nl = 2020-01-01\n{\"m\": [true, /* n */ null,]}")
	property.Check(t, func(t *rapid.T) {
		text := bytes.Clone(whole[rapid.SampledFrom([]int{0, bytes.Index(whole, []byte(`{"m`))}).Draw(t, "start"):])
		for range rapid.IntRange(0, 3).Draw(t, "changes") {
			text[rapid.IntRange(0, len(text)-1).Draw(t, "at")] = rapid.OneOf(rapid.Byte(), rapid.SampledFrom(whole)).Draw(t, "byte")
		}
		text = text[:rapid.IntRange(0, len(text)).Draw(t, "length")]
		for _, format := range []syntax.Format{syntax.TOML, syntax.JSON, syntax.CommentedJSON} {
			_, found := parse(string(text), format)
			for _, d := range found {
				if d.Line < 1 || d.Span.End > 2*len(text) || d.Message == "" {
					t.Fatalf("%q gives %#v", text, d)
				}
			}
		}
	})
}
