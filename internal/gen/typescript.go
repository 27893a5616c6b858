package gen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

type tsPrinter struct {
	printer
	*model
	plainKey *regexp.Regexp
}

func generateTypeScript(src Source) ([]File, error) {
	p := &tsPrinter{model: newModel(src, true), plainKey: regexp.MustCompile(`^[A-Za-z_]\w*$`)}
	// The file's own code needs these of the language's globals.
	p.name("Array", "BigInt", "Error", "JSON", "Number", "Object", "Partial", "Pick", "Record", "RegExp", "String")
	p.line("// %s\n", Mark)
	p.runtime("ts.txt")
	for _, d := range p.decls {
		p.line("")
		p.doc("", d.Doc)
		switch {
		case d.isEnum():
			p.line("export type %s = %s;", d.ident, tsValues(d.Values))
		case d.Kind == schema.KindTagged:
			p.line("export type %s = %s;", d.ident, strings.Join(d.variantIdents(), " | "))
		default:
			p.record(d)
		}
	}
	return []File{{"content.ts", p.String()}}, nil
}

func (p *tsPrinter) doc(indent, text string) {
	if text = strings.Join(lines(text), " "); text != "" {
		p.line("%s/** %s */", indent, strings.ReplaceAll(text, "*/", `*\/`))
	}
}

func (p *tsPrinter) key(name string) string {
	if p.plainKey.MatchString(name) {
		return name
	}
	return value.Of(name).String()
}

func (p *tsPrinter) record(d *decl) {
	p.line("export interface %s {", d.ident)
	if d.union != nil {
		p.line("  %s: %s;", p.key(d.union.Tag), value.Of(d.tagValue))
	}
	defaults := value.NewTable()
	var keys []value.Value
	for _, field := range d.fields() {
		optional := "?"
		if isAlwaysThere(field) {
			optional = ""
		}
		p.doc("  ", fieldDoc(field))
		p.line("  %s%s: %s;", p.key(field.Name), optional, p.typeOf(field.Type))
		if v := defaultOf(field); v.Exists() {
			keys = append(keys, value.Of(field.Name))
			defaults.Add(field.Name).Set(v)
		}
	}
	if len(d.Fields) == 0 {
		p.line("  [key: string]: unknown;")
	}
	if p.line("}"); len(keys) > 0 {
		p.line("\n/** The schema's defaults for {@link %s}. */\nexport function default%[1]s(): Pick<%[1]s, %s> {", d.ident, tsValues(keys))
		p.line("  return parse(%s);\n}", tsQuoted(jsonText(defaults)))
	}
}

// tsQuoted prefers single quotes, in which JSON reads as it is.
func tsQuoted(text string) string {
	if strings.ContainsAny(text, "'\\\u2028\u2029") {
		return value.Of(text).String()
	}
	return "'" + text + "'"
}

func tsValues(values []value.Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		if texts[i] = v.String(); v.Int() > value.MaxExactInt-1 || v.Int() < 1-value.MaxExactInt {
			texts[i] += "n"
		}
	}
	return strings.Join(texts, " | ")
}

func (p *tsPrinter) typeOf(t *schema.Type) string {
	if d := p.byType[t]; d != nil {
		return d.ident
	}
	switch {
	case len(t.Values) > 0:
		return tsValues(t.Values)
	case t.Kind == schema.KindInt && t.Bits == 64:
		return "number | bigint"
	}
	switch t.Kind {
	case schema.KindNull:
		return "null"
	case schema.KindBool:
		return "boolean"
	case schema.KindString, schema.KindHost:
		return "string"
	case schema.KindInt, schema.KindFloat:
		return "number"
	case schema.KindVector, schema.KindColor:
		return "[" + strings.Join(fieldNames(t.Fields), ": number, ") + ": number]"
	case schema.KindList:
		if elem := p.typeOf(t.Elem); strings.Contains(elem, "|") {
			return "(" + elem + ")[]"
		}
		return p.typeOf(t.Elem) + "[]"
	case schema.KindMap:
		return fmt.Sprintf("Record<string, %s>", p.typeOf(t.Elem))
	case schema.KindRecord:
		return "Record<string, unknown>"
	case schema.KindUnion:
		var names []string
		for _, variant := range t.Variants {
			names = append(names, p.typeOf(variant))
		}
		return strings.Join(slices.Compact(names), " | ")
	default:
		return "unknown"
	}
}
