package scene

import (
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// outdated is a former name in a query or a path.
type outdated struct {
	at        token
	sort, now string
}

// current returns what a token names now, and notes it if that is by a former name.
func (p *parser) current(r *schema.Renames, sort string, at token) string {
	if now := r.Now(at.text); now != "" {
		p.outdated = append(p.outdated, outdated{at, sort, now})
	}
	return r.Current(at.text)
}

// spelling returns the new name as the query's text must have it.
func (o outdated) spelling(text string) string {
	quote := text[o.at.start : o.at.start+1]
	if !o.at.quoted {
		if !strings.ContainsFunc(o.now, func(c rune) bool { return !isWordChar(c) }) {
			return o.now
		}
		quote = "'"
	}
	if strings.Contains(o.now, quote) {
		quote = strings.Replace(`'"`, quote, "", 1)
	}
	return quote + o.now + quote
}

// outdatedIn reports the former names in a String of a schema file.
func (p *parser) outdatedIn(v value.Value) (found diag.List) {
	// Where escapes stand between the text and its spelling, each fix rewrites the whole string.
	whole, end, plain := "", 0, strings.Index(v.Raw(), p.text) > 0
	for _, o := range p.outdated {
		spelling := o.spelling(p.text)
		whole, end = whole+p.text[end:o.at.start]+spelling, o.at.end
		plain = plain && !strings.ContainsAny(spelling, v.Raw()[:1]+`\`)
	}
	for _, o := range p.outdated {
		d := schema.Outdated(o.sort, o.at.text, o.now)
		d.Location = p.locateIn(v, diag.Span{Start: o.at.start, End: o.at.end})
		if d.Fix = schema.RenameFix(o.now, v.Respell(whole+p.text[end:])); plain {
			d.Fix.Edits[0] = diag.Edit{Location: d.Location, NewText: o.spelling(p.text)}
		}
		found.Add(d)
	}
	return found
}

// namedID is a string in a query that gives the id of a record.
type namedID struct {
	record string
	at     token
}

// queryIDs is a query of a schema file, as it was read.
type queryIDs struct {
	parser *parser
	text   value.Value
}

func (l *Loader) noteNames(p *parser, text value.Value) {
	if l.Diagnostics = append(l.Diagnostics, p.outdatedIn(text)...); len(p.ids) > 0 {
		l.queryIDs = append(l.queryIDs, queryIDs{p, text})
	}
}

// OutdatedIDs reports the former ids of records in the constraints. Only a whole project knows those.
func (l *Loader) OutdatedIDs(former func(record string) *schema.Renames) (found diag.List) {
	for _, q := range l.queryIDs {
		p := &parser{text: q.parser.text}
		for _, id := range q.parser.ids {
			p.current(former(id.record), id.record, id.at)
		}
		found = append(found, p.outdatedIn(q.text)...)
	}
	for _, ref := range l.fixLinks {
		if ids := former(ref.Link.Target); ids.Now(schema.NameOf(ref.Value)) != "" {
			found.Add(ids.ReportText(ref.Link.Target, ref.Value))
		}
	}
	return found
}

// rekeyed reports whether a former key has gone to a migration.
func (c *checker) rekeyed(former *schema.Renames, member value.Value) bool {
	return member.Doc() == c.Root.Doc() && c.rekey.Take(former, member)
}
