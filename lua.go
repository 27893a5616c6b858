package tenon

import (
	"cmp"
	"context"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/link"
	"github.com/tenon/tenon/internal/luahost"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/spec"
	"github.com/tenon/tenon/value"
)

// Specs runs the preset and the Lua files that the settings name, and returns
// the specs that they declare, with what was found as they ran. The specs are
// safe for concurrent use, and their Lua check functions still work.
func (p *Project) Specs(ctx context.Context) (*spec.Registry, diag.List, error) {
	l, err := p.runAllLua(ctx)
	if err != nil {
		return nil, nil, err
	}
	return l.host.Declared(), l.host.Findings().Sorted(), nil
}

func (p *Project) runAllLua(ctx context.Context) (*luaRun, error) {
	// A preset alone must not run every Lua file that happens to lie under the root.
	settled := *p
	settled.options.Preset = ""
	all := settled.newFinder()
	if len(p.config.Lua) > 0 {
		all.folder(p.options.Root, ".", true)
		all.followLinks()
	}
	return p.runLua(ctx, namesOf(all.sorted(), kindLua))
}

// luaRun is what a project's Lua files declared and defined. A nil one has nothing.
type luaRun struct {
	project *Project
	host    *luahost.Host
}

// runLua runs files, which are sorted, under the preset of the options or else of the settings.
func (p *Project) runLua(ctx context.Context, files []string) (*luaRun, error) {
	if named := p.config.Preset; p.options.Preset == "" && named.Exists() && !slices.Contains(luahost.Presets(), named.Text()) {
		names := diag.NewNames(luahost.Presets())
		d := named.SuggestText(named.Errorf(diag.BadEnumValue, "there is no preset %s", named.Brief()), names)
		return nil, &diag.Failure{Reason: "cannot run Lua", Found: diag.List{d.WithNote("one of: %s", names)}, Setup: true}
	}
	host, err := luahost.Run(ctx, p.luaOptions(files))
	if err != nil {
		return nil, err
	}
	if len(p.config.Data) > 0 {
		host.SettleDefaults()
	}
	return &luaRun{p, host}, nil
}

func (p *Project) luaOptions(files []string) luahost.Options {
	return luahost.Options{
		FS: p.fsys, Root: p.options.Root, Files: files, Preset: cmp.Or(p.options.Preset, p.config.Preset.Text()), Output: p.options.LuaOutput,
	}
}

// spec returns the spec of that name, or nil.
func (l *luaRun) spec(name string) *schema.Type {
	if l == nil || l.host.Specs.Get(name) == nil {
		return nil
	}
	return l.host.Specs.Get(name).Type
}

// specNames returns the names of the specs.
func (l *luaRun) specNames() []string {
	if l == nil {
		return nil
	}
	return l.host.Specs.Names()
}

// declare adds the ids of the definitions to the rest of the project's, and follows the definitions' references.
func (l *luaRun) declare(records *link.Records) {
	if l != nil {
		l.host.Link(records, func(name string) bool { return name == vfxSpec || l.project.loaded().registry.Records.Get(name) != nil })
	}
}

func (l *luaRun) findings() diag.List {
	if l == nil {
		return nil
	}
	return l.host.Findings()
}

// export adds to out, for each spec, a table of its definitions by id. It reports what cannot be exported.
func (l *luaRun) export(out value.Value) diag.List { return l.host.Export(out) }
