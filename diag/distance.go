package diag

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
