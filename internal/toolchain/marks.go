package toolchain

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tenon/tenon/diag"
)

// markFunction is the parameter through which a compiled script tells the runtime where it is.
const markFunction = "$tenon$at"

// markedStatement matches, with any labels, how esbuild prints the start of a loop or a throw.
var markedStatement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^ *(?:[\w$\\]+: )*(?:(?:for|while) \(|do \{|do\n|throw [^=])`)
})

// addMarks puts a call of markFunction before each loop and each throw. The
// engine has no position for a thrown value that is not an Error, and places
// an interrupted loop on whatever came before it.
func addMarks(source *diag.Source, compiled Compiled) Compiled {
	var document map[string]any
	if json.Unmarshal(compiled.SourceMap, &document) != nil {
		return compiled
	}
	mappings, _ := document["mappings"].(string)
	sourceMap := ReadSourceMap(source, compiled.SourceMap)
	lines, groups := strings.SplitAfter(compiled.JavaScript, "\n"), strings.Split(mappings, ";")
	for i, group := range groups[:min(len(groups), len(lines))] {
		if group != "" && mayNeedMark(lines[i]) {
			lines[i], groups[i] = markLine(sourceMap, i+1, lines[i], strings.Split(group, ","))
		}
	}
	document["mappings"] = strings.Join(groups, ";")
	text, _ := json.Marshal(document) // It was JSON a moment ago.
	return Compiled{strings.Join(lines, ""), text}
}

func mayNeedMark(line string) bool {
	return slices.ContainsFunc([]string{"for (", "while (", "do {", "do\n", "throw "}, func(keyword string) bool { return strings.Contains(line, keyword) })
}

// markLine marks the statements that begin on a line, and moves the mappings after them along.
// A mapping begins at each statement and never within a string, so only those places are looked at.
func markLine(sourceMap *SourceMap, number int, line string, segments []string) (marked, mappings string) {
	var out strings.Builder
	var column, at, matchedTo, shift, lastMark int
	for i, segment := range segments {
		step, rest := cutVLQ(segment)
		segments[i] = vlq(step+lastMark) + rest
		next := advance([]byte(line[at:min(at+utf8.UTFMax*step, len(line))]), step) + at
		out.WriteString(line[at:next])
		column, at, shift, lastMark = column+step, next, shift+lastMark, 0
		statement := markedStatement().FindString(line[at:])
		if statement == "" || at < matchedTo || strings.HasSuffix(line[:at], ".") || !sourceMap.beginsWith(number, column+1, statement) {
			continue
		}
		// As an if-else, the mark and its statement are still one statement.
		mark := fmt.Sprintf(" if (%s(%d, %d)); else ", markFunction, number, column+shift+1)
		out.WriteString(mark)
		matchedTo, lastMark = at+len(statement)-1, len(mark)
	}
	return out.String() + line[at:], strings.Join(segments, ",")
}

// beginsWith reports whether the author wrote the first word of a statement, which rules out the "while" that ends a "do".
func (m *SourceMap) beginsWith(line, column int, statement string) bool {
	span := m.Locate(line, column).Span
	return strings.TrimSuffix(strings.Fields(statement)[0], ":") == string(m.source.Text[span.Start:span.End])
}

// A source map spells a number in base 64, five bits a digit, lowest first, after a sign bit.
const (
	vlqDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	vlqBits   = 5
	vlqMore   = 1 << vlqBits
)

// cutVLQ cuts the first number, which is not negative, off a segment.
func cutVLQ(segment string) (number int, rest string) {
	for i := range len(segment) {
		digit := strings.IndexByte(vlqDigits, segment[i])
		if number |= digit % vlqMore << (vlqBits * i); digit < vlqMore {
			return number >> 1, segment[i+1:]
		}
	}
	return 0, ""
}

func vlq(number int) string {
	var digits []byte
	for number <<= 1; number >= vlqMore; number >>= vlqBits {
		digits = append(digits, vlqDigits[number%vlqMore+vlqMore])
	}
	return string(append(digits, vlqDigits[number]))
}
