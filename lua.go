package tenon

import (
	"context"
	"errors"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/link"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// luaRun is what a project's Lua files declared and defined. A nil one has nothing.
type luaRun struct{}

// runLua runs files, which are sorted, under the preset of the options or else of the settings.
func (p *Project) runLua(context.Context, []string) (*luaRun, error) {
	return nil, errors.New("this build cannot run Lua")
}

// spec returns the spec of that name, or nil.
func (l *luaRun) spec(string) *schema.Type { return nil }

// specNames returns the names of the specs.
func (l *luaRun) specNames() []string { return nil }

// declare adds the ids of the definitions, each under the name of its spec.
func (l *luaRun) declare(*link.Records) {}

// finish returns the findings, with those about references, now that records has every id of the project.
func (l *luaRun) finish(*link.Records) diag.List { return nil }

// export adds to out, for each spec, a table of its definitions by id. It reports what cannot be exported.
func (l *luaRun) export(value.Value) diag.List { return nil }
