package complaint

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/tenon/tenon/diag"
)

// The hints for what word processors and other languages' keyboards type.
const (
	DecimalPoint   = "write decimals with a point, as in 0.5"
	straightQuotes = `curly quotes do not count; type straight ones, as in "text"`
	curlyQuotes    = "“”‘’„«»"
)

// Slip returns the hint for a fault at a curly quote, or at or just past a decimal comma, and otherwise "".
// It is for languages in which those slips can get past the parser, or whose parser is not Tenon's.
func Slip(text string, at int) string {
	isDigit := func(i int) bool { return i >= 0 && i < len(text) && '0' <= text[i] && text[i] <= '9' }
	inNumber := func(i int) bool { return isDigit(i-1) && isDigit(i+1) && text[i] == ',' }
	switch char, _ := utf8.DecodeRuneInString(text[min(at, len(text)):]); {
	case strings.ContainsRune(curlyQuotes, char):
		return straightQuotes
	case inNumber(at) || inNumber(at-1):
		return DecimalPoint
	default:
		return ""
	}
}

// WithSlip gives the hint of [Slip] to a finding that has no other.
func WithSlip(d diag.Diagnostic) diag.Diagnostic {
	d.Hint = cmp.Or(d.Hint, Slip(d.Excerpt.Text, d.Excerpt.Mark.Start))
	return d
}
