package stdlib

import (
	"math"
	"unicode/utf8"

	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/internal/syntax/lua"
)

func utf8Library() *vm.Table {
	next := vm.NewFunction("codes", nextCode)
	library := Functions{
		"char": encode, "codepoint": codepoints, "len": countCodes, "offset": codeOffset,
		"codes": func(a vm.Args) []vm.Value { return a.Return(next, vm.String(a.Text(0)), vm.Int(0)) },
	}.opaqueFrom(all).Table()
	library.SetField("charpattern", vm.String("[\x00-\x7F\xC2-\xFD][\x80-\xBF]*"))
	return library
}

func encode(a vm.Args) []vm.Value {
	var text []byte
	for i := range a.Values {
		if uint64(a.Int(i)) > math.MaxInt32 {
			a.Refuse(i, "value out of range")
		}
		text = lua.AppendUTF8(text, uint32(a.Int(i)))
	}
	return a.ReturnText(string(text))
}

// decode returns the code that text begins with. size is 0 if that is not UTF-8.
func decode(text string) (code vm.Value, size int) {
	char, size := utf8.DecodeRuneInString(text)
	if char == utf8.RuneError && size == 1 {
		size = 0
	}
	return vm.Int(int(char)), size
}

// offsets returns the part of text that the second and third arguments name.
func offsets(a vm.Args, text string, defaultLast int64) (start, end int) {
	first, last := position(a.IntOr(1, 1), text), position(a.IntOr(2, defaultLast), text)
	if first < 1 {
		a.Refuse(1, "out of bounds")
	}
	if last > int64(len(text)) {
		a.Refuse(2, "out of bounds")
	}
	return int(first - 1), int(last)
}

func codepoints(a vm.Args) (results []vm.Value) {
	text := a.Text(0)
	at, end := offsets(a, text, a.IntOr(1, 1))
	if end-at > vm.MaxStack {
		a.Raisef("string slice too long")
	}
	for at < end {
		code, size := decode(text[at:])
		if size == 0 {
			a.Raisef("invalid UTF-8 code")
		}
		results, at = append(results, code), at+size
	}
	return results
}

func countCodes(a vm.Args) []vm.Value {
	text, count := a.Text(0), 0
	at, end := offsets(a, text, -1)
	if at > len(text) {
		a.Refuse(1, "out of bounds")
	}
	for ; at < end; count++ {
		_, size := decode(text[at:])
		if size == 0 {
			return a.Return(vm.Nil, vm.Int(at+1))
		}
		at += size
	}
	return a.Return(vm.Int(count))
}

func continues(text string, at int64) bool { return at < int64(len(text)) && !utf8.RuneStart(text[at]) }

func nextCode(a vm.Args) []vm.Value {
	text, at := a.Text(0), max(a.Int(1), 0)
	for at > 0 && continues(text, at) {
		at++
	}
	if at >= int64(len(text)) {
		return a.Return(vm.Nil)
	}
	code, size := decode(text[at:])
	if size == 0 {
		a.Raisef("invalid UTF-8 code")
	}
	return a.Return(vm.Int(at+1), code)
}

func codeOffset(a vm.Args) []vm.Value {
	text, n := a.Text(0), a.Int(1)
	end, from := int64(len(text)), int64(1)
	if n < 0 {
		from = end + 1
	}
	at := position(a.IntOr(2, from), text) - 1
	switch {
	case at < 0 || at > end:
		a.Refuse(2, "position out of bounds")
	case n != 0 && continues(text, at):
		a.Raisef("initial position is a continuation byte")
	case n > 0:
		n--
	case n == 0 && at > 0 && continues(text, at):
		n = -1
	}
	for step := max(min(n, 1), -1); n != 0; {
		if at += step; at < 0 || at > end {
			return a.Return(vm.Nil)
		}
		if at == 0 || !continues(text, at) {
			n -= step
		}
	}
	return a.Return(vm.Int(at + 1))
}
