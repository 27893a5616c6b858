package luahost

import (
	"slices"

	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/spec"
)

// Declared returns the specs of the run, with its constructors.
func (h *Host) Declared() *spec.Registry {
	declared := h.Specs
	for _, c := range h.constructors {
		declared.Constructors = append(declared.Constructors, spec.Constructor{
			Name: c.name, Spec: c.spec.Spec, Global: h.machine.Globals.Field(c.name).Table() == c.table,
			Methods: functionNames(c.methods.Table()), Variants: c.variants,
		})
	}
	return &declared
}

func functionNames(t *vm.Table) (names []string) {
	for key := range t.All() {
		if key.IsString() {
			names = append(names, key.Text())
		}
	}
	slices.Sort(names)
	return names
}
