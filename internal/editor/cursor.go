// Package editor answers an editor's questions about a TOML or JSON document:
// completion, hover, definitions, references and symbols. All of it comes from
// the document's type, so it works alike for every kind of content.
package editor

import (
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
)

// cursor is what is being typed. It is worked out from the text alone, since a file does not parse while it is typed.
type cursor struct {
	// keys lead from the root to the table that a key is being typed in, or to the value that is. They skip lists.
	keys []string
	// lists counts the lists between the last key and the cursor.
	lists int
	atKey bool
	// inHeader is set in a TOML [header], and quoted within quotes.
	inHeader, quoted bool
	// word is the key or value so far, with its quotes.
	word diag.Span
}

// frame is a table or list that the cursor is inside.
type frame struct {
	// keys are those that lead to it, and pending those typed since its last comma or line.
	keys, pending []string
	isList        bool
	lists         int
	atValue       bool
}

type cursorScanner struct {
	text     string
	toml     bool
	frames   []frame
	inHeader bool
}

// cursorAt reads up to an offset. ok is false in a comment.
func cursorAt(text string, offset int, toml bool) (c cursor, ok bool) {
	s := cursorScanner{text: text, toml: toml, frames: []frame{{atValue: !toml}}}
	c.word = diag.Span{Start: offset, End: offset}
	for at := 0; at < offset; {
		end, kind := s.token(at)
		closed := kind == stringToken && end-at > 1 && text[end-1] == text[at]
		if end > offset || (end == offset && kind != punctuation && !closed) {
			if kind == commentToken {
				return c, false
			}
			c.word, c.quoted = diag.Span{Start: at, End: end}, kind == stringToken
			if c.quoted && !closed {
				c.word.End = offset
			}
			break
		}
		if kind == punctuation {
			s.punctuate(text[at], at)
		} else if top := s.top(); kind != commentToken && !top.atValue {
			top.pending = append(top.pending, strings.Trim(text[at:end], `"'`))
		}
		at = end
	}
	top := s.top()
	c.keys, c.atKey, c.inHeader = slices.Concat(top.keys, top.pending), !top.atValue, s.inHeader
	if len(top.pending) == 0 {
		c.lists = top.lists
	}
	return c, true
}

func (s *cursorScanner) top() *frame { return &s.frames[len(s.frames)-1] }

type tokenKind uint8

const (
	punctuation tokenKind = iota
	wordToken
	stringToken
	commentToken
)

func (s *cursorScanner) token(at int) (end int, kind tokenKind) {
	rest := s.text[at:]
	through := func(from int, closing string) int {
		if i := strings.Index(rest[from:], closing); i >= 0 {
			return at + from + i + len(closing)
		}
		return len(s.text)
	}
	switch {
	case s.toml && (strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, `'''`)):
		return through(3, rest[:3]), commentToken
	case !s.toml && strings.HasPrefix(rest, "/*"):
		return through(2, "*/"), commentToken
	case rest[0] == '#' || strings.HasPrefix(rest, "//"):
		if size := strings.IndexAny(rest, "\r\n"); size >= 0 {
			return at + size, commentToken
		}
		return len(s.text), commentToken
	case rest[0] == '"' || rest[0] == '\'':
		return at + quotedLength(rest), stringToken
	}
	separators := " \t\r\n[]{},:=\"'#"
	if !s.top().atValue {
		separators += "."
	}
	switch size := strings.IndexAny(rest, separators); size {
	case 0:
		return at + 1, punctuation
	case -1:
		return len(s.text), wordToken
	default:
		return at + size, wordToken
	}
}

// quotedLength ends a string that is not closed at the end of its line.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == text[0]:
			return i + 1
		case text[i] == '\n' || text[i] == '\r':
			return i
		case text[i] == '\\' && text[0] == '"':
			i++
		}
	}
	return len(text)
}

func (s *cursorScanner) punctuate(char byte, at int) {
	top, outermost := s.top(), len(s.frames) == 1
	beginsLine := at == 0 || s.text[at-1] == '\n'
	switch {
	// No list holds a bare word, so this is a header after brackets that were left open.
	case char == '[' && s.toml && ((outermost && !top.atValue) || (beginsLine && startsKey(s.text[at+1:]))):
		s.frames, s.inHeader = []frame{{}}, true
	case char == ']' && s.inHeader:
		top.keys, top.pending, s.inHeader = top.pending, nil, false
	case char == '[':
		inner := frame{keys: slices.Concat(top.keys, top.pending), isList: true, atValue: true, lists: 1}
		if top.isList {
			inner.lists += top.lists
		}
		s.frames = append(s.frames, inner)
	case char == '{':
		s.frames = append(s.frames, frame{keys: slices.Concat(top.keys, top.pending)})
	case (char == ']' || char == '}') && !outermost:
		s.frames = s.frames[:len(s.frames)-1]
	case char == '=' || char == ':':
		top.atValue = true
	case char == '\n' && strings.HasSuffix(strings.TrimSpace(s.text[:at]), ":"):
	case char == ',' || (char == '\n' && !top.isList):
		if outermost && !s.toml {
			return
		}
		top.pending, top.atValue, s.inHeader = nil, top.isList, false
	}
}

func startsKey(text string) bool {
	return text != "" && text[0]|0x20-'a' < 26 && !strings.HasPrefix(text, "true") && !strings.HasPrefix(text, "false")
}
