package value

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// String returns v as one line of TOML. What TOML lacks is named: null, <function>, <unknown>.
func (v Value) String() string { return string(v.AppendTOML(nil)) }

// AppendTOML appends what String returns.
func (v Value) AppendTOML(out []byte) []byte { return v.appendTOML(out, false) }

// Spelt is String with each number as it was typed, for a value that was read from TOML or JSON.
func (v Value) Spelt() string { return string(v.appendTOML(nil, true)) }

func (v Value) appendTOML(out []byte, spelt bool) []byte {
	if spelt && v.IsNumber() && v.Raw() != "" {
		return append(out, v.Raw()...)
	}
	switch v.Kind() {
	case Bool:
		return strconv.AppendBool(out, v.Bool())
	case Int:
		return strconv.AppendInt(out, v.Int(), 10)
	case Float:
		return appendFloat(out, v.Float())
	case String:
		return appendQuoted(out, v.Text())
	case Time:
		return append(out, v.Text()...)
	case Host:
		return fmt.Appendf(out, "<%s>", v.Text())
	case Unknown:
		return append(out, "<unknown>"...)
	case List, Table:
		return v.appendTOMLMembers(out, spelt)
	default:
		return append(out, "null"...)
	}
}

func (v Value) appendTOMLMembers(out []byte, spelt bool) []byte {
	opening, closing := "[", "]"
	if v.Kind() == Table {
		if opening, closing = "{ ", " }"; v.Len() == 0 {
			return append(out, "{}"...)
		}
	}
	out = append(out, opening...)
	for member := range v.Members() {
		if member.Index() > 0 {
			out = append(out, ", "...)
		}
		if v.Kind() == Table {
			out = append(AppendKey(out, member.Key()), " = "...)
		}
		out = member.appendTOML(out, spelt)
	}
	return append(out, closing...)
}

func appendFloat(out []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(out, "nan"...)
	case math.IsInf(f, 1):
		return append(out, "inf"...)
	case math.IsInf(f, -1):
		return append(out, "-inf"...)
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.AppendFloat(out, f, 'e', -1, 64)
	case f == math.Trunc(f) && size >= 1 && size <= MaxExactInt:
		// A fixed precision would take strconv's slowest path.
		return append(strconv.AppendInt(out, int64(f), 10), ".0"...)
	case f == 0 && !math.Signbit(f):
		return append(out, "0.0"...)
	case f == math.Trunc(f):
		return strconv.AppendFloat(out, f, 'f', 1, 64)
	default:
		return strconv.AppendFloat(out, f, 'f', -1, 64)
	}
}

// AppendKey appends a TOML key, in quotes if it needs them.
func AppendKey(out []byte, key string) []byte {
	if isBareKey(key) {
		return append(out, key...)
	}
	return appendQuoted(out, key)
}

func isBareKey(key string) bool {
	for _, c := range []byte(key) {
		if letter := c | 0x20; (letter < 'a' || letter > 'z') && (c < '0' || c > '9') && c != '_' && c != '-' {
			return false
		}
	}
	return key != ""
}

// appendQuoted appends a string that JSON and TOML both read.
func appendQuoted(out []byte, text string) []byte {
	start := len(out)
	out, _ = jsontext.AppendQuote(out, text) // On bad UTF-8 it writes U+FFFD, which is all that can be done.
	if strings.IndexByte(text, 0x7f) >= 0 {
		out = append(out[:start], bytes.ReplaceAll(out[start:], []byte{0x7f}, []byte(`\u007f`))...)
	}
	return out
}

// Quote returns text in quotes for a message, cut short if it is long.
func Quote(text string) string { return string(appendQuoted(nil, clip(text))) }

func clip(text string) string {
	end := 120
	if len(text) <= end {
		return text
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

// Brief returns v for a message: as String does, but cut short if it is long.
func (v Value) Brief() string {
	if v.Kind() == String {
		return Quote(v.Text())
	}
	return clip(v.String())
}

// Describe says what v is, to follow "got" in a message.
func (v Value) Describe() string {
	switch v.Kind() {
	case Int, Float:
		return "the number " + v.Brief()
	case String:
		return "the string " + v.Brief()
	case Time:
		return "a date or time"
	case List:
		if v.Len() == 0 {
			return "an empty list"
		}
		return "a list of " + strconv.Itoa(v.Len())
	case Table:
		return "a table"
	case Host:
		return "a " + v.Text()
	case Absent:
		return "nothing"
	default:
		return v.String()
	}
}
