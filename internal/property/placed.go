package property

import (
	"bytes"
	"testing"
	"unicode/utf8"

	"github.com/tenon/tenon/diag"
)

// Placed requires each finding to have a code and a message, and to mark a stretch of its file.
// text returns a file's text, or nil if that is not known.
func Placed(t testing.TB, found diag.List, text func(file string) []byte) {
	t.Helper()
	for _, d := range found {
		if d.Code == "" || d.Message == "" || d.File == "" || d.Line < 1 || d.Column < 1 {
			t.Fatalf("a finding lacks a part: %#v", d)
		}
		places := []diag.Location{d.Location}
		if d.Fix != nil {
			for _, edit := range d.Fix.Edits {
				places = append(places, edit.Location)
			}
		}
		for _, at := range places {
			if text := text(at.File); text != nil && utf8.Valid(text) && !marks(at, text) {
				t.Fatalf("%s is misplaced at %+v", d, at)
			}
		}
	}
}

// PlacedIn is Placed for the findings of one file.
func PlacedIn(t testing.TB, found diag.List, text []byte) {
	t.Helper()
	Placed(t, found, func(string) []byte { return text })
}

func marks(at diag.Location, text []byte) bool {
	if at.Span.Start < 0 || at.Span.Start > at.Span.End || at.Span.End > len(text) {
		return false
	}
	before := text[:at.Span.Start]
	return utf8.Valid(before) && utf8.Valid(text[at.Span.Start:at.Span.End]) && at.Line == 1+bytes.Count(before, []byte("\n"))
}
