package tenon

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/config"
	"github.com/tenon/tenon/internal/link"
	"github.com/tenon/tenon/internal/parallel"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

const vfxSpec = config.VFXSpec

// result is all that is kept of a file once it is checked.
type result struct {
	found         diag.List
	defines, uses []link.Mention
	renames       []link.Rename
	// incomplete names the record whose ids the file may hold, if it could not be read.
	incomplete string
	// templates are the prefab files that a scene uses.
	templates []string
	// exported is the JSON of each record, or the pieces of that of a scene or an effect, in a run that exports.
	exported [][]byte
	// rekeys are the edits for the file's former keys, in a run that migrates.
	rekeys []rekey
	// err says that the file could not be checked.
	err error
}

// purpose is what a run is for, beyond its findings.
type purpose uint8

const (
	checking purpose = iota
	exporting
	migrating
	comparing
)

// run is one check of one project.
type run struct {
	*Project
	purpose purpose
	assets  *link.Assets
	cache   *cache
	*ids

	// files are those selected, and then those that are read only for the ids that they define.
	files    []content
	selected int
	results  []result

	found     diag.List
	fileCount int
}

func (f *finder) run(ctx context.Context, purpose purpose) (*run, error) {
	r := &run{Project: f.Project, purpose: purpose, assets: link.NewAssets(f.fsys, f.options.Root), files: f.sorted(), cache: f.cache}
	r.selected, r.found = len(r.files), slices.Concat(f.config.Warnings, f.found)
	switch {
	case f.whole:
		r.found = append(r.found, f.unmatched()...)
	case f.checked != nil:
		r.files = f.checked
	case r.needsOthers():
		r.addDefiners()
	}
	f.checked = r.files
	if err := r.startLua(ctx); err != nil {
		return nil, err
	}
	r.checkSpecs()
	if err := r.checkFiles(ctx); err != nil {
		return nil, err
	}
	r.checkTemplates()
	r.checkSchemas()
	r.link()
	if r.options.Strict {
		r.found.Regrade(diag.Warning, diag.Error)
	}
	return r, nil
}

func (r *run) usesSchemas() bool {
	return hasKind(r.files[:r.selected], kindSchema, kindScene, kindPrefab, kindData)
}

// needsOthers reports whether what is selected may use, or clash with, an id from elsewhere in the project.
func (r *run) needsOthers() bool {
	if hasKind(r.files, kindData) || (hasKind(r.files, kindLua) && len(r.config.Lua)+len(r.config.Data) > 0) {
		return true
	}
	if hasKind(r.files, kindVFX) {
		return r.config.Exists
	}
	return r.usesSchemas() && len(r.loaded().registry.Targets) > 0
}

func (r *run) addDefiners() {
	selected := make(map[string]bool, len(r.files))
	for _, file := range r.files {
		selected[file.name] = true
	}
	// What the selection does not name must not run just because a preset is given.
	project := *r.Project
	project.options.Preset = ""
	all := project.newFinder()
	all.folder(r.options.Root, ".", true)
	all.followLinks()
	for _, file := range all.sorted() {
		if (file.kind == kindData || file.kind == kindVFX || file.kind == kindLua) && !selected[file.name] {
			r.files = append(r.files, file)
		}
	}
}

// checkFiles checks the files that the cache has no result for.
func (r *run) checkFiles(ctx context.Context) error {
	var stale []int
	r.results = make([]result, len(r.files))
	for i, file := range r.files {
		var cached bool
		if r.results[i], cached = r.cache.results[file.name]; !cached {
			stale = append(stale, i)
		}
	}
	err := parallel.Each(ctx, len(stale), func(reader *syntax.Reader, i int) {
		r.results[stale[i]] = r.checkFile(ctx, reader, r.files[stale[i]])
	})
	for _, i := range stale {
		err, r.cache.results[r.files[i].name] = cmp.Or(err, r.results[i].err), r.results[i]
	}
	return err
}

func (r *run) startLua(ctx context.Context) (err error) {
	if r.ids = r.cache.ids; r.ids != nil {
		return nil
	}
	r.ids = new(ids)
	if files := namesOf(r.files, kindLua); len(files) > 0 || r.options.Preset != "" || r.config.Preset.Exists() {
		slices.Sort(files)
		r.lua, err = r.runLua(ctx, files)
	}
	return err
}

// checkTemplates checks, once each, the prefabs that were selected and those that the scenes use.
func (r *run) checkTemplates() {
	used := map[string]bool{}
	for _, name := range namesOf(r.files, kindPrefab) {
		used[name] = false
	}
	r.fileCount -= len(used)
	for i := range r.results {
		for _, name := range r.results[i].templates {
			used[name] = true
		}
	}
	r.fileCount += len(used)
	for _, name := range slices.Sorted(maps.Keys(used)) {
		use := templateUse{name, used[name]}
		if _, cached := r.cache.templates[use]; !cached {
			s := r.Scenes().CheckTemplate(name, use.used)
			r.cache.templates[use] = result{found: s.Diagnostics, uses: r.usesIn(s, nil)}
		}
		r.results = append(r.results, r.cache.templates[use])
	}
}

func (r *run) checkSchemas() {
	r.fileCount += r.selected - len(namesOf(r.files, kindSchema))
	if !r.usesSchemas() {
		return
	}
	loaded := r.loaded()
	r.fileCount += len(loaded.registry.Files)
	out := result{found: slices.Clone(loaded.found)}
	follow := r.follower(&out, nil)
	for _, ref := range loaded.registry.Links {
		follow(ref.Link, ref.Value)
	}
	for _, target := range loaded.registry.Targets {
		if target.Text() != vfxSpec && r.spec(target.Text()) == nil {
			out.found.Add(r.unknownSpec(target))
			r.records.MarkIncomplete(target.Text())
		}
	}
	r.results = append(r.results, out)
}

// follower returns what follows the links of a file into its result. doc is nil for a tree that stays in memory.
func (r *run) follower(out *result, doc func() *value.Doc) func(*schema.Link, value.Value) {
	return func(l *schema.Link, v value.Value) {
		switch l.Kind {
		case schema.ToAsset:
			if d, missing := r.assets.Check(l.Target, v); missing {
				out.found.Add(d)
			}
		case schema.ToRecord:
			out.uses = append(out.uses, link.Mentioned(l.Target, v, doc))
		case schema.ToEntity:
		}
	}
}
