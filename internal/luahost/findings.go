package luahost

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/luahost/stdlib"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/internal/syntax/complaint"
	"github.com/tenon/tenon/internal/syntax/lua"
	"github.com/tenon/tenon/value"
)

const (
	// MaxOutput is how many bytes a run may print. The rest is dropped.
	MaxOutput = 4 << 20
	// maxMessage bounds a message that a program made.
	maxMessage = 4 << 10
	// findingSize is about what a diagnostic takes in memory.
	findingSize = 2 << 10
)

// findings gathers diagnostics, each once however often its line runs.
type findings struct {
	found diag.List
	seen  map[findingKey]bool
	// warned holds the nodes whose unset globals have been looked at.
	warned map[*lua.Node]bool
	// prefix begins the message of each failed definition.
	prefix string
	// lastRaised is the message that was last both reported and raised.
	lastRaised string
}

type findingKey struct {
	file, message string
	at, written   int
}

func (h *Host) add(d diag.Diagnostic) {
	if len(d.Message) > maxMessage {
		d.Message = strings.ToValidUTF8(d.Message[:maxMessage], "") + "…"
	}
	key := findingKey{file: d.File, message: d.Message, at: d.Span.Start}
	if len(d.Related) > 0 {
		key.written = d.Related[0].Span.Start
	}
	if !h.seen[key] {
		h.seen[key] = true
		h.found.Add(d)
	}
}

// catcher says who would catch an error that is raised now.
type catcher uint8

const (
	nobody catcher = iota
	// byPcall is a pcall in the file that is running, or in what that calls.
	byPcall
	// byCheck is a check function, for which validating is a question and not a definition.
	byCheck
)

func (h *Host) catcher() (by catcher) {
	level := 0
	for function := range h.machine.Callers() {
		switch level++; {
		case loadsFile(function) && level > 1:
			return by
		case function == h.checkCaller.Function():
			return byCheck
		case stdlib.Catches(function):
			by = byPcall
		}
	}
	return by
}

// reject reports the faults of one call. The run goes on, unless the user's own code is waiting to catch the first.
func (h *Host) reject(faults ...diag.Diagnostic) {
	if len(faults) == 0 {
		return
	}
	h.machine.Reserve(len(faults) * findingSize)
	if h.catcher() == byCheck {
		h.raise(faults[0].Message)
	}
	for _, d := range faults {
		if d.Message = h.prefix + d.Message; d.Code == diag.UnknownField {
			d = complaint.WithSlip(d) // To Lua, count = 3,5 is a field and then a member of a list.
		}
		h.add(d)
	}
	h.raiseIfCaught(h.reported(h.prefix + faults[0].Message))
}

// raise raises a message in the form of a failed definition, without reporting it.
func (h *Host) raise(message string) {
	panic(&vm.Error{Value: vm.String(h.prefix + message), Message: message, Place: h.machine.Place()})
}

func (h *Host) reported(message string) *vm.Error {
	return &vm.Error{Value: vm.String(message), Message: message, Reported: true}
}

// raiseIfCaught raises a reported error, or else keeps it for a pcall around the running file's require.
func (h *Host) raiseIfCaught(err *vm.Error) {
	if h.catcher() == nobody {
		h.current.fail(err)
		return
	}
	h.lastRaised = err.Message
	panic(err)
}

// reportError reports the error that stopped a file.
func (h *Host) reportError(err *vm.Error, f *file) {
	if err.Reported || (h.lastRaised != "" && strings.Contains(err.Message, h.lastRaised)) {
		return
	}
	err.Reported = true
	d := diag.Errorf(diag.LuaError, diag.InFile(f.name), "%s", err.Message)
	if err.Place.InFile() {
		d.Location = err.Place.Location()
	}
	if d.Hint = err.Hint; err.IsLimit {
		d.Code = diag.Limit
	} else if err.Missing != "" {
		d.Hint = h.missingHint(err.Missing, err.Among, err.Place)
	}
	h.add(d)
}

// unknownConstructor takes the error for X{ ... } where there is no X. The rest of the file is still worth checking.
func (h *Host) unknownConstructor(err *vm.Error) {
	// A pcall may be there to try another mod's constructor, and without the preset every call would fail.
	if by := h.catcher(); by == byCheck || h.presetHint(err.Missing) != "" || (by == byPcall && h.missingHint(err.Missing, err.Among, err.Place) == "") {
		panic(err)
	}
	h.machine.Reserve(findingSize)
	h.reportError(err, h.current)
	h.current.skipped = true
	h.raiseIfCaught(err)
}

