package luahost

import (
	"fmt"
	"math"
	"slices"

	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/spec"
	"github.com/tenon/tenon/value"
)

const (
	// cellSize is about what a value takes in a snapshot, with its copy in Lua.
	cellSize = 192
	// Snapshots are kept for reuse only if they are this few and this small.
	maxSpares    = 8
	largestSpare = 4096
)

// snapshot is as much of a live Lua value as a spec speaks of, as a value tree
// for the validator. Taking it also makes the copy that validate returns.
type snapshot struct {
	host *Host
	doc  value.Doc
	// cells has the Lua side of each value of doc.
	cells []cell
	// links are the values, or with byKey their keys, that name a definition.
	links []pendingLink
	depth int
}

type cell struct {
	key vm.Value
	// given is what was written. kept is the same, or its copy with defaults filled.
	given, kept vm.Value
}

type pendingLink struct {
	v      value.Value
	target string
	byKey  bool
}

// newSnapshot returns an empty snapshot. Several are in use when a check or a default validates something.
func (h *Host) newSnapshot() *snapshot {
	if last := len(h.spareSnapshots) - 1; last >= 0 {
		s := h.spareSnapshots[last]
		h.spareSnapshots = h.spareSnapshots[:last]
		return s
	}
	s := &snapshot{host: h}
	h.snapshots.Store(&s.doc, s)
	return s
}

func (s *snapshot) release() {
	if len(s.cells) > largestSpare || len(s.host.spareSnapshots) == maxSpares {
		s.host.snapshots.Delete(&s.doc)
		return
	}
	s.doc.Reset(nil)
	s.cells, s.links, s.depth = s.cells[:0], s.links[:0], 0
	s.host.spareSnapshots = append(s.host.spareSnapshots, s)
}

// take fills the snapshot, and returns its root.
func (s *snapshot) take(of *luaSpec, v vm.Value) value.Value {
	root := s.doc.New()
	s.cells = append(s.cells, cell{})
	s.record(root, of, v)
	return root
}

func (s *snapshot) add(parent value.Value, name string, key vm.Value) value.Value {
	s.host.machine.Reserve(cellSize + len(name))
	s.cells = append(s.cells, cell{key: key})
	return parent.Add(name)
}

func (s *snapshot) keep(at value.Value, given, kept vm.Value) vm.Value {
	c := &s.cells[at.ID()]
	c.given, c.kept = given, kept
	return kept
}

// unwrap returns what a handle stands for, and any other value as it is.
func (h *Host) unwrap(v vm.Value) vm.Value {
	if toSpec := h.machine.Metafield(v, "__spec"); toSpec.Function() != nil && v.Table() != nil {
		return h.machine.Call1(toSpec, v)
	}
	return v
}

func (s *snapshot) record(at value.Value, of *luaSpec, v vm.Value) vm.Value {
	m := s.host.machine
	v = s.host.unwrap(v)
	given := v.Table()
	if given == nil {
		return s.leaf(at, v, nil)
	}
	if s.depth++; s.depth > value.MaxDepth {
		m.Exceed(fmt.Sprintf("specs are nested more than %d levels deep", value.MaxDepth), "")
	}
	m.Step()
	s.host.warnOfUnsetGlobals(given)
	at.SetKind(value.Table)
	kept := vm.NewTable(s.strayKeys(at, of, given) + of.defaults)
	for i := range of.Fields {
		f, key := &of.fields[i], vm.String(of.Fields[i].Name)
		member := given.Field(f.Name)
		if member.IsNil() && given.Meta != nil {
			member = m.Index(v, key)
		}
		if member.IsNil() && len(f.Was) > 0 {
			if former := of.Type.FormerFields.Get(at, f.Name); former.Exists() {
				kept.SetField(f.Name, s.cells[former.ID()].kept)
				continue
			}
		}
		if member.IsNil() && !f.Required {
			if member = f.fallback; member.Function() != nil {
				member = m.Call1(member)
			}
		}
		if !member.IsNil() {
			kept.SetField(f.Name, s.field(s.add(at, f.Name, key), f, member))
		}
	}
	s.depth--
	return s.keep(at, v, kept.Value())
}

// strayKeys adds the keys that are not fields, and returns how many others have no default.
func (s *snapshot) strayKeys(at value.Value, of *luaSpec, given *vm.Table) (others int) {
	for key, v := range given.All() {
		name := key.Text()
		if key.IsOpaque() {
			continue
		} else if !key.IsString() {
			name = spec.OddKey(key.TypeName())
		}
		if now := of.Type.FormerFields.Now(name); now != "" {
			s.field(s.add(at, name, key), &of.fields[slices.Index(of.Type.Fields, of.Type.Field(now))], v)
		} else if f := of.Field(name); f == nil && !at.Get(name).Exists() {
			s.keep(s.add(at, name, key), v, v)
		} else if f != nil && f.Default == nil {
			others++
		}
	}
	return others
}

