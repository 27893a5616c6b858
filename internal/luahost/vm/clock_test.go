package vm

import (
	"testing"
	"time"
)

func TestAClockCountsOnlyTheTimeThatTheProcessWorks(t *testing.T) {
	const interval = DefaultTime / ticksPerLimit
	for share, want := range map[time.Duration]int{interval: ticksPerLimit, interval / 10: 10 * ticksPerLimit, 8 * interval: ticksPerLimit} {
		ticks := 0
		c := clock{limit: DefaultTime, worked: func() time.Duration { return time.Duration(ticks) * share }}
		for !c.expired.Load() {
			ticks++
			c.tick()
		}
		if ticks != want {
			t.Errorf("with %v of work in each interval it ran out after %d; want %d", share, ticks, want)
		}
	}
}
