package luahost

import (
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/link"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/spec"
	"github.com/tenon/tenon/value"
)

// formerID is an id that a definition says it has had.
type formerID struct {
	constructor *constructor
	former, now string
	at          spot
}

// formerNames reads a "was": a string, or a list of them.
func formerNames(was vm.Value) (names []string) {
	if was.Text() != "" {
		return []string{was.Text()}
	}
	for name := range was.Table().Sequence() {
		if name.Text() != "" {
			names = append(names, name.Text())
		}
	}
	return names
}

// takeFormerIDs returns a definition without its "was", unless that is a field of its spec.
func (c *constructor) takeFormerIDs(given vm.Value) vm.Value {
	h, t := c.host, given.Table()
	former := formerNames(t.Field(schema.WasKey))
	if len(former) == 0 || c.spec.Field(schema.WasKey) != nil {
		return given
	}
	for _, id := range former {
		h.machine.Reserve(referenceSize)
		h.formerIDs = append(h.formerIDs, formerID{c, id, t.Field(idKey).String(), h.spotIn(t, vm.String(schema.WasKey))})
	}
	rest := h.merge(t)
	rest.SetField(schema.WasKey, vm.Nil)
	return rest.Value()
}

func (h *Host) declareFormerIDs(records *link.Records) {
	for _, id := range h.formerIDs {
		for _, record := range []string{id.constructor.spec.Name, id.constructor.name} {
			if err := records.Rename(record, id.now, id.former); err != nil {
				h.add(id.at.fieldError(diag.RenameClash, err.Error()).WithHint(schema.ClashHint))
			}
		}
	}
}

// outdated reports a former name where it is written, which may be far from the call that was given it.
func (at spot) outdated(sort, former, now string, isKey bool) diag.Diagnostic {
	if at.written.exists() {
		at.shown = at.written
	}
	d, fix := schema.Outdated(sort, former, now), at.respell(now)
	if d.Location = at.fieldError(d.Code, "").Location; isKey {
		d.Location, fix = at.keyError(d.Code, "").Location, at.rekey(now)
	}
	if fix != nil {
		d.Fix = schema.RenameFix(now, fix.Edits...)
	} else {
		d.Hint = "the name is not written out here, so change it by hand"
	}
	return d
}

// outdated reports a former key or value. It does not fail the definition, so that one run finds them all.
func (s *snapshot) outdated(fault spec.Fault) diag.Diagnostic {
	at, v := s.spot(fault.Value), fault.Value
	if fault.Rule == schema.FormerValue {
		return at.outdated(fault.Record.Name+"."+fault.Field.Name+" value", v.Text(), fault.Meant, false)
	}
	d := at.outdated(fault.Record.Name+" field", v.Key(), fault.Meant, true)
	if rival := fault.Record.FormerFields.Rival(v); rival.Exists() {
		return schema.SideBySide(d, rival.Key())
	}
	return d
}

// observe shows the Observer what was written of a snapshot, without the defaults.
func (s *snapshot) observe(of *luaSpec, root value.Value) {
	originals := map[value.Value]value.Value{}
	var copyWritten func(out, v value.Value) value.Value
	copyWritten = func(out, v value.Value) value.Value {
		if originals[out] = v; v.Len() == 0 {
			return out.Set(v)
		}
		out.SetKind(v.Kind())
		for member := range v.Members() {
			if !s.cells[v.ID()].given.Table().Get(s.cells[member.ID()].key).IsNil() {
				copyWritten(out.Add(member.Key()), member)
			}
		}
		return out
	}
	s.host.options.Observer(of.Name, copyWritten(new(value.Doc).New(), root), func(v value.Value) diag.Location {
		return s.spot(originals[v]).fieldError("", "").Location
	})
}

// EachDefinition visits the id of each definition, with the name of its spec.
func (h *Host) EachDefinition(visit func(spec, id string, at func() diag.Location)) {
	for _, c := range h.constructors {
		for _, d := range c.definitions {
			visit(c.spec.Name, d.id, d.call.Location)
		}
	}
}

// EachReference visits, after Link, each use of an id that was not defined when it was named.
func (h *Host) EachReference(visit func(record, id string, at func() diag.Location)) {
	for _, ref := range h.references {
		visit(h.recordName(ref.target), ref.id, func() diag.Location { return ref.at.fieldError("", "").Location })
	}
	for _, m := range h.misses {
		visit(m.constructor.spec.Name, m.id, func() diag.Location { return m.at.fieldError("", "").Location })
	}
}
