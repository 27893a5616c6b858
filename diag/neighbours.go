package diag

import (
	"slices"

	"github.com/tenon/tenon/internal/large"
)

// deletionIndex finds names by their spellings with at most one byte left out.
// Two names that are one edit apart always share such a spelling.
type deletionIndex struct {
	heads   []int32
	entries []indexEntry
}

type indexEntry struct {
	hash       uint32
	name, next int32
}

func (x *deletionIndex) build(names []string) {
	size := 1
	for _, name := range names {
		size += min(len(name), longestName) + 1
	}
	x.heads = large.Make[int32](size, size)
	x.entries = large.Make[indexEntry](1, size)
	var hashes []uint32
	// Backwards, so that each chain lists earlier names first.
	for i, name := range slices.Backward(names) {
		hashes = appendSpellings(hashes[:0], name)
		for _, hash := range hashes {
			head := &x.heads[hash%uint32(size)]
			x.entries = append(x.entries, indexEntry{hash, int32(i), *head})
			*head = int32(len(x.entries) - 1)
		}
	}
}

func (x *deletionIndex) neighbours(typo string) []int {
	var found []int
	var buffer [longestName + 1]uint32
	for _, hash := range appendSpellings(buffer[:0], typo) {
		seen := 0
		for at := x.heads[hash%uint32(len(x.heads))]; at != 0 && seen < crowdedBucket; at = x.entries[at].next {
			if x.entries[at].hash == hash {
				found = append(found, int(x.entries[at].name))
				seen++
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// appendSpellings appends the hashes of name, and of name without each byte.
// The hash is a polynomial, so each follows from the last in constant time.
func appendSpellings(hashes []uint32, name string) []uint32 {
	if len(name) > longestName {
		return hashes
	}
	const base = 0x9E3779B97F4A7C15
	var prefixes [longestName + 1]uint64
	for i := range len(name) {
		prefixes[i+1] = (prefixes[i] + uint64(name[i]) + 1) * base
	}
	whole, power := prefixes[len(name)], uint64(1)
	hashes = append(hashes, uint32(whole>>32))
	for i := len(name) - 1; i >= 0; i-- {
		hashes = append(hashes, uint32((whole+(prefixes[i]-prefixes[i+1])*power)>>32))
		power *= base
	}
	return hashes
}
