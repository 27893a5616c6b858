package data

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/config"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Draft is a schema that some data passes.
type Draft struct {
	// Name is that of the files' own record, and Text the schema file.
	Name, Text string
	// Layouts has, for each file's root, the At and Holds that its [[data]] table needs.
	Layouts map[value.Value]Layout
}

// Layout is where and how a file holds its records.
type Layout struct {
	At    string
	Holds config.Holding
}

// Infer drafts a schema for the records in files, which lie under the key at if that is not "".
func Infer(name, at string, roots []value.Value) (Draft, diag.List) {
	var records []value.Value
	var found diag.List
	draft, ids, unique := Draft{Layouts: map[value.Value]Layout{}}, map[string]bool{}, true
	// A key that stands for an id must suit the id field.
	keyed, textual := false, true
	for _, root := range roots {
		held := survey(root, at)
		draft.Layouts[root] = Layout{held.holder.Key(), held.holds}
		if !held.holder.Exists() {
			found.Add(root.KeyErrorf(diag.MissingField, "there is no key %s here", value.Quote(at)))
		}
		held.Each(func(record value.Value) {
			if record.Kind() != value.Table {
				found.Add(record.Errorf(diag.BadType, "a record must be a table, got %s", record.Describe()))
			}
			id, written := record.Get("id").Text(), record.Get("id")
			if written.Kind() == value.Int {
				id = written.String()
			}
			hasID := written.Kind() == value.String || written.Kind() == value.Int || held.holds == config.HoldsMap
			textual = textual && (!written.Exists() || written.Kind() == value.String)
			if held.holds == config.HoldsMap {
				keyed = keyed || !written.Exists()
				unique, id = unique && (!written.Exists() || id == record.Key()), record.Key()
			}
			unique, ids[id], records = unique && (!hasID || !ids[id]), ids[id] || hasID, append(records, record)
		})
	}
	d := drafter{taken: map[string]bool{config.VFXSpec: true}, anonymous: !unique || (keyed && !textual)}
	draft.Name = d.record(name, records)
	draft.Text = strings.Join(d.sections, "\n")
	return draft, found
}

// survey is Find where there is no spec yet to go by.
func survey(root value.Value, at string) Records {
	r := Records{root: root, holder: root, holds: config.HoldsOne}
	if inner := onlyMember(root, schema.Table()); at != "" {
		r.holder = root.Get(at)
	} else if inner.Key() != "" && (isListOfRecords(inner) || isMapOfRecords(inner)) && onlyWraps(root, inner) {
		r.holder = inner
	}
	if r.holder.Kind() == value.List || !r.holder.Exists() {
		r.holds = config.HoldsList
	} else if isMapOfRecords(r.holder) {
		r.holds = config.HoldsMap
	}
	return r
}

// onlyWraps tells a file such as { "version": 3, "items": […] } from one record that has a list in it.
func onlyWraps(root, inner value.Value) bool {
	for member := range root.Members() {
		if member != inner && !isFiller(member) && !strings.Contains(strings.ToLower(member.Key()), "version") {
			return false
		}
	}
	return true
}

type drafter struct {
	sections []string
	taken    map[string]bool
	// anonymous is set if the records' ids do not tell them apart.
	anonymous bool
}

// record drafts a named record, and returns the name that it got.
func (d *drafter) record(wanted string, tables []value.Value) string {
	wanted = strings.Join(strings.FieldsFunc(wanted, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '-' }), "_")
	name := wanted
	for n := 2; d.taken[name] || schema.IsTypeName(name) || name == ""; n++ {
		name = fmt.Sprintf("%s_%d", wanted, n)
	}
	d.taken[name] = true
	at, header := len(d.sections), "record."+string(value.AppendKey(nil, name))
	d.sections = append(d.sections, "")
	text := "[" + header + "]\n"
	if at == 0 && d.anonymous {
		text += "id = \"\" # the ids repeat, or differ from the keys, so they are not checked\n"
	}
	columns := columnsOf(tables)
	if at == 0 {
		columns = slices.DeleteFunc(columns, func(c *column) bool { return c.key == editorKey })
	}
	tag, variants := variantsOf(tables, columns)
	if tag == "" {
		d.sections[at] = text + d.fields(name, header, columns, len(tables))
		return name
	}
	shared := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.key == tag || isParticular(c, tag, len(variants)) })
	text += fmt.Sprintf("tag = %q\n", tag) + d.fields(name, header, shared, len(tables))
	for _, variant := range variants {
		own := slices.DeleteFunc(columnsOf(variant.values), func(c *column) bool {
			return c.key == tag || c.key == editorKey && at == 0 || slices.ContainsFunc(shared, func(s *column) bool { return s.key == c.key })
		})
		text += d.fields(name+"_"+variant.key, header+".variants."+string(value.AppendKey(nil, variant.key)), own, len(variant.values))
	}
	d.sections[at] = text
	return name
}

