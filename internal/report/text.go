package report

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/tenon/tenon/diag"
)

const (
	// A finding that comes more often than this is shown once, with a count.
	mostRepeats = 3
	// So many of the folded places are named.
	mostPlaces = 5
	tabAsSpace = "    "
)

type textWriter struct {
	*bufio.Writer
	color bool
}

const (
	bold    = "1"
	gutter  = "1;34"
	related = "1;36"
)

func severityColor(severity diag.Severity) string {
	switch severity {
	case diag.Error:
		return "1;31"
	case diag.Warning:
		return "1;33"
	default:
		return related
	}
}

func writeText(out *bufio.Writer, found diag.List, options Options) {
	type wording struct {
		severity      diag.Severity
		code          diag.Code
		message, hint string
	}
	// alike has, for each finding, the indexes of all that read the same.
	alike := make([]*[]int, len(found))
	if !options.Unfold {
		repeats := make(map[wording]*[]int, len(found))
		for i := range found {
			key := wording{found[i].Severity, found[i].Code, found[i].Message, found[i].Hint}
			if alike[i] = repeats[key]; alike[i] == nil {
				alike[i] = new([]int)
				repeats[key] = alike[i]
			}
			*alike[i] = append(*alike[i], i)
		}
	}
	w := textWriter{out, options.Color}
	for i, same := range alike {
		if same == nil || len(*same) <= mostRepeats {
			w.diagnostic(&found[i])
		} else if (*same)[0] == i {
			w.diagnostic(new(found[i].WithNote("%s", folded(found, *same))))
		}
	}
}

func folded(found diag.List, same []int) string {
	var places []string
	for _, i := range same[1:min(len(same), 1+mostPlaces)] {
		places = append(places, found[i].FileLine())
	}
	if len(same) > 1+mostPlaces {
		places = append(places, "… (--all shows each)")
	}
	return fmt.Sprintf("%d times in all; also at %s", len(same), strings.Join(places, ", "))
}

func (w textWriter) paint(color string, texts ...string) {
	painted := w.color && color != ""
	if painted {
		w.WriteString("\x1b[" + color + "m")
	}
	for _, text := range texts {
		w.WriteString(Printable(text))
	}
	if painted {
		w.WriteString("\x1b[0m")
	}
}

func (w textWriter) line(color string, texts ...string) {
	w.paint(color, texts...)
	w.WriteByte('\n')
}

func (w textWriter) diagnostic(d *diag.Diagnostic) {
	color, last := severityColor(d.Severity), d.Line
	for _, place := range d.Related {
		last = max(last, place.Line)
	}
	margin := strings.Repeat(" ", len(strconv.Itoa(last)))
	w.paint(color, string(d.Severity), "[", string(d.Code), "]")
	w.line(bold, ": ", d.Message)
	hinted := w.place(d.Location, margin, "--> ", "^", color, d.Hint)
	for _, place := range d.Related {
		if !w.place(place.Location, margin, "::: ", "-", related, place.Message) {
			w.note(margin, place.Message)
		}
	}
	if !hinted && d.Hint != "" {
		w.note(margin, d.Hint)
	}
	for _, note := range d.Notes {
		w.note(margin, note)
	}
	w.WriteByte('\n')
}

func (w textWriter) note(margin, text string) {
	w.paint(gutter, margin, " = ")
	w.line("", text)
}

// place names a location, and reports whether it had an excerpt to put the label under.
func (w textWriter) place(at diag.Location, margin, arrow, mark, color, label string) bool {
	if at.File == "" {
		return false
	}
	w.paint(gutter, margin, arrow)
	w.line("", at.String())
	text, span := at.Excerpt.Text, at.Excerpt.Mark
	if text == "" {
		return false
	}
	shown := func(text string) string { return Printable(strings.ReplaceAll(text, "\t", tabAsSpace)) }
	number := strconv.Itoa(at.Line)
	w.line(gutter, margin, " |")
	w.paint(gutter, margin[len(number):], number, " | ")
	w.line("", shown(text))
	w.paint(gutter, margin, " | ")
	w.WriteString(strings.Repeat(" ", Width(shown(text[:span.Start]))))
	w.line(color, strings.TrimRight(strings.Repeat(mark, max(1, Width(shown(text[span.Start:span.End]))))+" "+label, " "))
	return true
}

func isPlain(text string) bool {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' {
			return false
		}
	}
	return true
}

// Width returns how many columns a terminal gives a text.
func Width(text string) int {
	if isPlain(text) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}

// Printable replaces what a terminal would obey instead of show, so that a file's text stays text.
func Printable(text string) string {
	if isPlain(text) {
		return text
	}
	return strings.Map(func(c rune) rune {
		const controlPictures = 0x2400
		switch {
		case c == '\t':
			return c
		case c < ' ':
			return controlPictures + c
		case isObeyed(c):
			return utf8.RuneError
		default:
			return c
		}
	}, text)
}
