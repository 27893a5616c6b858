package vm

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// The limits.
const (
	// DefaultTime is how much processor time one Run may take.
	DefaultTime = 5 * time.Second
	// DefaultMemory is how many bytes a Machine may hold.
	DefaultMemory = 256 << 20
	// MaxDepth bounds the calls, blocks and expressions that are under way at once.
	MaxDepth = 100_000
	// MaxStack bounds the locals, arguments and results that are in use at once.
	MaxStack = 1_000_000
)

// What things take in memory, roughly. These decide only when the heap is measured.
const (
	// SlotSize is charged for a key and its value.
	SlotSize    = 48
	objectSize  = 80
	nestingSize = 400
	threadSize  = 16 << 10
	// auditsPerBudget is how often the heap is measured while a whole budget's worth is allocated.
	auditsPerBudget = 16
)

// Limits is a Machine's budget. A zero field takes the default.
type Limits struct {
	Time   time.Duration
	Memory int
}

type budget struct {
	Limits
	// clock belongs to the current Run, so that a late tick cannot stop the next.
	clock *clock
	// allocated counts garbage too. It cannot say that the limit is passed, only that it is not.
	allocated, nextAudit int
	// baseline is the part of the heap that is not the Machine's to answer for.
	baseline  int
	allowance atomic.Int64
}

func (b *budget) start(limits Limits) {
	b.Limits = Limits{cmp.Or(limits.Time, DefaultTime), cmp.Or(limits.Memory, DefaultMemory)}
	b.clock, b.nextAudit, b.baseline = new(clock), b.Memory/2, heapSize()
}

// Allow adds to the memory budget. Any goroutine may call it.
func (m *Machine) Allow(bytes int) { m.budget.allowance.Add(int64(bytes)) }

// RenewMemory stops counting what the heap holds now, for work that follows other users of it and cannot be repeated.
func (m *Machine) RenewMemory() { m.budget.baseline = heapSize() }

// Run calls work, which may use the Machine until its time is up or ctx ends, and returns what it raised.
func (m *Machine) Run(ctx context.Context, work func()) *Error {
	c := startClock(m.budget.Time)
	m.budget.clock = c
	defer c.stop()
	stop := context.AfterFunc(ctx, func() { c.expired.Store(true) })
	defer stop()
	err := m.catch(work)
	if err != nil {
		// What these still point to would count against the next Run.
		m.stack, m.results, m.spareFrames, m.lastMiss = nil, nil, nil, nil
	}
	return err
}

// RenewTime gives the current Run its whole time again, for a piece of work that cannot be repeated.
func (m *Machine) RenewTime() { m.budget.clock.used.Store(0) }

// Step ends the Run if its time is up. Every loop whose length a program can choose calls it.
func (m *Machine) Step() {
	if m.budget.clock.expired.Load() {
		m.outOfTime()
	}
}

func (m *Machine) outOfTime() {
	m.Exceed(fmt.Sprintf("Lua was still running here after %v of work", m.budget.Time), "look for a loop that never ends")
}

// Reserve ends the Run if allocating so many bytes would pass the limit.
func (m *Machine) Reserve(bytes int) {
	if m.budget.allocated += min(bytes, m.budget.Memory+1); m.budget.allocated > m.budget.nextAudit {
		m.audit(bytes)
	}
}

func (m *Machine) audit(wanted int) {
	b := &m.budget
	b.nextAudit = b.allocated + b.Memory/auditsPerBudget
	fits := func() bool { return heapSize()-b.baseline-int(b.allowance.Load()) <= b.Memory-wanted }
	if fits() {
		return
	}
	if runtime.GC(); wanted > b.Memory || !fits() {
		m.Exceed(fmt.Sprintf("Lua needs more than %d MiB of memory here", b.Memory>>20), "look for a table or a string that never stops growing")
	}
}

func heapSize() int {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return int(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}

// descend counts one more level of Go's own stack, whose overflow nothing could catch.
func (m *Machine) descend() {
	if m.depth++; m.depth > MaxDepth {
		m.overflow()
	}
}

func (m *Machine) overflow() {
	m.Exceed("stack overflow: calls are nested too deeply here", "look for a function that never stops calling itself")
}

// Exceed ends the Run with an error that pcall cannot catch.
func (m *Machine) Exceed(message, hint string) {
	panic(&Error{Value: String(message), Message: message, Hint: hint, Place: m.Place(), IsLimit: true})
}
