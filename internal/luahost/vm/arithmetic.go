package vm

import (
	"cmp"
	"math"

	"github.com/tenon/tenon/internal/syntax/lua"
)

const (
	noInteger = "number has no integer representation"
	// unordered is how NaN compares.
	unordered = 2
)

// operand is a value with the expression that gave it, for an error to name.
type operand struct {
	Value
	node *lua.Node
}

var events = [...]string{
	lua.Add: "__add", lua.Sub: "__sub", lua.Mul: "__mul", lua.Div: "__div", lua.FloorDiv: "__idiv",
	lua.Mod: "__mod", lua.Pow: "__pow", lua.BitAnd: "__band", lua.BitOr: "__bor", lua.Tilde: "__bxor",
	lua.ShiftLeft: "__shl", lua.ShiftRight: "__shr",
}

const (
	arithmeticOn = "perform arithmetic on"
	bitwiseOn    = "perform bitwise operation on"
)

func (m *Machine) arithmetic(op lua.Token, a, b operand) Value {
	x, y, bitwise := a.ToNumber(), b.ToNumber(), op >= lua.BitAnd
	// A string can stand for a number in a sum, but not for its bits.
	if bitwise && a.IsString() {
		x = Nil
	} else if bitwise && b.IsString() {
		y = Nil
	}
	switch {
	case x.IsNil() || y.IsNil():
		action, culprit := arithmeticOn, a
		if bitwise {
			action = bitwiseOn
		}
		if !x.IsNil() || a.IsOpaque() {
			culprit = b
		}
		return m.delegate(events[op], a.Value, b.Value, action, culprit)
	case bitwise || (x.isInt() && y.isInt() && op != lua.Div && op != lua.Pow):
		return Int(m.integerArithmetic(op, m.whole(x), m.whole(y)))
	default:
		return Float(floatArithmetic(op, x.Float(), y.Float()))
	}
}

func (m *Machine) whole(number Value) int64 {
	i, ok := number.ToInt()
	if !ok {
		m.Raisef(noInteger)
	}
	return i
}

func (m *Machine) integerArithmetic(op lua.Token, a, b int64) int64 {
	switch op {
	case lua.Add:
		return a + b
	case lua.Sub:
		return a - b
	case lua.Mul:
		return a * b
	case lua.FloorDiv, lua.Mod:
		return m.divide(op, a, b)
	case lua.BitAnd:
		return a & b
	case lua.BitOr:
		return a | b
	case lua.Tilde:
		return a ^ b
	default:
		if (b >= 0) == (op == lua.ShiftLeft) {
			return int64(uint64(a) << uint64(max(b, -b)))
		}
		return int64(uint64(a) >> uint64(max(b, -b)))
	}
}

// divide rounds towards minus infinity, where Go rounds towards zero.
func (m *Machine) divide(op lua.Token, a, b int64) int64 {
	if b == 0 && op == lua.Mod {
		m.Raisef("attempt to perform 'n%%0'")
	} else if b == 0 {
		m.Raisef("attempt to divide by zero")
	}
	quotient, remainder := a/b, a%b
	if remainder != 0 && (remainder < 0) != (b < 0) {
		quotient, remainder = quotient-1, remainder+b
	}
	if op == lua.Mod {
		return remainder
	}
	return quotient
}

func floatArithmetic(op lua.Token, a, b float64) float64 {
	switch op {
	case lua.Add:
		return a + b
	case lua.Sub:
		return a - b
	case lua.Mul:
		return a * b
	case lua.Div:
		return a / b
	case lua.FloorDiv:
		return math.Floor(a / b)
	case lua.Pow:
		return math.Pow(a, b)
	default:
		remainder := math.Mod(a, b)
		if remainder != 0 && (remainder < 0) != (b < 0) {
			remainder += b
		}
		return remainder
	}
}

func (m *Machine) negate(v Value, node *lua.Node) Value {
	switch number := v.ToNumber(); number.Kind() {
	case KindInt:
		return Int(-number.Int())
	case KindFloat:
		return Float(-number.Float())
	default:
		return m.delegate("__unm", v, v, arithmeticOn, operand{v, node})
	}
}

func (m *Machine) complement(v Value, node *lua.Node) Value {
	if v.IsNumber() {
		return Int(^m.whole(v))
	}
	return m.delegate("__bnot", v, v, bitwiseOn, operand{v, node})
}

// compareNumbers returns -1, 0, 1 or unordered, exactly even where a float cannot hold the integer.
func compareNumbers(a, b Value) int {
	if a.isInt() && b.isInt() {
		return cmp.Compare(a.Int(), b.Int())
	}
	x, y := a.Float(), b.Float()
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return unordered
	case x != y || a.isInt() == b.isInt():
		return cmp.Compare(x, y)
	case b.isInt():
		return -compareNumbers(b, a)
	case y == 0x1p63:
		return -1
	default:
		return cmp.Compare(a.Int(), int64(y))
	}
}
