package client

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// mostTransfers is how many files travel at once. A small one mostly waits for the network and the server's disk.
const mostTransfers = 6

// transferEach stops at the first error.
func transferEach(ctx context.Context, count int, transfer func(ctx context.Context, i int) error) error {
	transfers, ctx := errgroup.WithContext(ctx)
	transfers.SetLimit(mostTransfers)
	for i := range count {
		transfers.Go(func() error { return transfer(ctx, i) })
	}
	return transfers.Wait()
}
