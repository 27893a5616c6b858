package vm

import "fmt"

// Args are the arguments of a call to a Go function, counted from 0. The typed
// getters raise Lua's own error for an argument of another type.
type Args struct {
	*Machine
	// Values is valid until the function returns.
	Values []Value
}

// Return gives the results of a Go function, without allocating.
func (m *Machine) Return(values ...Value) []Value {
	m.results = append(m.results[:0], values...)
	return m.results
}

// Get returns an argument, or nil if there are too few.
func (a Args) Get(i int) Value {
	if i < len(a.Values) {
		return a.Values[i]
	}
	return Nil
}

// From returns the arguments from one onwards.
func (a Args) From(i int) []Value { return a.Values[min(i, len(a.Values)):] }

// Refuse raises an error about an argument.
func (a Args) Refuse(i int, why string) {
	a.Raisef("bad argument #%d to '%s' (%s)", i+1, a.frame.function.Name, why)
}

// Expected raises the error for an argument of the wrong type.
func (a Args) Expected(i int, what string) {
	got := "no value"
	if i < len(a.Values) {
		got = a.Values[i].TypeName()
	}
	a.Refuse(i, fmt.Sprintf("%s expected, got %s", what, got))
}

// Any returns an argument that must be given, if only as nil.
func (a Args) Any(i int) Value {
	if i >= len(a.Values) {
		a.Refuse(i, "value expected")
	}
	return a.Values[i]
}

// Table returns a table argument.
func (a Args) Table(i int) *Table {
	t := a.Get(i).Table()
	if t == nil {
		a.Expected(i, "table")
	}
	return t
}

// Text returns a string argument, or the spelling of a number.
func (a Args) Text(i int) string {
	v := a.Get(i)
	if !v.IsString() && !v.IsNumber() {
		a.Expected(i, "string")
	}
	return v.String()
}

// TextOr is Text for an argument that may be left out.
func (a Args) TextOr(i int, fallback string) string {
	if a.Get(i).IsNil() {
		return fallback
	}
	return a.Text(i)
}

// Number returns an integer or float argument, or the number that a string spells.
func (a Args) Number(i int) Value {
	v := a.Get(i).ToNumber()
	if v.IsNil() {
		a.Expected(i, "number")
	}
	return v
}

// Int returns an argument that is a whole number.
func (a Args) Int(i int) int64 {
	n, ok := a.Number(i).ToInt()
	if !ok {
		a.Refuse(i, noInteger)
	}
	return n
}

// IntOr is Int for an argument that may be left out.
func (a Args) IntOr(i int, fallback int64) int64 {
	if a.Get(i).IsNil() {
		return fallback
	}
	return a.Int(i)
}

// ReturnText gives a string that was just allocated, and charges it to the budget.
func (a Args) ReturnText(text string) []Value {
	a.Reserve(len(text))
	return a.Return(String(text))
}
