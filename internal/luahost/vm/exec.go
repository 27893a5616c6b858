package vm

import (
	"slices"

	"github.com/tenon/tenon/internal/syntax/lua"
)

// flow is how a statement ended.
type flow uint8

const (
	flowNext flow = iota
	flowBreak
	flowGoto
	flowReturn
	// flowTailCall leaves a function and its arguments where flowReturn leaves results.
	flowTailCall
)

func (m *Machine) block(f *frame, block *lua.Node) flow { return m.statements(f, block.First) }

// statements runs from one statement to the end of its block.
func (m *Machine) statements(f *frame, first lua.ID) (ended flow) {
	m.descend()
	for id := first; id != 0 && ended == flowNext; {
		n := &f.nodes[id]
		f.at = n
		m.Step()
		if n.Kind == lua.ToClose {
			ended, id = m.restThenClose(f, n), 0
		} else {
			ended, id = m.statement(f, n), n.Next
		}
		if ended == flowGoto && f.leadsTo(first, f.label) {
			ended, id = flowNext, f.label
		}
	}
	m.depth--
	return ended
}

// leadsTo reports whether a label is among the statements from first to the end of their block.
func (f *frame) leadsTo(first, label lua.ID) bool {
	for first != 0 && first < label {
		first = f.nodes[first].Next
	}
	return first == label
}

func (m *Machine) statement(f *frame, n *lua.Node) flow {
	switch height := len(m.stack); n.Kind {
	case lua.Call, lua.Method:
		m.call(f, n)
		m.stack = m.stack[:height]
	case lua.Declare:
		m.pushAll(f, n.First)
		m.declare(f, n, height)
	case lua.Assign:
		m.assign(f, n)
	case lua.If:
		return m.branch(f, n)
	case lua.Return:
		return m.returnValues(f, n)
	case lua.Block:
		return m.block(f, n)
	case lua.While, lua.Repeat, lua.NumericFor, lua.GenericFor:
		if ended := m.loop(f, n); ended != flowBreak {
			return ended
		}
	case lua.Break:
		return flowBreak
	case lua.Goto:
		f.label = lua.ID(n.Data)
		return flowGoto
	default:
	}
	return flowNext
}

// declare pops the values above a height into n's locals. They are new variables, so any cell is left behind.
func (m *Machine) declare(f *frame, n *lua.Node, height int) {
	m.resize(height + int(n.Count))
	copy(m.stack[f.base+int(n.Data):], m.stack[height:])
	m.stack = m.stack[:height]
}

func (m *Machine) branch(f *frame, n *lua.Node) flow {
	for id := n.First; id != 0; {
		condition := &f.nodes[id]
		if condition.Kind == lua.Block {
			return m.block(f, condition)
		}
		block := &f.nodes[condition.Next]
		if m.eval(f, condition).Truthy() {
			return m.block(f, block)
		}
		id = block.Next
	}
	return flowNext
}

// assign evaluates the tables and keys on the left, then the values, and only then stores anything.
func (m *Machine) assign(f *frame, n *lua.Node) {
	height, id, targets := len(m.stack), n.First, make([]*lua.Node, 0, 4)
	for range n.Count {
		targets = append(targets, &f.nodes[id])
		if target := &f.nodes[id]; target.Kind == lua.Index {
			object, key := f.pair(target)
			m.push(m.eval(f, object))
			m.push(m.eval(f, key))
		}
		id = f.nodes[id].Next
	}
	values := len(m.stack)
	m.pushAll(f, id)
	m.resize(values + int(n.Count))
	// Lua stores the last first, which shows when two targets are one place.
	operands := values
	for i, target := range slices.Backward(targets) {
		if f.at = target; target.Kind == lua.Index {
			operands -= 2
			m.setIndex(m.stack[operands], m.stack[operands+1], m.stack[values+i], &f.nodes[target.First])
		} else {
			m.store(f, target, m.stack[values+i])
		}
	}
	m.stack = m.stack[:height]
}

func (m *Machine) store(f *frame, variable *lua.Node, v Value) {
	switch variable.Kind {
	case lua.Local:
		slot := &m.stack[f.base+int(variable.Data)]
		if cell := slot.cell(); cell != nil {
			slot = cell
		}
		*slot = v
	case lua.Upvalue:
		*f.function.cells[variable.Data] = v
	case lua.Env:
		*f.function.env = v
	default:
		m.setIndex(*f.function.env, String(f.chunk.Text(variable)), v, nil)
	}
}

func (m *Machine) restThenClose(f *frame, n *lua.Node) flow {
	return m.thenClose(f, m.stack[f.base+int(n.Data)], func() flow { return m.statements(f, n.Next) })
}

// thenClose calls a value's __close after work, however that ends.
func (m *Machine) thenClose(f *frame, v Value, work func() flow) (ended flow) {
	if !v.Truthy() || v.IsOpaque() {
		return work()
	}
	handler := m.Metafield(v, "__close")
	if handler.IsNil() {
		m.Raisef("a <close> variable got a non-closable value")
	}
	f.closing++
	err := m.Protect(func() { ended = work() })
	f.closing--
	if err != nil {
		m.Call(handler, v, err.Value)
		panic(err)
	}
	m.Call(handler, v, Nil)
	return ended
}
