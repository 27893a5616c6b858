package luahost

import (
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/internal/syntax/lua"
	"github.com/tenon/tenon/value"
)

// Constructors with more fields than this are indexed before a field is looked for.
const longestScan = 32

// spot is where to report a value: at its field if that is written in a call
// that is under way, and otherwise at the innermost field around it that is, or at the call.
type spot struct {
	call vm.Place
	// shown is the field to report at, and written the value's own. Either may be missing.
	shown, written field
}

// field is an entry of a table constructor.
type field struct {
	table vm.Place
	lua.Entry
}

func (f field) exists() bool { return f.Value != nil }

func (s *snapshot) spot(v value.Value) spot {
	at := spot{call: s.host.machine.Place()}
	for own := true; v.Parent().Exists(); v, own = v.Parent(), false {
		f := s.host.fieldOf(s.cells[v.Parent().ID()].given.Table(), s.cells[v.ID()].key, !v.Parent().Parent().Exists())
		if own {
			at.written = f
		}
		if f.exists() && s.host.isInCall(f.table) {
			at.shown = f
			break
		}
	}
	return at
}

// spotIn returns the spot of a key of a call's table.
func (h *Host) spotIn(t *vm.Table, key vm.Value) spot {
	at := spot{call: h.machine.Place(), written: h.fieldOf(t, key, true)}
	if at.written.exists() && h.isInCall(at.written.table) {
		at.shown = at.written
	}
	return at
}

// fieldOf finds where a table's key is written. A call's table that a preset built is taken for a copy of the one it was given.
func (h *Host) fieldOf(t *vm.Table, key vm.Value, isArgument bool) field {
	if t == nil || key.IsNil() {
		return field{}
	}
	site := t.Site
	if call := h.machine.Place(); isArgument && site.Node != nil && !site.InFile() && call.InFile() && call.Node.IsMultiple() {
		site = vm.Place{Function: call.Function, Node: call.Function.Chunk.Argument(call.Node)}
	}
	if !site.InFile() || site.Node.Kind != lua.Table {
		return field{}
	}
	var wanted any = key.Text()
	if key.Kind() == vm.KindInt {
		wanted = key.Int()
	} else if key.Text() == "" {
		return field{}
	}
	return field{site, h.entries(site)[wanted]}
}

// entries returns a constructor's fields by their names and positions.
func (h *Host) entries(site vm.Place) map[any]lua.Entry {
	entries := h.largeTables[site.Node]
	if entries != nil {
		return entries
	}
	entries = map[any]lua.Entry{}
	for entry := range site.Function.Chunk.Entries(site.Node) {
		if entry.Name != "" {
			entries[entry.Name] = entry
		} else {
			entries[entry.Position] = entry
		}
	}
	if len(entries) > longestScan {
		h.largeTables[site.Node] = entries
	}
	return entries
}

// isInCall reports whether a constructor is among the arguments of a call that is under way.
func (h *Host) isInCall(table vm.Place) bool {
	for _, call := range h.machine.Callers() {
		if call.Function == table.Function && call.Node.Start <= table.Node.Start && table.Node.End <= call.Node.End {
			return true
		}
	}
	return false
}

// keyError reports at the field's key.
func (at spot) keyError(code diag.Code, message string) diag.Diagnostic {
	return at.report(code, message, func(f field) diag.Span {
		if f.Key.End > 0 {
			return f.Key
		}
		return f.Span
	})
}

// fieldError reports at the whole field, key and value.
func (at spot) fieldError(code diag.Code, message string) diag.Diagnostic {
	return at.report(code, message, func(f field) diag.Span { return f.Span })
}

func (at spot) report(code diag.Code, message string, part func(field) diag.Span) diag.Diagnostic {
	d := diag.Errorf(code, at.call.Location(), "%s", message)
	if at.shown.exists() {
		d.Location = at.shown.table.Locate(part(at.shown))
	}
	if at.written.exists() && at.written != at.shown {
		d = d.WithRelated(at.written.table.Locate(part(at.written)), "written here")
	}
	return d
}

// rekey returns the fix that gives the field another key, if the field is written in the file of the finding.
func (at spot) rekey(key string) *diag.Fix {
	if key == "" || at.written.Name == "" || !at.isEditable() {
		return nil
	}
	spelling := key
	if at.written.Key.Start != at.written.Span.Start {
		spelling = at.quote(at.written.Key, key)
	} else if !lua.IsName(key) {
		spelling = "[" + value.Quote(key) + "]"
	}
	return at.fix("Rename to "+value.Quote(key), at.written.Key, spelling)
}

// respell is rekey for a value that is written as a string.
func (at spot) respell(text string) *diag.Fix {
	if text == "" || !at.isEditable() || at.written.Value.Kind != lua.String {
		return nil
	}
	span := at.written.Value.Span()
	return at.fix("Change to "+value.Quote(text), span, at.quote(span, text))
}

func (at spot) isEditable() bool {
	reportedIn := at.call
	if at.shown.exists() {
		reportedIn = at.shown.table
	}
	return at.written.exists() && reportedIn.InFile() && at.written.table.Function.Chunk == reportedIn.Function.Chunk
}

// quote spells text in the quotes that a span has, if it can.
func (at spot) quote(old diag.Span, text string) string {
	if at.written.table.Function.Chunk.Source.Text[old.Start] == '\'' && !strings.ContainsAny(text, "'\\\n") {
		return "'" + text + "'"
	}
	return value.Quote(text)
}

func (at spot) fix(title string, span diag.Span, spelling string) *diag.Fix {
	return &diag.Fix{Title: title, Edits: []diag.Edit{{Location: at.written.table.Locate(span), NewText: spelling}}}
}

// spotOfArgument returns the spot of the running call's first argument.
func (h *Host) spotOfArgument() spot {
	at := spot{call: h.machine.Place()}
	if at.call.InFile() && at.call.Node.IsMultiple() {
		if argument := at.call.Function.Chunk.Argument(at.call.Node); argument != nil {
			at.written = field{at.call, lua.Entry{Span: argument.Span(), Value: argument}}
			at.shown = at.written
		}
	}
	return at
}
