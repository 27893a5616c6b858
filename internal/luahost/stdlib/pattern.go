package stdlib

import (
	"strings"

	"github.com/tenon/tenon/internal/luahost/vm"
)

const (
	// Lua's own limits.
	maxCaptures     = 32
	maxPatternDepth = 200

	noMatch = -1
	// These stand in a capture's end.
	stillOpen    = -1
	positionOnly = -2
)

// matcher tries a Lua pattern at places in a text, by backtracking.
type matcher struct {
	machine  *vm.Machine
	text     string
	captures []capture
	depth    int
}

type capture struct{ start, end int }

// matchAt returns where a match that begins at an offset ends, or noMatch.
func (m *matcher) matchAt(at int, pattern string) int {
	m.captures, m.depth = m.captures[:0], 0
	return m.match(at, pattern)
}

func (m *matcher) match(at int, pattern string) int {
	m.machine.Step()
	if m.depth++; m.depth > maxPatternDepth {
		m.machine.Raisef("pattern too complex")
	}
	for pattern != "" && at != noMatch {
		at, pattern = m.advance(at, pattern)
	}
	m.depth--
	return at
}

// advance matches the pattern's first item. An item that may need to backtrack matches the rest too.
func (m *matcher) advance(at int, pattern string) (end int, rest string) {
	switch {
	case strings.HasPrefix(pattern, "()"):
		return m.open(capture{at, positionOnly}, pattern[2:]), ""
	case pattern[0] == '(':
		return m.open(capture{at, stillOpen}, pattern[1:]), ""
	case pattern[0] == ')':
		return m.close(at, pattern[1:]), ""
	case pattern == "$":
		return matchIf(at == len(m.text), at), ""
	case strings.HasPrefix(pattern, "%b"):
		if len(pattern) < len("%b()") {
			m.machine.Raisef("malformed pattern (missing arguments to '%%b')")
		}
		return m.balanced(at, pattern[2], pattern[3]), pattern[4:]
	case strings.HasPrefix(pattern, "%f"):
		if !strings.HasPrefix(pattern, "%f[") {
			m.machine.Raisef("missing '[' after '%%f' in pattern")
		}
		set, rest := m.splitClass(pattern[2:])
		return matchIf(!inClass(m.byteAt(at-1), set) && inClass(m.byteAt(at), set), at), rest
	case pattern[0] == '%' && len(pattern) > 1 && isDigit(pattern[1]):
		earlier := m.capture(int(pattern[1]) - '1')
		return matchIf(earlier.IsString() && strings.HasPrefix(m.text[at:], earlier.Text()), at+len(earlier.String())), pattern[2:]
	default:
		return m.repeated(at, pattern)
	}
}

func matchIf(matched bool, end int) int {
	if matched {
		return end
	}
	return noMatch
}

func (m *matcher) byteAt(at int) byte {
	if at < 0 || at >= len(m.text) {
		return 0
	}
	return m.text[at]
}

// repeated matches a class and any of ? * + - after it.
func (m *matcher) repeated(at int, pattern string) (end int, rest string) {
	class, rest := m.splitClass(pattern)
	fits := func(at int) bool {
		m.machine.Step()
		return at < len(m.text) && inClass(m.text[at], class)
	}
	if rest == "" || strings.IndexByte("?*+-", rest[0]) < 0 {
		return matchIf(fits(at), at+1), rest
	}
	sign, rest := rest[0], rest[1:]
	if sign != '+' && !fits(at) {
		return at, rest
	}
	if sign == '-' {
		for end = m.match(at, rest); end == noMatch && fits(at); end = m.match(at, rest) {
			at++
		}
		return end, ""
	}
	shortest, longest := at, at
	for fits(longest) && (sign != '?' || longest == at) {
		longest++
	}
	if sign == '+' {
		shortest++
	}
	for end = noMatch; end == noMatch && longest >= shortest; longest-- {
		end = m.match(longest, rest)
	}
	return end, ""
}

