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
			d, rest = readDirective(rest)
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

func (d directive) apply(a vm.Args, i int) string {
	switch d.verb {
	case 'd', 'i':
		return d.sprint('d', a.Int(i))
	case 'x', 'X', 'o':
		return d.sprint(d.verb, uint64(a.Int(i)))
	case 'e', 'E', 'f', 'F', 'g', 'G', 'a', 'A':
		return d.float(a.Number(i).Float())
	case 'c':
		return d.pad(string([]byte{byte(a.Int(i))}))
	case 's', 'p':
		text := a.ToString(a.Get(i))
		if d.precision >= 0 {
			text = text[:min(d.precision, len(text))]
		}
		return d.pad(text)
	case 'q':
		return literal(a, i)
	default:
		a.Raisef("invalid conversion '%%%c' to 'format'", d.verb)
		return ""
	}
}

func (d directive) sprint(verb byte, number any) string {
	pattern := "%" + d.flags
	if d.width > 0 {
		pattern += strconv.Itoa(d.width)
	}
	if d.precision >= 0 {
		pattern += "." + strconv.Itoa(d.precision)
	}
	return fmt.Sprintf(pattern+string(verb), number)
}

func (d directive) float(f float64) string {
	const usualPrecision = 6
	switch {
	case math.IsInf(f, 0) || math.IsNaN(f):
		return d.pad(vm.Float(f).String())
	case d.verb == 'a' || d.verb == 'A':
		// Go pads the exponent to two digits, and C does not.
		return strings.NewReplacer("+0", "+", "p-0", "p-", "P-0", "P-").Replace(d.sprint(d.verb+'x'-'a', f))
	case d.precision < 0:
		d.precision = usualPrecision
	}
	return d.sprint(d.verb, f)
}

// pad counts bytes, where fmt would count characters.
func (d directive) pad(text string) string {
	padding := strings.Repeat(" ", max(d.width-len(text), 0))
	if strings.Contains(d.flags, "-") {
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
