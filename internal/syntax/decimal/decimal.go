// Package decimal reads the short numbers that make up most of a game's content. strconv is a tenth of a check without it.
package decimal

// So many digits, and their power of ten, are both exact in a float64, so one division rounds correctly.
const mostDigits = 15

// Short reads digits with perhaps a minus sign and a point, which a parser has checked. ok is false for any other number.
func Short(text string) (f float64, ok bool) {
	negative := text[0] == '-'
	if negative {
		text = text[1:]
	}
	if len(text) > mostDigits {
		return 0, false
	}
	digits, scale, step := int64(0), 1.0, 1.0
	for _, c := range []byte(text) {
		switch {
		case c-'0' < 10:
			digits, scale = 10*digits+int64(c-'0'), scale*step
		case c == '.':
			step = 10
		default:
			return 0, false
		}
	}
	if f = float64(digits) / scale; negative {
		f = -f
	}
	return f, true
}
