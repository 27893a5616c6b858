package cli

import (
	"context"

	"github.com/tenon/tenon"
)

// luaSchemas returns the project's Lua specs, for tenon schema to show.
func luaSchemas(ctx context.Context, p *tenon.Project) (all []definition, err error) {
	specs, _, err := p.Specs(ctx)
	if err != nil {
		return nil, err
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
	return all, nil
}
