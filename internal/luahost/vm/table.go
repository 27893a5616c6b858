package vm

import (
	"iter"
	"slices"
	"unsafe"
)

// Tables with more entries than this are indexed.
const longestScan = 12

// Table is a Lua table. Its keys are visited in a fixed order: 1, 2, 3 and so
// on, then the others as they were added. Its methods ignore the metatable.
type Table struct {
	// list holds the keys from 1 up. It may have holes, but never ends in one.
	list []Value
	// entries keeps a removed key, with a nil value, so that a traversal can go on from it.
	entries []entry
	index   *tableIndex

	Meta *Table
	// Site is the constructor that built the table, if one did.
	Site Place
}

type entry struct{ key, value Value }

type tableIndex struct {
	strings map[string]int32
	others  map[Value]int32
}

// NewTable returns a table with room for so many keys that are not list positions.
func NewTable(keys int) *Table { return &Table{entries: make([]entry, 0, keys)} }

// NewList returns a table of the values, and keeps the slice.
func NewList(values []Value) *Table {
	t := &Table{list: values}
	t.trim()
	return t
}

// Len returns what the # operator does.
func (t *Table) Len() int { return len(t.list) }

// Field returns the value under a string key. A nil Table has none.
func (t *Table) Field(name string) Value {
	if t != nil {
		if i := t.findString(name); i >= 0 {
			return t.entries[i].value
		}
	}
	return Nil
}

// Get returns the value under a key.
func (t *Table) Get(key Value) Value {
	if key = normalKey(key); key.isInt() && key.bits-1 < uint64(len(t.list)) {
		return t.list[key.bits-1]
	}
	if i := t.find(key); i >= 0 {
		return t.entries[i].value
	}
	return Nil
}

// normalKey makes 1.0 the same key as 1.
func normalKey(key Value) Value {
	if key.Kind() == KindFloat {
		if i, ok := key.ToInt(); ok {
			return Int(i)
		}
	}
	return key
}

func (t *Table) findString(name string) int {
	if t.index != nil {
		return int(t.index.strings[name]) - 1
	}
	bits := uint64(KindString)<<kindShift | uint64(len(name))
	for i := range t.entries {
		if key := t.entries[i].key; key.bits == bits && key.IsString() && key.Text() == name {
			return i
		}
	}
	return -1
}

func (t *Table) find(key Value) int {
	switch {
	case key.IsString():
		return t.findString(key.Text())
	case t.index != nil:
		return int(t.index.others[key]) - 1
	case key.IsNil():
		return -1
	default:
		return slices.IndexFunc(t.entries, func(e entry) bool { return e.key == key })
	}
}

// SetField sets the value under a string key.
func (t *Table) SetField(name string, v Value) { t.setEntry(t.findString(name), String(name), v) }

// Set sets the value under a key, which must be neither nil nor NaN.
func (t *Table) Set(key, v Value) {
	switch key = normalKey(key); {
	case !key.isInt() || key.bits-1 > uint64(len(t.list)):
		t.setEntry(t.find(key), key, v)
	case key.bits-1 < uint64(len(t.list)):
		t.list[key.bits-1] = v
		t.trim()
	default:
		t.Append(v)
	}
}

// Append sets the value under Len() + 1.
func (t *Table) Append(v Value) {
	t.take(Int(len(t.list) + 1))
	for ; !v.IsNil(); v = t.take(Int(len(t.list) + 1)) {
		t.list = append(withRoom(t.list), v)
	}
}

// withRoom doubles a full slice. The smaller steps that append takes would leave four times its size behind as garbage.
func withRoom[T any](s []T) []T {
	if len(s) < cap(s) {
		return s
	}
	return slices.Grow(s, len(s))
}

// growth returns how many bytes the table allocates to make room for a key.
func (t *Table) growth(key Value) int {
	switch appends := key == Int(len(t.list)+1); {
	case appends && len(t.list) == cap(t.list):
		return 2 * len(t.list) * int(unsafe.Sizeof(Value{}))
	case !appends && len(t.entries) == cap(t.entries) && len(t.entries) > longestScan && t.Get(key).IsNil():
		return 2 * len(t.entries) * int(unsafe.Sizeof(entry{}))
	default:
		return 0
	}
}