// isParticular reports whether a field is in only some of the variants.
func isParticular(c *column, tag string, variants int) bool {
	tags := make([]value.Value, len(c.values))
	for i, v := range c.values {
		tags[i] = v.Parent().Get(tag)
	}
	return len(distinctTexts(tags, variants)) < variants
}

// variantsOf groups tables by a tag, if all have one and it decides which other fields they have.
func variantsOf(tables []value.Value, columns []*column) (tag string, variants []*column) {
	const mostVariants = 24
	for _, c := range columns {
		names := distinctTexts(c.values, min(mostVariants, len(tables)-1))
		if (c.key != "type" && c.key != "kind") || len(c.values) < len(tables) || len(names) < 2 ||
			!slices.ContainsFunc(columns, func(other *column) bool { return len(other.values) > 1 && isParticular(other, c.key, len(names)) }) {
			continue
		}
		for _, name := range names {
			variants = append(variants, &column{name, slices.DeleteFunc(slices.Clone(tables), func(t value.Value) bool { return t.Get(c.key).Text() != name })})
		}
		return c.key, variants
	}
	return "", nil
}

func (d *drafter) fields(owner, header string, columns []*column, tables int) string {
	var text strings.Builder
	text.WriteString("\n[" + header + ".fields]\n")
	for _, c := range columns {
		present := slices.DeleteFunc(slices.Clone(c.values), func(v value.Value) bool { return v.Kind() == value.Null })
		field := d.field(owner+"_"+c.key, present, c.key != "id")
		if len(present) < tables {
			field.Add("optional").SetBool(true)
		}
		fmt.Fprintf(&text, "%s = %s\n", value.AppendKey(nil, c.key), shortest(field))
	}
	return text.String()
}

func shortest(field value.Value) value.Value {
	if field.Len() == 1 {
		return field.First()
	}
	return field
}

// field returns the declaration that some values all satisfy.
func (d *drafter) field(name string, values []value.Value, mayBeEnum bool) value.Value {
	field, s := value.NewTable(), newSample(values).byKind
	kind := field.Add("type")
	lists, tables := s[value.List], s[value.Table]
	names := scalarTypes(s)
	switch allowed := enumValues(values); {
	case len(values) == 0 || len(s[value.Time])+len(s[value.Unknown]) > 0:
		kind.SetString("any")
		return field
	case allowed != nil && mayBeEnum:
		names = []string{"enum"}
		field.Add("values").Set(value.Of(allowed))
	case len(lists) == len(values) && vectorSize(lists) > 0:
		names = []string{fmt.Sprintf("vec%d", vectorSize(lists))}
	case len(lists) > 0:
		names = append(names, "array")
		field.Add("element").Set(shortest(d.field(name, membersOf(lists), mayBeEnum)))
	}
	switch {
	case len(tables) == 0:
	case len(membersOf(tables)) == 0:
		names = append(names, "table")
	case areMaps(tables) && len(lists) == 0:
		names = append(names, "map")
		field.Add("element").Set(shortest(d.field(name, membersOf(tables), false)))
	default:
		names = append(names, d.record(name, tables))
	}
	kind.SetString(strings.Join(names, "|"))
	return field
}

func scalarTypes(s map[value.Kind][]value.Value) (names []string) {
	isWide := func(v value.Value) bool { return v.Int() > math.MaxInt32 || v.Int() < math.MinInt32 }
	switch {
	case len(s[value.Float]) > 0:
		names = append(names, "f64")
	case slices.ContainsFunc(s[value.Int], isWide):
		names = append(names, "i64")
	case len(s[value.Int]) > 0:
		names = append(names, "int")
	}
	for i, kind := range []value.Kind{value.String, value.Bool, value.Null} {
		if len(s[kind]) > 0 {
			names = append(names, [...]string{"string", "bool", "null"}[i])
		}
	}
	return names
}
