package stdlib

import (
	"math"
	"slices"
	"strings"

	"github.com/tenon/tenon/internal/luahost/vm"
)

func stringLibrary() *vm.Table {
	return Functions{
		"len":     func(a vm.Args) []vm.Value { return a.Return(vm.Int(len(a.Text(0)))) },
		"sub":     func(a vm.Args) []vm.Value { return a.Return(vm.String(substring(a.Text(0), a.Int(1), a.IntOr(2, -1)))) },
		"upper":   rewriting(func(text []byte) { flipCase(text, 'a') }),
		"lower":   rewriting(func(text []byte) { flipCase(text, 'A') }),
		"find":    func(a vm.Args) []vm.Value { return search(a, true) },
		"match":   func(a vm.Args) []vm.Value { return search(a, false) },
		"reverse": rewriting(slices.Reverse[[]byte]),
		"byte":    codes, "char": char, "rep": repeat, "format": format, "gmatch": gmatch, "gsub": gsub,
		"pack": packBytes, "unpack": unpackBytes, "packsize": packedSize,
	}.opaqueFrom(all).Table()
}

// position turns an index that may count from the end into one that counts from 1.
func position(index int64, text string) int64 {
	if index < 0 {
		return max(index+int64(len(text))+1, 0)
	}
	return index
}

func substring(text string, first, last int64) string {
	first, last = max(position(first, text), 1), min(position(last, text), int64(len(text)))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

func rewriting(change func([]byte)) vm.Native {
	return func(a vm.Args) []vm.Value {
		a.Reserve(len(a.Text(0)))
		text := []byte(a.Text(0))
		change(text)
		return a.ReturnText(string(text))
	}
}

// flipCase changes the case of the 26 letters that begin at first.
func flipCase(text []byte, first byte) {
	for i, c := range text {
		if c-first < 26 {
			text[i] ^= 'a' - 'A'
		}
	}
}

func codes(a vm.Args) []vm.Value {
	first := a.IntOr(1, 1)
	text := substring(a.Text(0), first, a.IntOr(2, first))
	if len(text) > vm.MaxStack {
		a.Raisef("string slice too long")
	}
	results := a.Return()
	for i := range len(text) {
		results = append(results, vm.Int(int(text[i])))
	}
	return results
}

func char(a vm.Args) []vm.Value {
	text := make([]byte, len(a.Values))
	for i := range text {
		if uint64(a.Int(i)) > math.MaxUint8 {
			a.Refuse(i, "value out of range")
		}
		text[i] = byte(a.Int(i))
	}
	return a.ReturnText(string(text))
}

func repeat(a vm.Args) []vm.Value {
	text, count, separator := a.Text(0), a.Int(1), a.TextOr(2, "")
	size := len(text) + len(separator)
	if count <= 0 || size == 0 {
		return a.Return(vm.String(""))
	}
	a.Reserve(int(min(count, int64(math.MaxInt/size))) * size)
	return a.Return(vm.String(strings.Repeat(text+separator, int(count))[:int(count)*size-len(separator)]))
}
