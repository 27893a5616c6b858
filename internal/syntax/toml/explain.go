package toml

import (
	"bytes"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/complaint"
)

// rewordings turn the parser's messages, found by how they begin, into ones that say what to do.
var rewordings = []struct{ begins, message, hint string }{
	{"expected keyword", "expected a value", complaint.QuoteText},
	{"strings must be quoted", "expected a number", complaint.QuoteText},
	{"unexpected character", "expected a value", ""},
	{"expected value", "expected a value", ""},
	{"basic strings cannot have new lines", "this string is not closed", `add the closing "`},
	{"unterminated basic string", "this string is not closed", `add the closing "`},
	{"literal strings cannot have new lines", "this string is not closed", "add the closing '"},
	{"unterminated literal string", "this string is not closed", "add the closing '"},
	{"invalid escape character", "unknown escape in a string", complaint.Backslash},
	{"invalid hexadecimal digit", "a Unicode escape needs hexadecimal digits", complaint.Backslash},
	{"unicode escape sequence is too short", "a Unicode escape needs more digits", complaint.Backslash},
	{"invalid character at start of key", "expected a key", "a key with more than letters, digits, _ and - needs quotes"},
	{"expected '=' after key", `expected "=" after the key`, "write key = value, and quote a key that has spaces or accents"},
	{"expected newline but got", "expected the line to end here", "each key = value needs a line of its own"},
	{"expected ',' or ']'", `expected "," or "]"`, "a comma or a closing bracket is missing before this"},
	{"expected ',' or '}'", `expected "," or "}"`, "a comma or a closing brace is missing before this"},
	{"expected ']' to close", `expected "]" to close the header`, "quote a name that has spaces or accents"},
	{"array is incomplete", "the file ends inside a list", "add the closing ]"},
	{"inline table is incomplete", "the file ends inside a table", "add the closing }"},
}

// explain words the parser's complaint about the byte at an offset.
// It also reports whether the file is past saving, so that one message is enough.
func explain(source *diag.Source, at int, message string) (d diag.Diagnostic, hopeless bool) {
	if strings.Contains(message, "nested more than") {
		return complaint.TooDeep(source.Locate(diag.Span{Start: at, End: at + 1})), true
	}
	hint := ""
	for _, r := range rewordings {
		if strings.HasPrefix(message, r.begins) {
			message, hint = r.message, r.hint
			break
		}
	}
	if endsLine := at == len(source.Text) || source.Text[at] == '\n' || source.Text[at] == '\r'; endsLine && strings.HasSuffix(message, "header") {
		hint = "add it"
	}
	if bytes.HasPrefix(source.Text[at:], []byte("//")) {
		hint = "TOML comments begin with #"
	}
	return complaint.At(source, at, message, hint)
}
