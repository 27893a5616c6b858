// Package large owns the making of slices that can be many megabytes.
package large

import "unsafe"

// leastAdvised is the size in bytes from which a slice is sure to hold a whole huge page.
const leastAdvised = 4 << 20

// Make is make for a slice that is about to be filled. Faulting it in one
// small page at a time would take a quarter of the check of a large file.
func Make[T any](length, capacity int) []T {
	made := make([]T, length, capacity)
	if size := capacity * int(unsafe.Sizeof(*new(T))); size >= leastAdvised {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(made))), size))
	}
	return made
}
