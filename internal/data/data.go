// Package data finds the records in a game's own JSON and TOML files, checks
// them, and drafts a schema for them.
package data

import (
	"cmp"
	"iter"
	"strconv"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/config"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// editorKey points an editor at a JSON Schema. It is no part of the data.
const editorKey = "$schema"

// keyField holds, in an export, a record's key in its map where that is not its id.
const keyField = "$key"

// Records are the records of one file.
type Records struct {
	// Rekey, if set, takes former keys in place of Check's findings.
	Rekey schema.Rekey

	spec *schema.Type
	root value.Value
	// holder is the one record, or the list or map of them. It is absent if the file lacks the key at.
	holder value.Value
	at     string
	holds  config.Holding
}

// Find locates the records in a file: as the settings say, or else as the file's shape and the spec's fields suggest.
func Find(root value.Value, spec *schema.Type, settings *config.Data) Records {
	r := Records{spec: spec, root: root, holder: root, at: settings.At, holds: settings.Holds}
	if r.at != "" {
		r.holder = root.Get(r.at)
	} else if inner := onlyMember(root, spec); r.holds != config.HoldsOne && r.holds != config.HoldsMap && inner.Exists() && len(spec.Fields) > 0 {
		// TOML can hold a list only under a key, and much JSON does the same.
		if holds := guess(inner, spec); (holds == config.HoldsList && (root.Len() == 1 || isField(spec, inner.Last().First().Key()))) || (holds == config.HoldsMap && inner.Len() > 0 && r.holds == "") {
			r.holder = inner
		}
	}
	if r.holds == "" {
		r.holds = guess(r.holder, spec)
	}
	return r
}

// onlyMember returns the one list or table in a table, if the rest is only notes, such as a version, and none of it a field.
func onlyMember(table value.Value, spec *schema.Type) (only value.Value) {
	if table.Kind() != value.Table {
		return only
	}
	for member := range table.Members() {
		if isField(spec, member.Key()) || (isContainer(member) && only.Exists()) {
			return value.Value{}
		} else if isContainer(member) {
			only = member
		}
	}
	return only
}

func isContainer(v value.Value) bool { return v.Kind() == value.List || v.Kind() == value.Table }

// isFiller reports whether a member of a list or map is not meant as a record: a
// note such as "_comment", or the null that makes a list count from 1.
func isFiller(member value.Value) bool {
	if member.Parent().Kind() == value.List {
		return member.Index() == 0 && member.Kind() == value.Null
	}
	return member.Kind() == value.String && strings.IndexAny(member.Key(), "$_/#") == 0
}

func isField(spec *schema.Type, key string) bool {
	return spec.AnyField(key) != nil || spec.RenamesOf(key) != nil
}

// guess takes a table for a map if more of its members look like records than like fields.
func guess(v value.Value, spec *schema.Type) config.Holding {
	if v.Kind() == value.List {
		return config.HoldsList
	}
	lead := 0
	for member := range v.Members() {
		switch {
		case isFiller(member):
		case member.Kind() != value.Table:
			lead--
		case !isField(spec, member.Key()):
			lead++
		case !looksLikeRecord(member, spec):
			lead--
		}
	}
	if lead > 0 || (v.Kind() == value.Table && v.Len() == 0 && v.Parent().Exists()) {
		return config.HoldsMap
	}
	return config.HoldsOne
}

// looksLikeRecord tells a record whose id happens to be a field's name from that field.
func looksLikeRecord(member value.Value, spec *schema.Type) bool {
	field := spec.Field(member.Key())
	return field != nil && !field.Type.Accepts(member) && isField(spec, member.First().Key())
}

// Each visits the records.
func (r Records) Each(visit func(value.Value)) {
	if r.holds == config.HoldsOne {
		visit(r.holder)
		return
	}
	for member := range r.holder.Members() {
		if !isFiller(member) {
			visit(member)
		}
	}
}

// Format returns the type of the whole file.
func (r Records) Format() *schema.Type {
	t := r.spec
	switch r.holds {
	case config.HoldsList:
		t = schema.List(t)
	case config.HoldsMap:
		t = schema.Map(t)
	}
	if r.holder == r.root {
		return t
	}
	return schema.Record("file", schema.Required(cmp.Or(r.at, r.holder.Key()), t)).Open()
}

// IDs yields each value that is a record's id or, in a map, the record under one.
func (r Records) IDs() iter.Seq[value.Value] {
	return func(yield func(value.Value) bool) {
		more := !r.spec.Anonymous
		r.Each(func(record value.Value) {
			if id := r.id(record); r.holds == config.HoldsMap && record.Kind() == value.Table {
				more = more && yield(record)
			} else if r.spec.ID != "" && (id.Kind() == value.String || id.Kind() == value.Int) {
				more = more && yield(id)
			}
		})
	}
}

func (r Records) id(record value.Value) value.Value {
	return r.spec.FormerFields.Get(record, r.spec.ID)
}

// was returns a record's former ids, unless its spec has a field of that name.
func (r Records) was(record value.Value) value.Value {
	if r.spec.Anonymous || (r.spec.ID == "" && r.holds != config.HoldsMap) || isField(r.spec, schema.WasKey) {
		return value.Value{}
	}
	return record.Get(schema.WasKey)
}

// FormerIDs visits each id that a record says it has had, with the one that it has now.
func (r Records) FormerIDs(visit func(former value.Value, now string)) {
	r.Each(func(record value.Value) {
		was := r.was(record)
		if !was.Exists() {
			return
		}
		now := record.Key()
		if r.holds != config.HoldsMap {
			now = schema.NameOf(r.id(record))
		}
		for _, former := range schema.FormerNames(was) {
			visit(former, now)
		}
	})
}

// Check checks each record, and reports whether the records could be found at all.
func (r Records) Check(c *schema.Validator) bool {
	if !r.checkHolder(c) {
		return false
	}
	var record value.Value
	c.Report = func(v schema.Violation) {
		if v.Rule == schema.FormerKey && r.Rekey.Take(&v.Record.FormerFields, v.Value) {
			return
		}
		idIsKey := v.Rule == schema.NotWritten && r.holds == config.HoldsMap && v.Value == record && v.Field.Name == r.spec.ID
		isNote := v.Rule == schema.NotDeclared && (v.Value.Key() == editorKey || (v.Value == r.was(record) && len(schema.FormerNames(v.Value)) > 0))
		if !idIsKey && !isNote {
			c.Found.Add(v.Diagnostic())
		}
	}
	r.Each(func(v value.Value) {
		record = v
		c.Check(record, r.spec)
		if r.holds == config.HoldsMap && record.Kind() == value.Table {
			r.checkKey(c, record, r.id(record))
		}
	})
	return true
}

func (r Records) checkHolder(c *schema.Validator) bool {
	switch {
	case r.root.Style() == value.Header && r.root.Len() == 0:
		c.Add(diag.Errorf(diag.EmptyFile, diag.InFile(r.root.Doc().Source().Name), "this file is empty"))
	case !r.holder.Exists():
		c.Add(r.root.KeyErrorf(diag.MissingField, "the records should be under the key %s, as tenon.toml says", value.Quote(r.at)).
			WithHint("%s", value.DidYouMean(diag.Suggest(r.at, r.root.Keys()...))))
	case r.holds == config.HoldsList && r.holder.Kind() != value.List, r.holds == config.HoldsMap && r.holder.Kind() != value.Table:
		c.Add(r.holder.KeyErrorf(diag.BadType, "expected a %s of %s records, got %s", r.holds, r.spec.Name, r.holder.Describe()))
	default:
		return true
	}
	return false
}

// checkKey checks the key of a record in a map as the id that it is.
func (r Records) checkKey(c *schema.Validator, record, id value.Value) {
	field := r.spec.AnyField(r.spec.ID)
	switch {
	case field == nil || r.spec.ID == "":
	case !id.Exists():
		c.CheckField(r.keyAsID(record), r.spec, field)
	case id.Text() != record.Key() && id.String() != record.Key():
		c.Add(id.Errorf(diag.BadValue, "the id %s differs from its key %s", id.Brief(), value.Quote(record.Key())).
			WithHint("make them the same, or leave the id out").WithRelated(record.KeyLocation(), "the key"))
	}
}

func (r Records) keyAsID(record value.Value) value.Value {
	id := record.KeyAsValue()
	if field := r.spec.AnyField(r.spec.ID); field != nil && field.Type.Kind == schema.KindInt {
		if number, err := strconv.ParseInt(record.Key(), 10, 64); err == nil && strconv.FormatInt(number, 10) == record.Key() {
			id.SetInt(number)
		}
	}
	return id
}

// EachResolved visits each record with its defaults filled, which is valid only during its visit. A record from a map has its key as its id.
func (r Records) EachResolved(scratch *value.Doc, visit func(written, resolved value.Value)) {
	r.Each(func(record value.Value) {
		scratch.Reset(record.Doc().Source())
		resolved, whole := scratch.New(), scratch.New().SetKind(value.Table)
		idField := cmp.Or(r.spec.ID, "id")
		switch id := record.Get(idField); {
		case r.holds != config.HoldsMap:
		case !id.Exists() && (r.spec.ID != "" || r.spec.AnyField(idField) == nil):
			whole.Add(idField).Set(r.keyAsID(record))
		case r.spec.ID == "":
			whole.Add(keyField).SetString(record.Key())
		}
		for member := range record.Members() {
			if member.Key() != editorKey && member != r.was(record) {
				whole.Add(member.Key()).Set(member)
			}
		}
		visit(record, r.spec.ResolveInto(resolved, whole))
	})
}
