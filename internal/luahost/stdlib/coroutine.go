package stdlib

import (
	"slices"

	"github.com/tenon/tenon/internal/luahost/vm"
)

func coroutineLibrary() *vm.Table {
	return Functions{
		"create":      func(a vm.Args) []vm.Value { return a.Return(newThread(a).Value()) },
		"status":      func(a vm.Args) []vm.Value { return a.Return(vm.String(string(thread(a).Status()))) },
		"yield":       func(a vm.Args) []vm.Value { return a.Yield(a.Values) },
		"isyieldable": func(a vm.Args) []vm.Value { return a.Return(vm.Bool(!a.Thread().IsMain())) },
		"running":     func(a vm.Args) []vm.Value { return a.Return(a.Thread().Value(), vm.Bool(a.Thread().IsMain())) },
		"resume":      resumeProtected, "wrap": wrap, "close": closeThread,
	}.Table()
}

func newThread(a vm.Args) *vm.Thread {
	if body := a.Get(0); body.Function() == nil && !body.IsOpaque() {
		a.Expected(0, "function")
	}
	return a.NewThread(a.Get(0))
}

func thread(a vm.Args) *vm.Thread {
	t := a.Get(0).Thread()
	if t == nil {
		a.Expected(0, "coroutine")
	}
	return t
}

func resume(m *vm.Machine, t *vm.Thread, args []vm.Value) ([]vm.Value, *vm.Error) {
	message := "cannot resume non-suspended coroutine"
	switch t.Status() {
	case vm.Suspended:
		return m.Resume(t, args)
	case vm.Dead:
		message = "cannot resume dead coroutine"
	default:
	}
	return nil, &vm.Error{Value: vm.String(message), Message: message, Place: m.Place()}
}

func resumeProtected(a vm.Args) []vm.Value {
	results, err := resume(a.Machine, thread(a), a.From(1))
	if err != nil {
		return a.Return(vm.Bool(false), err.Value)
	}
	return slices.Insert(results, 0, vm.Bool(true))
}

func wrap(a vm.Args) []vm.Value {
	t := newThread(a)
	return a.Return(vm.NewFunction("wrap", func(a vm.Args) []vm.Value {
		results, err := resume(a.Machine, t, a.Values)
		if err != nil {
			panic(err)
		}
		return results
	}))
}

func closeThread(a vm.Args) []vm.Value {
	switch t := thread(a); t.Status() {
	case vm.Suspended:
		a.CloseThread(t)
	case vm.Running, vm.Normal:
		a.Raisef("cannot close a %s coroutine", t.Status())
	default:
	}
	return a.Return(vm.Bool(true))
}
