// Package parallel owns the one way to spread work on many files over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for each index below count, in about that order, until ctx ends.
// Each worker has a scratch of its own, which it may reuse from call to call.
func Each[Scratch any](ctx context.Context, count int, work func(scratch *Scratch, i int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) {
		workers.Go(func() {
			scratch := new(Scratch)
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(scratch, i)
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
