package splice_test

import (
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
)

// FuzzSplice makes random edits to any well-formed text, which must change what was asked and nothing else.
func FuzzSplice(f *testing.F) {
	for i, seed := range []string{
		"# lead\na = 1 # end\nb.c = [1, # one\n  2,\n]\nb.d = { e = 'x', f.g = 2 }\n\n[h.i]\nj = '''\n[k]'''\n[h]\n",
		"[[wave]]\r\nn = 1\r\n  [wave.boss]\r\n[other]\r\n[[wave]]\r\n[[wave.drops]]\r\n\"a b\" . c = 1",
		"a = {\n  b = 1, # one\n  c.d = [[], {}]\n  , c.e = 2 }",
		"{\n\t\"a\": [1, 2,], // end\n\t/* lead */ \"b\": {\"c\": null}\n\t, \"d\": {}\n}\n", `{"a":[{"b":1},[]],"c":"//"}`,
	} {
		f.Add(seed, uint64(i))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		format := syntax.TOML
		if len(text) > 0 && text[0] == '{' {
			format = syntax.CommentedJSON
		}
		root, found, _ := new(syntax.Reader).Parse(&diag.Source{Text: []byte(text)}, format)
		if len(found) > 0 || root.Doc().Len() > 200 {
			return
		}
		choices, random := make([]byte, 16<<10), rand.NewPCG(seed, 0)
		for i := range choices {
			choices[i] = byte(random.Uint64())
		}
		rapid.MakeFuzz(func(t *rapid.T) { editAtRandom(t, text) })(t, choices)
	})
}
