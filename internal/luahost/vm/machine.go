package vm

import (
	"iter"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/lua"
)

// Machine is one Lua state. It is for one goroutine at a time, and runs code only inside Run.
type Machine struct {
	Globals *Table
	// StringMeta is the metatable of every string.
	StringMeta *Table
	// UnknownConstructor, if set, is given the error for name{ ... } where the name is nil. If it returns, the call is opaque.
	UnknownConstructor func(*Error)
	// Caught, if set, is told of each error that a program's own pcall or xpcall catches.
	Caught func(*Error)

	stack   []Value
	frame   *frame
	depth   int
	thread  *Thread
	threads map[*Thread]struct{}
	budget  budget

	spareFrames *frame
	results     []Value
	opaques     uint64
	// unset holds the constructors in which a field was a global with no value.
	unset map[*lua.Node]bool
	// lastMiss is the table in which a key was last not found, for "did you mean".
	lastMiss *Table
}

// New returns a Machine with no globals.
func New(limits Limits) *Machine {
	m := &Machine{
		Globals: NewTable(0), StringMeta: NewTable(0),
		thread: &Thread{status: Running}, threads: map[*Thread]struct{}{}, unset: map[*lua.Node]bool{},
	}
	m.budget.start(limits)
	return m
}

// Function is a Lua function, or a Go one that Lua can call.
type Function struct {
	code  *lua.Function
	cells []*Value
	env   *Value

	native Native
	// Name is what messages call a Go function.
	Name string
}

// Native is the Go side of a function. It gives its results through [Machine.Return].
type Native func(Args) []Value

// NewFunction returns a Go function as a value.
func NewFunction(name string, native Native) Value {
	return (&Function{native: native, Name: name}).Value()
}

// Load returns the function that runs a chunk with env as its globals.
func Load(chunk *lua.Chunk, env Value) Value {
	return (&Function{code: chunk.Functions[0], env: &env}).Value()
}

// Place is a node of a function's code. The zero Place is nowhere.
type Place struct {
	Function *lua.Function
	Node     *lua.Node
}

// InFile reports whether p is in a file of the user's, rather than in a preset or a loaded string.
func (p Place) InFile() bool { return p.Node != nil && p.Function.Chunk.Source.Name != "" }

// Locate returns the location of a span of p's file.
func (p Place) Locate(span diag.Span) diag.Location { return p.Function.Chunk.Source.Locate(span) }

// Location returns where p is. For a call that is the function's name, since arguments can fill pages.
func (p Place) Location() diag.Location {
	if !p.InFile() {
		return diag.Location{}
	}
	span, nodes := p.Node.Span(), p.Function.Chunk.Nodes
	switch first := &nodes[p.Node.First]; p.Node.Kind {
	case lua.Call:
		span.End = int(first.End)
	case lua.Method:
		span.End = int(nodes[first.Next].End)
	default:
	}
	return p.Locate(span)
}

// frame is a call that is under way.
type frame struct {
	function *Function
	caller   *frame
	chunk    *lua.Chunk
	nodes    []lua.Node
	// at is the node that is running.
	at *lua.Node
	// base is where the locals begin on the stack, and returned where the results do.
	base, returned int
	varargs        []Value
	// label is where a goto is heading.
	label lua.ID
	// closing counts the <close> variables in scope, which rule out a tail call.
	closing int
}

// Callers yields each function that is running, innermost first, and where it has got to.
func (m *Machine) Callers() iter.Seq2[*Function, Place] {
	return func(yield func(*Function, Place) bool) {
		for f := m.frame; f != nil; f = f.caller {
			if f.function != nil && !yield(f.function, Place{f.function.code, f.at}) {
				return
			}
		}
	}
}

// Caller returns the place of the function so many levels out. Level 0 is the running one.
func (m *Machine) Caller(level int64) (_ Place, ok bool) {
	for _, place := range m.Callers() {
		if level--; level == -1 {
			return place, true
		}
	}
	return Place{}, false
}

// Place returns the innermost place that is running in a file of the user's.
func (m *Machine) Place() Place {
	for _, place := range m.Callers() {
		if place.InFile() {
			return place
		}
	}
	return Place{}
}
