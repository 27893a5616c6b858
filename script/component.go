package script

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/toolchain"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// component is one version of a component, with the VM that its copies share.
type component struct {
	pkg       *pack.Package
	sourceMap *toolchain.SourceMap
	// process is nil once the VM has ended.
	process *process
	// lost says that it ended without giving the last state of its objects.
	lost bool
}

func startComponent(ctx context.Context, pkg *pack.Package) (c *component, err error) {
	c = &component{pkg: pkg}
	code := ""
	if script := pkg.Script; script != nil {
		if code = script.JavaScript; code == "" {
			return nil, fmt.Errorf("the script of %s is not compiled: it must pass pack.Check first", value.Quote(pkg.Name))
		}
		c.sourceMap = toolchain.ReadSourceMap(script.Source, script.SourceMap)
	}
	c.process, err = startProcess(ctx, code)
	return c, err
}

func (c *component) stop() {
	if c.process != nil {
		c.process.stop()
		c.process = nil
	}
}

func (c *component) locate(f fault) diag.Location {
	if c.sourceMap == nil {
		return diag.InFile(c.pkg.Manifest.Location().File)
	}
	unknown := diag.InFile(c.pkg.Script.Source.Name)
	for _, p := range f.Positions {
		if at := c.sourceMap.Locate(p.Line, p.Column); at != unknown {
			return at
		}
	}
	return unknown
}

func loadCommand(pkg *pack.Package, seed int64) (command, error) {
	data := &componentData{Textures: []string{}, Skeletons: map[string]skeletonNames{}, Exposed: []string{}}
	for _, object := range pack.Objects(pkg.Root) {
		state, err := withoutChildren(object)
		if err != nil {
			return command{}, err
		}
		data.Objects = append(data.Objects, state)
	}
	for _, alias := range pkg.Aliases(pack.TextureAlias) {
		data.Textures = append(data.Textures, alias.Name)
	}
	for _, alias := range pkg.Aliases(pack.SkeletonAlias) {
		if spine := alias.Asset.Spine; spine != nil && !spine.Binary {
			data.Skeletons[alias.Name] = skeletonNames{append([]string{}, spine.Animations...), append([]string{}, spine.Skins...)}
		}
	}
	for _, exposed := range pkg.Exposed {
		data.Exposed = append(data.Exposed, exposed.Key())
	}
	return command{Do: "load", Component: data, Seed: strconv.FormatInt(seed, 10)}, nil
}

func withoutChildren(object value.Value) (json.RawMessage, error) {
	state := value.NewTable()
	for member := range object.Members() {
		if key := member.Key(); key != "children" && key != "slots" {
			state.Add(key).Set(member)
		}
	}
	return state.MarshalJSON()
}
