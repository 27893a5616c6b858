package vm

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenon/tenon/internal/cputime"
)

// ticksPerLimit is how often a clock is read before it can run out.
const ticksPerLimit = 20

// clock counts only the time in which the process gets to work, so that a busy or sleeping computer fails no program.
type clock struct {
	expired atomic.Bool
	used    atomic.Int64

	limit time.Duration
	// worked returns the processor time of the whole process, and last is what it gave at the previous tick.
	worked func() time.Duration
	last   time.Duration
	// mutex guards timer, which is nil once the clock is stopped.
	mutex sync.Mutex
	timer *time.Timer
}

func startClock(limit time.Duration) *clock {
	c := &clock{limit: limit, worked: cputime.Used}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.timer = time.AfterFunc(limit/ticksPerLimit, func() {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		if c.tick(); c.timer != nil {
			c.timer.Reset(limit / ticksPerLimit)
		}
	})
	return c
}

// tick charges one interval at most, since the process may have worked on other cores too.
func (c *clock) tick() {
	now := c.worked()
	if c.used.Add(int64(min(now-c.last, c.limit/ticksPerLimit))) >= int64(c.limit) {
		c.expired.Store(true)
	}
	c.last = now
}

func (c *clock) stop() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.timer.Stop()
	c.timer = nil
}
