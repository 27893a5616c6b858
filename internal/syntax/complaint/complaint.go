// Package complaint words syntax errors for every parser. It looks at the text
// where a parser gave up, and names the everyday causes that a grammar cannot.
package complaint

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// Hints that more than one parser gives.
const (
	QuoteText = "if this is text, put it in quotes"
	Backslash = `in a path, write / or \\ for each \`
)

// TooDeep reports nesting past the limit.
func TooDeep(at diag.Location) diag.Diagnostic {
	return diag.Errorf(diag.Limit, at, "nested more than %d levels deep", value.MaxDepth)
}

// TooMany reports a file that has more values than the limit.
func TooMany(source *diag.Source) diag.Diagnostic {
	return diag.Errorf(diag.Limit, diag.InFile(source.Name), "this file has more than %d values", value.MaxValues).WithHint("split it into several files")
}

// At returns a syntax error for the word at an offset. A more telling cause
// replaces the message or the hint. hopeless is set if the file is not text.
func At(source *diag.Source, offset int, message, hint string) (d diag.Diagnostic, hopeless bool) {
	text := source.Text
	offset = characterStart(text, min(offset, len(text)))
	if bytes.IndexByte(text, 0) >= 0 && (offset < 4 || bytes.Count(text, []byte{0}) > 1) {
		return diag.Errorf(diag.Syntax, diag.InFile(source.Name), "this is not a text file: it holds zero bytes").
			WithHint("if it is text, save it as UTF-8"), true
	}
	char, size := utf8.DecodeRune(text[offset:])
	if char == utf8.RuneError && size == 1 {
		at := source.Locate(diag.Span{Start: offset, End: offset + 1})
		return diag.Errorf(diag.Syntax, at, "this is not UTF-8 text (byte 0x%02X)", text[offset]).
			WithHint("save the file as UTF-8"), true
	}
	d = diag.Errorf(diag.Syntax, source.Locate(word(text, offset)), "%s", message)
	if d.Hint = cause(text, offset, char); d.Hint == "" {
		d.Hint = hint
	}
	if d.Hint == "" && unicode.IsLetter(char) {
		d.Hint = QuoteText
	}
	return d, false
}

// characterStart returns where the character that holds an offset begins, since a parser may point at any of its bytes.
func characterStart(text []byte, offset int) int {
	for start := max(offset-utf8.UTFMax+1, 0); start < offset; start++ {
		if _, size := utf8.DecodeRune(text[start:]); start+size > offset {
			return start
		}
	}
	return offset
}

var (
	decimalComma = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[=:]\s*[-+]?\d+,\d`) })
	conflictMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(<{7}|={7}|>{7})`) })
)

func cause(text []byte, offset int, char rune) string {
	const reach = 24
	lineStart := bytes.LastIndexByte(text[:offset], '\n') + 1
	nearby := text[max(lineStart, offset-reach):min(offset+2, len(text))]
	switch {
	case conflictMark().Match(text[lineStart:]):
		return "this line is a merge conflict marker; resolve the conflict"
	case bytes.HasPrefix(text[offset:], []byte("```")):
		return "this line is a Markdown code fence; delete it, and the one at the end"
	case strings.ContainsRune(curlyQuotes, char), char == '\n' && bytes.ContainsAny(nearby, curlyQuotes):
		return straightQuotes
	case decimalComma().Match(nearby):
		return DecimalPoint
	case char == '.' && offset+1 < len(text) && unicode.IsDigit(rune(text[offset+1])):
		return "a number has at most one point, with a digit on each side, as in 0.5"
	case char == '−' || char == '–':
		return "type a plain - for a minus sign"
	case char == '\r' && !bytes.HasPrefix(text[offset:], []byte("\r\n")):
		return "lines must end in LF or CRLF, not in CR alone"
	case char > unicode.MaxASCII && (unicode.IsSpace(char) || unicode.Is(unicode.Cf, char)):
		return fmt.Sprintf("there is an invisible character here (%U); delete it", char)
	default:
		return ""
	}
}

// word returns the run of letters and digits around an offset, or else the one character there.
func word(text []byte, offset int) diag.Span {
	inWord := func(i int) bool {
		return text[i] < utf8.RuneSelf && (text[i] == '_' || unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])))
	}
	span := diag.Span{Start: offset, End: offset}
	for span.End < len(text) && inWord(span.End) {
		span.End++
	}
	if span.End > offset {
		for span.Start > 0 && inWord(span.Start-1) {
			span.Start--
		}
	} else if char, size := utf8.DecodeRune(text[offset:]); char != '\n' && char != '\r' {
		span.End += size
	}
	return span
}
