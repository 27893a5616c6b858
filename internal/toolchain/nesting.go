package toolchain

import (
	"regexp"
	"sync"

	"github.com/tenon/tenon/diag"
)

// maxNesting is how deep a script's brackets can go. The compiler's time grows with the square of the depth.
const maxNesting = 256

// bracketOrText matches a bracket, or a comment or string, whose brackets do not count. A closing
// mark is optional, so that a missing one is not searched for again and again.
var bracketOrText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[][(){}]|\\.|//.*|(?s:/\*.*?(?:\*/|\z))|"(?:[^"\\\n]|(?s:\\.))*"?|'(?:[^'\\\n]|(?s:\\.))*'?|` +
		"`(?:[^`\\\\]|(?s:\\\\.))*`?")
})

// checkNesting is no parser. What it misreads in a regular expression is far
// less than the limit, and what it misses is left to the compilers' limits.
func checkNesting(source *diag.Source) diag.List {
	depth := 0
	for _, match := range bracketOrText().FindAllIndex(source.Text, -1) {
		switch source.Text[match[0]] {
		case ')', ']', '}':
			depth = max(depth-1, 0)
		case '(', '[', '{':
			if depth++; depth > maxNesting {
				return diag.List{diag.Errorf(diag.Limit, locateToken(source, match[0]), "a script's brackets can nest at most %d deep", maxNesting)}
			}
		}
	}
	return nil
}
