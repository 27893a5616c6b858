package stdlib

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/tenon/tenon/internal/luahost/vm"
)

const (
	// wordSize is that of a Lua number, and the strictest alignment of the 64-bit machines that games run on.
	wordSize      = 8
	widestInteger = 16
)

// item is one option of a format of string.pack.
type item struct {
	// kind is i or u for an integer, f for a float, c, s or z for a string, and x for padding.
	kind          byte
	size, padding int
}

var fixedItems = map[byte]item{
	'b': {kind: 'i', size: 1}, 'h': {kind: 'i', size: 2}, 'l': {kind: 'i', size: 8}, 'j': {kind: 'i', size: 8},
	'B': {kind: 'u', size: 1}, 'H': {kind: 'u', size: 2}, 'L': {kind: 'u', size: 8}, 'J': {kind: 'u', size: 8}, 'T': {kind: 'u', size: 8},
	'f': {kind: 'f', size: 4}, 'd': {kind: 'f', size: 8}, 'n': {kind: 'f', size: 8}, 'x': {kind: 'x', size: 1}, 'z': {kind: 'z'},
}

// layout reads a format, which is the first argument.
type layout struct {
	vm.Args
	rest      string
	bigEndian bool
	alignment int
}

func newLayout(a vm.Args) *layout {
	format, _, _ := strings.Cut(a.Text(0), "\x00") // Lua reads it as C does.
	return &layout{Args: a, rest: format, alignment: 1}
}

func (l *layout) count(fallback int) (n int) {
	if l.rest == "" || !isDigit(l.rest[0]) {
		return fallback
	}
	for ; l.rest != "" && isDigit(l.rest[0]) && n <= (math.MaxInt32-9)/10; l.rest = l.rest[1:] {
		n = n*10 + int(l.rest[0]-'0')
	}
	return n
}

func (l *layout) width(fallback int) int {
	n := l.count(fallback)
	if n < 1 || n > widestInteger {
		l.Raisef("integral size (%d) out of limits [1,%d]", n, widestInteger)
	}
	return n
}

// option reads one letter and its count. One that only changes a setting is padding of no size.
func (l *layout) option() item {
	letter := l.rest[0]
	switch l.rest = l.rest[1:]; letter {
	case 'i':
		return item{kind: 'i', size: l.width(4)}
	case 'I':
		return item{kind: 'u', size: l.width(4)}
	case 's':
		return item{kind: 's', size: l.width(wordSize)}
	case 'c':
		size := l.count(-1)
		if size < 0 {
			l.Raisef("missing size for format option 'c'")
		}
		return item{kind: 'c', size: size}
	case '<', '>', '=':
		l.bigEndian = letter == '>'
	case '!':
		l.alignment = l.width(wordSize)
	case ' ', 'X':
	default:
		if fixedItems[letter].kind == 0 {
			l.Raisef("invalid format option '%c'", letter)
		}
		return fixedItems[letter]
	}
	return item{kind: 'x'}
}

// next returns the item that follows so many bytes.
func (l *layout) next(offset int) item {
	l.Step()
	alignsOnly := l.rest[0] == 'X'
	it := l.option()
	model := it
	if alignsOnly && l.rest != "" {
		model = l.option()
	}
	if alignsOnly && (model.size == 0 || model.kind == 'c') {
		l.Refuse(0, "invalid next option for option 'X'")
	}
	if align := min(model.size, l.alignment); align > 1 && model.kind != 'c' {
		if bits.OnesCount(uint(align)) != 1 {
			l.Refuse(0, "format asks for alignment not power of 2")
		}
		it.padding = -offset & (align - 1)
	}
	return it
}

// encode spells an integer. Past a word it goes on with the sign.
func (l *layout) encode(n int64, size int, signed bool) string {
	text := make([]byte, size)
	for i := range text {
		if i < wordSize || signed {
			text[i] = byte(n >> (8 * i))
		}
	}
	if l.bigEndian {
		slices.Reverse(text)
	}
	return string(text)
}

// decode reads the first word of an integer.
func (l *layout) decode(text string, signed bool) (n int64) {
	digits := []byte(text)
	if l.bigEndian {
		slices.Reverse(digits)
	}
	for i, digit := range digits[:min(len(digits), wordSize)] {
		n |= int64(digit) << (8 * i)
	}
	if spare := 8 * (wordSize - len(digits)); signed && spare > 0 {
		n = n << spare >> spare
	}
	return n
}

