package value

import (
	"cmp"
	"math"
)

// IsFinite reports whether v is a number other than nan and the infinities.
func (v Value) IsFinite() bool {
	return v.Kind() == Int || (v.Kind() == Float && math.Abs(v.Float()) <= math.MaxFloat64)
}

// Compare orders two numbers: exactly if both are Ints, and otherwise as floats.
func Compare(a, b Value) int {
	if a.Kind() == Int && b.Kind() == Int {
		return cmp.Compare(a.Int(), b.Int())
	}
	return cmp.Compare(a.Float(), b.Float())
}

// Equal reports whether a and b hold the same data. Spelling and the order of
// keys do not count, 1 equals 1.0, and nan equals itself.
func Equal(a, b Value) bool {
	switch {
	case a.IsNumber() && b.IsNumber():
		return Compare(a, b) == 0
	case a.Kind() != b.Kind() || a.Len() != b.Len():
		return false
	}
	for x, y := a.First(), b.First(); x.Exists(); x, y = x.Next(), y.Next() {
		counterpart := y
		if x.Key() != y.Key() {
			counterpart = b.Get(x.Key())
		}
		if !Equal(x, counterpart) {
			return false
		}
	}
	return a.Bool() == b.Bool() && a.Text() == b.Text()
}
