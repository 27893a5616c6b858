// Package cputime tells how much processor time the process has used. The budgets of
// Lua and of scripts count that, so that a busy or sleeping machine blames no program.
package cputime

import "time"

// Used returns how long this process has spent on all processors. Only the difference between two calls has a meaning.
func Used() time.Duration { return used() }
