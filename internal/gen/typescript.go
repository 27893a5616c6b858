package gen

import (
	"strings"

	"github.com/tenon/tenon/internal/typescript"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

type tsPrinter struct {
	printer
	*model
}

func generateTypeScript(src Source) ([]File, error) {
	p := &tsPrinter{model: newModel(src, true)}
	// The file's own code needs these of the language's globals.
	p.name("Array", "BigInt", "Error", "JSON", "Number", "Object", "Partial", "Pick", "Record", "RegExp", "String")
	p.line("// %s\n", Mark)
	p.runtime("ts.txt")
	for _, d := range p.decls {
		p.line("")
		p.doc("", d.Doc)
		switch {
		case d.isEnum():
			p.line("export type %s = %s;", d.ident, typescript.OneOf(d.Values))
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

func (p *tsPrinter) record(d *decl) {
	p.line("export interface %s {", d.ident)
	if d.union != nil {
		p.line("  %s: %s;", typescript.Key(d.union.Tag), typescript.Literal(value.Of(d.tagValue)))
	}
	defaults := value.NewTable()
	var keys []value.Value
	for _, field := range d.fields() {
		p.doc("  ", fieldDoc(field))
		p.line("  %s;", typescript.Names(p.nameOf).Member(field))
		if v := defaultOf(field); v.Exists() {
			keys = append(keys, value.Of(field.Name))
			defaults.Add(field.Name).Set(v)
		}
	}
	if len(d.Fields) == 0 {
		p.line("  [key: string]: unknown;")
	}
	if p.line("}"); len(keys) > 0 {
		p.line("\n/** The schema's defaults for {@link %s}. */\nexport function default%[1]s(): Pick<%[1]s, %s> {", d.ident, typescript.OneOf(keys))
		p.line("  return parse(%s);\n}", tsQuoted(jsonText(defaults)))
	}
}

// tsQuoted prefers single quotes, in which JSON reads as it is.
func tsQuoted(text string) string {
	if strings.ContainsAny(text, "'\\\u2028\u2029") {
		return typescript.Literal(value.Of(text))
	}
	return "'" + text + "'"
}

func (p *tsPrinter) nameOf(t *schema.Type) string {
	if d := p.byType[t]; d != nil {
		return d.ident
	} else if t.Kind == schema.KindInt && t.Bits == 64 && len(t.Values) == 0 {
		return "number | bigint"
	}
	return ""
}
