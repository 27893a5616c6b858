package gen

import (
	"fmt"
	"hash/crc32"
	"strings"
	"unicode"
)

var symbolNames = map[rune]string{
	'<': "Less", '>': "Greater", '=': "Equal", '!': "Not", '+': "Plus", '*': "Star", '/': "Slash", '%': "Percent", '&': "And", '|': "Or",
	'#': "Hash", '?': "Question", '@': "At", '$': "Dollar", '^': "Caret", '~': "Tilde",
}

// pascal turns any text into an identifier that begins with a capital, and so is no keyword in any target.
func pascal(text string) string {
	var out strings.Builder
	beginsWord := true
	for i, c := range text {
		isLetter := c <= 0xFFFF && (unicode.IsLetter(c) || ('0' <= c && c <= '9'))
		switch {
		case isLetter && beginsWord:
			out.WriteRune(unicode.ToUpper(c))
		case isLetter:
			out.WriteRune(c)
		case symbolNames[c] != "":
			out.WriteString(symbolNames[c])
		case c == '-' && i == 0:
			out.WriteString("Minus")
		case c > unicode.MaxASCII:
			fmt.Fprintf(&out, "U%X", c)
		}
		beginsWord = !isLetter
	}
	if out.Len() == 0 {
		return "Empty"
	}
	return out.String()
}

// exported puts a capital before a name that begins with a digit, or with a letter that has no case.
func exported(name string) string {
	if !unicode.IsUpper([]rune(name)[0]) {
		return "X" + name
	}
	return name
}

// claim is a wish for an identifier.
type claim struct {
	wanted string
	// identity tells this claim from any other, whatever else is declared.
	identity string
	// rank settles a clash: the one claim with the highest keeps the plain name.
	rank int
	// name takes the outcome.
	name *string
}

// scope is the identifiers that are taken in some place.
type scope map[string]bool

func reserving(names ...string) scope {
	s := scope{}
	for _, name := range names {
		s[name] = true
	}
	return s
}

// grant names each claim. One that loses a clash ends in a checksum of its
// identity, and not in a number, so that no name depends on the order of declarations.
func (s scope) grant(claims []claim) {
	best, tied := map[string]int{}, map[string]bool{}
	for _, c := range claims {
		if rank, seen := best[c.wanted]; !seen || c.rank >= rank {
			best[c.wanted], tied[c.wanted] = c.rank, seen && c.rank == rank
		}
	}
	for _, c := range claims {
		name := c.wanted
		for contested, salt := tied[name] || c.rank < best[name], ""; contested || s[name]; contested, salt = false, salt+"'" {
			name = fmt.Sprintf("%s_%04X", c.wanted, uint16(crc32.ChecksumIEEE([]byte(c.identity+salt))))
		}
		s[name], *c.name = true, name
	}
}

// members names the members of a type, each after a prefix.
func (s scope) members(prefix string, texts []string) []string {
	names, claims := make([]string, len(texts)), make([]claim, len(texts))
	for i, text := range texts {
		claims[i] = claim{wanted: exported(prefix + pascal(text)), identity: text, name: &names[i]}
		if pascal(text) == text {
			claims[i].rank = 1
		}
	}
	s.grant(claims)
	return names
}
