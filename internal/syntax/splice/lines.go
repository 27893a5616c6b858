package splice

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// The order of the splices that begin at one place.
const (
	rankStatement = 0
	// New headers lie between, the deepest first, since one under [[a]] must precede the next [[a]].
	rankRename = 2 * value.MaxDepth
)

// lastStatement returns the statement of a table, or of its dotted tables, that comes last.
func lastStatement(table value.Value) (last value.Value) {
	for member := range table.Members() {
		eachEntry(member, func(entry value.Value) {
			if entry.Span().End > last.Span().End {
				last = entry
			}
		})
	}
	return last
}

// eachHeader visits the tables at or under v that have a header.
func eachHeader(v value.Value, visit func(value.Value)) {
	if v.Style() == value.Inline {
		return
	}
	if v.Style() == value.Header && v.Kind() == value.Table {
		visit(v)
	}
	for member := range v.Members() {
		eachHeader(member, visit)
	}
}

// blockEnd returns the start of the line after a table's header and statements.
func (f *file) blockEnd(table value.Value) int {
	if end := f.survey(table).lastStatement().Or(table).Span().End; end > 0 {
		return f.nextLine(end)
	}
	return 0
}

// end returns the start of the line after everything that spells a table.
func (f *file) end(table value.Value) int {
	end := f.blockEnd(block(table))
	if table.Style() == value.Inline {
		end = f.blockEnd(block(table.Parent()))
	}
	var last value.Value
	eachHeader(table, func(inner value.Value) {
		if !last.Exists() || inner.Span().Start > last.Span().Start {
			last = inner
		}
	})
	if last.Exists() {
		end = max(end, f.blockEnd(last))
	}
	return end
}

func (w *writer) removeLines(v value.Value) {
	eachEntry(v, func(entry value.Value) {
		w.lines = append(w.lines, diag.Span{Start: w.lineStart(entry.KeySpan().Start), End: w.nextLine(entry.Span().End)})
	})
	eachHeader(v, func(table value.Value) {
		w.lines = append(w.lines, diag.Span{Start: w.lineStart(table.Span().Start), End: w.blockEnd(table)})
	})
}

// cutLines takes out the removed lines, with the blank ones that would be left doubled or dangling.
func (w *writer) cutLines() {
	slices.SortFunc(w.lines, func(a, b diag.Span) int { return a.Start - b.Start })
	for i := 0; i < len(w.lines); {
		run := w.lines[i]
		for i++; i < len(w.lines) && (w.lines[i].Start <= run.End || isBlank(w.text[run.End:w.lines[i].Start])); i++ {
			run.End = max(run.End, w.lines[i].End)
		}
		before := run.Start
		for before > 0 && isBlank(w.text[w.lineStart(before-1):before]) {
			before = w.lineStart(before - 1)
		}
		after := run.End
		for after < len(w.text) && isBlank(w.text[after:w.nextLine(after)]) {
			after = w.nextLine(after)
		}
		if run.End == len(w.text) || (after > run.End && before < run.Start) {
			run.Start = before
		} else if run.Start == 0 {
			run.End = after
		}
		w.out = append(w.out, cut(run.Start, run.End))
	}
}

func (w *writer) addLines(table value.Value, additions []addition) {
	path := w.keyPath(w.root, table)
	if table.Kind() == value.List {
		for _, a := range additions {
			w.insertLines(w.end(table.Last()), w.headerRank(table), appendSection(nil, path, a.value, "[[]]"))
		}
		return
	}
	var statements []string
	prefix, style := w.keyPath(block(table), table), w.survey(table).siblingStyle()
	for _, a := range additions {
		switch headed := style == value.Header && a.value.Style() == value.Header; {
		case headed && a.value.Kind() == value.Table:
			w.insertLines(w.sectionPlace(a.after.Or(table)), w.headerRank(table), appendSection(nil, withKey(path, a.key), a.value, "[]"))
		case headed && a.value.Len() > 0:
			for member := range a.value.Members() {
				w.insertLines(w.sectionPlace(table), w.headerRank(table), appendSection(nil, withKey(path, a.key), member, "[[]]"))
			}
		default:
			statements = appendStatements(statements, withKey(prefix, a.key), a.value, style == value.Dotted)
		}
	}
	if len(statements) > 0 {
		w.addStatements(table, path, statements)
	}
}

