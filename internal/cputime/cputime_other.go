//go:build !unix && !windows

package cputime

import "time"

// used is the time of day where the system keeps no other.
func used() time.Duration { return time.Duration(time.Now().UnixNano()) }
