package splice_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenon/tenon/internal/conformance"
	"github.com/tenon/tenon/internal/property"
	"github.com/tenon/tenon/internal/syntax/splice"
	"github.com/tenon/tenon/value"
)

func TestRandomEditsToRandomDocuments(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		for range 10 {
			a := author{t: t, json: rapid.Bool().Draw(t, "json")}
			text := a.document()
			if rapid.Bool().Draw(t, "no final line end") {
				text = strings.TrimSpace(text)
			}
			if rapid.Bool().Draw(t, "CRLF") {
				text = strings.ReplaceAll(text, "\n", "\r\n")
			}
			editAtRandom(t, text)
		}
	})
}

func TestRandomEditsToTheValidTOMLCases(t *testing.T) {
	var texts []string
	for _, file := range conformance.TOMLCases(t, "valid") {
		texts = append(texts, string(conformance.Read(t, file)))
	}
	property.Check(t, func(t *rapid.T) {
		for i := rapid.IntRange(0, 9).Draw(t, "first"); i < len(texts); i += 10 {
			editAtRandom(t, texts[i])
		}
	})
}

// author writes documents in every spelling that the formats have.
type author struct {
	t     *rapid.T
	json  bool
	names int
}

func (a *author) pick(options ...string) string {
	return rapid.SampledFrom(options).Draw(a.t, "choice")
}
func (a *author) upTo(most int) int { return rapid.IntRange(0, most).Draw(a.t, "count") }

func (a *author) key() string {
	a.names++
	if a.json {
		return fmt.Sprintf(`"k%d"`, a.names)
	}
	return fmt.Sprintf(a.pick("k%d", "k%d", `"ké %d"`, "'k.%d'"), a.names)
}

func (a *author) gap() string {
	a.names++
	if a.json {
		return a.pick("", " ", " ", "\n  ", "\n  ", fmt.Sprintf(" // note%d ,]\n  ", a.names), fmt.Sprintf(" /* note%d */ ", a.names))
	}
	return a.pick("", " ", " ", "\n  ", "\n  ", fmt.Sprintf(" # note%d ,]\n  ", a.names))
}

func (a *author) inline(depth int, kind string) string {
	if kind == "scalar" || depth > 2 {
		return a.pick("1", "0.570710678118", "1.50", "1e3", "true", `"a, #b"`, `"//]}"`)
	}
	text := kind[:1]
	for i, count := 0, a.upTo(3); i < count; i++ {
		if text += a.gap(); kind == "{}" && a.json {
			text += a.key() + ": "
		} else if kind == "{}" {
			text += a.pick("", "", "d.", "d . e.") + a.key() + " = "
		}
		text += a.inline(depth+1, a.pick("scalar", "scalar", "[]", "{}"))
		if i < count-1 || a.upTo(3) == 0 {
			text += a.pick("", "", "", a.gap()) + ","
		}
	}
	return text + a.gap() + kind[1:]
}

func (a *author) statements() (text string) {
	for range a.upTo(3) {
		a.names++
		text += a.pick("", "", "  ", "\n", fmt.Sprintf("# note%d\n", a.names)) + a.pick("", "", "d.", "d.e.") + a.key() + " = " +
			a.pick(a.inline(0, a.pick("scalar", "[]", "{}")), "'''\n[x]\n# y'''") + a.pick("\n", "\n", " # end\n")
	}
	return text
}

func (a *author) tables(path string, depth int) (text string) {
	for range a.upTo(3 - depth) {
		inner := path + a.key()
		lead := a.pick("", "\n", "\n# lead\n")
		switch a.pick("header", "header", "late", "implied", "list") {
		case "header":
			text += lead + "[" + inner + "]\n" + a.statements() + a.tables(inner+".", depth+1)
		case "late":
			text += a.tables(inner+".", depth+1) + lead + "[ " + inner + " ] # late\n" + a.statements()
		case "implied":
			text += a.tables(inner+".", depth+1)
		default:
			for range 1 + a.upTo(1) {
				text += lead + "[[" + inner + "]]\n" + a.statements() + a.tables(inner+".", depth+1)
			}
		}
	}
	return text
}

func (a *author) document() string {
	if a.json {
		return a.inline(0, "{}") + "\n"
	}
	return a.statements() + a.tables("", 0)
}

func plain(v value.Value) any {
	switch v.Kind() {
	case value.Table:
		table := map[string]any{}
		for member := range v.Members() {
			table[member.Key()] = plain(member)
		}
		return table
	case value.List:
		list := []any{}
		for member := range v.Members() {
			list = append(list, plain(member))
		}
		return list
	default:
		return v
	}
}

