package tenon

import (
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// spec returns the record, Lua spec or component of that name, or nil.
func (r *run) spec(name string) *schema.Type {
	registry := r.loaded().registry
	if t := registry.Records.Get(name); t != nil {
		return t
	}
	if t := r.lua.spec(name); t != nil {
		return t
	}
	return registry.Components.Get(name)
}

func (r *run) unknownSpec(name value.Value) diag.Diagnostic {
	known := append(r.lua.specNames(), vfxSpec)
	for _, catalog := range []*schema.Catalog[*schema.Type]{&r.loaded().registry.Records, &r.loaded().registry.Components} {
		for name := range catalog.All() {
			known = append(known, name)
		}
	}
	d := name.Errorf(diag.UnknownSpec, "there is no record or Lua spec %s", name.Brief()).
		WithHint("declare it in schemas/records/ as [record.%s]; `tenon schema infer` can draft it", value.AppendKey(nil, name.Text()))
	return name.SuggestText(d, diag.NewNames(known))
}

// checkSpecs reports each [[data]] table that is in use and names no spec.
func (r *run) checkSpecs() {
	for _, table := range r.config.Data {
		inUse := slices.ContainsFunc(r.files[:r.selected], func(file content) bool { return file.data == table && file.kind == kindData })
		if inUse && r.spec(table.Spec.Text()) == nil {
			r.found.Add(r.unknownSpec(table.Spec))
		}
	}
}
