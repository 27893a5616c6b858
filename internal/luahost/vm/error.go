package vm

import (
	"fmt"

	"github.com/tenon/tenon/internal/syntax/lua"
)

// Error is a raised Lua error. It travels as a panic, as far as Protect or Run.
type Error struct {
	// Value is what pcall gives, and Message says the same without a position.
	Value   Value
	Message string
	Hint    string
	Place   Place
	// IsLimit marks the end of the budget.
	IsLimit bool
	// Reported marks an error that whoever raised it has already told the user of.
	Reported bool
	// Missing is the global or field that was nil, if that was the cause, and Among is the table that lacks it.
	Missing string
	Among   *Table
}

func (e *Error) Error() string { return e.Message }

// NewError returns an error whose value begins with the file and line of a place.
func NewError(place Place, message string) *Error {
	text := message
	if place.InFile() {
		text = place.Location().FileLine() + ": " + message
	}
	return &Error{Value: String(text), Message: message, Place: place}
}

// Raisef raises an error at the running place.
func (m *Machine) Raisef(format string, args ...any) {
	panic(NewError(m.Place(), fmt.Sprintf(format, args...)))
}

// Protect calls work, and returns what it raised. A limit is never caught.
func (m *Machine) Protect(work func()) *Error {
	err := m.catch(work)
	if err != nil && err.IsLimit {
		panic(err)
	}
	return err
}

func (m *Machine) catch(work func()) (err *Error) {
	height, frame, depth := len(m.stack), m.frame, m.depth-m.thread.baseDepth
	defer func() {
		switch raised := recover().(type) {
		case nil:
		case *Error:
			err, m.stack, m.frame, m.depth = raised, m.stack[:height], frame, m.thread.baseDepth+depth
		default:
			panic(raised)
		}
	}()
	work()
	return nil
}

// misuse returns "attempt to call a nil value (global 'x')" and its like. culprit is the expression that gave v, or nil.
func (m *Machine) misuse(action string, v Value, culprit *lua.Node) *Error {
	message := fmt.Sprintf("attempt to %s a %s value", action, v.TypeName())
	role, name := m.nameOf(culprit)
	if role != "" {
		m.frame.at = culprit
		message += fmt.Sprintf(" (%s '%s')", role, name)
	}
	err := NewError(m.Place(), message)
	if v.IsNil() && (role == "global" || role == "field" || role == "method") {
		err.Missing, err.Among = name, m.lastMiss
	}
	return err
}

func (m *Machine) nameOf(n *lua.Node) (role, name string) {
	if n == nil {
		return "", ""
	}
	switch n.Kind {
	case lua.Global:
		role = "global"
	case lua.Local:
		role = "local"
	case lua.Upvalue:
		role = "upvalue"
	case lua.Name:
		role = "method"
	case lua.Index:
		if _, n = m.frame.pair(n); n.Kind == lua.Name || n.Kind == lua.String {
			role = "field"
		}
	default:
	}
	return role, m.frame.chunk.Text(n)
}