func (s *snapshot) field(at value.Value, f *luaField, v vm.Value) vm.Value {
	switch {
	case f.of != nil && !f.isCollection():
		return s.record(at, f.of, v)
	case v.Table() == nil || !f.isCollection():
		return s.member(at, f, f.compiled, v)
	}
	at.SetKind(value.Table)
	// Tables are shared unless their members have a spec, and so defaults to fill.
	given, kept := v.Table(), v.Table()
	if s.host.warnOfUnsetGlobals(given); f.of != nil {
		kept = vm.NewTable(0)
	}
	if f.ArrayOf != "" {
		at.SetKind(value.List)
		for member := range given.Sequence() {
			s.element(at, f, kept, vm.Int(at.Len()+1), member)
		}
	} else {
		for key, member := range given.All() {
			s.element(at, f, kept, key, member)
		}
	}
	return s.keep(at, v, kept.Value())
}

func (s *snapshot) element(collection value.Value, f *luaField, kept *vm.Table, key, v vm.Value) {
	name := ""
	if f.MapOf != "" {
		name = key.String()
	}
	at := s.add(collection, name, key)
	if f.refersByKey && key.IsString() {
		s.links = append(s.links, pendingLink{at, f.Ref, true})
	}
	if f.of != nil {
		kept.Set(key, s.record(at, f.of, v))
	} else {
		s.member(at, f, f.element, v)
	}
}

// member adds a value whose own members no spec speaks of.
func (s *snapshot) member(at value.Value, f *luaField, t *takes, v vm.Value) vm.Value {
	if v.Table() != nil && !t.table {
		v = s.host.unwrap(v)
	}
	if f.Ref != "" && !f.refersByKey && v.IsString() {
		s.links = append(s.links, pendingLink{at, f.Ref, false})
	}
	return s.leaf(at, v, t)
}

func (s *snapshot) leaf(at value.Value, v vm.Value, t *takes) vm.Value {
	switch v.Kind() {
	case vm.KindString:
		s.host.machine.Reserve(len(v.Text()))
		at.SetString(v.Text())
	case vm.KindFloat:
		setFloat(at, v.Float(), t)
	case vm.KindTable:
		if at.SetKind(value.Table); t != nil && t.function && !t.table && s.host.machine.IsCallable(v) {
			at.SetText(value.Host, "function")
		}
	default:
		setScalar(at, v)
	}
	return s.keep(at, v, v)
}

// setFloat lets infinities and NaN pass for numbers, as Lua does, unless there is a bound that NaN cannot meet.
func setFloat(at value.Value, f float64, t *takes) {
	switch {
	case math.IsInf(f, 0):
		at.SetFloat(math.Copysign(spec.Infinity, f))
	case math.IsNaN(f) && (t == nil || !t.bounded):
		at.SetFloat(spec.Infinity)
	case t != nil && t.integer:
		at.SetNumber(f)
	default:
		at.SetFloat(f)
	}
}

// setScalar sets anything but a table's members.
func setScalar(at value.Value, v vm.Value) value.Value {
	switch v.Kind() {
	case vm.KindNil:
		return at
	case vm.KindBool:
		return at.SetBool(v.Truthy())
	case vm.KindInt:
		return at.SetInt(v.Int())
	case vm.KindFloat:
		return at.SetFloat(v.Float())
	case vm.KindString:
		return at.SetString(v.Text())
	case vm.KindTable:
		return at.SetKind(value.Table)
	case vm.KindOpaque:
		return at.SetKind(value.Unknown)
	default:
		return at.SetText(value.Host, v.TypeName())
	}
}

// takes is what a snapshot needs to know of a type, since one Lua value can be several kinds of value in a tree.
type takes struct{ table, function, integer, bounded bool }

func takesOf(t *schema.Type) *takes {
	var all takes
	var visit func(*schema.Type)
	visit = func(t *schema.Type) {
		all.table = all.table || t.Kind == schema.KindAny || t.Kind == schema.KindRecord
		all.function = all.function || (t.Kind == schema.KindHost && t.Name == "function")
		all.integer = all.integer || t.Kind == schema.KindInt
		all.bounded = all.bounded || t.Min.Exists() || t.Max.Exists()
		for _, variant := range t.Variants {
			visit(variant)
		}
	}
	visit(t)
	return &all
}

// elementOf returns the type of the members of the list or map that t is, or has as a variant.
func elementOf(t *schema.Type) *schema.Type {
	for _, variant := range t.Variants {
		if variant.Elem != nil {
			return variant.Elem
		}
	}
	return t.Elem
}
