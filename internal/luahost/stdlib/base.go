package stdlib

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/internal/syntax/lua"
)

// treeSize is the most memory that a byte of source can take once it is parsed.
const treeSize = 64

func openBase(m *vm.Machine) {
	next, nextIndex := vm.NewFunction("next", next), vm.NewFunction("ipairs", nextIndex)
	Functions{
		"assert": assert, "error": raise, "pcall": pcall, "xpcall": xpcall, "select": selectArguments,
		"type":     func(a vm.Args) []vm.Value { return a.Return(a.Any(0).Type()) },
		"rawequal": func(a vm.Args) []vm.Value { return a.Return(vm.Bool(vm.RawEqual(a.Any(0), a.Any(1)))) },
		"pairs":    func(a vm.Args) []vm.Value { return pairs(a, next) },
		"ipairs":   func(a vm.Args) []vm.Value { return a.Return(nextIndex, iterable(a), vm.Int(0)) },
		// There is nothing to tune, and a count would differ from run to run.
		"collectgarbage": func(a vm.Args) []vm.Value { return a.Return(vm.Int(0)) },
	}.AddTo(m.Globals)
	Functions{
		"tostring": func(a vm.Args) []vm.Value { return a.ReturnText(a.ToString(a.Any(0))) },
		"rawget":   func(a vm.Args) []vm.Value { return a.Return(a.Table(0).Get(a.Any(1))) },
		"tonumber": tonumber, "rawset": rawset, "rawlen": rawlen, "load": load,
		"getmetatable": getmetatable, "setmetatable": setmetatable,
	}.opaqueFrom(1).AddTo(m.Globals)
	m.Globals.SetField("next", next)
	m.Globals.SetField("_G", m.Globals.Value())
	m.Globals.SetField("_VERSION", vm.String("Lua 5.4"))
}

// Catches reports whether f is pcall or xpcall.
func Catches(f *vm.Function) bool { return f.Name == "pcall" || f.Name == "xpcall" }

func assert(a vm.Args) []vm.Value {
	if !a.Any(0).Truthy() {
		panic(thrown(a, a.Get(1).Or(vm.String("assertion failed!"))))
	}
	return a.Values
}

func raise(a vm.Args) []vm.Value {
	err := thrown(a, a.Get(0))
	if place, _ := a.Caller(a.IntOr(1, 1)); err.Value.IsString() && place.InFile() {
		a.Reserve(len(err.Message))
		err = vm.NewError(place, err.Message)
	}
	panic(err)
}

func thrown(a vm.Args, v vm.Value) *vm.Error {
	message := "an error was raised with a " + v.TypeName() + " value"
	if v.IsString() || v.IsNumber() || v.IsOpaque() || !a.Metafield(v, "__tostring").IsNil() {
		message = a.ToString(v)
	}
	return &vm.Error{Value: v, Message: message, Place: a.Place()}
}

func pcall(a vm.Args) []vm.Value {
	results, err := protectedCall(a.Machine, a.Any(0), a.From(1))
	if err != nil {
		return a.Return(vm.Bool(false), err.Value)
	}
	return results
}

func xpcall(a vm.Args) []vm.Value {
	handler := a.Any(1)
	results, err := protectedCall(a.Machine, a.Get(0), a.From(2))
	if err == nil {
		return results
	}
	if results, err = protectedCall(a.Machine, handler, []vm.Value{err.Value}); err != nil {
		return a.Return(vm.Bool(false), err.Value)
	}
	results[0] = vm.Bool(false)
	return results
}

// protectedCall returns true and the callee's results, or else its error.
func protectedCall(m *vm.Machine, callee vm.Value, args []vm.Value) (results []vm.Value, err *vm.Error) {
	err = m.Protect(func() { results = m.Call(callee, args...) })
	if err != nil && m.Caught != nil {
		m.Caught(err)
	}
	return slices.Concat([]vm.Value{vm.Bool(true)}, results), err
}

func selectArguments(a vm.Args) []vm.Value {
	count := int64(len(a.Values))
	if a.Get(0).Text() == "#" {
		return a.Return(vm.Int(count - 1))
	}
	first := a.Int(0)
	if first < 0 {
		first += count
	}
	if first < 1 {
		a.Refuse(0, "index out of range")
	}
	return a.Values[min(first, count):]
}

