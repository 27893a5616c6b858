// Package stdlib is the part of Lua's standard library that reaches nothing
// outside the machine. Each function keeps to the machine's budget, and gives
// an opaque result where an opaque argument leaves the result unknown.
package stdlib

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/internal/luahost/vm"
)

// Functions are the members of a library, by name.
type Functions map[string]vm.Native

// AddTo puts the functions in a table, in the order of their names.
func (functions Functions) AddTo(t *vm.Table) *vm.Table {
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		t.SetField(name, vm.NewFunction(name, functions[name]))
	}
	return t
}

// Table returns a new table of the functions.
func (functions Functions) Table() *vm.Table { return functions.AddTo(vm.NewTable(len(functions))) }

// all stands for every argument in opaqueFrom.
const all = 1 << 30

// opaqueFrom makes each function give an opaque value if any of its first so many arguments is one.
func (functions Functions) opaqueFrom(arguments int) Functions {
	for name, native := range functions {
		functions[name] = func(a vm.Args) []vm.Value {
			if opaque := vm.FirstOpaque(a.Values[:min(arguments, len(a.Values))]...); opaque.IsOpaque() {
				return a.Return(a.Derived(opaque))
			}
			return native(a)
		}
	}
	return functions
}

// Open adds the library to a machine's globals.
func Open(m *vm.Machine) {
	openBase(m)
	text := stringLibrary()
	m.StringMeta.SetField("__index", text.Value())
	m.Globals.SetField("string", text.Value())
	m.Globals.SetField("table", tableLibrary().Value())
	m.Globals.SetField("math", mathLibrary().Value())
	m.Globals.SetField("utf8", utf8Library().Value())
	m.Globals.SetField("coroutine", coroutineLibrary().Value())
	m.Globals.SetField("os", osLibrary(m).Value())
	m.Globals.SetField("debug", debugLibrary().Value())
}

// buffer builds a string within the machine's budget.
type buffer struct {
	machine *vm.Machine
	text    strings.Builder
}

func (b *buffer) add(text string) {
	b.machine.Step()
	if b.text.Cap()-b.text.Len() < len(text) {
		b.machine.Reserve(b.text.Cap() + len(text))
	}
	b.text.WriteString(text)
}

func (b *buffer) value() vm.Value { return vm.String(b.text.String()) }