func (l *layout) packInteger(n int64, it item, argument int) string {
	text := l.encode(n, it.size, it.kind == 'i')
	if l.decode(text, it.kind == 'i') != n {
		l.Refuse(argument, "integer overflow")
	}
	return text
}

func (l *layout) packItem(it item, argument int) string {
	switch it.kind {
	case 'i', 'u':
		return l.packInteger(l.Int(argument), it, argument)
	case 'f':
		f := l.Number(argument).Float()
		if it.size < wordSize {
			return l.encode(int64(math.Float32bits(float32(f))), it.size, false)
		}
		return l.encode(int64(math.Float64bits(f)), it.size, false)
	}
	text := l.Text(argument)
	switch l.Reserve(len(text) + it.size); {
	case it.kind == 's':
		return l.packInteger(int64(len(text)), it, argument) + text
	case it.kind == 'z' && strings.Contains(text, "\x00"):
		l.Refuse(argument, "string contains zeros")
	case it.kind == 'z':
		return text + "\x00"
	case len(text) > it.size:
		l.Refuse(argument, "string longer than given size")
	}
	return text + strings.Repeat("\x00", it.size-len(text))
}

func packBytes(a vm.Args) []vm.Value {
	l, out := newLayout(a), buffer{machine: a.Machine}
	for argument := 1; l.rest != ""; {
		it := l.next(out.text.Len())
		if out.add(strings.Repeat("\x00", it.padding)); it.kind == 'x' {
			out.add(strings.Repeat("\x00", it.size))
			continue
		}
		out.add(l.packItem(it, argument))
		argument++
	}
	return a.Return(out.value())
}

func packedSize(a vm.Args) []vm.Value {
	size := 0
	for l := newLayout(a); l.rest != ""; {
		it := l.next(size)
		if it.kind == 's' || it.kind == 'z' {
			a.Refuse(0, "variable-length format")
		}
		if size += it.padding + it.size; size > math.MaxInt32 {
			a.Refuse(0, "format result too large")
		}
	}
	return a.Return(vm.Int(size))
}

// cut splits data after so many bytes.
func (l *layout) cut(data string, size int64) (taken, rest string) {
	if uint64(size) > uint64(len(data)) {
		l.Refuse(1, "data string too short")
	}
	return data[:size], data[size:]
}

// unpackItem returns nil for padding.
func (l *layout) unpackItem(it item, data string) (_ vm.Value, rest string) {
	_, data = l.cut(data, int64(it.padding))
	text, rest := l.cut(data, int64(it.size))
	switch it.kind {
	case 'x':
		return vm.Nil, rest
	case 'c':
		return vm.String(text), rest
	case 'z':
		var ended bool
		if text, rest, ended = strings.Cut(data, "\x00"); !ended {
			l.Refuse(1, "unfinished string for format 'z'")
		}
		return vm.String(text), rest
	}
	switch n := l.decode(text, it.kind == 'i'); {
	case l.encode(n, it.size, it.kind == 'i') != text:
		panic(vm.NewError(l.Place(), "the integer does not fit into a Lua integer"))
	case it.kind == 's':
		text, rest = l.cut(rest, n)
		return vm.String(text), rest
	case it.kind != 'f':
		return vm.Int(n), rest
	case it.size < wordSize:
		return vm.Float(float64(math.Float32frombits(uint32(n)))), rest
	default:
		return vm.Float(math.Float64frombits(uint64(n))), rest
	}
}

func unpackBytes(a vm.Args) (values []vm.Value) {
	l, data := newLayout(a), a.Text(1)
	start := max(position(a.IntOr(2, 1), data), 1) - 1
	if start > int64(len(data)) {
		a.Refuse(2, "initial position out of string")
	}
	rest := data[start:]
	for l.rest != "" {
		var v vm.Value
		if v, rest = l.unpackItem(l.next(len(data)-len(rest)), rest); !v.IsNil() {
			a.Reserve(vm.SlotSize)
			values = append(values, v)
		}
	}
	return append(values, vm.Int(len(data)-len(rest)+1))
}
