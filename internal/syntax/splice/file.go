package splice

import (
	"bytes"
	"slices"
	"sync"

	"github.com/tenon/tenon/value"
)

// file is the text that plans change, and what has been learnt of its layout.
type file struct {
	root    value.Value
	text    []byte
	toml    bool
	newline string
	surveys map[value.Value]*survey
	// lineStarts is filled on first use.
	lineStarts []int
}

// survey holds the facts about a table or list that each take a walk through it.
type survey struct {
	lastStatement func() value.Value
	siblingStyle  func() value.Style
	end           func() int
	entries       func() []entry
}

func (f *file) survey(v value.Value) *survey {
	if f.surveys[v] == nil {
		f.surveys[v] = &survey{
			lastStatement: sync.OnceValue(func() value.Value { return lastStatement(v) }),
			siblingStyle:  sync.OnceValue(func() value.Style { return siblingStyle(v) }),
			end:           sync.OnceValue(func() int { return f.end(v) }),
			entries:       sync.OnceValue(func() []entry { return f.entries(v) }),
		}
	}
	return f.surveys[v]
}

// lineStart does not search back, which in a file that is one line would cost the file's length for each change.
func (f *file) lineStart(offset int) int {
	if f.lineStarts == nil {
		at := 0
		for line := range bytes.SplitAfterSeq(f.text, []byte("\n")) {
			f.lineStarts, at = append(f.lineStarts, at), at+len(line)
		}
	}
	after, _ := slices.BinarySearch(f.lineStarts, offset+1)
	return f.lineStarts[after-1]
}

// nextLine returns the start of the line after the one that holds offset.
func (f *file) nextLine(offset int) int {
	if i := bytes.IndexByte(f.text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(f.text)
}

func (f *file) indent(offset int) string {
	line := f.text[f.lineStart(offset):]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }
