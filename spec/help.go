package spec

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tenon/tenon/value"
)

// Help returns the printable list of fields, one to a line.
func (s *Spec) Help() string {
	var out strings.Builder
	out.WriteString(s.Name + " {\n")
	for i := range s.Fields {
		f := &s.Fields[i]
		marks := strings.Join(f.marks(s.Type.Fields[i].Default), ", ")
		if marks != "" {
			marks = "(" + marks + ") "
		}
		fmt.Fprintf(&out, "  %-13s %-10s %s%s\n", f.Name, cmp.Or(f.Type, "any"), marks, f.Doc)
	}
	return out.String() + "}"
}

func (f *Field) marks(fallback value.Value) (marks []string) {
	add := func(applies bool, mark string) {
		if applies {
			marks = append(marks, mark)
		}
	}
	add(f.Required, "required")
	add(fallback.Exists(), "default="+spell(fallback))
	add(len(f.Values) > 0, "one of "+f.valueList())
	add(f.Min != nil, "min="+spell(value.Of(f.Min)))
	add(f.Max != nil, "max="+spell(value.Of(f.Max)))
	if f.Of != nil {
		marks = append(marks, f.Of.Name)
	}
	add(f.ArrayOf != "", f.ArrayOf+"[]")
	add(f.MapOf != "", "map of "+f.MapOf)
	return marks
}

func (f *Field) valueList() string {
	quoted := make([]string, len(f.Values))
	for i, allowed := range f.Values {
		quoted[i] = value.Quote(spell(value.Of(allowed)))
	}
	return "{ " + strings.Join(quoted, ", ") + " }"
}

// Help returns the help of the spec of that name, or else an error that lists those there are.
func (r *Registry) Help(name string) (string, error) {
	if s := r.Get(name); s != nil {
		return s.Help(), nil
	}
	return "", fmt.Errorf("no spec named %s. Declared: %s", value.Quote(name), strings.Join(r.Names(), ", "))
}
