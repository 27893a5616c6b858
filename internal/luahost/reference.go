package luahost

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/link"
	"github.com/tenon/tenon/value"
)

// referenceSize is about what a reference takes in memory.
const referenceSize = 400

// reference is an id that was not defined when it was named.
type reference struct {
	// target is the name of a constructor, a spec or a record, and subject says what names the id.
	target, id, subject string
	at                  spot
	byKey               bool
}

// miss is a call of get that the game would fail.
type miss struct {
	constructor *constructor
	id          string
	at          spot
	message     string
}

// isSettled reports whether an id needs no look after the run: it is defined, or is the game's own.
func (h *Host) isSettled(target, id string) bool {
	for _, c := range h.answering[target] {
		if c.external && !strings.Contains(id, ":") {
			return true
		}
		if _, defined := c.byID[id]; defined || c.refused[id] {
			return true
		}
	}
	return id == ""
}

func (s *snapshot) refer(l pendingLink, context string) {
	c := s.cells[l.v.ID()]
	id := c.given.Text()
	if l.byKey {
		id = c.key.Text()
	}
	if s.host.isSettled(l.target, id) {
		return
	}
	field := l.v
	if l.byKey || field.Parent().Kind() == value.List {
		field = field.Parent()
	}
	s.host.machine.Reserve(referenceSize)
	subject := context + ": field " + value.Quote(field.Key())
	s.host.references = append(s.host.references, &reference{l.target, id, subject, s.spot(l.v), l.byKey})
}

func (h *Host) referAt(at spot, target, id, subject string) {
	if !h.isSettled(target, id) {
		h.machine.Reserve(referenceSize)
		h.references = append(h.references, &reference{target: target, id: id, subject: subject, at: at})
	}
}

// Link adds the ids of the definitions to records, which must have the rest of
// the project's, and checks what the definitions refer to. isRecord says whether
// a name that no constructor or spec has is that of some other sort of record.
func (h *Host) Link(records *link.Records, isRecord func(string) bool) {
	unfinished := h.unfinishedText()
	h.checkTargets(records, isRecord, unfinished)
	h.declare(records)
	h.declareFormerIDs(records)
	for _, ref := range h.references {
		target := h.recordName(ref.target)
		if now := records.Former(target).Now(ref.id); now != "" {
			h.add(ref.at.outdated(target, ref.id, now, ref.byKey))
		} else if !records.Has(target, ref.id) && h.isOurs(ref) && !unfinished.ids[ref.id] {
			h.add(h.dangling(ref, records.Names(target)))
		}
	}
	for _, m := range h.misses {
		if now := records.Former(m.constructor.spec.Name).Now(m.id); now != "" {
			h.add(m.at.outdated(m.constructor.spec.Name, m.id, now, false))
		} else if _, later := m.constructor.byID[m.id]; later || !unfinished.ids[m.id] {
			h.add(h.missed(m, records.Names(m.constructor.spec.Name)))
		}
	}
	// Data files name ids exactly, so they cannot tell the game's own from a slip.
	for _, c := range h.constructors {
		if c.external || unfinished.files > 0 {
			records.MarkIncomplete(c.name)
			records.MarkIncomplete(c.spec.Name)
		}
	}
}

// declare adds each id under its spec's name, and under its constructor's if a field refers to that.
func (h *Host) declare(records *link.Records) {
	for _, c := range h.constructors {
		// Most runs have nothing left to ask about the game's sorts.
		if c.external && len(h.references)+len(h.misses)+len(h.formerIDs) == 0 {
			continue
		}
		for _, id := range slices.Concat(slices.Collect(maps.Keys(c.byID)), slices.Collect(maps.Keys(c.refused))) {
			records.Declare(c.spec.Name, id)
			records.Declare(c.name, id)
		}
	}
}

// checkTargets reports each ref that names nothing.
func (h *Host) checkTargets(records *link.Records, isRecord func(string) bool, unfinished unfinishedText) {
	known := h.Specs.Names()
	for _, c := range h.constructors {
		known = append(known, c.name)
	}
	names := diag.NewNames(known)
	for _, s := range h.Specs.All() {
		for _, f := range s.Fields {
			if f.Ref == "" || h.answering[f.Ref] != nil || h.Specs.Get(f.Ref) != nil || isRecord(f.Ref) {
				continue
			}
			if records.MarkIncomplete(f.Ref); !slices.Contains(h.faultySpecs, f.Ref) && unfinished.files == 0 {
				d := diag.Errorf(diag.UnknownType, f.Origin.Location(), "%sschema.define(%s): field %s: ref %s is no constructor, spec or record",
					h.prefix, s.Name, value.Quote(f.Name), value.Quote(f.Ref))
				h.add(d.WithHint("%s", value.DidYouMean(names.Suggest(f.Ref))))
			}
		}
	}
}

// recordName returns the name under which data files define the ids of a target.
func (h *Host) recordName(target string) string {
	for _, c := range h.answering[target] {
		if c.name == target {
			return c.spec.Name
		}
	}
	return target
}

// isOurs reports whether it is for this project to define an id.
func (h *Host) isOurs(ref *reference) bool {
	if pack, _, namespaced := strings.Cut(ref.id, ":"); namespaced {
		return h.packs[pack]
	}
	return !h.isSettled(ref.target, ref.id)
}

func (h *Host) dangling(ref *reference, ids *diag.Names) diag.Diagnostic {
	message := fmt.Sprintf("%s%s: no %s is defined with the id %s", h.prefix, ref.subject, ref.target, value.Quote(ref.id))
	meant := suggestID(ref.id, ids)
	d := ref.at.fieldError(diag.UnknownReference, message)
	if d.Fix = ref.at.respell(meant); ref.byKey {
		d = ref.at.keyError(diag.UnknownReference, message)
		d.Fix = ref.at.rekey(meant)
	}
	if d.Hint = value.DidYouMean(meant); meant == "" {
		d.Hint = "define it, unless another pack does"
	}
	return d.As(diag.Warning)
}

func (h *Host) missed(m miss, ids *diag.Names) diag.Diagnostic {
	d := m.at.fieldError(diag.UnknownReference, h.prefix+m.message)
	if i, later := m.constructor.byID[m.id]; later {
		return d.WithHint("it is defined only later; require that file first").WithRelated(m.constructor.definitions[i].call.Location(), "defined here")
	}
	meant := suggestID(m.id, ids)
	d.Hint, d.Fix = value.DidYouMean(meant), m.at.respell(meant)
	return d
}

// suggestID judges likeness by the name alone, since all of a pack's ids share the rest.
func suggestID(id string, ids *diag.Names) string {
	name := id[strings.IndexByte(id, ':')+1:]
	if meant := ids.Nearest(id, max(2, len(name)/3)); meant != "" {
		return meant
	}
	return ids.Overlapping(id)
}

// unfinishedText is the files that did not run to their end, and so may have been about to define an id.
type unfinishedText struct {
	files int
	// ids are the strings that they give to a field named id.
	ids map[string]bool
}

var idField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(idKey + `[ \t]*=[ \t]*(?:"([^"\n]*)|'([^'\n]*))`) })

func (h *Host) unfinishedText() unfinishedText {
	u, named := unfinishedText{ids: map[string]bool{}}, map[string]bool{}
	for _, name := range h.options.Files {
		named[name] = true
	}
	for _, f := range h.files {
		if (!f.finished || f.skipped) && f.source != nil && (f.started || named[f.name]) {
			u.files++
			for _, match := range idField().FindAllSubmatch(f.source.Text, -1) {
				u.ids[string(match[1])+string(match[2])] = true
			}
		}
	}
	return u
}
