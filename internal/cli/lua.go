package cli

import (
	"context"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
)

// luaSchemas returns the project's Lua specs, for tenon schema to show, and what was found as Lua ran.
func luaSchemas(ctx context.Context, p *tenon.Project) (all []definition, found diag.List, err error) {
	specs, found, err := p.Specs(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, s := range specs.All() {
		d := describeType("spec", s.Name, s.Type)
		d.Help = s.Help()
		for i, field := range s.Fields {
			if field.Type != "" {
				d.Fields[i].Type = field.Type
			}
		}
		all = append(all, d)
	}
	return all, found, nil
}
