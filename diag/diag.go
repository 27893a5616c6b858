// Package diag owns the diagnostic: what Tenon says about content, where it
// says it, and what it offers as a fix. It also holds the one "did you mean".
package diag

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/tenon/tenon/internal/large"
)

// Severity says whether a diagnostic fails a check.
type Severity string

// Only an Error fails a check.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Diagnostic is one finding. It owns its text, so it outlives the file it is about.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	Location
	// Path names the value within its file, as in "entities.gate.door.style".
	Path string `json:"path,omitempty"`
	// Rule names the user's own rule that was broken, if one was.
	Rule    string `json:"rule,omitempty"`
	Message string `json:"message"`
	// Hint says what to do about it.
	Hint string `json:"hint,omitempty"`
	// Notes give background, such as the values that are allowed.
	Notes   []string  `json:"notes,omitempty"`
	Related []Related `json:"related,omitempty"`
	Fix     *Fix      `json:"fix,omitempty"`
}

// Related is a second place that explains a diagnostic.
type Related struct {
	Location
	Message string `json:"message"`
}

// Fix is a set of edits to the diagnostic's file that resolves it.
type Fix struct {
	Title string `json:"title"`
	// Safe fixes cannot change what the author meant. The others are guesses,
	// to be applied only when a person picks them.
	Safe  bool   `json:"safe"`
	Edits []Edit `json:"edits"`
	// Stacks is set if the fix can insert at the same place as others that stack, in any order.
	Stacks bool `json:"-"`
}

// Edit replaces the text at a location.
type Edit struct {
	Location
	NewText string `json:"newText"`
}

// Errorf returns an error at a location.
func Errorf(code Code, at Location, format string, args ...any) Diagnostic {
	return Diagnostic{Severity: Error, Code: code, Location: at, Message: fmt.Sprintf(format, args...)}
}

// WithHint returns d with the hint set.
func (d Diagnostic) WithHint(format string, args ...any) Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// WithNote returns d with one more note.
func (d Diagnostic) WithNote(format string, args ...any) Diagnostic {
	d.Notes = append(slices.Clip(d.Notes), fmt.Sprintf(format, args...))
	return d
}

// WithRelated returns d with one more related place, unless that place is in no file.
func (d Diagnostic) WithRelated(at Location, message string) Diagnostic {
	if at.File != "" {
		d.Related = append(slices.Clip(d.Related), Related{at, message})
	}
	return d
}

// As returns d with another severity.
func (d Diagnostic) As(severity Severity) Diagnostic {
	d.Severity = severity
	return d
}

// Summary returns the message and its hint, for where there is one line of text.
func (d Diagnostic) Summary() string {
	if d.Hint == "" {
		return d.Message
	}
	return d.Message + "; " + d.Hint
}

// String returns the one-line form, "file:line:column: severity: message (hint)".
func (d Diagnostic) String() string {
	text := fmt.Sprintf("%s: %s", d.Severity, d.Message)
	if d.File != "" {
		text = d.Location.String() + ": " + text
	}
	if d.Hint != "" {
		text += " (" + d.Hint + ")"
	}
	return text
}

// List is the findings of a check.
type List []Diagnostic

// MaxFindings is how many findings in a row a List takes about one file. Each holds hundreds of times the memory of the value at fault.
const MaxFindings = 100_000

var tooManyFindings = fmt.Sprintf("this file has more than %d findings, and the rest are left out", MaxFindings)

// IsFull reports whether the list takes no more findings about the file of its last one.
func (l List) IsFull() bool { return len(l) > MaxFindings && l[len(l)-1].Message == tooManyFindings }

// Add appends a diagnostic. Past [MaxFindings], one error stands for the rest. A migration needs every former name, so those never fill a list.
func (l *List) Add(d Diagnostic) {
	if n := len(*l); n >= MaxFindings && (*l)[n-MaxFindings].File == d.File && (*l)[n-1].File == d.File {
		if l.IsFull() {
			return
		}
		if d.Code != Renamed {
			d = Errorf(Limit, InFile(d.File), "%s", tooManyFindings).WithHint("mend these, and check again")
		}
	}
	// Diagnostics are large, and append would grow a long list in small steps.
	if len(*l) == cap(*l) {
		*l = append(large.Make[Diagnostic](0, 2*len(*l)+1), *l...)
	}
	*l = append(*l, d)
}

// Count returns how many diagnostics have the severity.
func (l List) Count(severity Severity) int {
	count := 0
	for i := range l {
		if l[i].Severity == severity {
			count++
		}
	}
	return count
}

// HasErrors reports whether the list fails a check.
func (l List) HasErrors() bool { return l.Count(Error) > 0 }

// Regrade gives every diagnostic of one severity another.
func (l List) Regrade(from, to Severity) {
	for i := range l {
		if l[i].Severity == from {
			l[i].Severity = to
		}
	}
}

// Sorted returns the list by file, then position. A fault that was reached by
// several routes, as in a template that many scenes use, is kept once.
func (l List) Sorted() List {
	// Diagnostics are large, so the sort moves their indexes.
	order := make([]int, len(l))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		if c := compare(&l[a], &l[b]); c != 0 {
			return c
		}
		return a - b
	})
	sorted := List(large.Make[Diagnostic](0, len(l)))
	for _, i := range order {
		if n := len(sorted); n == 0 || !sameFault(&sorted[n-1], &l[i]) {
			sorted = append(sorted, l[i])
		}
	}
	return sorted
}

// ByFile yields the part of a sorted list that is about each file.
func (l List) ByFile() iter.Seq[List] {
	return func(yield func(List) bool) {
		for start, end := 0, 0; start < len(l); start = end {
			for end < len(l) && l[end].File == l[start].File {
				end++
			}
			if !yield(l[start:end]) {
				return
			}
		}
	}
}

func compare(a, b *Diagnostic) int {
	if a.File != b.File {
		return cmp.Compare(a.File, b.File)
	}
	if a.Span.Start != b.Span.Start {
		return a.Span.Start - b.Span.Start
	}
	return cmp.Or(cmp.Compare(a.Code, b.Code), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rule, b.Rule))
}

// A path identifies the value at fault. Without one, only the message can.
func sameFault(a, b *Diagnostic) bool {
	return compare(a, b) == 0 && (a.Path != "" || a.Message == b.Message)
}

// Failure is an error whose causes are diagnostics.
type Failure struct {
	Reason string
	Found  List
	// Setup is set if the faults are in a project's settings, so that no content was looked at.
	Setup bool
}

// Error gives the reason and the first error.
func (f *Failure) Error() string {
	for _, d := range f.Found {
		if d.Severity == Error {
			return f.Reason + ": " + d.String()
		}
	}
	return f.Reason
}
