package splice_test

import (
	"strings"
	"testing"

	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/internal/syntax/splice"
	"github.com/tenon/tenon/value"
)

type fataler interface{ Fatalf(string, ...any) }

func parse(t fataler, text string) value.Value {
	format := syntax.TOML
	if strings.HasPrefix(text, "{") {
		format = syntax.CommentedJSON
	}
	root, found, ok := new(syntax.Reader).ParseBytes("file", []byte(text), format)
	if !ok {
		t.Fatalf("%s\n%v", text, found)
	}
	return root
}

func at(root value.Value, path string) value.Value {
	for key := range strings.SplitSeq(path, ".") {
		root = root.Get(key).Or(root.At(int(key[0] - '0')))
	}
	return root
}

func TestAnEditChangesOnlyWhatItMust(t *testing.T) {
	for _, c := range []struct{ name, before, edit, after string }{
		{"a value beside a comment", "a = 1   # keep\nb = 0.570710678118\n", "set a 0x2A", "a = 0x2A   # keep\nb = 0.570710678118\n"},
		{"one number of a list", "a = [1.50, 2, 3e0]\n", "set a [1.5,7,3.0]", "a = [1.50, 7, 3e0]\n"},
		{"a string keeps its quotes", "a = 'x'\n", `set a "y"`, "a = 'y'\n"},
		{"a key in a CRLF file", "[t]\r\na = 1\r\n\r\n[u]\r\n", "set t.b 2", "[t]\r\na = 1\r\nb = 2\r\n\r\n[u]\r\n"},
		{"no final line end", "[t]\n  a = 1", "set t.b 2", "[t]\n  a = 1\n  b = 2"},
		{"a table among headers", "[e.a]\nx = 1\n[e.a.p]\n\n# b\n[e.b]\n", "set e.a.q.y 2", "[e.a]\nx = 1\n[e.a.p]\n\n[e.a.q]\ny = 2\n\n# b\n[e.b]\n"},
		{"a table among dotted keys", "[e]\np.x = 1\n", "set e.q.y 2", "[e]\np.x = 1\nq.y = 2\n"},
		{"a table among inline tables", "[e]\np = { x = 1 }\n", "set e.q.y 2", "[e]\np = { x = 1 }\nq = { y = 2 }\n"},
		{"a key of an implied table", "# p\n[e.p]\nx = 1\n", "set e.k 2", "[e]\nk = 2\n\n# p\n[e.p]\nx = 1\n"},
		{"a key of an inline table", "e = { a.b = 1 }\n", "set e.a.c 2", "e = { a.b = 1, a.c = 2 }\n"},
		{"a key of an empty inline table", "e = {}\n", "set e.a 2", "e = { a = 2 }\n"},
		{"a table with its blank line", "[a]\n\n[b]\nx = 1\n\n[b.c]\n\n# d\n[d]\n", "remove b", "[a]\n\n# d\n[d]\n"},
		{"the last table", "[a]\n\n[b]\nx = 1\n", "remove b", "[a]\n"},
		{"an only table leaves its parent", "[e.a]\nx = 1\n", "remove e.a", "[e]\n"},
		{"the last of an inline table", "e = { a = 1, b = 2 }\n", "remove e.b", "e = { a = 1 }\n"},
		{"the first of an inline table", "e = { a = 1, b = 2 }\n", "remove e.a", "e = { b = 2 }\n"},
		{"a line of a list", "e = [\n  1, # one\n  2, # two\n  # three\n  3,\n]\n", "remove e.1", "e = [\n  1, # one\n  # three\n  3,\n]\n"},
		{"every spelling of a key", "[e.a]\n[e.\"a\".b]\n[f]\na = 1\n", "rename e.a z", "[e.z]\n[e.\"z\".b]\n[f]\na = 1\n"},
		{"a key of laid-out JSON", "{\n\t\"a\": 1.0 // one\n}\n", "set b.c 2", "{\n\t\"a\": 1.0, // one\n\t\"b\": {\n\t\t\"c\": 2\n\t}\n}\n"},
		{"the last key of JSON", "{\n  \"a\": 1,\n  \"b\": 2\n}", "remove b", "{\n  \"a\": 1\n}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			root, words := parse(t, c.before), strings.Fields(c.edit)
			plan := splice.New(root)
			switch words[0] {
			case "set":
				plan.Set(root, strings.Split(words[1], "."), parse(t, "v = "+words[2]).Get("v"))
			case "remove":
				plan.Remove(at(root, words[1]))
			default:
				plan.Rename(at(root, words[1]), words[2])
			}
			after, err := plan.Apply()
			if got := string(after.Doc().Source().Text); err != nil || got != c.after {
				t.Errorf("got %q, %v; want %q", got, err, c.after)
			}
		})
	}
}

func TestAChangeThatTheFormatCannotHoldIsRefused(t *testing.T) {
	root := parse(t, "a = 1\nb = 2\n")
	null, clash := splice.New(root), splice.New(root)
	null.Replace(root.Get("a"), value.Of(nil))
	clash.Rename(root.Get("a"), "b")
	for _, plan := range []*splice.Plan{null, clash} {
		if _, err := plan.Apply(); err == nil {
			t.Errorf("%v was accepted", plan.Edits())
		}
	}
}
