package vm

import (
	"syscall"
	"time"
)

func processorTime() time.Duration {
	const unit = 100 * time.Nanosecond
	var created, exited, kernel, user syscall.Filetime
	// Neither call fails for the process's own handle.
	process, _ := syscall.GetCurrentProcess()
	_ = syscall.GetProcessTimes(process, &created, &exited, &kernel, &user)
	span := func(t syscall.Filetime) time.Duration {
		return (time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)) * unit
	}
	return span(kernel) + span(user)
}