func (m *matcher) open(c capture, rest string) int {
	if len(m.captures) == maxCaptures {
		m.machine.Raisef("too many captures")
	}
	m.captures = append(m.captures, c)
	end := m.match(c.start, rest)
	if end == noMatch {
		m.captures = m.captures[:len(m.captures)-1]
	}
	return end
}

func (m *matcher) close(at int, rest string) int {
	i := len(m.captures) - 1
	for i >= 0 && m.captures[i].end != stillOpen {
		i--
	}
	if i < 0 {
		m.machine.Raisef("invalid pattern capture")
	}
	m.captures[i].end = at
	end := m.match(at, rest)
	if end == noMatch {
		m.captures[i].end = stillOpen
	}
	return end
}

func (m *matcher) balanced(at int, opening, closing byte) int {
	if at >= len(m.text) || m.text[at] != opening {
		return noMatch
	}
	for depth := 1; at+1 < len(m.text); {
		switch at++; m.text[at] {
		case closing:
			if depth--; depth == 0 {
				return at + 1
			}
		case opening:
			depth++
		}
	}
	return noMatch
}

// capture returns a capture by its index from 0.
func (m *matcher) capture(i int) vm.Value {
	if i < 0 || i >= len(m.captures) {
		m.machine.Raisef("invalid capture index %%%d", i+1)
	}
	c := m.captures[i]
	switch c.end {
	case positionOnly:
		return vm.Int(c.start + 1)
	case stillOpen:
		m.machine.Raisef("unfinished capture")
	}
	return vm.String(m.text[c.start:c.end])
}

// splitClass cuts off the class that a pattern begins with: a character, an escape or a set.
func (m *matcher) splitClass(pattern string) (class, rest string) {
	end := 1
	switch pattern[0] {
	case '%':
		if end++; len(pattern) < end {
			m.machine.Raisef("malformed pattern (ends with '%%')")
		}
	case '[':
		if strings.HasPrefix(pattern, "[^") {
			end++
		}
		for first := end; end < len(pattern) && (end == first || pattern[end] != ']'); end++ {
			if pattern[end] == '%' {
				end++
			}
		}
		if end++; end > len(pattern) {
			m.machine.Raisef("malformed pattern (missing ']')")
		}
	}
	return pattern[:end], pattern[end:]
}

func inClass(c byte, class string) bool {
	switch class[0] {
	case '.':
		return true
	case '%':
		return inEscape(c, class[1])
	case '[':
		set, negated := strings.CutPrefix(class[1:len(class)-1], "^")
		return inSet(c, set) != negated
	default:
		return c == class[0]
	}
}

func inSet(c byte, set string) bool {
	for found := false; set != ""; {
		switch {
		case set[0] == '%' && len(set) > 1:
			found, set = inEscape(c, set[1]), set[2:]
		case len(set) > 2 && set[1] == '-':
			found, set = set[0] <= c && c <= set[2], set[3:]
		default:
			found, set = c == set[0], set[1:]
		}
		if found {
			return true
		}
	}
	return false
}

func inEscape(c, letter byte) bool {
	var in bool
	switch graphic := c > ' ' && c <= '~'; letter | 0x20 {
	case 'a':
		in = isLetter(c)
	case 'c':
		in = isControl(c)
	case 'd':
		in = isDigit(c)
	case 'g':
		in = graphic
	case 'l':
		in = isLetter(c) && c >= 'a'
	case 'p':
		in = graphic && !isLetter(c) && !isDigit(c)
	case 's':
		in = c == ' ' || (c >= '\t' && c <= '\r')
	case 'u':
		in = isLetter(c) && c < 'a'
	case 'w':
		in = isLetter(c) || isDigit(c)
	case 'z':
		in = c == 0
	case 'x':
		in = isDigit(c) || (isLetter(c) && c|0x20 <= 'f')
	default:
		return c == letter
	}
	return in == (letter >= 'a')
}

func isDigit(c byte) bool   { return c >= '0' && c <= '9' }
func isLetter(c byte) bool  { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isControl(c byte) bool { return c < ' ' || c == 0x7F }