// editor makes random changes to a plan, and the same to plain Go data.
type editor struct {
	t    *rapid.T
	plan *splice.Plan
	// untouched are the scalars that no change reaches, and mayVanish the spans of what is removed or replaced.
	untouched []value.Value
	mayVanish []string
	odds      int
}

func (e *editor) newValue() value.Value {
	v := parse(e.t, "v = "+rapid.SampledFrom([]string{"7", `"né\nw"`, "[1, [2]]", "[]", "{}", "{ p = 1, q = { r = 2.50 } }"}).Draw(e.t, "value")).Get("v")
	if v.Kind() == value.Table && rapid.Bool().Draw(e.t, "as a section") {
		v.SetStyle(value.Header)
	}
	return v
}

func (e *editor) forget(v value.Value) {
	text := v.Doc().Source().Text
	start, end := min(v.Span().Start, max(v.KeySpan().Start, 1)), v.Span().End
	for id := range v.Doc().Len() {
		for inner := v.Doc().Value(id); inner.Exists(); inner = inner.Parent() {
			if inner == v {
				start, end = min(start, v.Doc().Value(id).Span().Start), max(end, v.Doc().Value(id).Span().End)
			}
		}
	}
	if v.KeySpan().End > 0 {
		start = max(start, min(v.KeySpan().Start, v.Span().Start))
	} else {
		start = v.Span().Start
	}
	rest, _, _ := strings.Cut(string(text[end:]), "\n")
	e.mayVanish = append(e.mayVanish, string(text[start:end])+rest)
}

func (e *editor) edit(v value.Value) any {
	if v.Kind() != value.Table && v.Kind() != value.List {
		e.untouched = append(e.untouched, v)
		return v
	}
	table, list := map[string]any{}, []any{}
	keep := func(key string, data any) { table[key], list = data, append(list, data) }
	for member := range v.Members() {
		switch choice := rapid.IntRange(0, e.odds).Draw(e.t, "change"); {
		case choice == 1:
			e.plan.Remove(member)
			e.forget(member)
		case choice == 2 && (v.Kind() == value.Table || v.Style() == value.Inline):
			with := e.newValue()
			e.plan.Replace(member, with)
			e.forget(member)
			keep(member.Key(), plain(with))
		case choice == 3 && v.Kind() == value.Table:
			key := fmt.Sprint("new name ", member.ID())
			e.plan.Rename(member, key)
			keep(key, e.edit(member))
		default:
			keep(member.Key(), e.edit(member))
		}
	}
	for i := 0; rapid.IntRange(0, e.odds).Draw(e.t, "add") == 1 && i < 2; i++ {
		key, with := "", e.newValue()
		if v.Kind() == value.Table {
			key = fmt.Sprint("added", i)
		} else if v.Style() == value.Header && with.Kind() != value.Table {
			continue
		}
		e.plan.Add(v, key, with)
		keep(key, plain(with))
	}
	if v.Kind() == value.List {
		return list
	}
	return table
}

func editAtRandom(t *rapid.T, text string) {
	root := parse(t, text)
	text = string(root.Doc().Source().Text)
	e := editor{t: t, plan: splice.New(root), odds: rapid.SampledFrom([]int{5, 12, 40}).Draw(t, "odds")}
	want := value.Of(e.edit(root))
	after, err := e.plan.Apply()
	result := string(after.Doc().Source().Text)
	fail := func(why any) { t.Fatalf("%v\n--- before\n%s\n--- after\n%s\n--- want\n%s", why, text, result, want) }
	if err != nil || !value.Equal(after, want) {
		fail(err)
	}
	if strings.Count(text, "\n") == strings.Count(text, "\r\n") && strings.Contains(text, "\n") && strings.Count(result, "\n") != strings.Count(result, "\r\n") {
		fail("a line end is not CRLF")
	}
	for _, edit := range e.plan.Edits() {
		for _, v := range e.untouched {
			if edit.Span.Start < v.Span().End && edit.Span.End > v.Span().Start {
				fail("an edit reaches " + v.Path())
			}
		}
	}
	for word := range strings.FieldsSeq(text) {
		inside := func(span string) bool { return slices.Contains(strings.Fields(span), word) }
		if strings.HasPrefix(word, "note") && !slices.Contains(strings.Fields(result), word) && !slices.ContainsFunc(e.mayVanish, inside) {
			fail("lost the comment " + word)
		}
	}
}
