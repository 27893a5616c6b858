package schema

import (
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// formerly reads the "was" of a declaration into r.
func (l *loader) formerly(r *Renames, name string, declaration value.Value, declared func(string) bool) {
	for _, former := range FormerNames(declaration.Get(WasKey)) {
		if err := r.Declare(name, NameOf(former), declared(NameOf(former))); err != nil {
			l.Found.Add(former.Errorf(diag.RenameClash, "%v", err).WithHint(ClashHint))
		}
	}
}

func (l *loader) formerFields(t *Type, fields []*Field) {
	for _, f := range fields {
		l.formerly(&t.FormerFields, f.Name, f.Origin, func(name string) bool { return t.Field(name) != nil })
	}
}

// addField adds a field. One that extends a shape takes the place of the inherited field that it was.
func (l *loader) addField(t *Type, declaration value.Value) {
	f := l.field(t, declaration)
	for _, former := range FormerNames(declaration.Get(WasKey)) {
		if old := t.Field(former.Text()); old != nil && old.Origin.Doc() != declaration.Doc() {
			t.Fields[slices.Index(t.Fields, old)] = f
			*t = *t.Clone()
		}
	}
	t.Add(f)
}

// formerDefinitions reads the former names of components, tables and archetypes.
// One from an earlier layer gives way to the definition that it has become.
func (l *loader) formerDefinitions() {
	r := l.registry
	sections := map[string]*Renames{"component": &r.Components.Former, "table": &r.Tables.Former, "archetype": &r.Archetypes.Former}
	var renamed []declarationKey
	for key, declarations := range l.declared {
		if sections[key.section] != nil && slices.ContainsFunc(declarations, func(d declaration) bool { return d.table.Get(WasKey).Exists() }) {
			renamed = append(renamed, key)
		}
	}
	slices.SortFunc(renamed, func(a, b declarationKey) int {
		return slices.Compare([]string{a.section, a.name}, []string{b.section, b.name})
	})
	for _, key := range renamed {
		for _, d := range l.declared[key] {
			l.formerly(sections[key.section], key.name, d.table, func(name string) bool {
				former := declarationKey{key.section, name}
				if all := l.declared[former]; len(all) > 0 && all[len(all)-1].layer < d.layer {
					delete(l.declared, former)
				}
				return l.declared[former] != nil
			})
		}
	}
}

// current returns the name that a String gives, and reports it if that is a former one.
func (l *loader) current(r *Renames, sort string, name value.Value) string {
	// A built-in archetype follows a component that the project has renamed.
	if r.Now(name.Text()) != "" && name.Location().File != "" {
		l.Found.Add(r.ReportText(sort, name))
	}
	return r.Current(name.Text())
}
