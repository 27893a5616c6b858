// Package vm runs Lua 5.4 straight from the parser's tree, within a budget of
// time, memory and depth. It has no access to anything outside itself.
//
// Content is mostly code that runs once, so compiling it would cost more than
// it saves. Walking the tree also means that each table knows the constructor
// that built it, and each error its column.
package vm

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unsafe"

	"github.com/tenon/tenon/internal/syntax/lua"
)

// Kind is the sort of a value.
type Kind uint8

// The kinds.
const (
	KindNil Kind = iota
	KindBool
	KindInt
	KindFloat
	KindString
	KindTable
	KindFunction
	KindThread
	// KindOpaque belongs to a game that is not running. Every operation on it gives another.
	KindOpaque
	// kindCell is in the slot of a local that a closure shares. Programs never see it.
	kindCell
)

// Value is a Lua value in two words, which are made without allocating. A
// number points at its tag and uses all of bits. Any other value has its Kind
// in the top byte of bits. The zero Value is nil.
type Value struct {
	pointer unsafe.Pointer
	bits    uint64
}

const (
	kindShift = 56
	falseBits = uint64(KindBool) << kindShift
)

var intTag, floatTag byte

// Nil is the nil value.
var Nil Value

func tagged(kind Kind, pointer unsafe.Pointer, payload uint64) Value {
	return Value{pointer, uint64(kind)<<kindShift | payload}
}

func (v Value) payload() uint64 { return v.bits & (1<<kindShift - 1) }

// Bool returns a boolean.
func Bool(b bool) Value {
	if b {
		return Value{bits: falseBits + 1}
	}
	return Value{bits: falseBits}
}

// Int returns an integer.
func Int[I int | int64](i I) Value { return Value{unsafe.Pointer(&intTag), uint64(i)} }

// Float returns a float.
func Float(f float64) Value { return Value{unsafe.Pointer(&floatTag), math.Float64bits(f)} }

// String returns a string.
func String(text string) Value {
	if text == "" {
		return tagged(KindString, nil, 0)
	}
	return tagged(KindString, unsafe.Pointer(unsafe.StringData(text)), uint64(len(text)))
}

// Value returns the table as a value.
func (t *Table) Value() Value { return tagged(KindTable, unsafe.Pointer(t), 0) }

// Value returns the function as a value.
func (f *Function) Value() Value { return tagged(KindFunction, unsafe.Pointer(f), 0) }

// Value returns the thread as a value.
func (t *Thread) Value() Value { return tagged(KindThread, unsafe.Pointer(t), 0) }

func cellValue(cell *Value) Value { return tagged(kindCell, unsafe.Pointer(cell), 0) }

// Kind returns the sort of value.
func (v Value) Kind() Kind {
	switch v.pointer {
	case unsafe.Pointer(&intTag):
		return KindInt
	case unsafe.Pointer(&floatTag):
		return KindFloat
	default:
		return Kind(v.bits >> kindShift)
	}
}

func (v Value) isInt() bool { return v.pointer == unsafe.Pointer(&intTag) }

// IsNil reports whether v is nil.
func (v Value) IsNil() bool { return v == Value{} }

// IsNumber reports whether v is an integer or a float.
func (v Value) IsNumber() bool { return v.isInt() || v.pointer == unsafe.Pointer(&floatTag) }

// IsString reports whether v is a string.
func (v Value) IsString() bool { return v.Kind() == KindString }

// IsOpaque reports whether v belongs to the game.
func (v Value) IsOpaque() bool { return v.Kind() == KindOpaque }

// Truthy reports whether v is neither nil nor false.
func (v Value) Truthy() bool { return v.pointer != nil || v.bits > falseBits }

// Int returns the value of an integer.
func (v Value) Int() int64 { return int64(v.bits) }

// Float returns the value of an integer or a float.
func (v Value) Float() float64 {
	if v.isInt() {
		return float64(v.Int())
	}
	return math.Float64frombits(v.bits)
}

// Text returns the value of a string, and "" for any other kind.
func (v Value) Text() string {
	if !v.IsString() {
		return ""
	}
	return unsafe.String((*byte)(v.pointer), v.payload())
}

func (v Value) pointerIf(kind Kind) unsafe.Pointer {
	if v.Kind() != kind {
		return nil
	}
	return v.pointer
}

// Table returns the table that v is, or nil.
func (v Value) Table() *Table { return (*Table)(v.pointerIf(KindTable)) }

// Function returns the function that v is, or nil.
func (v Value) Function() *Function { return (*Function)(v.pointerIf(KindFunction)) }

// Thread returns the thread that v is, or nil.
func (v Value) Thread() *Thread { return (*Thread)(v.pointerIf(KindThread)) }

func (v Value) cell() *Value { return (*Value)(v.pointerIf(kindCell)) }

// Or returns v, or fallback if v is nil.
func (v Value) Or(fallback Value) Value {
	if v.IsNil() {
		return fallback
	}
	return v
}

// TypeName returns what Lua calls v's type.
func (v Value) TypeName() string {
	return [...]string{
		KindNil: "nil", KindBool: "boolean", KindInt: "number", KindFloat: "number", KindString: "string",
		KindTable: "table", KindFunction: "function", KindThread: "thread", KindOpaque: "userdata",
	}[v.Kind()]
}

// String spells v as tostring does when there is no metatable.
func (v Value) String() string {
	switch v.Kind() {
	case KindNil:
		return "nil"
	case KindBool:
		return strconv.FormatBool(v.Truthy())
	case KindInt:
		return strconv.FormatInt(v.Int(), 10)
	case KindFloat:
		return formatFloat(v.Float())
	case KindString:
		return v.Text()
	case KindOpaque:
		return "<" + v.Origin() + ">"
	default:
		return fmt.Sprintf("%s: %p", v.TypeName(), v.pointer)
	}
}

func formatFloat(f float64) string {
	text := strconv.FormatFloat(f, 'g', 14, 64)
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return strings.ToLower(strings.TrimPrefix(text, "+"))
	}
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

// ToNumber returns v if it is a number, the number that it spells if it is a string, and otherwise nil.
func (v Value) ToNumber() Value {
	if v.IsNumber() {
		return v
	}
	return number(lua.ParseNumber(strings.Trim(v.Text(), " \t\n\v\f\r")))
}

func number(kind lua.Kind, bits uint64) Value {
	switch kind {
	case lua.Int:
		return Int(int64(bits))
	case lua.Float:
		return Float(math.Float64frombits(bits))
	default:
		return Nil
	}
}

// ToInt returns the integer that a number, or a string that spells one, is equal to.
func (v Value) ToInt() (_ int64, ok bool) {
	if v = v.ToNumber(); v.Kind() != KindFloat {
		return v.Int(), v.isInt()
	}
	f := v.Float()
	return int64(f), f >= -0x1p63 && f < 0x1p63 && f == math.Trunc(f)
}

// RawEqual reports whether two values are equal without asking a metatable.
func RawEqual(a, b Value) bool {
	switch {
	case a.IsNumber():
		return b.IsNumber() && compareNumbers(a, b) == 0
	case a.IsString():
		return b.IsString() && a.Text() == b.Text()
	default:
		return a == b
	}
}
