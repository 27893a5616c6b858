package tenon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/data"
	"github.com/tenon/tenon/internal/evolve"
	"github.com/tenon/tenon/internal/luahost"
	"github.com/tenon/tenon/internal/parallel"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Diff reports how the project's schemas, Lua specs and ids have changed since an earlier
// version of it. Each finding's related places are the content of this version that it touches.
// A change that breaks something and has no migration is an error.
func (p *Project) Diff(ctx context.Context, before *Project) (*Report, error) {
	var old *version
	var oldErr error
	var reading sync.WaitGroup
	reading.Go(func() { old, oldErr = before.version(ctx, "the earlier version") })
	now, err := p.version(ctx, "the project")
	if reading.Wait(); err != nil || oldErr != nil {
		return nil, cmp.Or(err, oldErr)
	}
	// Against the wrong folder, everything would pass as new.
	if len(old.content) == 0 && len(before.schemaDirs) == 0 && !before.config.Exists {
		return nil, fmt.Errorf("the earlier version has no project in %s", before.options.Root)
	}
	diff := evolve.Compare(old.side(), now.side())
	// A default or a constraint that a change has broken is content too.
	found := p.schemaErrors()
	if !diff.Empty() {
		unread, err := now.showScenes(ctx, diff)
		if err = errors.Join(err, now.showData(ctx, diff), now.showLua(ctx, diff)); err != nil {
			return nil, err
		}
		found = append(found, unread...)
	}
	if found = append(found, diff.Diagnostics()...); p.options.Strict {
		found.Regrade(diag.Warning, diag.Error)
	}
	return &Report{Diagnostics: found.Sorted(), Files: len(now.content)}, nil
}

// schemaErrors returns the errors in the schemas that no migration would mend.
func (p *Project) schemaErrors() diag.List {
	return slices.DeleteFunc(slices.Clone(p.loaded().found), func(d diag.Diagnostic) bool { return d.Severity != diag.Error || d.Code == diag.Renamed })
}

// version is a run of the files that declare and define things, with a list of all the content.
type version struct {
	*run
	content []content
}

func (p *Project) version(ctx context.Context, called string) (*version, error) {
	quiet := *p
	quiet.options.LuaOutput = nil
	f := quiet.newFinder()
	if err := f.add(p.options.Root); err != nil && !errors.Is(err, ErrNothingToCheck) {
		return nil, err
	}
	v := &version{content: slices.Clone(f.sorted())}
	f.files = slices.DeleteFunc(f.files, func(file content) bool { return file.kind != kindData && file.kind != kindVFX && file.kind != kindLua })
	f.checked = f.files
	var err error
	if v.run, err = f.run(ctx, comparing); err != nil {
		return nil, err
	}
	// What cannot be read would seem to have been removed.
	if unread := slices.DeleteFunc(slices.Concat(v.found, p.loaded().found), func(d diag.Diagnostic) bool { return !hidesContent(d) }); len(unread) > 0 {
		return nil, &diag.Failure{Reason: "cannot compare, since " + called + " cannot be read in full", Found: unread.Sorted()}
	}
	return v, nil
}

// ignoreFormerKey spares a comparison the findings that it would not show.
func ignoreFormerKey(diag.Span, string) {}

// hidesContent reports whether a finding means that some of a file was not looked at.
func hidesContent(d diag.Diagnostic) bool {
	return d.Severity == diag.Error && slices.Contains([]diag.Code{diag.Syntax, diag.Limit, diag.Unreadable, diag.UnsafePath, diag.LuaError}, d.Code)
}

func (v *version) side() evolve.Side {
	side := evolve.Side{Schemas: v.loaded().registry, Records: &v.records, IDs: map[evolve.ID]func() diag.Location{}}
	for _, name := range v.lua.specNames() {
		side.Specs.Put(name, v.lua.spec(name))
	}
	for _, result := range v.results {
		for i, id := range result.defines {
			side.IDs[evolve.ID{Record: id.Record, Name: id.ID}] = result.defines[i].Location
		}
	}
	if v.lua != nil {
		v.lua.host.EachDefinition(func(spec, id string, at func() diag.Location) { side.IDs[evolve.ID{Record: spec, Name: id}] = at })
	}
	return side
}

func (v *version) showScenes(ctx context.Context, diff *evolve.Diff) (diag.List, error) {
	var used sync.Map
	unread, err := v.visitScenes(ctx, namesOf(v.content, kindScene), ignoreFormerKey, func(_ int, s *scene.Scene) {
		for _, name := range s.Templates {
			used.Store(name, true)
		}
		diff.Scene(s, "scene")
	})
	for _, name := range namesOf(v.content, kindPrefab) {
		s := v.Scenes().CheckTemplate(name, true)
		if _, isUsed := used.Load(name); slices.ContainsFunc(s.Diagnostics, hidesContent) {
			unread = append(unread, s.Diagnostics...)
		} else if !isUsed {
			diff.Scene(s, "prefab")
		}
	}
	return unread, err
}

func (v *version) showData(ctx context.Context, diff *evolve.Diff) error {
	for _, result := range v.results {
		for i, use := range result.uses {
			diff.Reference(evolve.ID{Record: use.Record, Name: use.ID}, result.uses[i].Location)
		}
	}
	return parallel.Each(ctx, len(v.files), func(reader *syntax.Reader, i int) {
		file := v.files[i]
		if file.kind != kindData {
			return
		}
		name := file.data.Spec.Text()
		spec := v.spec(name)
		if !diff.Concerns(name, spec) {
			return
		}
		root, _, _ := reader.Read(v.fsys, file.name, syntax.FormatOf(file.name))
		data.Find(root, cmp.Or(spec, schema.Table()), file.data).Each(func(record value.Value) { diff.Record(name, spec, record, value.Value.KeyLocation) })
	})
}

// showLua runs the Lua again, since what to look for in its definitions is known only once it has run.
func (v *version) showLua(ctx context.Context, diff *evolve.Diff) error {
	if v.lua == nil {
		return nil
	}
	v.lua.host.EachReference(func(record, id string, at func() diag.Location) {
		diff.Reference(evolve.ID{Record: record, Name: id}, at)
	})
	if !slices.ContainsFunc(v.lua.specNames(), func(name string) bool { return diff.Concerns(name, v.lua.spec(name)) }) {
		return nil
	}
	options := v.luaOptions(namesOf(v.files, kindLua))
	options.Observer = func(name string, record value.Value, locate func(value.Value) diag.Location) {
		diff.Record(name, v.lua.spec(name), record, locate)
	}
	_, err := luahost.Run(ctx, options)
	return err
}
