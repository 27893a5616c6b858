package evolve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/report"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/value"
)

// change is one difference, with the content that it has been found to touch.
type change struct {
	rule    Rule
	at      diag.Location
	message string
	// effect ends "these entities silently …", for a change of behaviour.
	effect string

	// field is the one that the change is to. written says whether it touches a value that is given for it.
	field   string
	written func(value.Value) bool
	// omitted says whether it touches what leaves the field out: an entity, or nil for any other table.
	omitted func(*scene.Entity) bool

	// value is set if the change is to that one of the field's allowed values. byValue is for what only stands for many such changes.
	value   value.Value
	byValue map[string][]*change

	mutex   sync.Mutex
	touches []touch
}

// touch is a place in a subject that a change touches.
type touch struct {
	subject *subject
	at      diag.Location
}

// subject is a piece of content that counts as one: an entity, a record or a copy.
type subject struct {
	noun, name string
	// file holds the subject, though an entity may be written in a prefab. fileNoun says what sort of file it is.
	file, fileNoun string
}

func newChange(id diag.Code, at diag.Location, format string, args ...any) *change {
	rule := Rules[slices.IndexFunc(Rules, func(r Rule) bool { return r.ID == id })]
	return &change{rule: rule, at: at, message: fmt.Sprintf(format, args...)}
}

func (c *change) touch(s *subject, at diag.Location) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.touches = append(c.touches, touch{s, at})
}

// diagnostic has a related place for each touch.
func (c *change) diagnostic() diag.Diagnostic {
	d := diag.Errorf(c.rule.ID, c.at, "%s", c.message).WithNote("breaks %s", c.rule.Breaks)
	if c.rule.Impact == Migrated || (c.rule.Impact == BreakingIfTouched && len(c.touches) == 0) {
		d.Severity = diag.Warning
	}
	switch count := c.count(); {
	case len(c.touches) == 0:
		d.Hint = "no content here is touched"
	case c.rule.Impact == Migrated:
		d.Hint = cmp.Or(c.effect, "`tenon migrate` rewrites") + " " + count
	case c.effect != "":
		d.Hint = "this silently changes " + count + " " + c.effect
	default:
		d.Hint = "this breaks " + count
	}
	slices.SortFunc(c.touches, func(a, b touch) int {
		if a.at.File == b.at.File && a.at.Span.Start != b.at.Span.Start {
			return a.at.Span.Start - b.at.Span.Start
		}
		return cmp.Or(cmp.Compare(a.at.File, b.at.File), cmp.Compare(a.subject.file, b.subject.file), cmp.Compare(a.subject.name, b.subject.name))
	})
	d.Related = slices.Grow(d.Related, len(c.touches))
	for _, t := range c.touches {
		d.Related = append(d.Related, diag.Related{Location: t.at, Message: strings.TrimSpace(t.subject.noun + " " + t.subject.name)})
	}
	return d
}

// count words the touched content, as in "14 entities in 3 scenes and 1 record in 1 file".
func (c *change) count() string {
	type sort struct{ noun, fileNoun string }
	subjects, files, seen := map[sort]int{}, map[sort]map[string]bool{}, make(map[*subject]bool, len(c.touches))
	for _, t := range c.touches {
		if s := (sort{t.subject.noun, t.subject.fileNoun}); !seen[t.subject] {
			if subjects[s]++; files[s] == nil {
				files[s] = map[string]bool{}
			}
			seen[t.subject], files[s][t.subject.file] = true, true
		}
	}
	var phrases []string
	for s, count := range subjects {
		phrases = append(phrases, report.Count(count, s.noun)+" in "+report.Count(len(files[s]), s.fileNoun))
	}
	slices.Sort(phrases)
	return strings.Join(phrases, " and ")
}

func diagnostics(changes []*change) (found diag.List) {
	for _, c := range changes {
		found.Add(c.diagnostic())
	}
	return found.Sorted()
}

// declaredAt returns the place of the first declaration that is in a file.
func declaredAt(origins ...value.Value) diag.Location {
	for _, origin := range origins {
		if at := origin.KeyLocation(); at.File != "" {
			return at
		}
	}
	return diag.Location{}
}

func always[T any](T) bool { return true }
