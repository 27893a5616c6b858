// Package lua parses Lua 5.4 into a flat tree that keeps the byte span of
// everything, and in which every name is already resolved to a local, an
// upvalue or a global. It runs nothing.
package lua

import (
	"iter"
	"maps"
	"slices"

	"github.com/tenon/tenon/diag"
)

// Kind is the sort of a node.
type Kind uint8

// The expressions. Each comment gives the node's children, then its Data.
const (
	Nil Kind = iota
	True
	False
	Vararg
	Int     // Data indexes Chunk.Numbers
	Float   // Data indexes Chunk.Numbers
	String  // see Chunk.Text
	Name    // a name that is a key, as in a.name
	Local   // Data is the slot
	Upvalue // Data indexes Function.Captures
	Global
	Env     // _ENV itself
	Closure // Data indexes Chunk.Functions
	Table   // fields; Data counts those with keys, and Count the others
	Index   // object, key
	Call    // function, arguments
	Method  // object, Name, arguments
	Paren   // expression
	Unary   // operand
	Binary  // left, right

	NamedField // value; Data is the length of the name
	KeyedField // key, value
)

// The statements. A Call or Method is also one.
const (
	Block      Kind = iota + KeyedField + 1 // statements
	Declare                                 // values; Count locals from the slot Data
	ToClose                                 // the slot Data is closed when the block ends
	Assign                                  // Count targets, values
	If                                      // pairs of a condition and a Block, then perhaps a Block
	While                                   // condition, Block
	Repeat                                  // Block, condition
	NumericFor                              // Block, start, limit, perhaps a step; Data is the slot
	GenericFor                              // Block, values; Count locals from the slot Data
	Return                                  // values
	Break
	Goto // Data is the ID of the Label
	Label
)

// ID numbers the nodes of a Chunk. 0 is no node.
type ID uint32

// Node is an expression, a statement or a field of a table. It holds no
// pointers, so that a large tree costs the garbage collector nothing.
type Node struct {
	Kind Kind
	// Op is the operator of a Unary or Binary.
	Op          Token
	Count       uint16
	Data        uint32
	Start, End  uint32
	First, Next ID
}

// Span returns the bytes that spell the node.
func (n *Node) Span() diag.Span { return diag.Span{Start: int(n.Start), End: int(n.End)} }

// IsMultiple reports whether the node can have any number of values.
func (n *Node) IsMultiple() bool { return n.Kind == Call || n.Kind == Method || n.Kind == Vararg }

// Chunk is a parsed file. It is safe for concurrent use.
type Chunk struct {
	Source *diag.Source
	Nodes  []Node
	// Numbers holds the bits of each integer or float.
	Numbers []uint64
	// Functions begins with the file itself.
	Functions []*Function

	locals  map[string]struct{}
	text    string   // Source.Text, without a copy
	decoded []string // the strings that the source does not spell literally
}

// Function is the code of a function.
type Function struct {
	Chunk *Chunk
	Body  ID
	// Params counts the parameters, which are the first of the Slots.
	Params, Slots int
	IsVararg      bool
	Captures      []Capture
}

// Capture says where the enclosing function keeps a variable that a function uses.
type Capture struct {
	// Index is a slot if IsLocal, and otherwise one of the enclosing function's own Captures.
	Index   uint32
	IsLocal bool
}

// Text returns the value of a String, the key of a NamedField, and the spelling of any other node.
func (c *Chunk) Text(n *Node) string {
	switch {
	case n.Kind == NamedField:
		return c.text[n.Start : n.Start+n.Data]
	case n.Kind != String:
		return c.text[n.Start:n.End]
	case n.Data == 0:
		return c.text[n.Start+1 : n.End-1]
	default:
		return c.decoded[n.Data-1]
	}
}

// LocalNames returns the name of every local in the chunk, sorted.
func (c *Chunk) LocalNames() []string { return slices.Sorted(maps.Keys(c.locals)) }

// Children yields the children of a node in order.
func (c *Chunk) Children(n *Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for id := n.First; id != 0; id = c.Nodes[id].Next {
			if !yield(&c.Nodes[id]) {
				return
			}
		}
	}
}

// Argument returns the first argument of a Call or Method, or nil.
func (c *Chunk) Argument(call *Node) *Node {
	id := c.Nodes[call.First].Next
	if call.Kind == Method {
		id = c.Nodes[id].Next
	}
	if id == 0 {
		return nil
	}
	return &c.Nodes[id]
}

// Entry is one field of a table, as it is written.
type Entry struct {
	// Span covers the key and the value.
	Span diag.Span
	// Key is the key's spelling, if that is a name or a string. Name is then its text.
	Key  diag.Span
	Name string
	// Position is the key, if that is implied or is an integer.
	Position int64
	Value    *Node
}

// Entries yields the fields of a Table.
func (c *Chunk) Entries(table *Node) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		var position int64
		for field := range c.Children(table) {
			entry := Entry{Span: field.Span(), Value: field}
			switch first := &c.Nodes[field.First]; {
			case field.Kind == NamedField:
				entry.Name, entry.Value = c.Text(field), first
				entry.Key = diag.Span{Start: entry.Span.Start, End: entry.Span.Start + len(entry.Name)}
			case field.Kind != KeyedField:
				position++
				entry.Position = position
			case first.Kind == String:
				entry.Name, entry.Key, entry.Value = c.Text(first), first.Span(), &c.Nodes[first.Next]
			case first.Kind == Int:
				entry.Position, entry.Value = int64(c.Numbers[first.Data]), &c.Nodes[first.Next]
			default:
				entry.Value = &c.Nodes[first.Next]
			}
			if !yield(entry) {
				return
			}
		}
	}
}
