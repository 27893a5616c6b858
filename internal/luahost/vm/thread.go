package vm

import (
	"iter"
	"slices"
)

// Status is what a thread is doing, in the words of coroutine.status.
type Status string

// The statuses.
const (
	Suspended Status = "suspended"
	Running   Status = "running"
	Normal    Status = "normal"
	Dead      Status = "dead"
)

// Thread is a coroutine. Each has a goroutine, which runs only while its resumer waits.
type Thread struct {
	status Status
	resume func() (struct{}, bool)
	stop   func()
	yield  func(struct{}) bool
	// passed holds the values on their way in or out, and failure the error that ended the thread.
	passed  []Value
	failure *Error
	// root leads from the thread's frames to its resumer's, whose depth is baseDepth.
	root      frame
	baseDepth int
}

// Status returns what the thread is doing.
func (t *Thread) Status() Status { return t.status }

// IsMain reports whether t is the thread that no coroutine made.
func (t *Thread) IsMain() bool { return t.resume == nil }

// Thread returns the running thread.
func (m *Machine) Thread() *Thread { return m.thread }

// NewThread returns a suspended thread that will call body.
func (m *Machine) NewThread(body Value) *Thread {
	m.Reserve(threadSize)
	t := &Thread{status: Suspended}
	t.resume, t.stop = iter.Pull(func(yield func(struct{}) bool) {
		t.yield, m.stack, m.frame = yield, nil, &t.root
		t.failure = m.catch(func() { t.passed = slices.Clone(m.Call(body, t.passed...)) })
	})
	m.threads[t] = struct{}{}
	return t
}

// Resume runs a suspended thread until it yields, returns or fails. A limit is raised, not returned.
func (m *Machine) Resume(t *Thread, args []Value) ([]Value, *Error) {
	t.passed = slices.Clone(args)
	m.switchTo(t, func() {
		if _, yielded := t.resume(); !yielded {
			m.retire(t)
		}
	})
	if t.failure != nil && t.failure.IsLimit {
		panic(t.failure)
	}
	return t.passed, t.failure
}

func (m *Machine) switchTo(t *Thread, run func()) {
	resumer, stack, frame, depth := m.thread, m.stack, m.frame, m.depth
	resumer.status, t.status = Normal, Running
	m.thread, t.root.caller, t.baseDepth = t, frame, depth
	run()
	m.thread, m.stack, m.frame, m.depth = resumer, stack, frame, depth
	resumer.status = Running
}

func (m *Machine) retire(t *Thread) {
	t.status = Dead
	delete(m.threads, t)
}

// Yield suspends the running thread, and returns what it is resumed with.
func (m *Machine) Yield(values []Value) []Value {
	t := m.thread
	if t.IsMain() {
		m.Raisef("attempt to yield from outside a coroutine")
	}
	stack, frame, depth := m.stack, m.frame, m.depth-t.baseDepth
	m.Reserve(depth*nestingSize + len(stack)*SlotSize)
	t.passed, t.status = slices.Clone(values), Suspended
	resumed := t.yield(struct{}{})
	m.stack, m.frame, m.depth = stack, frame, t.baseDepth+depth
	if !resumed {
		panic(&Error{IsLimit: true}) // Nothing but the thread's own root catches this.
	}
	return t.passed
}

// CloseThread ends a suspended thread without running any more of it.
func (m *Machine) CloseThread(t *Thread) {
	m.switchTo(t, t.stop)
	m.retire(t)
}

// CloseThreads ends every suspended thread, so that no goroutine outlives the Machine's use.
func (m *Machine) CloseThreads() {
	for t := range m.threads {
		m.CloseThread(t)
	}
}
