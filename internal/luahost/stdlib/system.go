package stdlib

import "github.com/tenon/tenon/internal/luahost/vm"

// osLibrary leaves the clock opaque, so that a check gives the same result on every run.
func osLibrary(m *vm.Machine) *vm.Table {
	library := Functions{"getenv": func(a vm.Args) []vm.Value { return a.Return(vm.Nil) }}.Table()
	for _, name := range []string{"clock", "date", "difftime", "time"} {
		library.SetField(name, m.Opaque("os."+name))
	}
	return library
}

// debugLibrary has what packs use to find their own folder and to log an error.
func debugLibrary() *vm.Table {
	return Functions{
		"getinfo":   getinfo,
		"traceback": func(a vm.Args) []vm.Value { return a.Return(a.Get(0).Or(vm.String("stack traceback:"))) },
	}.Table()
}

func getinfo(a vm.Args) []vm.Value {
	if a.Get(0).Function() != nil {
		return a.Return(a.Opaque("debug.getinfo"))
	}
	place, ok := a.Caller(a.Int(0))
	if !ok {
		return a.Return(vm.Nil)
	}
	source, name, line := "=[C]", "[C]", -1
	if at := place.Location(); place.InFile() {
		source, name, line = "@./"+at.File, at.File, at.Line
	}
	info := vm.NewTable(3)
	a.RawSet(info, vm.String("source"), vm.String(source))
	a.RawSet(info, vm.String("short_src"), vm.String(name))
	a.RawSet(info, vm.String("currentline"), vm.Int(line))
	return a.Return(info.Value())
}
