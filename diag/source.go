package diag

import (
	"bytes"
	"fmt"
	"sync"
	"unicode/utf8"
)

// Span is a half-open range of byte offsets into a Source's text.
type Span struct{ Start, End int }

// Location is a span of a file in human terms. Lines and columns count from 1,
// columns in code points, and the end is exclusive.
type Location struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`

	Span    Span    `json:"-"`
	Excerpt Excerpt `json:"-"`
}

// Excerpt is the first line of a location, cut short where it is very long.
type Excerpt struct {
	Text string
	// Mark is the part of Text that the location covers.
	Mark Span
}

// InFile returns the location of a file as a whole.
func InFile(name string) Location {
	return Location{File: name, Line: 1, Column: 1, EndLine: 1, EndColumn: 1}
}

// String returns "file:line:column".
func (l Location) String() string { return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column) }

// FileLine returns "file:line", or "built-in" for a place that is in no file.
func (l Location) FileLine() string {
	if l.File == "" {
		return "built-in"
	}
	return fmt.Sprintf("%s:%d", l.File, l.Line)
}

// Source is a file's UTF-8 text. It is safe for concurrent use.
type Source struct {
	Name string
	Text []byte

	indexOnce sync.Once
	// marks holds the position of every markStride-th byte, so that locating
	// costs the same in a minified file as in one with short lines.
	marks []position
}

type position struct{ line, column int }

const (
	markStride    = 256
	excerptBefore = 100
	excerptAfter  = 160
	ellipsis      = "…"
)

// Locate turns a span into lines and columns. A nil or nameless Source gives the zero Location.
func (s *Source) Locate(span Span) Location {
	if s == nil || s.Name == "" {
		return Location{}
	}
	s.indexOnce.Do(s.index)
	span.End = min(span.End, len(s.Text))
	span.Start = min(span.Start, span.End)
	start, end := s.position(span.Start), s.position(span.End)
	return Location{
		File: s.Name, Line: start.line, Column: start.column, EndLine: end.line, EndColumn: end.column,
		Span: span, Excerpt: s.excerpt(span),
	}
}

func (s *Source) index() {
	at := position{1, 1}
	s.marks = make([]position, 0, len(s.Text)/markStride+1)
	for offset := 0; offset <= len(s.Text); offset += markStride {
		s.marks = append(s.marks, at)
		at = at.after(s.Text[offset:min(offset+markStride, len(s.Text))])
	}
}

func (s *Source) position(offset int) position {
	mark := offset / markStride
	return s.marks[mark].after(s.Text[mark*markStride : offset])
}

func (p position) after(text []byte) position {
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		p = position{p.line + bytes.Count(text, []byte{'\n'}), 1}
		text = text[last+1:]
	}
	for _, b := range text {
		if utf8.RuneStart(b) {
			p.column++
		}
	}
	return p
}

func (s *Source) excerpt(span Span) Excerpt {
	var before, after string
	from := max(span.Start-excerptBefore, 0)
	if i := bytes.LastIndexByte(s.Text[from:span.Start], '\n'); i >= 0 {
		from += i + 1
	} else if from > 0 {
		before = ellipsis
		for from < span.Start && !utf8.RuneStart(s.Text[from]) {
			from++
		}
	}
	to := min(span.Start+excerptAfter, len(s.Text))
	if i := bytes.IndexAny(s.Text[span.Start:to], "\r\n"); i >= 0 {
		to = span.Start + i
	} else if to < len(s.Text) {
		after = ellipsis
		for to > span.Start && !utf8.RuneStart(s.Text[to]) {
			to--
		}
	}
	shift := len(before) - from
	return Excerpt{
		Text: before + string(s.Text[from:to]) + after,
		Mark: Span{span.Start + shift, min(span.End, to) + shift},
	}
}
