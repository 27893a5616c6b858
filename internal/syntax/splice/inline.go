package splice

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// inlineChange is all that changes between one pair of brackets. It is worked out at once, since entries share commas.
type inlineChange struct {
	gone      map[value.Value]bool
	additions []inlineAddition
}

type inlineAddition struct {
	// table is the container, or a table that its dotted keys make.
	table value.Value
	addition
}

func (w *writer) inlineChange(container value.Value) *inlineChange {
	if w.inline[container] == nil {
		w.inline[container] = &inlineChange{gone: map[value.Value]bool{}}
		w.inlineOrder = append(w.inlineOrder, container)
	}
	return w.inline[container]
}

// entry is one member between brackets, from its key to the end of its value.
type entry struct {
	diag.Span
	value value.Value
	// comma is where the comma after it is, or 0.
	comma int
}

func (e entry) endWithComma() int { return max(e.End, e.comma+1) }

func (f *file) entries(container value.Value) []entry {
	var entries []entry
	for member := range container.Members() {
		eachEntry(member, func(v value.Value) { entries = append(entries, entry{Span: v.Span(), value: v}) })
	}
	slices.SortFunc(entries, func(a, b entry) int { return a.End - b.End })
	at := container.Span().Start + 1
	for i := range entries {
		entries[i].Start = f.nextToken(at)
		if at = f.nextToken(entries[i].End); f.text[at] == ',' {
			entries[i].comma = at
			at++
		}
	}
	return entries
}

// nextToken skips blanks and comments.
func (f *file) nextToken(offset int) int {
	for {
		switch rest := f.text[offset:]; {
		case rest[0] <= ' ':
			offset++
		case bytes.HasPrefix(rest, []byte("/*")):
			offset += 2 + bytes.Index(rest[2:], []byte("*/")) + 2
		case rest[0] == '#' || rest[0] == '/':
			offset = f.nextLine(offset)
		default:
			return offset
		}
	}
}

func (f *file) beginsLine(offset int) bool {
	before := bytes.TrimRight(f.text[:offset], " \t")
	return len(before) == 0 || before[len(before)-1] == '\n'
}

// lineEnd returns where the line ends, if nothing but a line comment follows offset on it.
func (f *file) lineEnd(offset int) (end int, ok bool) {
	rest := bytes.TrimLeft(f.text[offset:], " \t")
	if rest[0] != '\r' && rest[0] != '\n' && rest[0] != '#' && !bytes.HasPrefix(rest, []byte("//")) {
		return offset, false
	}
	return offset + len(bytes.TrimRight(f.text[offset:f.nextLine(offset)], "\r\n")), true
}

func (w *writer) editInline(container value.Value, change *inlineChange) {
	entries := w.survey(container).entries()
	var anchor *entry
	for i := len(entries) - 1; i >= 0 && anchor == nil; i-- {
		if !change.gone[entries[i].value] {
			anchor = &entries[i]
		}
	}
	if anchor == nil && !strings.ContainsAny(container.Raw(), "#/") {
		w.refill(container, change)
		return
	}
	for v := range change.gone {
		at, _ := slices.BinarySearchFunc(entries, v.Span().End, func(e entry, end int) int { return e.End - end })
		w.cutEntry(entries[at], anchor != nil && entries[at].Start > anchor.Start)
	}
	if anchor == nil {
		w.out = append(w.out, insert(container.Span().Start+1, strings.Join(w.spellAll(container, change, "", false), ", ")))
		return
	}
	w.appendAfter(*anchor, container, change, entries[len(entries)-1].comma > 0)
}

// cutEntry takes out an entry with its comma, and with its line if it has that to itself.
func (w *writer) cutEntry(e entry, amongLast bool) {
	start, end := e.Start, e.endWithComma()
	if e.comma > 0 && len(bytes.Trim(w.text[e.End:e.comma], " \t")) > 0 {
		w.out, end = append(w.out, cut(e.comma, e.comma+1)), e.End
	}
	switch _, endsLine := w.lineEnd(end); {
	case endsLine && w.beginsLine(start):
		start, end = w.lineStart(start), w.nextLine(end)
	case amongLast || endsLine:
		start = len(bytes.TrimRight(w.text[:start], " \t"))
	default:
		end = len(w.text) - len(bytes.TrimLeft(w.text[end:], " \t"))
	}
	w.out = append(w.out, cut(start, end))
}

// appendAfter adds the new entries after the last that stays, and leaves a comma at the end only if one was there.
func (w *writer) appendAfter(anchor entry, container value.Value, change *inlineChange, trailingComma bool) {
	ownLines := w.beginsLine(anchor.Start)
	newline := w.newline + w.indent(anchor.Start)
	texts := w.spellAll(container, change, newline, ownLines)
	if ownLines && len(texts) > 0 {
		if anchor.comma == 0 {
			w.out = append(w.out, insert(anchor.End, ","))
		}
		text := newline + strings.Join(texts, ","+newline)
		if trailingComma {
			text += ","
		}
		end, _ := w.lineEnd(anchor.endWithComma())
		w.out = append(w.out, insert(end, text))
		return
	}
	if len(texts) > 0 {
		w.out = append(w.out, insert(anchor.End, ", "+strings.Join(texts, ", ")))
	}
	if anchor.comma > 0 && !trailingComma {
		w.out = append(w.out, cut(anchor.comma, anchor.comma+1))
	}
}

// refill writes anew what is between brackets that keep no entry and no comment.
func (w *writer) refill(container value.Value, change *inlineChange) {
	span := container.Span()
	opening, separator, closing := "", ", ", ""
	laidOut := isMultiline(container.Raw()) || (!w.toml && container.Kind() == value.Table && w.beginsLine(container.KeySpan().Start) && container != w.root)
	if laidOut {
		closing = w.newline + w.indent(span.Start)
		opening = closing + w.indentStep()
		separator = "," + opening
	} else if w.toml && container.Kind() == value.Table {
		opening, closing = " ", " "
	}
	s := cut(span.Start+1, span.End-1)
	if texts := w.spellAll(container, change, opening, laidOut); len(texts) > 0 {
		s.text = opening + strings.Join(texts, separator) + closing
	}
	w.out = append(w.out, s)
}

// indentStep is what the file indents by.
func (w *writer) indentStep() string {
	if step := w.indent(w.root.First().Span().Start); step != "" {
		return step
	}
	return "  "
}

func (w *writer) spellAll(container value.Value, change *inlineChange, newline string, laidOut bool) []string {
	texts := make([]string, len(change.additions))
	for i, a := range change.additions {
		switch texts[i] = w.spell(a.value, newline, laidOut); {
		case container.Kind() == value.List:
		case w.toml:
			texts[i] = string(withKey(w.keyPath(container, a.table), a.key)) + " = " + texts[i]
		default:
			texts[i] = value.Of(a.key).String() + ": " + texts[i]
		}
	}
	return texts
}
