package luahost

import (
	"context"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/internal/syntax/lua"
)

const (
	// memoryPerByte is allowed on top of the budget for each byte of a file: its text, its tree and the data it spells out.
	memoryPerByte = 16
	// frameworkMark is the file by which a folder that has the preset's name is known to be the framework itself.
	frameworkMark = "core/schema.lua"
)

// file is a Lua file of the project, named or required.
type file struct {
	name string
	// parse fills source, chunk and faults once, on whichever goroutine gets there first.
	parse  func()
	source *diag.Source
	chunk  *lua.Chunk
	faults diag.List

	started, running, finished bool
	// skipped is set if a definition in the file was passed over.
	skipped bool
	result  vm.Value
	// failure is the first thing that would have stopped the file in the game.
	failure *vm.Error
}

func (h *Host) file(name string) *file {
	if f := h.files[name]; f != nil {
		return f
	}
	f := &file{name: name}
	f.parse = sync.OnceFunc(func() {
		var err error
		if f.source, err = new(syntax.Reader).Source(h.options.FS, name); err != nil {
			f.faults = diag.List{syntax.Unreadable(name, err)}
			return
		}
		h.machine.Allow(len(f.source.Text) * memoryPerByte)
		f.chunk, f.faults = lua.Parse(f.source)
	})
	if h.isFramework(name) {
		f.started, f.finished, f.result = true, true, h.machine.Opaque(name)
	}
	h.files[name] = f
	return f
}

// isFramework reports whether a file belongs to a copy, inside the project, of the framework that the preset stands in for.
func (h *Host) isFramework(name string) bool {
	fsys, root, folder := h.options.FS, h.options.Root, "/"+h.options.Preset+"/"
	before, _, inside := strings.Cut("/"+fspath.Rel(fsys, root, name), folder)
	return inside && h.options.Preset != "" && h.isProjectFile(fspath.Join(fsys, root, "."+before+folder+frameworkMark))
}

func (h *Host) namedFiles() []*file {
	files := make([]*file, len(h.options.Files))
	for i, name := range h.options.Files {
		files[i] = h.file(name)
	}
	return files
}

// readAhead parses the named files on the other cores while the first ones run.
func (h *Host) readAhead(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	files := h.namedFiles()
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, len(files)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(files) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				files[i].parse()
			}
		})
	}
	return func() {
		cancel()
		workers.Wait()
	}
}

// runFile runs a file and reports whatever stops it, except a limit, which stops the files that required it too.
func (h *Host) runFile(f *file, args ...vm.Value) {
	f.started = true
	if f.parse(); f.chunk == nil {
		h.found = append(h.found, f.faults...)
		f.failure = h.reported(f.faults[0].FileLine() + ": " + f.faults[0].Message)
		return
	}
	h.machine.RenewTime()
	outer := h.current
	h.current, f.running = f, true
	defer func() { h.current, f.running = outer, false }()
	err := h.machine.Protect(func() { f.result = h.machine.Call1(vm.Load(f.chunk, h.machine.Globals.Value()), args...) })
	if f.finished = err == nil; !f.finished {
		h.reportError(err, f)
		f.fail(err)
	}
}

func (f *file) fail(err *vm.Error) {
	if f != nil && f.failure == nil {
		f.failure = err
	}
}

// moduleName returns the name by which a file would be required from the project's folder.
func (h *Host) moduleName(f *file) string {
	name := strings.TrimSuffix(fspath.Rel(h.options.FS, h.options.Root, f.name), path.Ext(f.name))
	return strings.ReplaceAll(strings.TrimSuffix(name, "/init"), "/", ".")
}

func isMain(f *file) bool  { return path.Base(f.name) == "main.lua" }
func isEntry(f *file) bool { return isMain(f) || path.Base(f.name) == "init.lua" }

// runOrder returns the named files in order, with one exception. A file that an
// entry point requires may count on what that has loaded first, so it goes
// last. By then it has normally run, just when the game would run it.
func (h *Host) runOrder() []*file {
	files, required := h.namedFiles(), map[*file]bool{}
	for _, f := range files {
		if isEntry(f) {
			h.markRequired(f, files, required)
		}
	}
	turn := func(f *file) int {
		switch {
		case !required[f] || isMain(f):
			return 0
		case isEntry(f):
			return 1
		default:
			return 2
		}
	}
	slices.SortStableFunc(files, func(a, b *file) int { return turn(a) - turn(b) })
	return files
}

func (h *Host) markRequired(from *file, named []*file, required map[*file]bool) {
	if from.parse(); from.chunk == nil {
		return
	}
	modules, computed := requiresOf(from.chunk)
	for _, module := range modules {
		if f := h.findModule(module, from.name); f != nil && !required[f] {
			required[f] = true
			h.markRequired(f, named, required)
		}
	}
	if computed && isEntry(from) {
		for _, f := range named {
			required[f] = required[f] || (f != from && fspath.Within(h.options.FS, path.Dir(from.name), f.name))
		}
	}
}

// requiresOf returns the modules that a chunk requires by name, and whether it also loads any by a name that it works out.
func requiresOf(chunk *lua.Chunk) (modules []string, computed bool) {
	for i := range chunk.Nodes {
		n := &chunk.Nodes[i]
		if n.Kind != lua.Global {
			continue
		}
		// The name follows the function both in require("x") and in pcall(require, "x").
		switch name, argument := chunk.Text(n), &chunk.Nodes[n.Next]; {
		case name == "require" && argument.Kind == lua.String:
			modules = append(modules, chunk.Text(argument))
		case name == "require" || name == "dofile":
			computed = true
		}
	}
	return modules, computed
}
