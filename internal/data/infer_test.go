package data_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/internal/data"
	"github.com/tenon/tenon/internal/property"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/value"
)

func table(t *rapid.T, keys []string, member func() string) string {
	var members []string
	for _, key := range rapid.SliceOfNDistinct(rapid.SampledFrom(keys), 0, 4, rapid.ID).Draw(t, "keys") {
		members = append(members, fmt.Sprintf("%q: %s", key, member()))
	}
	return "{" + strings.Join(members, ", ") + "}"
}

func list(t *rapid.T, member func() string) string {
	members := make([]string, rapid.IntRange(0, 7).Draw(t, "length"))
	for i := range members {
		members[i] = member()
	}
	return "[" + strings.Join(members, ", ") + "]"
}

func record(t *rapid.T, depth int) string {
	text := table(t, []string{"id", "a", "b c", "fields", "color", "", "é|x", "$schema"}, func() string { return anything(t, depth+1) })
	if tag := rapid.SampledFrom([]string{"", `"x"`, `"y"`, `"x"`, `"y z"`}).Draw(t, "tag"); tag != "" {
		return strings.Replace(`{"type": `+tag+", "+text[1:], ", }", "}", 1)
	}
	return text
}

func anything(t *rapid.T, depth int) string {
	switch choice := rapid.IntRange(0, 5).Draw(t, "kind"); {
	case choice == 4 && depth < 3:
		return list(t, func() string { return anything(t, depth+1) })
	case choice == 5 && depth < 3:
		return record(t, depth)
	default:
		return rapid.SampledFrom([]string{`"p"`, `"q"`, `""`, "1", "2", "1.0", "0.5", "1e40", "9007199254740993", "true", "null", "[0.5, 1]"}).Draw(t, "scalar")
	}
}

func TestDataPassesTheSchemaThatWasInferredFromIt(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		files := fstest.MapFS{}
		var roots []value.Value
		var shown []string
		for i := range rapid.IntRange(1, 3).Draw(t, "files") {
			one := func() string { return record(t, 0) }
			text := []func() string{
				one,
				func() string { return list(t, one) },
				func() string { return table(t, []string{"p", "q", "r", "a", "1"}, one) },
				func() string { return `{"things": ` + list(t, one) + "}" },
			}[rapid.IntRange(0, 3).Draw(t, "holding")]()
			name := fmt.Sprintf("data/%d.json", i)
			root, _, _ := new(syntax.Reader).ParseBytes(name, []byte(text), syntax.JSON)
			files[name], roots, shown = &fstest.MapFile{Data: []byte(text)}, append(roots, root), append(shown, text)
		}
		draft, found := data.Infer("color", "", roots)
		if len(found) > 0 {
			t.Fatal(found)
		}
		files["schemas/records/a.toml"] = &fstest.MapFile{Data: []byte(draft.Text)}
		settings := ""
		for _, root := range roots {
			layout := draft.Layouts[root]
			settings += fmt.Sprintf("[[data]]\nfiles = [%q]\nspec = %q\nat = %q\nholds = %q\n", root.Doc().Source().Name, draft.Name, layout.At, layout.Holds)
		}
		files["tenon.toml"] = &fstest.MapFile{Data: []byte(settings)}
		if report, err := tenon.Check(t.Context(), files, tenon.Options{}); err != nil || len(report.Diagnostics) > 0 {
			t.Fatalf("%s\n%s\n%s\n%v %v", strings.Join(shown, "\n"), draft.Text, settings, report, err)
		}
	})
}
