package luahost

import (
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/luahost/stdlib"
	"github.com/tenon/tenon/internal/luahost/vm"
)

// gameModule is tenon.host, with which Lua stands in for a game that is not running.
func (h *Host) gameModule() *vm.Table {
	return stdlib.Functions{
		"opaque":   func(a vm.Args) []vm.Value { return a.Return(a.Opaque(a.Text(0))) },
		"isOpaque": func(a vm.Args) []vm.Value { return a.Return(vm.Bool(a.Get(0).IsOpaque())) },
		"extend":   extend,
		"setPrefix": func(a vm.Args) []vm.Value {
			h.prefix = a.Text(0)
			return nil
		},
	}.Table()
}

// extend gives a table the members that only the game has: any name that is not one slip from a member of its own.
func extend(a vm.Args) []vm.Value {
	t, name := a.Table(0), a.Text(1)
	meta := vm.NewTable(1)
	for key, v := range t.Meta.All() {
		a.RawSet(meta, key, v)
	}
	meta.SetField("__index", vm.NewFunction("index", func(a vm.Args) []vm.Value {
		key := a.Get(1).Text()
		if key == "" || diag.NewNames(t.Names()).Nearest(key, 1) != "" {
			return nil
		}
		a.Reserve(len(name) + len(key))
		return a.Return(a.Opaque(name + "." + key))
	}))
	t.Meta = meta
	return a.Values[:1]
}
