package toolchain

import (
	"bytes"
	"regexp"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-sourcemap/sourcemap"

	"github.com/tenon/tenon/diag"
)

// lineIndex holds the offset of each line as JavaScript counts lines, which also end at CR, U+2028 and U+2029.
type lineIndex struct {
	text   []byte
	starts []int
}

func indexLines(text []byte) lineIndex {
	index := lineIndex{text, []int{0}}
	for at, r := range string(text) {
		if r == '\n' || r == '\u2028' || r == '\u2029' || (r == '\r' && !bytes.HasPrefix(text[at:], []byte("\r\n"))) {
			index.starts = append(index.starts, at+utf8.RuneLen(r))
		}
	}
	return index
}

// start returns the offset of a line, counted from 1.
func (x lineIndex) start(line int) int { return x.starts[min(max(line, 1), len(x.starts))-1] }

// offset returns the place that lies so many UTF-16 units into a line.
func (x lineIndex) offset(line, units int) int {
	return x.start(line) + advance(x.text[x.start(line):], units)
}

// advance returns the number of bytes that hold the first so many UTF-16 units of text.
func advance(text []byte, units int) (at int) {
	for units > 0 && at < len(text) {
		r, size := utf8.DecodeRune(text[at:])
		at, units = at+size, units-utf16.RuneLen(r)
	}
	return at
}

var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[\pL\pN_$]+|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\S)`)
})

// locateToken returns the word or string that begins at an offset, for tools that give only a start.
func locateToken(source *diag.Source, start int) diag.Location {
	return source.Locate(diag.Span{Start: start, End: start + len(token().Find(source.Text[start:]))})
}

// SourceMap leads from compiled JavaScript back to the script that it was made from.
type SourceMap struct {
	source   *diag.Source
	lines    lineIndex
	mappings *sourcemap.Consumer
}

// ReadSourceMap reads the map that Compile made for a source.
func ReadSourceMap(source *diag.Source, sourceMap []byte) *SourceMap {
	mappings, _ := sourcemap.Parse("", sourceMap) // A script without code has none, and Locate does without.
	return &SourceMap{source, indexLines(source.Text), mappings}
}

// Locate returns the source of a line and column of the JavaScript, both
// counted from 1. It returns the start of the file for a place that has none.
func (m *SourceMap) Locate(line, column int) diag.Location {
	if m.mappings != nil {
		if _, _, sourceLine, units, ok := m.mappings.Source(line, column-1); ok {
			return locateToken(m.source, m.lines.offset(sourceLine, units))
		}
	}
	return diag.InFile(m.source.Name)
}
