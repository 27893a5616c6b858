package stdlib

import (
	"math"
	"strings"

	"github.com/tenon/tenon/internal/luahost/vm"
)

// appendCaptures appends the captures or, if there are none, whole.
func (m *matcher) appendCaptures(out []vm.Value, whole ...vm.Value) []vm.Value {
	if len(m.captures) == 0 {
		return append(out, whole...)
	}
	for i := range m.captures {
		out = append(out, m.capture(i))
	}
	return out
}

// startOffset returns the offset that a search's third argument names, which may be just past the end.
func startOffset(a vm.Args, text string) int {
	return int(min(max(position(a.IntOr(2, 1), text), 1)-1, int64(len(text))+1))
}

// search is string.find, which gives positions, and string.match, which does not.
func search(a vm.Args, positions bool) []vm.Value {
	m, pattern := matcher{machine: a.Machine, text: a.Text(0)}, a.Text(1)
	start := startOffset(a, m.text)
	if positions && start <= len(m.text) && (a.Get(3).Truthy() || !strings.ContainsAny(pattern, "^$*+?.([%-")) {
		if i := strings.Index(m.text[start:], pattern); i >= 0 {
			return a.Return(vm.Int(start+i+1), vm.Int(start+i+len(pattern)))
		}
		return a.Return(vm.Nil)
	}
	pattern, anchored := strings.CutPrefix(pattern, "^")
	for at := start; at <= len(m.text) && (!anchored || at == start); at++ {
		if end := m.matchAt(at, pattern); end != noMatch && positions {
			return m.appendCaptures(a.Return(vm.Int(at+1), vm.Int(end)))
		} else if end != noMatch {
			return m.appendCaptures(a.Return(), vm.String(m.text[at:end]))
		}
	}
	return a.Return(vm.Nil)
}

func gmatch(a vm.Args) []vm.Value {
	m, pattern := matcher{machine: a.Machine, text: a.Text(0)}, a.Text(1)
	at, lastEnd := startOffset(a, m.text), noMatch
	a.Reserve(maxCaptures * vm.SlotSize)
	return a.Return(vm.NewFunction("gmatch", func(a vm.Args) []vm.Value {
		for ; at <= len(m.text); at++ {
			if end := m.matchAt(at, pattern); end != noMatch && end != lastEnd {
				whole := vm.String(m.text[at:end])
				at, lastEnd = end, end
				return m.appendCaptures(a.Return(), whole)
			}
		}
		return nil
	}))
}

func gsub(a vm.Args) []vm.Value {
	m, out := matcher{machine: a.Machine, text: a.Text(0)}, buffer{machine: a.Machine}
	pattern, anchored := strings.CutPrefix(a.Text(1), "^")
	with, most := a.Get(2), a.IntOr(3, math.MaxInt64)
	if !with.IsString() && !with.IsNumber() && with.Table() == nil && with.Function() == nil {
		a.Expected(2, "string/function/table")
	}
	copied, count := 0, int64(0)
	for at, lastEnd := 0, noMatch; at <= len(m.text) && count < most && (!anchored || at+int(count) == 0); {
		end := m.matchAt(at, pattern)
		if end == noMatch || end == lastEnd {
			at++
			continue
		}
		out.add(m.text[copied:at])
		if opaque := m.replace(&out, m.text[at:end], with); opaque.IsOpaque() {
			return a.Return(a.Derived(opaque), a.Derived(opaque))
		}
		at, copied, lastEnd, count = end, end, end, count+1
	}
	out.add(m.text[copied:])
	return a.Return(out.value(), vm.Int(count))
}

// replace adds what takes the place of one match, unless that is opaque, and returns it.
func (m *matcher) replace(out *buffer, whole string, with vm.Value) (replacement vm.Value) {
	switch with.Kind() {
	case vm.KindFunction:
		replacement = m.machine.Call1(with, m.appendCaptures(make([]vm.Value, 0, 4), vm.String(whole))...)
	case vm.KindTable:
		replacement = m.machine.Index(with, m.captureOr(0, whole))
	default:
		m.expand(out, with.String(), whole)
		return with
	}
	switch {
	case !replacement.Truthy():
		out.add(whole)
	case replacement.IsString() || replacement.IsNumber():
		out.add(replacement.String())
	case !replacement.IsOpaque():
		m.machine.Raisef("invalid replacement value (a %s)", replacement.TypeName())
	}
	return replacement
}

// captureOr returns a capture or, if there are none, the whole match.
func (m *matcher) captureOr(i int, whole string) vm.Value {
	if len(m.captures) == 0 {
		return vm.String(whole)
	}
	return m.capture(i)
}

func (m *matcher) expand(out *buffer, template, whole string) {
	for {
		literal, rest, found := strings.Cut(template, "%")
		if out.add(literal); !found {
			return
		}
		switch {
		case strings.HasPrefix(rest, "%"):
			out.add("%")
		case strings.HasPrefix(rest, "0"):
			out.add(whole)
		case rest == "" || !isDigit(rest[0]):
			m.machine.Raisef("invalid use of '%%' in replacement string")
		case int(rest[0]-'1') >= max(len(m.captures), 1):
			m.machine.Raisef("invalid capture index %%%c in replacement string", rest[0])
		default:
			out.add(m.captureOr(int(rest[0]-'1'), whole).String())
		}
		template = rest[1:]
	}
}
