package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Guard returns a writer through which no text can command a terminal, or GitHub's runner. It spells
// what they would obey as \uXXXX, which in JSON, TOML and generated code means the same. Line ends and
// tabs pass. The last write must end a line or a prompt. It is safe for concurrent use.
func Guard(w io.Writer) io.Writer { return &guard{out: w} }

// Unguarded returns the writer behind a [Guard], for Tenon's own colours and commands. Any other is returned as it is.
func Unguarded(w io.Writer) io.Writer {
	if g, ok := w.(*guard); ok {
		return g.out
	}
	return w
}

type guard struct {
	out   io.Writer
	mutex sync.Mutex
	// held is the end of the last write, which cannot be judged without what follows.
	held []byte
}

func (g *guard) Write(p []byte) (int, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	text := p
	if len(g.held) > 0 {
		text = slices.Concat(g.held, p)
	}
	end := len(text) - undecided(text)
	g.held = bytes.Clone(text[end:])
	_, err := g.out.Write(escaped(text[:end]))
	return len(p), err
}

// undecided returns the length of the half a character, or the beginning of a line end or a command, that text ends in.
func undecided(text []byte) int {
	for size := min(len(text), utf8.UTFMax-1); size > 0; size-- {
		switch tail := text[len(text)-size:]; string(tail) {
		case "\r", "#", "##", ":", "::":
			return size
		default:
			if !utf8.FullRune(tail) {
				return size
			}
		}
	}
	return 0
}

// suspect marks the bytes that can begin what is obeyed.
var suspect = func() (set [256]bool) {
	for c := range set {
		set[c] = (c < ' ' && c != '\n' && c != '\t') || c > '~' || c == '#' || c == ':'
	}
	return set
}()

// escaped returns text itself if nothing in it is obeyed.
func escaped(text []byte) []byte {
	var out []byte
	copied := 0
	for i, c := range text {
		// JSON has a colon on every line, and only two together matter.
		if !suspect[c] || (c == ':' && i+1 < len(text) && text[i+1] != ':') {
			continue
		}
		char, size := utf8.DecodeRune(text[i:])
		if (isObeyed(char) && !bytes.HasPrefix(text[i:], []byte("\r\n"))) || beginsCommand(text, i) {
			out, copied = fmt.Appendf(append(out, text[copied:i]...), `\u%04x`, char), i+size
		}
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}

func isObeyed(c rune) bool {
	return unicode.IsControl(c) || (c > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, c))
}

// beginsCommand knows the runner's two forms: "##[" anywhere, and "::" with a name at the start of a line.
func beginsCommand(text []byte, at int) bool {
	rest := text[at:]
	if len(rest) < len("##[") || rest[0] != rest[1] {
		return false
	}
	if rest[0] == ':' && unicode.IsLetter(rune(rest[2])) {
		before := bytes.TrimRightFunc(text[:at], func(c rune) bool { return c != '\n' && unicode.IsSpace(c) })
		return len(before) == 0 || before[len(before)-1] == '\n'
	}
	return rest[0] == '#' && rest[2] == '['
}
