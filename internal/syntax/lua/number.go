package lua

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// ParseNumber reads a numeral with an optional sign. kind is Int or Float, and
// bits is the number in that form; or kind is Nil if text is no numeral.
func ParseNumber(text string) (kind Kind, bits uint64) {
	digits := text
	if text != "" && (text[0] == '-' || text[0] == '+') {
		digits = text[1:]
	}
	if digits == "" || (!isDigit(digits[0]) && digits[0] != '.') || strings.IndexByte(digits, '_') >= 0 {
		return Nil, 0
	}
	if len(digits) > 2 && digits[0] == '0' && digits[1]|0x20 == 'x' {
		if !strings.ContainsAny(digits, ".pP") {
			return parseHexInteger(digits[2:], text[0] == '-')
		}
		if !strings.ContainsAny(digits, "pP") {
			text += "p0"
		}
	} else if strings.IndexByte(digits, '.') < 0 {
		if integer, err := strconv.ParseInt(text, 10, 64); err == nil {
			return Int, uint64(integer)
		}
	}
	float, err := strconv.ParseFloat(text, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return Nil, 0
	}
	return Float, math.Float64bits(float)
}

// parseHexInteger wraps around where the number is too large, as Lua does.
func parseHexInteger(digits string, negative bool) (kind Kind, bits uint64) {
	for i := range len(digits) {
		digit, err := strconv.ParseUint(digits[i:i+1], 16, 4)
		if err != nil {
			return Nil, 0
		}
		bits = bits<<4 | digit
	}
	if negative {
		bits = -bits
	}
	return Int, bits
}
