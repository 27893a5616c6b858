package diag

import (
	"slices"

	"github.com/tenon/tenon/internal/large"
)

const wordBits = 64

// spelling is a text that is ready to be compared with many others.
type spelling struct {
	text string
	// places has, for each byte, a bit for each of the first wordBits places where the text has it.
	places [256]uint64
}

func spellingOf(text string) (s spelling) {
	s.text = text
	for i := range min(len(text), wordBits) {
		s.places[text[i]] |= 1 << i
	}
	return s
}

// trimmedDistance is distance for a text that is too long for a word, until what the two begin and end with is left out.
func trimmedDistance(a, b string, limit int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) > wordBits {
		return limit + 1
	}
	rest := spellingOf(a)
	return rest.distance(b, limit)
}

// distance counts insertions, deletions, replacements and swaps of neighbours, or returns some number
// above limit. It is Hyyrö's method: a column of the usual table is kept as bits that say where it steps up or down.
func (s *spelling) distance(other string, limit int) int {
	switch length := len(s.text); {
	case max(length-len(other), len(other)-length) > limit:
		return limit + 1
	case length == 0:
		return len(other)
	case length > wordBits:
		return trimmedDistance(s.text, other, limit)
	}
	var down, level, earlier uint64
	up, count, last := ^uint64(0), len(s.text), len(s.text)-1
	for i := range len(other) {
		equal := s.places[other[i]]
		swapped := (^level & equal) << 1 & earlier
		level, earlier = (((equal&up)+up)^up)|equal|down|swapped, equal
		rises, falls := down|^(level|up), level&up
		count += int(rises>>last&1) - int(falls>>last&1)
		rises = rises<<1 | 1
		up, down = falls<<1|^(level|rises), rises&level
	}
	return count
}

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