// take removes an entry whose key the list is about to cover, and returns its value.
func (t *Table) take(key Value) Value {
	i := t.find(key)
	if i < 0 {
		return Nil
	}
	if t.index != nil {
		delete(t.index.others, key)
	}
	v := t.entries[i].value
	t.entries[i] = entry{}
	return v
}

func (t *Table) trim() {
	for len(t.list) > 0 && t.list[len(t.list)-1].IsNil() {
		t.list = t.list[:len(t.list)-1]
	}
}

func (t *Table) setEntry(i int, key, v Value) {
	if i >= 0 {
		t.entries[i].value = v
		return
	}
	if v.IsNil() {
		return
	}
	if len(t.entries) == cap(t.entries) && len(t.entries) > longestScan {
		t.dropRemoved()
	}
	t.entries = append(withRoom(t.entries), entry{key, v})
	if t.index != nil {
		t.index.add(key, len(t.entries))
	} else if len(t.entries) > longestScan {
		t.buildIndex()
	}
}

// dropRemoved makes room in a full table, if that frees enough to pay for the new index.
func (t *Table) dropRemoved() {
	removed := 0
	for _, e := range t.entries {
		if e.value.IsNil() {
			removed++
		}
	}
	if removed*4 > len(t.entries) {
		t.entries, t.index = slices.DeleteFunc(t.entries, func(e entry) bool { return e.value.IsNil() }), nil
	}
}

func (t *Table) buildIndex() {
	t.index = &tableIndex{map[string]int32{}, map[Value]int32{}}
	for i, e := range t.entries {
		t.index.add(e.key, i+1)
	}
}

func (x *tableIndex) add(key Value, place int) {
	if key.IsString() {
		x.strings[key.Text()] = int32(place)
	} else if !key.IsNil() {
		x.others[key] = int32(place)
	}
}

// setPositions adds the fields that a constructor gives without keys, and keeps the slice.
func (t *Table) setPositions(values []Value) {
	if len(t.list) == 0 && !slices.ContainsFunc(t.entries, func(e entry) bool { return e.key.isInt() }) {
		t.list = values
		t.trim()
		return
	}
	for i, v := range values {
		t.Set(Int(i+1), v)
	}
}

// Next does what Lua's next does. ok is false if the table never had the key.
func (t *Table) Next(key Value) (nextKey, v Value, ok bool) {
	place := 0
	if key = normalKey(key); key.isInt() && key.bits-1 < uint64(len(t.list)) {
		place = int(key.bits)
	} else if i := t.find(key); i >= 0 {
		place = len(t.list) + i + 1
	} else if key.isInt() && key.Int() > 0 {
		place = len(t.list) // The end of the list was removed during the traversal.
	} else if !key.IsNil() {
		return Nil, Nil, false
	}
	nextKey, v, _ = t.from(place)
	return nextKey, v, true
}

// from returns the first key at or after a place in the order of traversal, and the place after it.
func (t *Table) from(place int) (key, v Value, next int) {
	for ; place < len(t.list); place++ {
		if !t.list[place].IsNil() {
			return Int(place + 1), t.list[place], place + 1
		}
	}
	for ; place-len(t.list) < len(t.entries); place++ {
		if e := t.entries[place-len(t.list)]; !e.value.IsNil() {
			return e.key, e.value, place + 1
		}
	}
	return Nil, Nil, place
}

// All yields each key and value. A nil Table has none.
func (t *Table) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for place := 0; t != nil; {
			var key, v Value
			if key, v, place = t.from(place); key.IsNil() || !yield(key, v) {
				return
			}
		}
	}
}

// Sequence yields the values from key 1 to the first nil. A nil Table has none.
func (t *Table) Sequence() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := 0; t != nil && i < len(t.list); i++ {
			if t.list[i].IsNil() || !yield(t.list[i]) {
				return
			}
		}
	}
}

// Names returns the keys that are strings.
func (t *Table) Names() []string {
	var names []string
	for key := range t.All() {
		if key.IsString() {
			names = append(names, key.Text())
		}
	}
	return names
}
