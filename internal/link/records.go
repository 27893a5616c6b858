package link

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Mention is a place that defines, or uses, the id of a record. It does not
// keep its file in memory: the few that are at fault get it back through Doc.
type Mention struct {
	// Record names the sort of record.
	Record, ID string
	// Doc returns the tree that holds the mention.
	Doc  func() *value.Doc
	node int32
	// isKey is set where the id is a table's key, and not a value.
	isKey bool
}

// Mentioned returns the mention that v is: a String or an Int, or else the table
// under an id. doc gives v's tree again; if it is nil, that tree is kept.
func Mentioned(record string, v value.Value, doc func() *value.Doc) Mention {
	m := Mention{Record: record, ID: v.Text(), Doc: doc}
	if member := v.KeyOf(); member.Exists() || (v.Kind() != value.Int && v.Kind() != value.String) {
		v = member.Or(v)
		m.ID, m.isKey = v.Key(), true
	} else if v.Kind() == value.Int {
		m.ID = v.String()
	}
	if m.node = int32(v.ID()); doc == nil {
		m.Doc = v.Doc
	}
	m.ID = strings.Clone(m.ID)
	return m
}

func (m *Mention) value() value.Value {
	v := m.Doc().Value(int(m.node))
	if m.isKey && v.Exists() {
		return v.KeyAsValue()
	}
	return v
}

// Records is the ids that a project defines. Its zero value is empty.
type Records struct {
	sorts map[string]*recordSort
}

type recordSort struct {
	ids    map[string]*Mention
	names  *diag.Names
	former schema.Renames
	// incomplete is set if a file of these could not be read.
	incomplete bool
}

func (r *Records) sort(record string) *recordSort {
	if r.sorts == nil {
		r.sorts = map[string]*recordSort{}
	}
	if r.sorts[record] == nil {
		r.sorts[record] = &recordSort{ids: map[string]*Mention{}}
	}
	return r.sorts[record]
}

// Declare adds an id whose own dialect sees to duplicates.
func (r *Records) Declare(record, id string) {
	if ids := r.sort(record).ids; ids[id] == nil {
		ids[id] = nil
	}
}

// Define adds an id. If it is taken, it returns the error at each of the two places, the later first.
func (r *Records) Define(m *Mention) diag.List {
	ids := r.sort(m.Record).ids
	first := ids[m.ID]
	if first == nil {
		ids[m.ID] = m
		return nil
	}
	twice := func(here, there value.Value) diag.Diagnostic {
		return here.Errorf(diag.DuplicateID, "the %s %s is defined twice", m.Record, value.Quote(m.ID)).
			WithHint("give one of them another id").WithRelated(there.Location(), "also defined here")
	}
	return diag.List{twice(m.value(), first.value()), twice(first.value(), m.value())}
}

// Rename is a former id, with the one that its record has now.
type Rename struct {
	Former Mention
	Now    string
}

// Rename notes a former id, or says why its uses could mean two things. Call it once all ids are defined.
func (r *Records) Rename(record, now, former string) error {
	s := r.sort(record)
	_, defined := s.ids[former]
	return s.former.Declare(now, former, defined)
}

// Former returns the former ids of a sort.
func (r *Records) Former(record string) *schema.Renames { return &r.sort(record).former }

// Sorts returns the names of the sorts of record, in order.
func (r *Records) Sorts() []string { return slices.Sorted(maps.Keys(r.sorts)) }

// Location returns where the mention is.
func (m *Mention) Location() diag.Location { return m.value().Location() }

// MarkIncomplete says that some ids of a sort are unknown, so that no use can be called wrong.
func (r *Records) MarkIncomplete(record string) { r.sort(record).incomplete = true }

// Has reports whether the id is, or may be, defined.
func (r *Records) Has(record, id string) bool {
	s := r.sort(record)
	_, defined := s.ids[id]
	return defined || s.incomplete
}

// Names returns the ids of a sort, for suggestions. Call it once all are defined.
func (r *Records) Names(record string) *diag.Names {
	s := r.sort(record)
	if s.names == nil {
		s.names = diag.NewNames(slices.Sorted(maps.Keys(s.ids)))
	}
	return s.names
}

// Check reports a use of an id that is not defined.
func (r *Records) Check(use *Mention) (d diag.Diagnostic, missing bool) {
	if former := r.Former(use.Record); former.Now(use.ID) != "" {
		return former.ReportText(use.Record, use.value()), true
	}
	if r.Has(use.Record, use.ID) {
		return d, false
	}
	v := use.value()
	d = v.Errorf(diag.UnknownReference, "no %s has the id %s", use.Record, value.Quote(use.ID))
	if len(r.sort(use.Record).ids) == 0 {
		return d.WithHint("none is defined; name the files that hold them in tenon.toml"), true
	}
	if v.Text() != use.ID {
		return d, true
	}
	// A prefab's placeholder stands for something else in each instance.
	if d = v.SuggestText(d, r.Names(use.Record)); !strings.Contains(v.Raw(), use.ID) {
		d.Fix = nil
	}
	return d, true
}
