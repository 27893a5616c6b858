package vm

import (
	"math"

	"github.com/tenon/tenon/internal/syntax/lua"
)

func (m *Machine) loop(f *frame, n *lua.Node) (ended flow) {
	switch first, second := f.pair(n); n.Kind {
	case lua.While:
		// An opaque condition could never turn false, so like any loop over such a value this one is empty.
		for ended == flowNext {
			if condition := m.eval(f, first); !condition.Truthy() || condition.IsOpaque() {
				break
			}
			ended = m.round(f, n, second)
		}
	case lua.Repeat:
		for done := false; !done; done = ended != flowNext || m.eval(f, second).Truthy() {
			ended = m.round(f, n, first)
		}
	case lua.NumericFor:
		ended = m.numericFor(f, n, first)
	default:
		ended = m.genericFor(f, n, first)
	}
	return ended
}

// round runs a loop's body once.
func (m *Machine) round(f *frame, loop, body *lua.Node) flow {
	f.at = loop
	m.Step()
	return m.block(f, body)
}

func (m *Machine) numericFor(f *frame, n, body *lua.Node) (ended flow) {
	bounds := [...]Value{2: Int(1)}
	for i, id := 0, body.Next; id != 0; i, id = i+1, f.nodes[id].Next {
		if bounds[i] = m.eval(f, &f.nodes[id]); !bounds[i].IsNumber() && !bounds[i].IsOpaque() {
			f.at = &f.nodes[id]
			m.Raisef("'for' %s must be a number", [...]string{"initial value", "limit", "step"}[i])
		}
	}
	start, limit, step := bounds[0], bounds[1], bounds[2]
	if FirstOpaque(start, limit, step).IsOpaque() {
		return flowNext
	}
	if f.at = n; step.Float() == 0 {
		m.Raisef("'for' step is zero")
	}
	towards := int(math.Copysign(1, step.Float()))
	for v := startOfCount(start, step); ended == flowNext; {
		if order := compareNumbers(v, limit); order == towards || order == unordered {
			break
		}
		m.stack[f.base+int(n.Data)] = v
		ended = m.round(f, n, body)
		if !v.isInt() {
			v = Float(v.Float() + step.Float())
		} else if next := v.Int() + step.Int(); (next > v.Int()) == (towards > 0) {
			v = Int(next)
		} else {
			break // The count would wrap around.
		}
	}
	return ended
}

// startOfCount returns a float unless the loop counts in integers.
func startOfCount(start, step Value) Value {
	if step.isInt() {
		return start
	}
	return Float(start.Float())
}

func (m *Machine) genericFor(f *frame, n, body *lua.Node) flow {
	var state [4]Value
	height := len(m.stack)
	m.pushAll(f, body.Next)
	copy(state[:], m.stack[height:])
	m.stack = m.stack[:height]
	next, subject, control, closing := state[0], state[1], state[2], state[3]
	if f.at = n; next.IsOpaque() {
		return flowNext
	}
	return m.thenClose(f, closing, func() (ended flow) {
		for ended == flowNext {
			f.at = &f.nodes[body.Next]
			m.stack = append(m.stack, next, subject, control)
			m.invoke(height, nil)
			control = Args{Values: m.stack}.Get(height)
			if m.declare(f, n, height); control.IsNil() {
				break
			}
			ended = m.round(f, n, body)
		}
		return ended
	})
}
