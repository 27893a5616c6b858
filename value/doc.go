package value

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/large"
)

// MaxDepth is how deep lists and tables may nest in a file.
const MaxDepth = 256

const (
	noParent = -1
	// inExtra marks an extent of Doc.extra. Sources are far smaller than this.
	inExtra = 1 << 31
)

// Doc is a tree of values and the text that they were read from.
// The zero Doc is empty, and ready to be built on.
type Doc struct {
	source *diag.Source
	input  string // source.Text, without a copy
	extra  []byte // text that the source does not spell literally
	nodes  []node
	index  memberIndex

	// keyOf is set in a Doc that only stands for that member's key.
	keyOf Value

	// TOML can spell one key many times. These are the spellings after the first.
	mentions     []mention
	sortMentions sync.Once
}

type node struct {
	// bits holds a scalar, the extent of a text, or the first and last members.
	bits          uint64
	key           extent
	span, keySpan extent
	parent, next  int32
	count, index  int32
	kind          Kind
	style         Style
}

func (n *node) first() int32 { return int32(n.bits >> 32) }
func (n *node) last() int32  { return int32(uint32(n.bits)) }

type extent struct{ start, length uint32 }

func extentOf(s diag.Span) extent { return extent{uint32(s.Start), uint32(s.End - s.Start)} }
func (e extent) span() diag.Span {
	return diag.Span{Start: int(e.start), End: int(e.start + e.length)}
}

type mention struct {
	id   int32
	span extent
}

// Reset empties d for the values of source, which may be nil, and keeps its
// memory. Values and texts taken from d before are no longer valid.
func (d *Doc) Reset(source *diag.Source) {
	d.index.reset()
	*d = Doc{source: source, extra: d.extra[:0], nodes: d.nodes[:0], index: d.index, mentions: d.mentions[:0]}
	if source != nil {
		d.input = unsafe.String(unsafe.SliceData(source.Text), len(source.Text))
	}
}

// Grow makes room for that many more values.
func (d *Doc) Grow(values int) {
	// Unlike slices.Grow, make leaves alone the pages that are never used.
	if size := len(d.nodes) + values; size > cap(d.nodes) {
		d.nodes = append(large.Make[node](0, size+size/4), d.nodes...)
	}
}

// Source returns the text that d was read from, or nil.
func (d *Doc) Source() *diag.Source {
	if d == nil {
		return nil
	}
	return d.source
}

// Len returns the number of values in d.
func (d *Doc) Len() int { return len(d.nodes) }

// Root returns the first value that was added.
func (d *Doc) Root() Value {
	if d == nil || len(d.nodes) == 0 {
		return Value{}
	}
	return Value{d, 0}
}

// Value returns the value that has the ID, if there is one.
func (d *Doc) Value(id int) Value {
	if d == nil || id < 0 || id >= len(d.nodes) {
		return Value{}
	}
	return Value{d, int32(id)}
}

// Clone returns a Doc whose texts can be replaced without touching d.
func (d *Doc) Clone() *Doc {
	return &Doc{
		source: d.source, input: d.input, index: d.index,
		extra: slices.Clip(d.extra), nodes: slices.Clone(d.nodes), mentions: slices.Clone(d.mentions),
	}
}

func (d *Doc) text(e extent) string {
	if e.start < inExtra {
		return d.input[e.start : e.start+e.length]
	}
	return unsafe.String(&d.extra[e.start-inExtra], e.length)
}

// keep stores text: by reference if it is a slice of the source, else by copy.
func (d *Doc) keep(text string) extent {
	if text == "" {
		return extent{}
	}
	offset := uintptr(unsafe.Pointer(unsafe.StringData(text))) - uintptr(unsafe.Pointer(unsafe.StringData(d.input)))
	if offset < uintptr(len(d.input)) {
		return extent{uint32(offset), uint32(len(text))}
	}
	d.extra = append(d.extra, text...)
	return extent{uint32(len(d.extra)-len(text)) + inExtra, uint32(len(text))}
}

// New adds a Null that belongs to no list or table. The first one is the Root.
func (d *Doc) New() Value {
	d.nodes = append(d.nodes, node{kind: Null, parent: noParent})
	return Value{d, int32(len(d.nodes) - 1)}
}

// Append adds a Null to the end of a List, for one of the setters to fill.
func (v Value) Append() Value { return v.AddAt("", diag.Span{}) }

// Add adds a Null to a Table, under a key that the table must not have yet.
func (v Value) Add(key string) Value { return v.AddAt(key, diag.Span{}) }

