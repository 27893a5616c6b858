// Package blob owns where files' bytes are kept: a folder, or an S3 bucket.
package blob

import (
	"context"
	"io"
)

// Store holds objects by key. A key is letters and digits, and is written at most once.
type Store interface {
	// Put stores size bytes durably. If it fails, part of them may be left for Delete.
	Put(ctx context.Context, key string, content io.Reader, size int64) error
	Open(ctx context.Context, key string) (io.ReadSeekCloser, error)
	// Delete succeeds if there is no such object.
	Delete(ctx context.Context, key string) error
	// Ping reports whether the store can be reached.
	Ping(ctx context.Context) error
}
