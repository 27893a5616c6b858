package lua_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/lua"
)

func parse(text string) (*lua.Chunk, diag.List) {
	return lua.Parse(&diag.Source{Name: "a.lua", Text: []byte(text)})
}

func TestASyntaxErrorSaysWhereAndWhatToDo(t *testing.T) {
	for text, want := range map[string]string{
		"t = {\n a = 1\n b = 2 }":    `3:2: error: expected "}" to close the "{" of line 1, got "b" (is a comma missing before this?)`,
		"if a then\n f()\n":          `2:5: error: expected "end" to close the "if" of line 1, got the end of the file`,
		`t = { "id" = 1 }`:           `1:7: error: a key that is not a plain name needs brackets (write ["id"] =)`,
		`t = { end = 1 }`:            `1:7: error: a key that is not a plain name needs brackets (write ["end"] =)`,
		`t = { "id": 1 }`:            `1:11: error: expected "}" to close the "{" of line 1, got ":" (Lua writes key = value)`,
		`if a != b then end`:         `1:6: error: unexpected "!" (Lua writes ~=)`,
		`if a && b then end`:         `1:7: error: expected a value, got "&" (Lua writes and)`,
		`n += 1`:                     `1:3: error: expected a call or an assignment after "n", got "+" (Lua writes x = x + 1)`,
		`// note`:                    `1:1: error: expected a statement, got "//" (a Lua comment begins with --)`,
		`p = "C:\mods"`:              `1:8: error: this is not an escape that Lua knows (in a path, write / or \\ for each \)`,
		`s = "\300"`:                 `1:6: error: this is not an escape that Lua knows (in a path, write / or \\ for each \)`,
		"s = 'é\n'":                  `1:5: error: this string does not end on its line (close it with ')`,
		`s = “a”`:                    `1:5: error: unexpected "“" (curly quotes do not count; type straight ones, as in "text")`,
		`--[=[ a ]]`:                 `1:3: error: this long comment never ends (close it with ]=])`,
		`n = 1.5.2`:                  `1:5: error: "1.5.2" is not a number`,
		`local a <const> = 1; a = 2`: `1:22: error: "a" is a constant, so it cannot be assigned to`,
		`local a <const> f = function() a = 2 end`: `1:32: error: "a" is a constant, so it cannot be assigned to`,
		`local a <static>`:                         `1:10: error: expected "const" or "close", got "static"`,
		`f(), a = 1`:                               `1:4: error: expected a statement, got ","`,
		`a, f() = 1`:                               `1:4: error: this cannot be assigned to`,
		`while a do f = function() break end end`:  `1:27: error: this break is not in a loop`,
		`do ::a:: end goto a`:                      `1:14: error: no label ::a:: is in sight of this goto`,
		`goto a; do ::a:: end`:                     `1:1: error: no label ::a:: is in sight of this goto`,
		`goto a; local b; ::a:: f(b)`:              `1:1: error: this goto jumps into the scope of the local "b"`,
		`::a:: do ::a:: end`:                       `1:12: error: there is already a label ::a::`,
		`function f() return ... end`:              `1:21: error: this function does not take "..."`,
		`return 1; f()`:                            `1:11: error: expected the end of the file, got "f"`,
		"\x1bLua\x00\x00":                          `1:1: error: this is not a text file: it holds zero bytes (if it is text, save it as UTF-8)`,
	} {
		if chunk, found := parse(text); chunk != nil || found[0].Code != diag.Syntax || found[0].String() != "a.lua:"+want {
			t.Errorf("%s\n got %v\nwant %s", text, found, want)
		}
	}
}

func TestNestingIsReadUpToTheLimitAndRefusedPastIt(t *testing.T) {
	for _, shape := range [][4]string{{"t = ", "{", "1", "}"}, {"t = ", "{", "", "}"}, {"t = ", "(", "1", ")"}, {"t = ", "- ", "1", ""}, {"", "do ", "", "end "}} {
		for depth, want := range map[int]int{256: 0, 257: 1, 1e5: 1} {
			_, found := parse(shape[0] + strings.Repeat(shape[1], depth) + shape[2] + strings.Repeat(shape[3], depth))
			if len(found) != want || (want > 0 && found[0].Code != diag.Limit) {
				t.Errorf("%q, %d deep, gave %v", shape, depth, found)
			}
		}
	}
}

func TestEachFieldOfATableKeepsItsKeyAndItsSpan(t *testing.T) {
	const text = `t = { a --[[ note ]] = 1, "x"; ['b\x21'] = {}, [7] = f(), [k] = 2, a == 1 }`
	chunk, found := parse(text)
	if chunk == nil {
		t.Fatal(found)
	}
	var got []string
	body := &chunk.Nodes[chunk.Functions[0].Body]
	target := &chunk.Nodes[chunk.Nodes[body.First].First]
	for e := range chunk.Entries(&chunk.Nodes[target.Next]) {
		got = append(got, fmt.Sprintf("%s|%d|%s|%s", e.Name, e.Position, text[e.Key.Start:e.Key.End], text[e.Span.Start:e.Span.End]))
	}
	want := []string{`a|0|a|a --[[ note ]] = 1`, `|1||"x"`, `b!|0|'b\x21'|['b\x21'] = {}`, `|7||[7] = f()`, `|0||[k] = 2`, `|2||a == 1`}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestALongStringHasTheSameTextWhateverEndsItsLines(t *testing.T) {
	chunk, _ := parse("return [[\r\na\r\nb]]")
	if got := chunk.Text(&chunk.Nodes[1]); got != "a\nb" {
		t.Errorf("got %q", got)
	}
}

func TestAnyRunOfTokensGivesATreeOrOneFinding(t *testing.T) {
	tokens := strings.Fields(`a _ENV 1 0x "s" '\ "\u{ [[ ]] [= -- ( ) { } [ ] = , ; . : :: ... - # < > const local function end if then for in do repeat until goto return`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		words := make([]string, random.IntN(8))
		for i := range words {
			words[i] = tokens[random.IntN(len(tokens))]
		}
		if chunk, found := parse(strings.Join(words, " ")); (chunk == nil) != (len(found) == 1) {
			t.Fatalf("%q gave %v", words, found)
		}
	}
}