// iterable returns the table to iterate over, which for an opaque value is empty.
func iterable(a vm.Args) vm.Value {
	if a.Get(0).IsOpaque() {
		return vm.NewTable(0).Value()
	}
	return a.Table(0).Value()
}

func next(a vm.Args) []vm.Value {
	key, v, ok := iterable(a).Table().Next(a.Get(1))
	if !ok {
		a.Raisef("invalid key to 'next'")
	}
	if key.IsNil() {
		return a.Return(vm.Nil)
	}
	return a.Return(key, v)
}

func pairs(a vm.Args, next vm.Value) []vm.Value {
	if handler := a.Metafield(a.Get(0), "__pairs"); !handler.IsNil() {
		results := vm.Args{Values: a.Call(handler, a.Get(0))}
		return a.Return(results.Get(0), results.Get(1), results.Get(2))
	}
	return a.Return(next, iterable(a), vm.Nil)
}

func nextIndex(a vm.Args) []vm.Value {
	key := vm.Int(a.Int(1) + 1)
	v := a.Index(a.Get(0), key)
	// A table that falls back on the game would otherwise never end.
	if t := a.Get(0).Table(); v.IsNil() || (v.IsOpaque() && (t == nil || t.Get(key).IsNil())) {
		return a.Return(vm.Nil)
	}
	return a.Return(key, v)
}

func tonumber(a vm.Args) []vm.Value {
	if a.Get(1).IsNil() {
		return a.Return(a.Any(0).ToNumber())
	}
	base := a.Int(1)
	if base < 2 || base > 36 {
		a.Refuse(1, "base out of range")
	}
	digits, negative := strings.CutPrefix(strings.Trim(a.Text(0), " \t\n\v\f\r"), "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if digits == "" {
		return a.Return(vm.Nil)
	}
	var n int64 // One that is too large wraps around.
	for i := range len(digits) {
		digit, err := strconv.ParseInt(digits[i:i+1], int(base), 64)
		if err != nil {
			return a.Return(vm.Nil)
		}
		n = n*base + digit
	}
	if negative {
		n = -n
	}
	return a.Return(vm.Int(n))
}

func rawset(a vm.Args) []vm.Value {
	a.RawSet(a.Table(0), a.Any(1), a.Any(2))
	return a.Values[:1]
}

func rawlen(a vm.Args) []vm.Value {
	if v := a.Get(0); v.IsString() {
		return a.Return(vm.Int(len(v.Text())))
	}
	return a.Return(vm.Int(a.Table(0).Len()))
}

func getmetatable(a vm.Args) []vm.Value {
	meta := a.Metatable(a.Any(0))
	if meta == nil {
		return a.Return(vm.Nil)
	}
	return a.Return(meta.Field("__metatable").Or(meta.Value()))
}

func setmetatable(a vm.Args) []vm.Value {
	t, meta := a.Table(0), a.Get(1).Table()
	switch v := a.Get(1); {
	case v.IsOpaque():
		meta = vm.NewTable(1)
		meta.SetField("__index", v)
	case meta == nil && (!v.IsNil() || len(a.Values) < 2):
		a.Expected(1, "nil or table")
	}
	if !t.Meta.Field("__metatable").IsNil() {
		a.Raisef("cannot change a protected metatable")
	}
	t.Meta = meta
	return a.Values[:1]
}

// load takes source text only. Its chunk is in no file, so faults in it are reported where it is called.
func load(a vm.Args) []vm.Value {
	source := buffer{machine: a.Machine}
	if reader := a.Get(0); reader.Function() == nil {
		source.add(a.Text(0))
	} else {
		for piece := a.Call1(reader); piece.Text() != ""; piece = a.Call1(reader) {
			source.add(piece.Text())
		}
	}
	a.Reserve(source.text.Len() * treeSize)
	chunk, found := lua.Parse(&diag.Source{Text: []byte(source.text.String())})
	if chunk == nil {
		return a.Return(vm.Nil, vm.String(found[0].Message))
	}
	return a.Return(vm.Load(chunk, a.Get(3).Or(a.Globals.Value())))
}
