//go:build !unix && !windows

package vm

import "time"

// processorTime is the time of day where the system keeps no other.
func processorTime() time.Duration { return time.Duration(time.Now().UnixNano()) }