// warnOfCaughtSlip reports a misspelt name whose error a pcall hides, along with the definitions
// after it. Any other missing name may be a test for another mod, which is what pcall is for.
func (h *Host) warnOfCaughtSlip(err *vm.Error) {
	if err.Reported || err.Among != h.machine.Globals || !err.Place.InFile() || h.warned[err.Place.Node] {
		return
	}
	h.warned[err.Place.Node] = true
	if meant := h.nameMeant(err.Missing, err.Among, err.Place); meant != "" {
		d := diag.Errorf(diag.UndefinedGlobal, err.Place.Location(), "%s has no value, and a pcall hides the error", err.Missing)
		h.add(d.WithHint("%s", value.DidYouMean(meant)).As(diag.Warning))
	}
}

// nameMeant returns the member of a table, or for a global also the local, that a missing name is a slip for.
func (h *Host) nameMeant(name string, among *vm.Table, at vm.Place) string {
	names := among.Names()
	if among == h.machine.Globals && at.Node != nil {
		names = append(names, at.Function.Chunk.LocalNames()...)
		names = slices.DeleteFunc(names, func(local string) bool { return local == name })
	}
	// Every name of one or two letters is near some other.
	return diag.NewNames(names).Nearest(name, min(2, len(name)/3))
}

// missingHint says what to do about a name that a table, which may be the globals, does not have.
func (h *Host) missingHint(name string, among *vm.Table, at vm.Place) string {
	switch globals := h.machine.Globals; {
	case (among == globals && name == "io") || (among != nil && among == globals.Field("os").Table()):
		return "a check gives Lua no files and no processes; use them in a handler, which a check does not run"
	case among == globals && name == "unpack":
		return "Lua 5.4 calls it table.unpack"
	case among == globals && h.presetHint(name) != "":
		return h.presetHint(name)
	default:
		return value.DidYouMean(h.nameMeant(name, among, at))
	}
}

// warnOfUnsetGlobals reports the fields that a misspelt name has left out of a table, which Lua does in silence.
func (h *Host) warnOfUnsetGlobals(t *vm.Table) {
	if !h.machine.UsedUnsetGlobal(t) || !t.Site.InFile() || h.warned[t.Site.Node] {
		return
	}
	h.warned[t.Site.Node] = true
	chunk := t.Site.Function.Chunk
	for entry := range chunk.Entries(t.Site.Node) {
		if name := chunk.Text(entry.Value); entry.Value.Kind == lua.Global && h.machine.Globals.Field(name).IsNil() {
			h.machine.Step()
			d := diag.Errorf(diag.UndefinedGlobal, t.Site.Locate(entry.Value.Span()), "%s has no value, so this field is left out", name)
			d.Hint = cmp.Or(h.missingHint(name, h.machine.Globals, t.Site), complaint.QuoteText)
			h.add(d.As(diag.Warning))
		}
	}
}

// presetHint points to a preset that has a global or module of that name, if none is in use.
func (h *Host) presetHint(name string) string {
	if h.options.Preset != "" {
		return ""
	}
	for _, preset := range Presets() {
		if strings.HasPrefix(strings.ToLower(name), preset) || declaresConstructor(preset, name) {
			return fmt.Sprintf("if this is a %s pack, give --preset %[1]s, or set preset under [lua] in tenon.toml", preset)
		}
	}
	return ""
}

func (h *Host) print(a vm.Args) []vm.Value {
	for i, v := range a.Values {
		if i > 0 {
			h.write("\t")
		}
		h.write(a.ToString(v))
	}
	h.write("\n")
	return nil
}

func (h *Host) write(text string) {
	if h.options.Output == nil || h.printed > MaxOutput {
		return
	}
	if h.printed += len(text); h.printed > MaxOutput {
		text = fmt.Sprintf("\n(Lua printed more than %d MiB; the rest is dropped)\n", MaxOutput>>20)
	}
	_, _ = io.WriteString(h.options.Output, text) // A log that cannot be written must not change the result.
}
