package diag

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tenon/tenon/internal/large"
)

const (
	// Sets up to this size are scanned without an index.
	smallSet = 32
	// Sets past this size are never scanned, so that many misses stay linear.
	scannableSet = 512
	// Longer text is not a mistyped name.
	longestName = 96
	// A shorter name is part of too many others to be a good guess.
	shortestPart = 3
	// At most this many names that share one spelling are compared.
	crowdedBucket = 32
	mostAnswers   = 4096
)

// Names is a set of names from which to suggest the one that was meant.
// Letter case is ignored, and ties go to the earlier name. It is safe for concurrent use.
type Names struct {
	names  []string
	folded []string

	indexOnce sync.Once
	index     deletionIndex

	// answers holds what scans have given, since one slip tends to be made many times.
	answers  sync.Map
	answered atomic.Int32
}

// NewNames returns a set that keeps, and never changes, the slice.
func NewNames(names []string) *Names {
	folded := make([]string, len(names))
	for i, name := range names {
		folded[i] = strings.ToLower(name)
	}
	return &Names{names: names, folded: folded}
}

// Suggest is NewNames(names).Suggest(typo).
func Suggest(typo string, names ...string) string { return NewNames(names).Suggest(typo) }

// Suggest returns the name most likely meant by typo, or "" if none is close.
func (n *Names) Suggest(typo string) string {
	if name := n.Nearest(typo, 1); name != "" {
		return name
	}
	if size := len(n.names); size <= smallSet || size > scannableSet || len(typo) > longestName {
		return n.suggestFurther(typo)
	}
	answer, known := n.answers.Load(typo)
	if !known {
		if answer = n.suggestFurther(typo); n.answered.Add(1) <= mostAnswers {
			n.answers.Store(strings.Clone(typo), answer)
		}
	}
	return answer.(string)
}

func (n *Names) suggestFurther(typo string) string {
	if name := n.Overlapping(typo); name != "" {
		return name
	}
	if len(typo) <= shortestPart {
		return ""
	}
	return n.Nearest(typo, max(2, len(typo)/3))
}

// Overlapping returns the longest name that contains typo or is contained in it.
func (n *Names) Overlapping(typo string) string {
	if len(n.names) > scannableSet || len(typo) > longestName || len(typo) < 2 {
		return ""
	}
	typo = strings.ToLower(typo)
	best := ""
	for i, name := range n.folded {
		longer := len(name) >= shortestPart && len(name) > len(best)
		if longer && (strings.Contains(name, typo) || strings.Contains(typo, name)) {
			best = n.names[i]
		}
	}
	return best
}

// Nearest returns the name at the least edit distance from typo, up to within.
// In a very large set it finds only names that are about one edit away.
func (n *Names) Nearest(typo string, within int) string {
	if typo == "" || len(typo) > longestName {
		return ""
	}
	typo = strings.ToLower(typo)
	best := ""
	consider := func(i int) {
		// Replacing every letter is no likeness at all.
		if d := distance(typo, n.folded[i], within); d <= within && d < max(len(typo), len(n.folded[i])) {
			best, within = n.names[i], d-1
		}
	}
	if size := len(n.names); size <= smallSet || (within > 1 && size <= scannableSet) {
		for i := range size {
			consider(i)
		}
		return best
	}
	n.indexOnce.Do(func() { n.index.build(n.folded) })
	for _, i := range n.index.neighbours(typo) {
		consider(i)
	}
	return best
}

// OnlyCaseDiffers reports whether exactly one name equals typo but for letter case.
func (n *Names) OnlyCaseDiffers(typo string) bool {
	typo = strings.ToLower(typo)
	matches := 0
	count := func(i int) {
		if n.folded[i] == typo {
			matches++
		}
	}
	if len(n.names) <= smallSet {
		for i := range n.names {
			count(i)
		}
		return matches == 1
	}
	n.indexOnce.Do(func() { n.index.build(n.folded) })
	for _, i := range n.index.neighbours(typo) {
		count(i)
	}
	return matches == 1
}

// All returns the names, which must not be changed.
func (n *Names) All() []string { return n.names }

// String lists the names for a message, cut short if they are many.
func (n *Names) String() string { return Join(n.names, ", ") }

// Join joins items for a message, cut short if they are many.
func Join(items []string, separator string) string {
	const most = 24
	if len(items) > most {
		return strings.Join(items[:most], separator) + separator + ellipsis
	}
	return strings.Join(items, separator)
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
// Once the count must pass limit, it returns some number above limit.
func distance(a, b string, limit int) int {
	if len(b) > longestName || max(len(a)-len(b), len(b)-len(a)) > limit {
		return limit + 1
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	var rows [3][longestName + 1]uint8
	older, previous, row := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		row[j] = uint8(j)
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = uint8(i + 1)
		least := row[0]
		for j := range len(b) {
			cost := previous[j]
			if a[i] != b[j] {
				cost = min(cost, previous[j+1], row[j]) + 1
				if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
					cost = min(cost, older[j-1]+1)
				}
			}
			row[j+1], least = cost, min(least, cost)
		}
		if int(least) > limit {
			return limit + 1
		}
	}
	return int(row[len(b)])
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
