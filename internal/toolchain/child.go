package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// maxChildMemory is how much a compiler may hold for one script.
const maxChildMemory = 512 << 20

const (
	// mostAttempts is how often a compiler is started, each time with twice as long, while other work holds it up.
	mostAttempts = 4
	memoryPoll   = 20 * time.Millisecond
)

// LimitError says which limit a compiler passed over a script.
type LimitError struct{ Limit string }

func (e *LimitError) Error() string { return "this script takes more than " + e.Limit + " to check" }

var (
	errBusy     = errors.New("this machine is too busy to check a script; try again")
	errTooLarge = &LimitError{fmt.Sprintf("%d MiB of memory", maxChildMemory>>20)}
)

// runPatiently returns what a command prints. It blames the command for running out of time only if it had a processor for half of the limit.
func runPatiently(ctx context.Context, limit time.Duration, newCommand func(context.Context) *exec.Cmd) ([]byte, error) {
	for attempt := range mostAttempts {
		limited, cancel := context.WithTimeout(ctx, limit<<attempt)
		command := newCommand(limited)
		output, err := runWithin(command, maxChildMemory)
		timedOut := err != nil && limited.Err() != nil
		cancel()
		switch state := command.ProcessState; {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case !timedOut:
			return output, err
		case state != nil && state.UserTime()+state.SystemTime() >= limit/2:
			return nil, &LimitError{limit.String()}
		}
	}
	return nil, errBusy
}

// runWithin is CombinedOutput that ends a command once it holds more than so many bytes.
func runWithin(command *exec.Cmd, memory int) ([]byte, error) {
	var output bytes.Buffer
	command.Stdout, command.Stderr = &output, &output
	if err := command.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for poll, tooLarge := time.Tick(memoryPoll), false; ; {
		select {
		case err := <-ended:
			if tooLarge {
				return nil, errTooLarge
			}
			return output.Bytes(), err
		case <-poll:
			if residentSize(command.Process) > memory {
				_ = command.Process.Kill() // It fails only if the process has ended.
				tooLarge = true
			}
		}
	}
}

// residentSize is 0 on any system but Linux, where only the time limit holds.
func residentSize(process *os.Process) int {
	var mapped, resident int
	pages, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", process.Pid))
	_, _ = fmt.Sscan(string(pages), &mapped, &resident)
	return resident * os.Getpagesize()
}
