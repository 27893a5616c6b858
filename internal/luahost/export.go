package luahost

import (
	"context"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/value"
)

// FunctionMark is exported in place of a function.
const FunctionMark = "<function>"

// Export adds to out, for each spec that has any, a table of its definitions by id. It reports what data cannot hold.
func (h *Host) Export(out value.Value) (found diag.List) {
	h.inUse.Lock()
	defer h.inUse.Unlock()
	h.machine.RenewMemory()
	for _, c := range h.constructors {
		if len(c.definitions) == 0 {
			continue
		}
		all := out.Get(c.spec.Name)
		if !all.Exists() {
			all = out.Add(c.spec.Name).SetKind(value.Table)
		}
		var d definition
		e := exporter{host: h, refuse: func(at value.Value, why string) {
			found.Add(diag.Errorf(diag.BadValue, d.call.Location(), "%s%s: cannot export %s: %s", h.prefix, c.name, at.Path(), why))
		}}
		err := h.machine.Run(context.Background(), func() {
			for _, d = range c.definitions {
				if h.machine.RenewTime(); all.Get(d.id).Exists() {
					e.refuse(all.Get(d.id), "another definition of "+c.spec.Name+" has that id")
				} else {
					e.record(all.Add(d.id), d.fields, c.spec)
				}
			}
		})
		if err != nil {
			return append(found, diag.Errorf(diag.Limit, d.call.Location(), "%s: %s is too large to export", c.name, value.Quote(d.id)))
		}
	}
	return found
}

// exporter copies Lua data into a value tree, without running any Lua.
type exporter struct {
	host *Host
	// refuse, if set, is told of each value that data cannot hold.
	refuse func(at value.Value, why string)
	// open holds the tables that are being copied.
	open []*vm.Table
}

func (e *exporter) record(at value.Value, t *vm.Table, of *luaSpec) {
	at.SetKind(value.Table)
	for i := range of.fields {
		if f := &of.fields[i]; !t.Field(f.Name).IsNil() {
			e.add(at.Add(f.Name), t.Field(f.Name), f)
		}
	}
}

// add copies a value. f is its field, if it has one.
func (e *exporter) add(at value.Value, v vm.Value, f *luaField) value.Value {
	e.host.machine.Step()
	e.host.machine.Reserve(cellSize + len(v.Text()))
	switch t := v.Table(); {
	case t != nil && f != nil && f.of != nil && !f.isCollection():
		e.record(at, t, f.of)
	case v.Function() != nil || (t != nil && e.host.machine.IsCallable(v)):
		at.SetString(FunctionMark)
	case t != nil && t.Meta.Field("__spec").Function() != nil && !t.Field(idKey).IsNil():
		setScalar(at, t.Field(idKey))
	case t != nil:
		e.table(at, t, f)
	case v.IsOpaque():
		e.skip(at, fmt.Sprintf("it comes from %s, which only the running game knows", v.Origin()))
	case e.refuse != nil && !utf8.ValidString(v.Text()):
		e.skip(at, "it is not UTF-8 text; save the file as UTF-8")
	case v.Kind() == vm.KindThread:
		e.skip(at, "it is a coroutine")
	case e.refuse != nil && v.IsNumber() && (math.IsInf(v.Float(), 0) || math.IsNaN(v.Float())):
		e.skip(at, "it is "+v.String()+", which JSON cannot hold")
	default:
		setScalar(at, v)
	}
	return at
}

func (e *exporter) skip(at value.Value, why string) {
	if at.SetKind(value.Unknown); e.refuse != nil {
		e.host.machine.Reserve(findingSize)
		e.refuse(at, why)
	}
}

func (e *exporter) table(at value.Value, t *vm.Table, f *luaField) {
	if slices.Contains(e.open, t) {
		e.skip(at, "it holds itself")
		return
	}
	if len(e.open) == value.MaxDepth {
		e.skip(at, fmt.Sprintf("it is nested more than %d levels deep", value.MaxDepth))
		return
	}
	e.open = append(e.open, t)
	var memberField *luaField
	if f != nil && f.of != nil {
		memberField = &luaField{of: f.of}
	}
	if at.SetKind(value.Table); isList(t, f) {
		at.SetKind(value.List)
	}
	for key, v := range t.All() {
		switch name := key.String(); {
		case at.Kind() == value.List:
			e.add(at.Append(), v, memberField)
		case key.IsOpaque():
			e.add(at.Add(name), key, nil)
		case at.Get(name).Exists() || (!key.IsString() && !key.IsNumber() && key.Kind() != vm.KindBool):
			e.skip(at.Add("["+key.TypeName()+" key]"), "the key has no spelling of its own in JSON")
		default:
			e.add(at.Add(name), v, memberField)
		}
	}
	e.open = e.open[:len(e.open)-1]
}

// isList reports whether a table's keys are 1 to its length. An empty table is a list only if its field says so.
func isList(t *vm.Table, f *luaField) bool {
	keys := 0
	for key := range t.All() {
		if keys++; key != vm.Int(keys) {
			return false
		}
	}
	if f != nil && f.isCollection() {
		return f.ArrayOf != ""
	}
	return keys > 0
}
