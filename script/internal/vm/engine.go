package vm

import (
	"errors"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// engine is one QuickJS runtime. It calls the C interface, because the Go
// wrapper interrupts only by the clock and cannot say that memory ran out.
// It lives as long as its process, so what it makes once it never frees.
type engine struct {
	tls              *libc.TLS
	runtime, context uintptr
	// scratch is C memory for an argument and for a length.
	scratch uintptr
	// callbacks keeps alive the closures of which the engine holds only the addresses.
	callbacks []any
}

type scratch struct {
	argument lib.TJSValue
	length   lib.Tsize_t
}

var errNoMemory = errors.New("no memory for the script engine")

func newEngine() (*engine, error) {
	e := &engine{tls: libc.NewTLS()}
	if e.runtime = lib.XJS_NewRuntime(e.tls); e.runtime == 0 {
		return nil, errNoMemory
	}
	lib.XJS_SetMaxStackSize(e.tls, e.runtime, lib.MaxStackSlots)
	e.context = lib.XJS_NewContext(e.tls, e.runtime)
	e.scratch = libc.Xmalloc(e.tls, libc.Tsize_t(unsafe.Sizeof(scratch{})))
	if e.context == 0 || e.scratch == 0 {
		return nil, errNoMemory
	}
	return e, nil
}

// at returns what lies at an address in C memory, which Go's collector does not move.
func at[T any](address uintptr) *T { return (*T)(unsafe.Add(nil, address)) }

// reinterpret converts between a func and the address that stands for it in translated C.
func reinterpret[To, From any](from From) To { return *(*To)(unsafe.Pointer(&from)) }

func callback[F any](e *engine, function F) uintptr {
	e.callbacks = append(e.callbacks, function)
	return reinterpret[uintptr](function)
}

// onPoll has the engine ask, after each pollSteps calls and jumps, whether to interrupt.
func (e *engine) onPoll(interrupt func() bool) {
	handler := func(*libc.TLS, uintptr, uintptr) int32 { return libc.Bool32(interrupt()) }
	lib.XJS_SetInterruptHandler(e.tls, e.runtime, callback(e, handler), 0)
}

const pollSteps = lib.MJS_INTERRUPT_COUNTER_INIT

// stepsUntilPoll returns the engine's countdown.
func (e *engine) stepsUntilPoll() *int32 { return &at[lib.TJSContext](e.context).Finterrupt_counter }

// onRefusal calls refused whenever the memory limit stops an allocation, even if a script then catches the error.
func (e *engine) onRefusal(refused func()) {
	functions := &at[lib.TJSRuntime](e.runtime).Fmalloc_ctx.Fmf
	malloc := reinterpret[func(*libc.TLS, uintptr, lib.Tsize_t) uintptr](functions.Fjs_malloc)
	realloc := reinterpret[func(*libc.TLS, uintptr, uintptr, lib.Tsize_t) uintptr](functions.Fjs_realloc)
	watch := func(block uintptr, size lib.Tsize_t) uintptr {
		if block == 0 && size > 0 {
			refused()
		}
		return block
	}
	functions.Fjs_malloc = callback(e, func(tls *libc.TLS, state uintptr, size lib.Tsize_t) uintptr {
		return watch(malloc(tls, state, size), size)
	})
	functions.Fjs_realloc = callback(e, func(tls *libc.TLS, state, block uintptr, size lib.Tsize_t) uintptr {
		return watch(realloc(tls, state, block, size), size)
	})
}

func (e *engine) limitMemory(bytes int) { lib.XJS_SetMemoryLimit(e.tls, e.runtime, lib.Tsize_t(bytes)) }

// withCString lends use a copy of text in C memory.
func withCString[T any](e *engine, text string, use func(uintptr) T) T {
	copied, err := libc.CString(text)
	if err != nil {
		panic(errNoMemory)
	}
	defer libc.Xfree(e.tls, copied)
	return use(copied)
}

// outcome returns a call's result or, with ok false, what it threw.
func (e *engine) outcome(result lib.TJSValue) (_ lib.TJSValue, ok bool) {
	if lib.XJS_HasException(e.tls, e.context) != 0 {
		return lib.XJS_GetException(e.tls, e.context), false
	}
	return result, true
}

func (e *engine) eval(fileName, code string) (_ lib.TJSValue, ok bool) {
	return e.outcome(withCString(e, fileName, func(name uintptr) lib.TJSValue {
		return withCString(e, code, func(text uintptr) lib.TJSValue {
			return lib.XJS_Eval(e.tls, e.context, text, lib.Tsize_t(len(code)), name, lib.MJS_EVAL_TYPE_GLOBAL)
		})
	}))
}

// call frees the argument.
func (e *engine) call(function, this, argument lib.TJSValue) (_ lib.TJSValue, ok bool) {
	defer lib.XFreeValue(e.tls, e.context, argument)
	at[scratch](e.scratch).argument = argument
	return e.outcome(lib.XJS_Call(e.tls, e.context, function, this, 1, e.scratch))
}

func (e *engine) property(object lib.TJSValue, name string) lib.TJSValue {
	return withCString(e, name, func(key uintptr) lib.TJSValue { return lib.XJS_GetPropertyStr(e.tls, e.context, object, key) })
}

func (e *engine) newString(text string) (_ lib.TJSValue, ok bool) {
	return e.outcome(withCString(e, text, func(bytes uintptr) lib.TJSValue {
		return lib.XJS_NewStringLen(e.tls, e.context, bytes, lib.Tsize_t(len(text)))
	}))
}

// takeString frees the value. It returns "" for one that has no text.
func (e *engine) takeString(value lib.TJSValue) string {
	defer lib.XFreeValue(e.tls, e.context, value)
	text := lib.XJS_ToCStringLen2(e.tls, e.context, e.scratch+unsafe.Offsetof(scratch{}.length), value, 0)
	if text == 0 {
		lib.XFreeValue(e.tls, e.context, lib.XJS_GetException(e.tls, e.context))
		return ""
	}
	defer lib.XJS_FreeCString(e.tls, e.context, text)
	return string(libc.GoBytes(text, int(at[scratch](e.scratch).length)))
}

// firstElement returns the memory of an Int32Array.
func (e *engine) firstElement(array lib.TJSValue) *int32 {
	return at[int32](lib.XJS_GetArrayBuffer(e.tls, e.context, e.scratch+unsafe.Offsetof(scratch{}.length), e.property(array, "buffer")))
}
