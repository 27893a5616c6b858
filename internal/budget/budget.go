// Package budget states what a component's script may use. The VM in Go and the
// player in a browser both read it, so that a script stops at the same place in each.
package budget

import (
	"fmt"
	"time"
)

const (
	// MaxSteps is how many calls and jumps a copy can make in one turn. Counting
	// them, unlike timing, stops an endless loop at the same place in every run.
	MaxSteps = 25_000_000
	// MaxTurnTime ends a turn whose steps are few but slow.
	MaxTurnTime = 5 * time.Second
	// MaxHangTime is when a turn that cannot be interrupted is given up.
	MaxHangTime = 6 * time.Second
	// MaxMemory is shared by the copies of a component.
	MaxMemory = 128 << 20
)

// Each overrun within a command halves the next turns' budgets, this many times
// at most, or a thousand copies of one faulty script would take minutes.
const (
	MostStepHalvings = 7
	MostTimeHalvings = 4
)

// JSON returns the budgets as web/browser/player/budget.ts declares them.
func JSON() string {
	return fmt.Sprintf(`{"maxSteps":%d,"maxTurnMs":%d,"maxHangMs":%d,"maxMemory":%d,"mostStepHalvings":%d,"mostTimeHalvings":%d}`,
		MaxSteps, MaxTurnTime.Milliseconds(), MaxHangTime.Milliseconds(), MaxMemory, MostStepHalvings, MostTimeHalvings)
}
