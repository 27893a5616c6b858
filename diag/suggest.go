package diag

import (
	"strings"
	"sync"
	"sync/atomic"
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
	if typo = strings.ToLower(typo); typo == "" || len(typo) > longestName {
		return ""
	}
	best, from := "", spellingOf(typo)
	consider := func(i int) {
		// Replacing every letter is no likeness at all.
		if d := from.distance(n.folded[i], within); d <= within && d < max(len(typo), len(n.folded[i])) {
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
