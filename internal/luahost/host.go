// Package luahost runs a project's Lua files in a sandbox. It owns the modules
// tenon.schema and tenon.host, require, the presets, and the placing of each
// finding at the field that caused it.
package luahost

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/luahost/stdlib"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/internal/syntax/lua"
	"github.com/tenon/tenon/spec"
	"github.com/tenon/tenon/value"
)

// MaxRunaways is how many files may pass a limit before the rest are left unrun.
const MaxRunaways = 3

// Options say what to run.
type Options struct {
	FS fs.FS
	// Root is the project's folder. Lua reads nothing outside it.
	Root string
	// Files are the files to run, sorted.
	Files []string
	// Preset is one of Presets, or "".
	Preset string
	// Output takes what Lua prints, if it is not nil.
	Output io.Writer
	Limits vm.Limits
	// Observer, if set, is shown each value that a spec is given, as it was written. The value lasts for the call.
	Observer func(spec string, written value.Value, locate func(value.Value) diag.Location)
}

// Host is a Lua state that has run a project's files. Its specs are safe for concurrent use, and its methods are not.
type Host struct {
	// Specs are those that the preset and the files declared.
	Specs spec.Registry

	options Options
	machine *vm.Machine
	// inUse is held by a check function that is called after the run.
	inUse sync.Mutex

	modules
	findings
	declared map[*vm.Table]*luaSpec
	bySpec   map[*spec.Spec]*luaSpec
	specMeta *vm.Table
	own      ownSpecs
	// faultySpecs could not be declared, which has been reported.
	faultySpecs  []string
	constructors []*constructor
	// answering has the constructors under their own names and those of their specs.
	answering  map[string][]*constructor
	references []*reference
	misses     []miss
	formerIDs  []formerID
	// pack owns the definitions that name no owner, and packs are the namespaces that the project uses.
	pack  string
	packs map[string]bool

	snapshots      sync.Map // from *value.Doc to *snapshot
	spareSnapshots []*snapshot
	checkCaller    vm.Value
	largeTables    map[*lua.Node]map[any]lua.Entry
	printed        int
}

// Run runs the preset and then the files. Faults in them are findings: the error is for an unknown preset, or the end of ctx.
func Run(ctx context.Context, options Options) (*Host, error) {
	preset, err := parsePreset(options.Preset)
	if err != nil {
		return nil, err
	}
	h := &Host{
		answering: map[string][]*constructor{},
		options:   options, machine: vm.New(options.Limits), packs: map[string]bool{},
		findings: findings{seen: map[findingKey]bool{}, warned: map[*lua.Node]bool{}},
		declared: map[*vm.Table]*luaSpec{}, bySpec: map[*spec.Spec]*luaSpec{}, largeTables: map[*lua.Node]map[any]lua.Entry{},
	}
	defer h.machine.CloseThreads()
	h.openModules()
	stopReading := h.readAhead(ctx)
	defer stopReading()

	stdlib.Open(h.machine)
	h.machine.Globals.SetField("print", vm.NewFunction("print", h.print))
	h.machine.Globals.SetField("warn", vm.NewFunction("warn", h.print))
	h.openSchema()
	h.loaded.SetField("tenon.host", h.gameModule().Value())
	for _, chunk := range preset {
		if err := h.machine.Run(ctx, func() { h.machine.Call(vm.Load(chunk, h.machine.Globals.Value())) }); err != nil && ctx.Err() == nil {
			return nil, err
		}
	}
	h.machine.UnknownConstructor, h.machine.Caught = h.unknownConstructor, h.warnOfCaughtSlip
	h.runFiles(ctx)
	return h, ctx.Err()
}

func (h *Host) runFiles(ctx context.Context) {
	runaways := 0
	for _, f := range h.runOrder() {
		switch {
		case ctx.Err() != nil || f.started || isAnnotations(f):
		case runaways == MaxRunaways:
			h.found.Add(diag.Errorf(diag.Limit, diag.InFile(f.name), "this file was not run, since %d others passed a limit", MaxRunaways))
		default:
			if err := h.machine.Run(ctx, func() { h.runFile(f, vm.String(h.moduleName(f))) }); err != nil {
				runaways++
				h.reportError(err, f)
			}
		}
	}
}

// isAnnotations reports whether a file is only for LuaLS. Its empty stubs would replace the real constructors.
func isAnnotations(f *file) bool {
	f.parse()
	return f.chunk != nil && bytes.HasPrefix(f.source.Text, []byte("---@meta"))
}

// Findings returns what the run has found, and after Link also what that has.
func (h *Host) Findings() diag.List { return h.found }
