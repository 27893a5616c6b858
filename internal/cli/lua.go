package cli

import (
	"context"

	"github.com/tenon/tenon"
)

// luaSchemas returns the project's Lua specs, for tenon schema to show.
func luaSchemas(context.Context, *tenon.Project) ([]definition, error) { return nil, nil }
