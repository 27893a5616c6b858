package tenon

import (
	"context"
	"fmt"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/data"
	"github.com/tenon/tenon/internal/gen"
)

// Generate writes the project's schemas and specs for a target: go, ts, csharp,
// lua, jsonschema or docs. It returns each file's text by its usual name. pkg
// names the Go package or C# namespace, and may be "". Schemas with errors are refused with a [*diag.Failure].
func (p *Project) Generate(ctx context.Context, target, pkg string) (map[string][]byte, error) {
	i := slices.IndexFunc(gen.Targets(), func(t gen.Target) bool { return t.Name == target })
	if i < 0 {
		return nil, fmt.Errorf("there is no target %q", target)
	}
	lua, err := p.runAllLua(ctx)
	if err != nil {
		return nil, err
	}
	r := run{Project: p, ids: &ids{lua: lua}}
	registry, found := p.Schemas()
	// A definition that is at fault changes no type.
	found = append(found, slices.DeleteFunc(lua.findings().Sorted(), func(d diag.Diagnostic) bool { return !stopsLua(d) })...)
	src := gen.Source{Schemas: registry, Scenes: p.Scenes(), Specs: lua.host.Declared(), Package: pkg}
	for _, table := range p.config.Data {
		name, layout := table.Spec.Text(), data.Layout{At: table.At, Holds: table.Holds}
		switch at := slices.IndexFunc(src.Data, func(d gen.Data) bool { return d.Name == name }); {
		case name == vfxSpec:
		case r.spec(name) == nil:
			found.Add(r.unknownSpec(table.Spec))
		case at < 0:
			src.Data = append(src.Data, gen.Data{Name: name, Type: r.spec(name), Layouts: []data.Layout{layout}})
		default:
			src.Data[at].Layouts = append(src.Data[at].Layouts, layout)
		}
	}
	if found.HasErrors() {
		return nil, &diag.Failure{Reason: "nothing can be generated from schemas with errors", Found: found.Sorted()}
	}
	files, err := gen.Targets()[i].Generate(src)
	texts := map[string][]byte{}
	for _, file := range files {
		texts[file.Name] = []byte(file.Text)
	}
	return texts, err
}
