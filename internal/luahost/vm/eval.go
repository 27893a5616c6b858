package vm

import (
	"math"

	"github.com/tenon/tenon/internal/syntax/lua"
)

// pair returns a node's first two children.
func (f *frame) pair(n *lua.Node) (first, second *lua.Node) {
	first = &f.nodes[n.First]
	return first, &f.nodes[first.Next]
}

// eval returns the one value of an expression.
func (m *Machine) eval(f *frame, n *lua.Node) Value {
	switch n.Kind {
	case lua.Local:
		v := m.stack[f.base+int(n.Data)]
		if cell := v.cell(); cell != nil {
			return *cell
		}
		return v
	case lua.String, lua.Name:
		return String(f.chunk.Text(n))
	case lua.Int, lua.Float:
		return number(n.Kind, f.chunk.Numbers[n.Data])
	case lua.Upvalue:
		return *f.function.cells[n.Data]
	case lua.Nil:
		return Nil
	case lua.True, lua.False:
		return Bool(n.Kind == lua.True)
	case lua.Vararg:
		return Args{Values: f.varargs}.Get(0)
	case lua.Env:
		return *f.function.env
	default:
		m.descend()
		v := m.evalCompound(f, n)
		m.depth--
		return v
	}
}

func (m *Machine) evalCompound(f *frame, n *lua.Node) Value {
	switch n.Kind {
	case lua.Global:
		f.at = n
		return m.index(*f.function.env, String(f.chunk.Text(n)), nil)
	case lua.Index:
		left, right := f.pair(n)
		object, key := m.eval(f, left), m.eval(f, right)
		f.at = n
		return m.index(object, key, left)
	case lua.Call, lua.Method:
		at := m.call(f, n)
		v := Args{Values: m.stack}.Get(at)
		m.stack = m.stack[:at]
		return v
	case lua.Binary:
		return m.binary(f, n)
	case lua.Table:
		return m.construct(f, n).Value()
	case lua.Closure:
		return m.closure(f, f.chunk.Functions[n.Data]).Value()
	case lua.Unary:
		return m.unary(f, n)
	default:
		return m.eval(f, &f.nodes[n.First])
	}
}

func (m *Machine) unary(f *frame, n *lua.Node) Value {
	operand := &f.nodes[n.First]
	v := m.eval(f, operand)
	switch f.at = n; n.Op {
	case lua.Not:
		return Bool(!v.Truthy())
	case lua.Length:
		return m.length(v, operand)
	case lua.Sub:
		return m.negate(v, operand)
	default:
		return m.complement(v, operand)
	}
}

func (m *Machine) binary(f *frame, n *lua.Node) Value {
	left, right := f.pair(n)
	a := m.eval(f, left)
	if n.Op == lua.And || n.Op == lua.Or {
		if a.Truthy() == (n.Op == lua.Or) {
			return a
		}
		return m.eval(f, right)
	}
	b := m.eval(f, right)
	switch f.at = n; n.Op {
	case lua.Equal, lua.NotEqual:
		return Bool(m.equal(a, b) == (n.Op == lua.Equal))
	case lua.Less, lua.LessOrEqual:
		return Bool(m.ordered(a, b, n.Op == lua.LessOrEqual))
	case lua.Greater, lua.GreaterOrEqual:
		return Bool(m.ordered(b, a, n.Op == lua.GreaterOrEqual))
	case lua.Concat:
		return m.concat(operand{a, left}, operand{b, right})
	default:
		if a.isInt() && b.isInt() && n.Op != lua.Div && n.Op != lua.Pow {
			return Int(m.integerArithmetic(n.Op, a.Int(), b.Int()))
		}
		return m.arithmetic(n.Op, operand{a, left}, operand{b, right})
	}
}

func (m *Machine) construct(f *frame, n *lua.Node) *Table {
	m.Reserve(objectSize + (int(n.Data)+int(n.Count))*SlotSize)
	t := NewTable(int(n.Data))
	t.Site = Place{f.function.code, n}
	positions := make([]Value, 0, n.Count)
	for id := n.First; id != 0; id = f.nodes[id].Next {
		switch field := &f.nodes[id]; {
		case field.Kind == lua.NamedField:
			t.SetField(f.chunk.Text(field), m.evalField(f, n, &f.nodes[field.First]))
		case field.Kind == lua.KeyedField:
			left, right := f.pair(field)
			key, v := m.eval(f, left), m.eval(f, right)
			f.at = left
			m.RawSet(t, key, v)
		case field.Next == 0 && field.IsMultiple():
			height := len(m.stack)
			m.pushAll(f, id)
			m.Reserve((len(m.stack) - height) * SlotSize)
			positions, m.stack = append(positions, m.stack[height:]...), m.stack[:height]
		default:
			positions = append(positions, m.evalField(f, n, field))
		}
	}
	if len(positions) > 0 {
		m.Reserve((len(positions) - min(len(positions), int(n.Count))) * SlotSize)
		t.setPositions(positions)
	}
	return t
}

func (m *Machine) evalField(f *frame, table, n *lua.Node) Value {
	v := m.eval(f, n)
	if n.Kind == lua.Global && v.IsNil() {
		m.unset[table] = true
	}
	return v
}

// UsedUnsetGlobal reports whether t's constructor has ever given a field a global that had no value.
func (m *Machine) UsedUnsetGlobal(t *Table) bool { return m.unset[t.Site.Node] }

// RawSet sets a key that a program chose, which may be one that no table can have.
func (m *Machine) RawSet(t *Table, key, v Value) {
	if key.IsNil() {
		m.Raisef("table index is nil")
	} else if key.Kind() == KindFloat && math.IsNaN(key.Float()) {
		m.Raisef("table index is NaN")
	}
	m.Reserve(SlotSize + t.growth(key))
	t.Set(key, v)
}

// closure moves each local that it shares into a cell, the first time that one does.
func (m *Machine) closure(f *frame, code *lua.Function) *Function {
	m.Reserve(objectSize + len(code.Captures)*SlotSize)
	function := &Function{code: code, env: f.function.env, cells: make([]*Value, len(code.Captures))}
	for i, capture := range code.Captures {
		if !capture.IsLocal {
			function.cells[i] = f.function.cells[capture.Index]
			continue
		}
		slot := &m.stack[f.base+int(capture.Index)]
		if slot.cell() == nil {
			*slot = cellValue(new(*slot))
		}
		function.cells[i] = slot.cell()
	}
	return function
}
