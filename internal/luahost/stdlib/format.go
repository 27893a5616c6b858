package stdlib

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tenon/tenon/internal/luahost/vm"
)

// directive is one % of a format, as C's printf reads it.
type directive struct {
	flags     string
	width     int
	precision int // -1 if it is not given
	verb      byte
}

func format(a vm.Args) []vm.Value {
	out, argument := buffer{machine: a.Machine}, 0
	for rest := a.Text(0); rest != ""; {
		literal, after, found := strings.Cut(rest, "%")
		out.add(literal)
		if rest = after; strings.HasPrefix(rest, "%") {
			out.add("%")
			rest = rest[1:]
		} else if found {
			var d directive
			if d, rest = readDirective(after); !d.isValid() {
				a.Raisef("invalid conversion '%%%s' to 'format'", after[:len(after)-len(rest)])
			}
			if argument++; argument >= len(a.Values) {
				a.Refuse(argument, "no value")
			}
			out.add(d.apply(a, argument))
		}
	}
	return a.Return(out.value())
}

func readDirective(text string) (d directive, rest string) {
	rest = strings.TrimLeft(text, "-+ #0")
	d.flags, d.precision = text[:len(text)-len(rest)], -1
	if d.width, rest = twoDigits(rest); strings.HasPrefix(rest, ".") {
		d.precision, rest = twoDigits(rest[1:])
	}
	if rest != "" {
		d.verb, rest = rest[0], rest[1:]
	}
	return d, rest
}

// twoDigits reads as long a width or precision as Lua allows.
func twoDigits(text string) (n int, rest string) {
	for i := 0; i < 2 && text != "" && isDigit(text[0]); i++ {
		n, text = n*10+int(text[0]-'0'), text[1:]
	}
	return n, text
}

// isValid reports whether the verb takes the flags, width and precision that it was given.
func (d directive) isValid() bool {
	only := func(flags string) bool { return strings.Trim(d.flags, flags) == "" }
	switch d.verb {
	case 'd', 'i':
		return only("-+ 0")
	case 'u':
		return only("-0")
	case 'x', 'X', 'o':
		return only("-#0")
	case 'e', 'E', 'f', 'g', 'G', 'a', 'A':
		return true
	case 's':
		return only("-")
	case 'c', 'p':
		return only("-") && d.precision < 0
	default:
		return d == directive{verb: 'q', precision: -1}
	}
}

func (d directive) has(flag string) bool { return strings.Contains(d.flags, flag) }

func (d directive) apply(a vm.Args, i int) string {
	switch d.verb {
	case 'd', 'i', 'u', 'x', 'X', 'o':
		return d.integer(a.Int(i))
	case 'c':
		return d.pad(string([]byte{byte(a.Int(i))}))
	case 's', 'p':
		text := a.ToString(a.Get(i))
		if d != (directive{verb: d.verb, precision: -1}) && strings.Contains(text, "\x00") {
			a.Refuse(i, "string contains zeros")
		}
		if d.precision >= 0 {
			text = text[:min(d.precision, len(text))]
		}
		return d.pad(text)
	case 'q':
		return literal(a, i)
	default:
		return d.float(a.Number(i).Float())
	}
}

func (d directive) integer(n int64) string {
	prefix, digits := "", strconv.FormatUint(uint64(n), 10)
	switch d.verb {
	case 'd', 'i':
		prefix, digits = d.sign(n < 0), strings.TrimPrefix(strconv.FormatInt(n, 10), "-")
	case 'o':
		digits = strconv.FormatUint(uint64(n), 8)
	case 'x', 'X':
		if digits = strconv.FormatUint(uint64(n), 16); d.has("#") && n != 0 {
			prefix = "0x"
		}
	}
	if d.precision >= 0 {
		digits = withZeros(strings.TrimPrefix(digits, "0"), d.precision)
	}
	if d.verb == 'o' && d.has("#") && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return d.number(prefix, digits, d.precision < 0)
}

func (d directive) float(f float64) string {
	const usualPrecision = 6
	prefix, verb := d.sign(math.Signbit(f) && !math.IsNaN(f)), d.verb|('a'-'A')
	if f = math.Abs(f); math.IsInf(f, 0) || math.IsNaN(f) {
		return d.number(prefix, vm.Float(f).String(), false)
	}
	if d.precision < 0 && verb != 'a' {
		d.precision = usualPrecision
	}
	var digits string
	switch {
	case verb == 'a':
		prefix, digits = prefix+"0x", hexadecimal(f, d.precision)
	case verb == 'g' && d.has("#"):
		digits = fmt.Sprintf("%#.*g", max(d.precision, 1), f)
	default:
		digits = strconv.FormatFloat(f, verb, d.precision, 64)
	}
	if d.has("#") && !strings.Contains(digits, ".") {
		end := strings.IndexAny(digits+"e", "ep")
		digits = digits[:end] + "." + digits[end:]
	}
	return d.number(prefix, digits, true)
}

// hexadecimal spells a number that has no sign, without the zero that Go puts before a short exponent.
func hexadecimal(f float64, precision int) string {
	return strings.NewReplacer("0x", "", "p+0", "p+", "p-0", "p-").Replace(strconv.FormatFloat(f, 'x', precision, 64))
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has("+"):
		return "+"
	case d.has(" "):
		return " "
	default:
		return ""
	}
}

// number joins a number's parts at the directive's width, in the case of its verb.
func (d directive) number(prefix, digits string, takesZeros bool) string {
	if takesZeros && d.has("0") && !d.has("-") {
		digits = withZeros(digits, d.width-len(prefix))
	}
	if d.verb <= 'Z' {
		return d.pad(strings.ToUpper(prefix + digits))
	}
	return d.pad(prefix + digits)
}

func withZeros(digits string, length int) string {
	return strings.Repeat("0", max(length-len(digits), 0)) + digits
}

// pad counts bytes, where fmt would count characters.
func (d directive) pad(text string) string {
	padding := strings.Repeat(" ", max(d.width-len(text), 0))
	if d.has("-") {
		return text + padding
	}
	return padding + text
}

// literal spells a value so that Lua reads it back the same.
func literal(a vm.Args, i int) string {
	switch v := a.Get(i); v.Kind() {
	case vm.KindString:
		return quote(a.Machine, v.Text())
	case vm.KindFloat:
		if math.IsNaN(v.Float()) {
			return "(0/0)"
		}
		return strings.Replace(directive{verb: 'a', precision: -1}.float(v.Float()), "inf", "1e9999", 1)
	case vm.KindNil, vm.KindBool, vm.KindInt:
		return v.String()
	default:
		a.Refuse(i, "value has no literal form")
		return ""
	}
}

func quote(m *vm.Machine, text string) string {
	out := buffer{machine: m}
	out.add(`"`)
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\' || c == '\n':
			out.add(`\` + text[i:i+1])
		case isControl(c) && i+1 < len(text) && isDigit(text[i+1]):
			out.add(fmt.Sprintf(`\%03d`, c))
		case isControl(c):
			out.add(`\` + strconv.Itoa(int(c)))
		default:
			out.add(text[i : i+1])
		}
	}
	out.add(`"`)
	return out.text.String()
}
