package value

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// Layout says how AppendJSON breaks lines. The zero Layout keeps to one line.
type Layout struct {
	// Newline begins each line: a line end, then the indentation so far.
	Newline string
	// Indent is added for each level.
	Indent string
	// Spelt keeps each number as it was typed, where JSON allows that spelling.
	Spelt bool

	depth int32
}

// Inner returns the layout of a member.
func (l Layout) Inner() Layout {
	l.depth++
	return l
}

func (l *Layout) appendNewline(out []byte, depth int32) []byte {
	out = append(out, l.Newline...)
	for range depth {
		out = append(out, l.Indent...)
	}
	return out
}

// Stream writes the JSON around the members of a list or table, so that a large one need never be one tree.
// Each member is for the caller to append, in the Inner layout.
type Stream struct {
	Layout
	// List is false for a table.
	List  bool
	begun bool
}

func (s *Stream) brackets() string {
	if s.List {
		return "[]"
	}
	return "{}"
}

// Next appends what comes before a member. A list ignores the key.
func (s *Stream) Next(out []byte, key string) []byte {
	switch {
	case !s.begun:
		out, s.begun = append(out, s.brackets()[0]), true
	case s.Newline == "":
		out = append(out, ", "...)
	default:
		out = append(out, ',')
	}
	if out = s.appendNewline(out, s.depth+1); !s.List {
		out = append(appendQuoted(out, key), ": "...)
	}
	return out
}

// End appends what follows the last member.
func (s *Stream) End(out []byte) []byte {
	if !s.begun {
		return append(out, s.brackets()...)
	}
	return append(s.appendNewline(out, s.depth), s.brackets()[1])
}

// NotJSONError reports a value that JSON cannot hold, such as nan or a function.
type NotJSONError struct{ Value Value }

func (e *NotJSONError) Error() string {
	return fmt.Sprintf("%s is %s, which JSON cannot hold", e.Value.Path(), e.Value)
}

// AppendJSON appends v as JSON. A list of scalars stays on one line. The only error is a [*NotJSONError].
func (v Value) AppendJSON(out []byte, layout Layout) ([]byte, error) {
	switch kind := v.Kind(); {
	case layout.Spelt && v.IsNumber() && jsontext.Value(v.Raw()).IsValid():
		return append(out, v.Raw()...), nil
	case kind == List || kind == Table:
		return v.appendJSONMembers(out, layout)
	case kind == Time:
		return appendQuoted(out, v.Text()), nil
	case kind == Host || kind == Unknown || (kind == Float && !v.IsFinite()):
		return out, &NotJSONError{v}
	default:
		return v.AppendTOML(out), nil
	}
}

func (v Value) appendJSONMembers(out []byte, layout Layout) (_ []byte, err error) {
	members := Stream{Layout: layout, List: v.Kind() == List}
	if first := v.First().Kind(); members.List && first != List && first != Table {
		members.Layout = Layout{Spelt: layout.Spelt}
	}
	for member := v.First(); member.Exists(); member = member.Next() {
		if out, err = member.AppendJSON(members.Next(out, member.Key()), members.Inner()); err != nil {
			return out, err
		}
	}
	return members.End(out), nil
}

// MarshalJSON lets encoding/json write a Value.
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil, Layout{}) }
