package stdlib

import (
	"math"
	"slices"
	"sort"

	"github.com/tenon/tenon/internal/luahost/vm"
)

func tableLibrary() *vm.Table {
	library := Functions{"concat": concat, "remove": remove, "move": move, "unpack": unpack}.opaqueFrom(all).Table()
	Functions{"insert": insert, "sort": sortList}.opaqueFrom(1).AddTo(library)
	return Functions{"pack": pack}.AddTo(library)
}

// list is a table argument that is read and written through its metatable.
type list struct {
	machine *vm.Machine
	table   vm.Value
}

func listArgument(a vm.Args, i int) list { return list{a.Machine, a.Table(i).Value()} }

func (l list) length() int64 {
	length := l.machine.Length(l.table)
	n, ok := length.ToInt()
	if length.IsOpaque() {
		return 0
	} else if !ok {
		l.machine.Raisef("object length is not an integer")
	}
	return n
}

func (l list) get(i int64) vm.Value {
	l.machine.Step()
	return l.machine.Index(l.table, vm.Int(i))
}

func (l list) set(i int64, v vm.Value) { l.machine.SetIndex(l.table, vm.Int(i), v) }

// slice returns the values from first to last.
func (l list) slice(first, last int64) []vm.Value {
	if first > last {
		return nil
	}
	count := int(min(uint64(last-first), math.MaxInt32/vm.SlotSize-1)) + 1
	l.machine.Reserve(count * vm.SlotSize)
	values := make([]vm.Value, count)
	for i := range values {
		values[i] = l.get(first + int64(i))
	}
	return values
}

func insert(a vm.Args) []vm.Value {
	l := listArgument(a, 0)
	end := l.length() + 1
	if len(a.Values) != 2 && len(a.Values) != 3 {
		a.Raisef("wrong number of arguments to 'insert'")
	}
	if len(a.Values) == 3 && !a.Get(1).IsOpaque() {
		place := a.Int(1)
		if place < 1 || place > end {
			a.Refuse(1, "position out of bounds")
		}
		for ; end > place; end-- {
			l.set(end, l.get(end-1))
		}
	}
	l.set(end, a.Values[len(a.Values)-1])
	return nil
}

func remove(a vm.Args) []vm.Value {
	l := listArgument(a, 0)
	last := l.length()
	place := a.IntOr(1, last)
	if place != last && (place < 1 || place > last+1) {
		a.Refuse(1, "position out of bounds")
	}
	removed := l.get(place)
	for ; place < last; place++ {
		l.set(place, l.get(place+1))
	}
	l.set(place, vm.Nil)
	return a.Return(removed)
}

func move(a vm.Args) []vm.Value {
	from, to := listArgument(a, 0), listArgument(a, 0)
	if !a.Get(4).IsNil() {
		to = listArgument(a, 4)
	}
	target := a.Int(3)
	for i, v := range from.slice(a.Int(1), a.Int(2)) {
		to.set(target+int64(i), v)
	}
	return a.Return(to.table)
}

func concat(a vm.Args) []vm.Value {
	l, separator, out := listArgument(a, 0), a.TextOr(1, ""), buffer{machine: a.Machine}
	for i, last := a.IntOr(2, 1), a.IntOr(3, l.length()); i <= last; i++ {
		v := l.get(i)
		if v.IsOpaque() {
			return a.Return(a.Derived(v))
		}
		if !v.IsString() && !v.IsNumber() {
			a.Raisef("invalid value (%s) at index %d in table for 'concat'", v.TypeName(), i)
		}
		if out.add(v.String()); i == last {
			break
		}
		out.add(separator)
	}
	return a.Return(out.value())
}

func pack(a vm.Args) []vm.Value {
	a.Reserve((len(a.Values) + 2) * vm.SlotSize)
	t := vm.NewList(slices.Clone(a.Values))
	t.SetField("n", vm.Int(len(a.Values)))
	return a.Return(t.Value())
}

func unpack(a vm.Args) []vm.Value {
	l := listArgument(a, 0)
	first, last := a.IntOr(1, 1), a.IntOr(2, l.length())
	if first <= last && uint64(last-first) >= vm.MaxStack {
		a.Raisef("too many results to unpack")
	}
	return l.slice(first, last)
}

func sortList(a vm.Args) []vm.Value {
	l, before := listArgument(a, 0), a.Get(1)
	values := l.slice(1, l.length())
	sort.Slice(values, func(i, j int) bool {
		if a.Step(); before.IsNil() {
			return a.Less(values[i], values[j])
		}
		return a.Call1(before, values[i], values[j]).Truthy()
	})
	for i, v := range values {
		l.set(int64(i+1), v)
	}
	return nil
}
