package vm

import (
	"slices"

	"github.com/tenon/tenon/internal/syntax/lua"
)

// Until calls are nested this deeply a tail call keeps its caller, so that a finding can point at it.
const tailCallDepth = 1000

func (m *Machine) push(v Value) { m.stack = append(m.stack, v) }

// resize drops values from the stack, or adds nils.
func (m *Machine) resize(height int) {
	for len(m.stack) < height {
		m.push(Nil)
	}
	m.stack = m.stack[:height]
}

// Call calls a value. The results are valid until the Machine next runs anything.
func (m *Machine) Call(callee Value, args ...Value) []Value {
	at := len(m.stack)
	m.push(callee)
	m.stack = append(m.stack, args...)
	m.invoke(at, nil)
	results := m.stack[at:]
	m.stack = m.stack[:at]
	return results
}

// Call1 is Call for the first result alone.
func (m *Machine) Call1(callee Value, args ...Value) Value {
	return Args{Values: m.Call(callee, args...)}.Get(0)
}

// IsCallable reports whether v is a function, or has a __call.
func (m *Machine) IsCallable(v Value) bool {
	return v.Function() != nil || !m.Metafield(v, "__call").IsNil()
}

// invoke calls the value at a place on the stack with those above it, and leaves the results in their stead.
func (m *Machine) invoke(at int, culprit *lua.Node) {
	if m.descend(); len(m.stack) > MaxStack {
		m.overflow()
	}
	m.Step()
	switch callee := m.stack[at]; callee.Kind() {
	case KindFunction:
		m.enter(at)
	case KindOpaque:
		m.stack = append(m.stack[:at], m.Derived(callee))
	default:
		handler := m.Metafield(callee, "__call")
		if handler.IsNil() {
			panic(m.misuse("call", callee, culprit))
		}
		m.stack = slices.Insert(m.stack, at, handler)
		m.invoke(at, nil)
	}
	m.depth--
}

func (m *Machine) enter(at int) {
	f := m.spareFrames
	if f == nil {
		f = new(frame)
	}
	m.spareFrames, f.caller, m.frame = f.caller, m.frame, f
	for ended := flowTailCall; ended == flowTailCall; {
		if f.function, f.at = m.stack[at].Function(), nil; f.function.native != nil {
			results := f.function.native(Args{m, slices.Clip(m.stack[at+1:])})
			m.stack = append(m.stack[:at], results...)
			break
		}
		if ended = m.runBody(f, at+1); ended == flowNext {
			f.returned = len(m.stack)
		}
		m.stack = append(m.stack[:at], m.stack[f.returned:]...)
	}
	m.frame, f.caller, m.spareFrames = f.caller, m.spareFrames, f
}

func (m *Machine) runBody(f *frame, base int) flow {
	code := f.function.code
	f.chunk, f.nodes, f.base, f.varargs = code.Chunk, code.Chunk.Nodes, base, nil
	if extra := len(m.stack) - base - code.Params; code.IsVararg && extra > 0 {
		m.Reserve(extra * SlotSize)
		f.varargs = slices.Clone(m.stack[base+code.Params:])
	}
	m.resize(base + code.Slots)
	return m.block(f, &f.nodes[code.Body])
}

// call runs a Call or Method, and returns where on the stack its results begin.
func (m *Machine) call(f *frame, n *lua.Node) int {
	at, culprit := m.pushCall(f, n)
	m.invoke(at, culprit)
	return at
}

// pushCall pushes a call's function and arguments. culprit is the node that names the function.
func (m *Machine) pushCall(f *frame, n *lua.Node) (at int, culprit *lua.Node) {
	at, culprit = len(m.stack), &f.nodes[n.First]
	callee := m.eval(f, culprit)
	if n.Kind == lua.Method {
		object, name := callee, &f.nodes[culprit.Next]
		f.at = n
		callee, culprit = m.index(object, String(f.chunk.Text(name)), culprit), name
		m.stack = append(m.stack, callee, object)
	} else {
		m.push(callee)
	}
	if callee.IsNil() {
		callee = m.callOfNil(f, n, culprit)
		m.stack[at] = callee
	}
	m.pushAll(f, culprit.Next)
	f.at = n
	return at, culprit
}

// callOfNil fails before the arguments are evaluated, while it is known which table lacked the name.
func (m *Machine) callOfNil(f *frame, call, culprit *lua.Node) (standIn Value) {
	f.at = call
	err, argument := m.misuse("call", Nil, culprit), f.chunk.Argument(call)
	if m.UnknownConstructor == nil || err.Missing == "" || call.Kind != lua.Call || argument == nil || argument.Kind != lua.Table {
		panic(err)
	}
	m.UnknownConstructor(err)
	return m.Opaque(err.Missing)
}

// pushAll pushes the values of a list of expressions, the last of which may have any number.
func (m *Machine) pushAll(f *frame, id lua.ID) {
	for id != 0 {
		n := &f.nodes[id]
		switch id = n.Next; {
		case id != 0 || !n.IsMultiple():
			m.push(m.eval(f, n))
		case n.Kind == lua.Vararg:
			m.stack = append(m.stack, f.varargs...)
		default:
			m.descend()
			m.call(f, n)
			m.depth--
		}
	}
}

func (m *Machine) returnValues(f *frame, n *lua.Node) flow {
	f.returned = len(m.stack)
	only := &f.nodes[n.First]
	if m.depth < tailCallDepth || f.closing > 0 || only.Next != 0 || (only.Kind != lua.Call && only.Kind != lua.Method) {
		m.pushAll(f, n.First)
		return flowReturn
	}
	at, culprit := m.pushCall(f, only)
	if callee := m.stack[at].Function(); callee != nil && callee.native == nil && len(m.stack) <= MaxStack {
		return flowTailCall
	}
	m.invoke(at, culprit)
	return flowReturn
}
