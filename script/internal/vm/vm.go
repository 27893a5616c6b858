// Package vm hosts the script runtime of web/sandbox in QuickJS, and holds it
// to its budgets of steps, time and memory. A VM cannot be stopped from outside
// or closed, so each belongs in a process of its own.
package vm

import (
	"github.com/tenon/tenon/internal/budget"
	"github.com/tenon/tenon/internal/cputime"

	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	lib "modernc.org/libquickjs"
)

const (
	watchdogTick = 50 * time.Millisecond
	mostPerLook  = 2 * watchdogTick
	// scriptFileName is what web/sandbox/faults.ts looks for in a stack.
	scriptFileName = "script.js"
)

// VM is the runtime with one component's script. It is for one goroutine, and one more in Watch.
type VM struct {
	*engine
	runtime, run, resume, halt lib.TJSValue

	// progress is the runtime's count of turns within a command.
	progress *int32
	// calls is odd while a call is running.
	calls    atomic.Int32
	overruns atomic.Int32
	// overdue is the turn that Watch wants interrupted.
	overdue atomic.Int64

	polledTurn  int64
	polls       int
	interrupted bool
	outOfMemory bool
}

// New starts the bundled runtime with a compiled script, which is "" for a component that has none.
func New(bundle, script string) (*VM, error) {
	e, err := newEngine()
	if err != nil {
		return nil, err
	}
	v := &VM{engine: e}
	start, ok := e.eval("runtime.js", bundle)
	if !ok {
		return nil, fmt.Errorf("load the script runtime: %s", e.takeString(start))
	}
	module, ok := e.eval(scriptFileName, script)
	if !ok {
		return nil, v.loadError(module)
	}
	if v.runtime, ok = e.call(start, start, module); !ok {
		return nil, fmt.Errorf("start the script runtime: %s", e.takeString(v.runtime))
	}
	v.run, v.resume, v.halt = e.property(v.runtime, "run"), e.property(v.runtime, "resume"), e.property(v.runtime, "halt")
	v.progress = e.firstElement(e.property(v.runtime, "progress"))
	e.limitMemory(budget.MaxMemory)
	e.onRefusal(v.exhaust)
	e.onPoll(v.isOverBudget)
	return v, nil
}

// LoadError says that the engine refuses a script, as it does one with a malformed regular expression.
type LoadError struct {
	Message string
	// Line and Column are in the compiled script, or 0.
	Line, Column int
}

func (e *LoadError) Error() string { return e.Message }

func (v *VM) loadError(thrown lib.TJSValue) error {
	number := func(key string) int {
		n, _ := strconv.Atoi(v.takeString(v.property(thrown, key)))
		return n
	}
	return &LoadError{Line: number("lineNumber"), Column: number("columnNumber"), Message: v.takeString(thrown)}
}

// Run gives the runtime a command and returns its reply, both as JSON. After
// a reply with an "out-of-memory" fault, or an error, the VM is of no more use.
func (v *VM) Run(command string) (string, error) {
	v.overruns.Store(0)
	result, ok := v.newString(command)
	if ok {
		result, ok = v.enter(v.run, result)
	}
	// Each interrupt stops a copy, unless the runtime itself is failing.
	for !ok && !v.outOfMemory && v.interrupted {
		v.overruns.Add(1)
		result, ok = v.enter(v.resume, result)
	}
	if v.outOfMemory {
		v.outOfMemory = false
		result, ok = v.enter(v.halt, result)
	}
	text := v.takeString(result)
	if !ok || text == "" {
		return "", fmt.Errorf("the script runtime failed: %s", text)
	}
	return text, nil
}

func (v *VM) enter(method, argument lib.TJSValue) (_ lib.TJSValue, ok bool) {
	v.interrupted = false
	v.calls.Add(1)
	defer v.calls.Add(1)
	return v.call(method, v.runtime, argument)
}

// turn identifies the turn that is running.
func (v *VM) turn() int64 {
	return int64(v.calls.Load())<<32 | int64(uint32(atomic.LoadInt32(v.progress)))
}

func (v *VM) isOverBudget() bool {
	turn := v.turn()
	if turn != v.polledTurn {
		v.polledTurn, v.polls = turn, 0
	}
	v.polls++
	most := budget.MaxSteps / pollSteps >> min(v.overruns.Load(), budget.MostStepHalvings)
	v.interrupted = v.interrupted || v.outOfMemory || v.polls > most || v.overdue.Load() == turn
	return v.interrupted
}

// exhaust has the engine stop at its next step, and leaves room to say where.
func (v *VM) exhaust() {
	v.outOfMemory = true
	v.limitMemory(2 * budget.MaxMemory)
	atomic.StoreInt32(v.stepsUntilPoll(), 0)
}

// Watch returns when a turn has hung in a built-in function that cannot be interrupted.
func (v *VM) Watch() {
	watched, last := v.turn(), cputime.Used()
	for elapsed := time.Duration(0); elapsed < budget.MaxHangTime; time.Sleep(watchdogTick) {
		turn, now := v.turn(), cputime.Used()
		// One look counts for little, however late it comes, so a turn is interrupted well before it is given up.
		elapsed, last = elapsed+min(now-last, mostPerLook), now
		if turn != watched || v.calls.Load()%2 == 0 {
			watched, elapsed = turn, 0
		}
		if elapsed > budget.MaxTurnTime>>min(v.overruns.Load(), budget.MostTimeHalvings) {
			v.overdue.Store(watched)
			atomic.StoreInt32(v.stepsUntilPoll(), 0)
		}
	}
}
