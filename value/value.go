// Package value owns the value tree: the one form that TOML, JSON, Lua and Go
// data take before they are checked.
//
// A [Doc] holds all the values of a file in one flat slice, with byte offsets
// in place of pointers and strings. A [Value] is a small handle into it.
// Any number of goroutines may read a Doc that nobody is building.
package value

import (
	"iter"
	"math"

	"github.com/tenon/tenon/diag"
)

// Kind is the sort of a value.
type Kind uint8

// The kinds.
const (
	// Absent is the kind of the zero Value, and so of a key that is not there.
	Absent Kind = iota
	Null
	Bool
	Int
	Float
	String
	// Time is a TOML date or time. Text gives its spelling.
	Time
	List
	Table
	// Host is something that only a running program holds. Text gives its type, such as "function".
	Host
	// Unknown stands for a value that cannot be known at check time. It satisfies every type.
	Unknown
)

// Style says how a list or table is spelt in its file.
type Style uint8

// Every value in JSON, and every scalar, is Inline.
const (
	Inline Style = iota
	// Header is a TOML [table], a [[list]] or one of its tables, or the root of a TOML file.
	Header
	// Dotted is a table made by dotted keys, as a is by a.b = 1.
	Dotted
	// Implied is a table that only longer headers mention, as a is by [a.b].
	Implied
)

// Value is a handle to one value of a Doc. Reading the zero Value is safe, so
// lookups chain: v.Get("a").Get("b").Text().
type Value struct {
	doc *Doc
	id  int32
}

var absentNode node

func (v Value) node() *node {
	if v.doc == nil {
		return &absentNode
	}
	return &v.doc.nodes[v.id]
}

// Node 0 is a root, so it is nobody's child or sibling, and 0 can mean "none".
func (v Value) link(id int32) Value {
	if id == 0 {
		return Value{}
	}
	return Value{v.doc, id}
}

// Exists reports whether v is a value at all.
func (v Value) Exists() bool { return v.doc != nil }

// Doc returns the document that holds v.
func (v Value) Doc() *Doc { return v.doc }

// ID numbers the values of a Doc from 0, in the order they were added.
func (v Value) ID() int { return int(v.id) }

// Kind returns the sort of value.
func (v Value) Kind() Kind { return v.node().kind }

// Style returns how the value is spelt.
func (v Value) Style() Style { return v.node().style }

// IsNumber reports whether v is an Int or a Float.
func (v Value) IsNumber() bool { return v.Kind() == Int || v.Kind() == Float }

// Bool reports whether v is the boolean true.
func (v Value) Bool() bool { return v.Kind() == Bool && v.node().bits != 0 }

// Int returns an Int's value, and 0 for any other kind.
func (v Value) Int() int64 {
	if n := v.node(); n.kind == Int {
		return int64(n.bits)
	}
	return 0
}

// Float returns a number's value, and 0 for any other kind.
func (v Value) Float() float64 {
	if n := v.node(); n.kind == Float {
		return math.Float64frombits(n.bits)
	}
	return float64(v.Int())
}

// Text returns the text of a String, Time or Host, and "" for any other kind.
// It shares the Doc's memory: clone it to keep it past a [Doc.Reset].
func (v Value) Text() string {
	if n := v.node(); n.kind == String || n.kind == Time || n.kind == Host {
		return v.doc.text(extent{uint32(n.bits >> 32), uint32(n.bits)})
	}
	return ""
}

// Key returns the name that v has in its table. It shares memory as Text does.
func (v Value) Key() string {
	if v.doc == nil {
		return ""
	}
	return v.doc.text(v.doc.nodes[v.id].key)
}

// Len returns the number of members of a List or Table.
func (v Value) Len() int { return int(v.node().count) }

// Parent returns the List or Table that holds v.
func (v Value) Parent() Value {
	if v.doc == nil || v.node().parent == noParent {
		return Value{}
	}
	return Value{v.doc, v.node().parent}
}

// First returns the first member of a List or Table.
func (v Value) First() Value {
	if n := v.node(); n.count > 0 {
		return Value{v.doc, n.first()}
	}
	return Value{}
}

// Last returns the last member of a List or Table.
func (v Value) Last() Value {
	if n := v.node(); n.count > 0 {
		return Value{v.doc, n.last()}
	}
	return Value{}
}

// Next returns the member that follows v in its List or Table.
func (v Value) Next() Value { return v.link(v.node().next) }

// Members yields the members of a List or Table in the order they were written.
func (v Value) Members() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for m := v.First(); m.Exists() && yield(m); m = m.Next() { //nolint:revive // the condition is the body
		}
	}
}

// Keys returns the keys of a Table.
func (v Value) Keys() []string {
	keys := make([]string, 0, v.Len())
	for member := range v.Members() {
		keys = append(keys, member.Key())
	}
	return keys
}

// Get returns the member of a Table that has the key.
func (v Value) Get(key string) Value {
	n := v.node()
	if n.kind != Table || n.count == 0 {
		return Value{}
	}
	if n.count > longestScan {
		return v.doc.index.find(v, key)
	}
	nodes := v.doc.nodes
	for id := n.first(); id != 0; id = nodes[id].next {
		if k := nodes[id].key; int(k.length) == len(key) && v.doc.text(k) == key {
			return Value{v.doc, id}
		}
	}
	return Value{}
}

// At returns a List's member by its index from 0. It walks the list: use Members to visit all.
func (v Value) At(index int) Value {
	if v.Kind() != List || index < 0 || index >= v.Len() {
		return Value{}
	}
	member := v.First()
	for range index {
		member = member.Next()
	}
	return member
}

// Index returns the place of v among its parent's members, from 0.
func (v Value) Index() int { return int(v.node().index) }

// Or returns v if it exists, and otherwise fallback.
func (v Value) Or(fallback Value) Value {
	if v.Exists() {
		return v
	}
	return fallback
}

// Span returns the bytes that spell v. A table that is not Inline is spelt by
// its header or, if it has none, by the first mention of its key.
func (v Value) Span() diag.Span { return v.node().span.span() }

// KeySpan returns the bytes that first spell v's key, quotes included.
func (v Value) KeySpan() diag.Span { return v.node().keySpan.span() }

// Raw returns the text of v's Span.
func (v Value) Raw() string {
	if v.doc == nil {
		return ""
	}
	return v.doc.text(v.node().span)
}
