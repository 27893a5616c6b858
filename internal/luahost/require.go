package luahost

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/luahost/stdlib"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/value"
)

const (
	defaultPath = "./?.lua;./?/init.lua"
	// maxPathLength bounds package.path and a module's name, which multiply.
	maxPathLength = 16 << 10
	maxNameLength = 1 << 10
)

// modules is the state of require.
type modules struct {
	files map[string]*file
	// current is the innermost file that is running.
	current         *file
	packageTable    *vm.Table
	loaded, preload *vm.Table
}

func (h *Host) openModules() {
	h.modules = modules{files: map[string]*file{}, packageTable: vm.NewTable(0), loaded: vm.NewTable(0), preload: vm.NewTable(0)}
	h.packageTable.SetField("loaded", h.loaded.Value())
	h.packageTable.SetField("preload", h.preload.Value())
	h.packageTable.SetField("path", vm.String(defaultPath))
	h.packageTable.SetField("searchers", vm.NewTable(0).Value())
	h.packageTable.SetField("cpath", vm.String(""))
	h.packageTable.SetField("config", vm.String("/\n;\n?\n!\n-\n"))
	h.machine.Globals.SetField("package", h.packageTable.Value())
	stdlib.Functions{"require": h.require, "dofile": h.dofile, "loadfile": h.loadfile}.AddTo(h.machine.Globals)
}

// loadsFile reports whether f is require or dofile.
func loadsFile(f *vm.Function) bool { return f.Name == "require" || f.Name == "dofile" }

var libraries = []string{"_G", "coroutine", "debug", "math", "os", "package", "string", "table", "utf8"}

func (h *Host) require(a vm.Args) []vm.Value {
	if a.Get(0).IsOpaque() {
		return a.Return(a.Derived(a.Get(0)))
	}
	name := a.Text(0)
	module := h.loaded.Field(name)
	switch loader := h.preload.Field(name); {
	case module.Truthy():
	case slices.Contains(libraries, name):
		module = a.Globals.Field(name)
	case !loader.IsNil():
		module = a.Call1(loader, vm.String(name))
	default:
		if f := h.findModule(name, h.callingFile()); f == nil {
			module = a.Call1(h.searchFor(name), vm.String(name))
		} else if module = h.load(f, vm.String(name), vm.String(f.name)); !f.finished {
			return a.Return(module)
		}
	}
	module = module.Or(h.loaded.Field(name)).Or(vm.Bool(true))
	a.RawSet(h.loaded, vm.String(name), module)
	return a.Return(module)
}

// searchFor returns the loader of a module that is no file, from the functions in package.searchers.
func (h *Host) searchFor(name string) vm.Value {
	for searcher := range h.packageTable.Field("searchers").Table().Sequence() {
		if loader := h.machine.Call1(searcher, vm.String(name)); loader.Function() != nil {
			return loader
		}
	}
	panic(h.moduleNotFound(name))
}

// load runs a file unless it has run. One that fails gives an opaque value, so that its fault causes no others.
func (h *Host) load(f *file, args ...vm.Value) vm.Value {
	if f.running {
		h.machine.Raisef("%s is loaded again while it is still loading: the files require each other", f.name)
	}
	if !f.started {
		h.runFile(f, args...)
	}
	if f.failure != nil {
		h.raiseIfCaught(f.failure)
	}
	if !f.finished {
		return h.machine.Opaque(f.name)
	}
	return f.result
}

func (h *Host) dofile(a vm.Args) []vm.Value {
	f := h.findFile(a.Text(0))
	if f == nil {
		a.Raisef("%s", cannotOpen(a.Text(0)))
	}
	return a.Return(h.load(f))
}

func (h *Host) loadfile(a vm.Args) []vm.Value {
	f := h.findFile(a.Text(0))
	if f == nil {
		return a.Return(vm.Nil, vm.String(cannotOpen(a.Text(0))))
	}
	if f.parse(); f.chunk != nil && !a.Get(2).IsNil() {
		return a.Return(vm.Load(f.chunk, a.Get(2)))
	}
	return a.Return(vm.NewFunction("dofile", func(a vm.Args) []vm.Value { return a.Return(h.load(f, a.Values...)) }))
}

func cannotOpen(name string) string {
	return fmt.Sprintf("cannot open %s: it is not a .lua file in the project", value.Quote(name))
}

func (h *Host) callingFile() string { return h.machine.Place().Location().File }

func (h *Host) findFile(name string) *file {
	name = strings.ReplaceAll(name, `\`, "/")
	return h.firstOf([]string{h.options.Root, ".", path.Dir(h.callingFile())}, []string{name})
}

// findModule looks along package.path, and then in each folder down to the requiring file's.
func (h *Host) findModule(name, from string) *file {
	templates := h.packageTable.Field("path").Text()
	if len(name) > maxNameLength || len(templates) > maxPathLength {
		return nil
	}
	spelling := strings.NewReplacer(".", "/", `\`, "/").Replace(name)
	expand := func(templates string) []string {
		return strings.Split(strings.NewReplacer("?", spelling, `\`, "/").Replace(templates), ";")
	}
	// A path that a file works out from its own name is relative to the working directory.
	if f := h.firstOf([]string{h.options.Root, "."}, expand(strings.ReplaceAll(templates, defaultPath, ""))); f != nil {
		return f
	}
	var folders []string
	for folder, more := path.Dir(from), true; more; folder, more = fspath.Parent(h.options.FS, folder) {
		folders = append(folders, folder)
	}
	slices.Reverse(folders)
	return h.firstOf(append([]string{h.options.Root}, folders...), expand(defaultPath))
}

func (h *Host) firstOf(folders, names []string) *file {
	for _, folder := range folders {
		for _, name := range names {
			name = fspath.Join(h.options.FS, folder, name)
			if h.files[name] != nil || (strings.EqualFold(path.Ext(name), ".lua") && h.isProjectFile(name)) {
				return h.file(name)
			}
		}
	}
	return nil
}

// isProjectFile reports whether name is a file under the root, with no link on the way that leads out.
func (h *Host) isProjectFile(name string) bool {
	fsys, root := h.options.FS, h.options.Root
	if !fspath.Within(fsys, root, name) {
		return false
	}
	info, err := fs.Stat(fsys, name)
	return err == nil && info.Mode().IsRegular() && fspath.Inside(fsys, root, name)
}

func (h *Host) moduleNotFound(name string) *vm.Error {
	known, upperCase := slices.Concat(h.loaded.Names(), h.preload.Names()), false
	for _, file := range slices.Sorted(maps.Keys(h.files)) {
		// A module can be named from any folder above it.
		for module, more := h.moduleName(h.files[file]), true; more; _, module, more = strings.Cut(module, ".") {
			if strings.Count(module, ".") == strings.Count(name, ".") {
				known, upperCase = append(known, module), upperCase || (module == name && path.Ext(file) != ".lua")
			}
		}
	}
	err := vm.NewError(h.machine.Place(), fmt.Sprintf("module '%s' not found", name))
	switch meant := diag.NewNames(known).Nearest(name, 2); {
	case meant != "" && meant != name:
		err.Hint = value.DidYouMean(meant)
	case upperCase:
		err.Hint = "its file's name must end in .lua, in lower case, to be found on every system"
	case h.presetHint(name) != "":
		err.Hint = h.presetHint(name)
	default:
		err.Hint = "require finds the .lua files under the project's folder, which is that of tenon.toml if there is one"
	}
	return err
}
