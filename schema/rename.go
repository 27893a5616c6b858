package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// WasKey is the key by which a declaration gives the names that it has had.
const WasKey = "was"

func wasField() *Field {
	return Optional(WasKey, Union(String().NonEmpty(), List(String().NonEmpty()))).Describe("its former name, or a list of them, for tenon migrate")
}

// FormerNames returns the names in the value of a "was": one, or a list of them.
func FormerNames(was value.Value) []value.Value {
	names := []value.Value{was}
	if was.Kind() == value.List {
		names = slices.Collect(was.Members())
	}
	return slices.DeleteFunc(names, func(name value.Value) bool {
		return name.Kind() != value.Int && (name.Kind() != value.String || name.Text() == "")
	})
}

// Renames is the former names within one set of names. Its zero value is empty.
type Renames struct {
	now    map[string]string
	former map[string][]string
	// contested holds the former names that two things claim, and so neither has, with the first of them.
	contested map[string]string
}

// Now returns the name that has replaced a former one, or "".
func (r *Renames) Now(former string) string { return r.now[former] }

// Current returns what a name, former or not, is now.
func (r *Renames) Current(name string) string {
	if now, renamed := r.now[name]; renamed {
		return now
	}
	return name
}

// Former returns the names that a thing has had.
func (r *Renames) Former(name string) []string { return r.former[name] }

// Len returns the number of former names.
func (r *Renames) Len() int { return len(r.now) }

// Declare notes a former name. It refuses one whose uses could mean two things.
func (r *Renames) Declare(name, former string, stillDeclared bool) error {
	switch other := cmp.Or(r.now[former], r.contested[former]); {
	case other == name:
		return nil
	case stillDeclared:
		return fmt.Errorf("%s was %s, but that name is still declared, so a use of it could mean either", value.Quote(name), value.Quote(former))
	case other != "":
		delete(r.now, former)
		r.contested[former], r.former[other] = other, slices.DeleteFunc(slices.Clone(r.former[other]), func(old string) bool { return old == former })
		return fmt.Errorf("both %s and %s say that they were %s", value.Quote(other), value.Quote(name), value.Quote(former))
	case r.now == nil:
		*r = Renames{map[string]string{}, map[string][]string{}, map[string]string{}}
	}
	r.now[former], r.former[name] = name, append(slices.Clip(r.former[name]), former)
	return nil
}

// ClashHint is the advice for an error of [Renames.Declare].
const ClashHint = "to swap or reuse a name, go by way of a third: rename, migrate, remove the was, and rename again"

func (r *Renames) clone() Renames {
	return Renames{maps.Clone(r.now), maps.Clone(r.former), maps.Clone(r.contested)}
}

// Get returns a table's member of that name, or else of one of its former names.
func (r *Renames) Get(table value.Value, name string) value.Value {
	v := table.Get(name)
	if r.now != nil && !v.Exists() {
		for _, former := range r.former[name] {
			v = v.Or(table.Get(former))
		}
	}
	return v
}

// Outdated returns the finding for a former name, with no place yet. sort says what has the name, as in "field".
func Outdated(sort, former, now string) diag.Diagnostic {
	return diag.Diagnostic{
		Severity: diag.Error, Code: diag.Renamed, Hint: "run `tenon migrate`",
		Message: "the " + sort + " " + value.Quote(former) + " is now " + value.Quote(now),
	}
}

// RenameFix returns the fix that puts a name in the place of a former one.
func RenameFix(now string, edits ...diag.Edit) *diag.Fix {
	return &diag.Fix{Title: "Rename to " + value.Quote(now), Safe: true, Edits: edits}
}

// Rival returns the other key of member's table that stands for the same thing as its own, if there is one.
func (r *Renames) Rival(member value.Value) value.Value {
	now := r.now[member.Key()]
	rival := member.Parent().Get(now)
	for _, former := range r.former[now] {
		if former != member.Key() {
			rival = rival.Or(member.Parent().Get(former))
		}
	}
	return rival
}

// Rekey takes a place where a former key is spelt, with the key that it is now. For a migration
// that costs far less than the finding which it stands for, and a project may have a million.
type Rekey func(at diag.Span, key string)

// Take gives the Rekey a member whose key is a former name, and reports whether it has: a nil one takes nothing, and none takes a key with a rival.
func (rekey Rekey) Take(r *Renames, member value.Value) bool {
	if rekey == nil || r.Rival(member).Exists() {
		return false
	}
	for _, span := range member.KeySpans() {
		rekey(span, r.now[member.Key()])
	}
	return true
}

// SideBySide turns the finding for a former key into that for a table that gives the same thing under another key too.
func SideBySide(d diag.Diagnostic, rival string) diag.Diagnostic {
	d.Code, d.Fix, d.Hint = diag.RenameClash, nil, "remove the one that you do not mean"
	d.Message += ", and " + value.Quote(rival) + " is given too"
	return d
}

// ReportKey reports a member whose key is a former name.
func (r *Renames) ReportKey(sort string, member value.Value) diag.Diagnostic {
	now := r.now[member.Key()]
	d := Outdated(sort, member.Key(), now)
	d.Location, d.Path = member.KeyLocation(), member.Path()
	if rival := r.Rival(member); rival.Exists() {
		return SideBySide(d, rival.Key()).WithRelated(rival.KeyLocation(), "also given here")
	}
	if member.KeySpan().End > 0 {
		d.Fix = RenameFix(now, member.Rekey(now)...)
	}
	return d
}

// ReportText reports a String or an Int that is a former name.
func (r *Renames) ReportText(sort string, v value.Value) diag.Diagnostic {
	if member := v.KeyOf(); member.Exists() {
		return r.ReportKey(sort, member)
	}
	former := NameOf(v)
	now := r.now[former]
	d := Outdated(sort, former, now)
	switch d.Location, d.Path = v.Location(), v.Path(); {
	case v.Raw() == "":
	case v.Kind() == value.Int:
		d.Fix = RenameFix(now, diag.Edit{Location: d.Location, NewText: now})
	default:
		d.Fix = RenameFix(now, v.Respell(now))
	}
	return d
}

// NameOf returns a String's text, or an Int's digits.
func NameOf(v value.Value) string {
	if v.Kind() == value.Int {
		return v.String()
	}
	return v.Text()
}
