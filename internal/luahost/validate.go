package luahost

import (
	"context"
	"errors"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/spec"
	"github.com/tenon/tenon/value"
)

// validate returns a copy of v with its defaults filled, and its faults. In the
// copy each value at fault is opaque, so that using it causes no further faults.
func (h *Host) validate(of *luaSpec, v vm.Value, context string) (kept vm.Value, faults diag.List) {
	if v.IsNil() {
		v = vm.NewTable(0).Value()
	}
	s := h.newSnapshot()
	defer s.release()
	root := s.take(of, v)
	found := of.Faults(root, context)
	for _, fault := range found {
		if h.machine.Reserve(findingSize); fault.Code == diag.Renamed {
			h.add(s.outdated(fault))
		} else {
			faults.Add(s.diagnostic(fault, context))
		}
	}
	if h.options.Observer != nil && of.table != nil {
		s.observe(of, root)
	}
	for _, link := range s.links {
		s.refer(link, context)
	}
	for _, fault := range found {
		s.blankOut(fault, context)
	}
	return s.cells[0].kept, faults
}

// path names a place in the snapshot as one would in a file of data: by constructor, id and field.
func (s *snapshot) path(context, field string) string {
	path := value.AppendKey(nil, context)
	if id := s.doc.Root().Get("id").Text(); id != "" {
		path = value.AppendKey(append(path, '.'), id)
	}
	return strings.TrimSuffix(string(path)+"."+field, ".")
}

func (s *snapshot) diagnostic(fault spec.Fault, context string) diag.Diagnostic {
	at := s.spot(fault.Value)
	var d diag.Diagnostic
	switch fault.Rule {
	case schema.NotDeclared:
		d = at.keyError(fault.Code, fault.Message)
		if fault.Meant != "" && s.cells[fault.Value.Parent().ID()].given.Table().Field(fault.Meant).IsNil() {
			d.Fix = at.rekey(fault.Meant)
		}
	case schema.NotWritten:
		d = at.keyError(fault.Code, fault.Message).WithRelated(fault.Field.Origin.Location(), "declared here")
	default:
		d = at.fieldError(fault.Code, fault.Message)
		d.Fix = at.respell(fault.Meant)
	}
	d.Path, d.Hint = s.path(context, fault.Path), value.DidYouMean(fault.Meant)
	return d
}

// blankOut makes the field that holds a fault opaque in the copy.
func (s *snapshot) blankOut(fault spec.Fault, context string) {
	unknown := s.host.machine.Opaque(context)
	switch v := fault.Value; {
	case fault.Rule == schema.NotDeclared || fault.Code == diag.Renamed:
	case fault.Rule == schema.NotWritten:
		s.cells[v.ID()].kept.Table().SetField(fault.Field.Name, unknown)
	case !v.Parent().Exists():
		s.cells[0].kept = unknown
	default:
		// A table that is shared with the caller must stay as it is.
		if holder := s.cells[v.Parent().ID()]; holder.kept == holder.given {
			v = v.Parent()
		}
		s.cells[v.Parent().ID()].kept.Table().Set(s.cells[v.ID()].key, unknown)
	}
}

// checkWith returns a field's Check that calls a Lua function. During the run it
// is given the live value. Afterwards, data files reach it from any goroutine.
func (h *Host) checkWith(check vm.Value, f *luaField) func(value.Value) error {
	var runaway error
	return func(v value.Value) error {
		if s, live := h.snapshots.Load(v.Doc()); live {
			return h.callCheck(check, s.(*snapshot).cells[v.ID()].kept)
		}
		defer h.borrow()()
		if runaway != nil {
			return runaway
		}
		var refusal error
		if err := h.machine.Run(context.Background(), func() { refusal = h.callCheck(check, h.toLua(f.schemaType.Resolve(v))) }); err != nil {
			runaway = errors.New("its check function was stopped: " + err.Message)
			return runaway
		}
		return refusal
	}
}

// borrow takes the machine for a call after the run.
func (h *Host) borrow() (release func()) {
	h.inUse.Lock()
	return func() {
		h.machine.CloseThreads()
		h.inUse.Unlock()
	}
}

// factoryOf returns a field's Default that calls a Lua function after the run. It gives nil for what data cannot hold.
func (h *Host) factoryOf(factory vm.Value, f spec.Field) func() any {
	failed := false
	return func() any {
		defer h.borrow()()
		var made value.Value
		e := exporter{host: h, refuse: func(value.Value, string) { failed = true }}
		if failed || h.machine.Run(context.Background(), func() {
			made = e.add(new(value.Doc).New(), h.machine.Call1(factory), &luaField{Field: &f})
		}) != nil {
			failed = true
		}
		if failed || made.Kind() == value.Null {
			return nil
		}
		return made
	}
}

// SettleDefaults gives data files the defaults that are functions. Files are read in
// no fixed order, so a function that gives something new each time is left out.
func (h *Host) SettleDefaults() {
	for _, s := range h.Specs.All() {
		for i, f := range s.Fields {
			if factory, ok := f.Default.(func() any); ok {
				if first, second := value.Of(factory()), value.Of(factory()); first.Kind() != value.Null && value.Equal(first, second) {
					s.Type.Fields[i].Default = first
				}
			}
		}
	}
}

func (h *Host) callCheck(check, v vm.Value) (refusal error) {
	raised := h.machine.Protect(func() {
		if results := (vm.Args{Values: h.machine.Call(h.checkCaller, check, v)}); !results.Get(0).Truthy() {
			refusal = errors.New(h.machine.ToString(results.Get(1).Or(vm.String("failed check"))))
		}
	})
	if raised == nil {
		return refusal
	}
	if raised.Value.IsString() {
		return errors.New(strings.TrimPrefix(raised.Value.Text(), h.prefix))
	}
	return errors.New(raised.Message)
}

func (h *Host) toLua(v value.Value) vm.Value {
	h.machine.Reserve(vm.SlotSize + len(v.Text()))
	switch v.Kind() {
	case value.Bool:
		return vm.Bool(v.Bool())
	case value.Int:
		return vm.Int(v.Int())
	case value.Float:
		return vm.Float(v.Float())
	case value.String, value.Time:
		return vm.String(strings.Clone(v.Text()))
	case value.List, value.Table:
		t := vm.NewTable(0)
		for member := range v.Members() {
			if v.Kind() == value.List {
				t.Set(vm.Int(member.Index()+1), h.toLua(member))
			} else {
				t.SetField(strings.Clone(member.Key()), h.toLua(member))
			}
		}
		return t.Value()
	case value.Host, value.Unknown:
		return h.machine.Opaque(v.String())
	default:
		return vm.Nil
	}
}