// AddAt is Add for a key that is spelt in the source.
func (v Value) AddAt(key string, keySpan diag.Span) Value {
	d := v.doc
	id := int32(len(d.nodes))
	if int(id) == cap(d.nodes) {
		// append would grow a large tree in small steps, and leave several times its size behind as garbage.
		d.Grow(int(id) + 4)
	}
	d.nodes = append(d.nodes, node{})
	member, parent := &d.nodes[id], &d.nodes[v.id]
	member.kind, member.parent, member.index = Null, v.id, parent.count
	member.key, member.keySpan = d.keep(key), extentOf(keySpan)
	if parent.count == 0 {
		parent.bits = uint64(id)<<32 | uint64(id)
	} else {
		d.nodes[parent.last()].next = id
		parent.bits = parent.bits&^math.MaxUint32 | uint64(id)
	}
	parent.count++
	if parent.count > longestScan && parent.kind == Table {
		v.indexMembers()
	}
	return Value{d, id}
}

func (v Value) indexMembers() {
	from := v.Last()
	if v.Len() == longestScan+1 {
		from = v.First()
	}
	for member := from; member.Exists(); member = member.Next() {
		v.doc.index.add(member)
	}
}

func (v Value) set(kind Kind, bits uint64) Value {
	n := &v.doc.nodes[v.id]
	n.kind, n.bits = kind, bits
	return v
}

// SetBool makes v a Bool. Like the other setters, it is for a value with no members.
func (v Value) SetBool(b bool) Value {
	if b {
		return v.set(Bool, 1)
	}
	return v.set(Bool, 0)
}

// SetInt makes v an Int.
func (v Value) SetInt(i int64) Value { return v.set(Int, uint64(i)) }

// SetFloat makes v a Float.
func (v Value) SetFloat(f float64) Value { return v.set(Float, math.Float64bits(f)) }

// SetNumber makes v an Int if f is a whole number that is held exactly, and
// otherwise a Float. It is for languages that have one type of number.
func (v Value) SetNumber(f float64) Value {
	if i := int64(f); math.Abs(f) <= MaxExactInt && float64(i) == f {
		return v.SetInt(i)
	}
	return v.SetFloat(f)
}

// MaxExactInt is the size up to which a float64 holds every integer.
const MaxExactInt = 1 << 53

// SetString makes v a String.
func (v Value) SetString(text string) Value { return v.SetText(String, text) }

// SetText makes v a String, Time or Host.
func (v Value) SetText(kind Kind, text string) Value {
	e := v.doc.keep(text)
	return v.set(kind, uint64(e.start)<<32|uint64(e.length))
}

// SetKind makes v an empty List or Table, a Null or an Unknown.
func (v Value) SetKind(kind Kind) Value { return v.set(kind, 0) }

// SetStyle records how v is spelt.
func (v Value) SetStyle(style Style) Value {
	v.doc.nodes[v.id].style = style
	return v
}

// SetSpan records where v is spelt.
func (v Value) SetSpan(span diag.Span) Value {
	v.doc.nodes[v.id].span = extentOf(span)
	return v
}

// SetKeySpan records where v's key is spelt.
func (v Value) SetKeySpan(span diag.Span) Value {
	v.doc.nodes[v.id].keySpan = extentOf(span)
	return v
}

// Mention records one more spelling of v's key.
func (v Value) Mention(span diag.Span) {
	v.doc.mentions = append(v.doc.mentions, mention{v.id, extentOf(span)})
}

// Set makes v a deep copy of from, which may belong to any Doc.
func (v Value) Set(from Value) Value { return v.copy(from, false) }

// SetSpelt is Set that also keeps how numbers were typed, for [Value.Spelt]. v's Doc must have no source.
func (v Value) SetSpelt(from Value) Value { return v.copy(from, true) }

func (v Value) copy(from Value, spelt bool) Value {
	if spelt && from.IsNumber() {
		v.doc.nodes[v.id].span = v.doc.keep(from.Raw())
	}
	switch kind := from.Kind(); kind {
	case String, Time, Host:
		return v.SetText(kind, from.Text())
	case List, Table:
		v.SetKind(kind)
		for member := range from.Members() {
			v.Add(member.Key()).copy(member, spelt)
		}
		return v
	case Absent:
		return v.SetKind(Null)
	default:
		return v.set(kind, from.node().bits)
	}
}

// ReplaceText replaces old in every String at or under v. Spans stay as they were.
func (v Value) ReplaceText(old, replacement string) {
	if v.Kind() == String && strings.Contains(v.Text(), old) {
		v.SetString(strings.ReplaceAll(v.Text(), old, replacement))
	}
	for member := range v.Members() {
		member.ReplaceText(old, replacement)
	}
}

// Clear makes v a Null again, dropping any members.
func (v Value) Clear() Value {
	for member := range v.Members() {
		member.node().parent = noParent
	}
	v.doc.nodes[v.id].count = 0
	return v.SetKind(Null)
}