func (w *writer) sectionPlace(table value.Value) int {
	if table == w.root {
		return len(w.text)
	}
	return w.survey(table).end()
}

func (w *writer) headerRank(table value.Value) int {
	rank := rankRename - 1
	for ; table.Exists(); table = table.Parent() {
		rank--
	}
	return rank
}

// siblingStyle returns the way in which a table spells the tables in it.
func siblingStyle(table value.Value) value.Style {
	style := value.Header
	if table.Style() == value.Dotted {
		return value.Dotted
	}
	for member := range table.Members() {
		if member.Kind() == value.Table {
			if style = member.Style(); style == value.Header || style == value.Implied {
				return value.Header
			}
		}
	}
	if !table.Parent().Exists() {
		return value.Header
	}
	return style
}

func isSection(v value.Value) bool { return v.Kind() == value.Table && v.Style() == value.Header }

func appendStatements(lines []string, key []byte, v value.Value, dotted bool) []string {
	if !dotted || !isSection(v) || v.Len() == 0 {
		return append(lines, string(key)+" = "+v.Spelt())
	}
	for member := range v.Members() {
		lines = appendStatements(lines, withKey(key, member.Key()), member, dotted)
	}
	return lines
}

// Section spells a table as TOML under the header that the keys make, after a blank line.
func Section(keys []string, table value.Value) string {
	var path []byte
	for _, key := range keys {
		path = withKey(path, key)
	}
	return strings.Join(appendSection(nil, path, table, "[]"), "\n") + "\n"
}

// appendSection appends the lines of a table, each header after a blank line. A table that holds only tables needs no header.
func appendSection(lines []string, path []byte, table value.Value, brackets string) []string {
	var statements []string
	for member := range table.Members() {
		if !isSection(member) {
			statements = appendStatements(statements, withKey(nil, member.Key()), member, false)
		}
	}
	if half := len(brackets) / 2; len(statements) > 0 || table.Len() == 0 || half > 1 {
		lines = append(append(lines, "", brackets[:half]+string(path)+brackets[half:]), statements...)
	}
	for member := range table.Members() {
		if isSection(member) {
			lines = appendSection(lines, withKey(path, member.Key()), member, "[]")
		}
	}
	return lines
}

func (w *writer) addStatements(table value.Value, path []byte, statements []string) {
	last := w.survey(table).lastStatement()
	switch {
	case last.Exists():
		for i := range statements {
			statements[i] = w.indent(last.KeySpan().Start) + statements[i]
		}
		w.insertLines(w.nextLine(last.Span().End), rankStatement, statements)
	case table == w.root:
		w.insertLines(w.firstHeader(table), rankStatement, statements)
	case table.Style() == value.Implied:
		w.insertLines(w.firstHeader(table), rankRename-1, slices.Concat([]string{"[" + string(path) + "]"}, statements, []string{""}))
	default:
		w.insertLines(w.blockEnd(table), rankStatement, statements)
	}
}

// firstHeader returns the start of the first header under a table, or of the comment that leads into it.
func (w *writer) firstHeader(table value.Value) int {
	first := len(w.text)
	eachHeader(table, func(inner value.Value) {
		if inner != table {
			first = min(first, w.lineStart(inner.Span().Start))
		}
	})
	// A line that begins with # can also be the last of a string that spans lines.
	for first > 0 && first < len(w.text) {
		line := bytes.TrimSpace(w.text[w.lineStart(first-1):first])
		if !bytes.HasPrefix(line, []byte("#")) || bytes.Contains(line, []byte(`"""`)) || bytes.Contains(line, []byte(`'''`)) {
			break
		}
		first = w.lineStart(first - 1)
	}
	return first
}

func (w *writer) insertLines(at, rank int, lines []string) {
	if lines[0] == "" && (at == 0 || isBlank(w.text[w.lineStart(at-1):at])) {
		lines = lines[1:]
	}
	s := insert(at, strings.Join(lines, w.newline)+w.newline)
	if s.rank = rank; at > 0 && w.text[at-1] != '\n' {
		// The file has no final line end, and gains none.
		s.text = w.newline + strings.TrimSuffix(s.text, w.newline)
	}
	w.out = append(w.out, s)
}
