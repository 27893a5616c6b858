package tenon

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/internal/config"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/scene"
)

// Workspace is [Check] for content that keeps changing, on disk or in an editor.
// Each check redoes only what the changes since the last one affect, and gives
// what a fresh check would. It is for one goroutine at a time.
type Workspace struct {
	edited  *overlay
	files   *recorder
	options Options
	paths   []string
	// selections is nil when everything is to be found and checked afresh.
	selections []*finder
}

// cache is what a project's last check found out, less what has changed since.
type cache struct {
	results   map[string]result
	templates map[templateUse]result
	// ids is nil once a file that defines ids has changed.
	ids *ids
	// byName and bundles, which are the packages and games, spare each of many changes a walk through every file.
	byName  map[string]content
	bundles []content
}

type templateUse struct {
	name string
	used bool
}

func newCache() *cache {
	return &cache{results: map[string]result{}, templates: map[templateUse]result{}}
}

// NewWorkspace returns a Workspace for the paths, as Check takes them. watch, if
// not nil, is called with each folder before it is first read: tell [Workspace.Changed] of what happens in it from then on.
func NewWorkspace(fsys fs.FS, options Options, watch func(dir string), paths ...string) *Workspace {
	edited := newOverlay(fsys)
	w := &Workspace{edited: edited, files: &recorder{Forwarded: fspath.Forwarded{FS: edited}, watch: watch}, options: options, paths: paths}
	w.files.forget()
	return w
}

// Edit gives a file a text that is not saved. The file need not exist. The text must not be changed later.
// Like Changed, it reports whether the next check may differ.
func (w *Workspace) Edit(name string, text []byte) bool {
	if _, known := w.edited.files[name]; !known && !fspath.Exists(w.edited.FS, path.Dir(name)) {
		w.Reset()
	}
	w.edited.files[name] = text
	return w.Changed(name) || w.selections == nil
}

// Revert goes back to the text that is saved.
func (w *Workspace) Revert(name string) bool {
	if delete(w.edited.files, name); !fspath.Exists(w.edited.FS, path.Dir(name)) {
		w.Reset()
	}
	return w.Changed(name) || w.selections == nil
}

// Changed says that a file or folder was written, made or removed. It reports whether the next check may differ.
func (w *Workspace) Changed(name string) bool {
	if w.files.reshaped(name) {
		w.selections = nil
		return true
	}
	if !w.files.opened[name] {
		return false
	}
	// A project inside another may share its schemas, or its prefabs.
	if slices.ContainsFunc(w.selections, func(f *finder) bool { return f.isSchema(name) }) {
		w.selections = nil
	}
	placed := false
	for _, f := range w.selections {
		placed = f.forget(name) || placed
	}
	if !placed {
		w.selections = nil
	}
	return true
}

// Reset forgets everything, for when changes may have been missed.
func (w *Workspace) Reset() { w.selections = nil }

// Check returns the findings as they are now.
func (w *Workspace) Check(ctx context.Context) (report *Report, err error) {
	if w.selections == nil {
		w.files.forget()
		if w.selections, err = selectAround(w.files, w.options, w.paths); err != nil {
			w.selections = nil
			return nil, err
		}
	}
	if report, err = checkAll(ctx, w.selections); err != nil {
		w.selections = nil
	}
	return report, err
}

// loneSettings returns a tenon.toml whose project did not open, as none does while that file is half-typed.
func (w *Workspace) loneSettings(name string) *Document {
	if w.selections != nil || path.Base(name) != config.TenonFile || !w.files.opened[name] {
		return nil
	}
	files := newOverlay(w.edited)
	files.files[name] = nil
	p, err := Open(files, Options{Root: path.Dir(name)})
	if err != nil {
		return nil
	}
	delete(files.files, name)
	return p.newFinder().document(content{name: name, kind: kindSchema})
}

// Prefabs returns the prefab files of the document's project, as of the last check.
func (d *Document) Prefabs() []string { return namesOf(d.selection.checked, kindPrefab) }

// forget drops what was worked out from a file's text, and reports whether it knows what that is.
func (f *finder) forget(name string) (known bool) {
	file, _ := f.find(name)
	switch lower := strings.ToLower(name); {
	case file.kind == kindScene || file.kind == kindGame:
		delete(f.cache.results, name)
		return true
	case strings.HasSuffix(lower, scene.PrefabSuffix):
		f.Scenes().Forget(name)
		maps.DeleteFunc(f.cache.templates, func(use templateUse, _ result) bool { return use.name == name })
		maps.DeleteFunc(f.cache.results, func(_ string, r result) bool { return slices.Contains(r.templates, name) })
		return true
	case file.kind == kindData || file.kind == kindVFX:
		delete(f.cache.results, name)
		f.cache.ids, known = nil, true
	case path.Ext(lower) == ".lua":
		// Which specs and which data a Lua file has a say in is known only by running it.
		f.forgetAll(func(other content) bool {
			return other.kind == kindData && f.loaded().registry.Records.Get(other.data.Spec.Text()) == nil
		})
		f.cache.ids, known = nil, true
	}
	for _, other := range f.cache.bundles {
		inside := other.kind == kindPackage && (other.name == name || fspath.Within(f.fsys, path.Dir(other.name), name))
		// A game may use any file as an asset.
		if known = known || (inside && !config.IsSettings(name)); inside || other.kind == kindGame {
			delete(f.cache.results, other.name)
		}
	}
	return known
}

func (f *finder) forgetAll(affected func(content) bool) {
	for _, file := range f.checked {
		if affected(file) {
			delete(f.cache.results, file.name)
		}
	}
}

// find returns a file of the last check.
func (f *finder) find(name string) (content, bool) {
	if f.cache.byName == nil && f.checked != nil {
		f.cache.byName = make(map[string]content, len(f.checked))
		for _, file := range f.checked {
			if f.cache.byName[file.name] = file; file.kind == kindPackage || file.kind == kindGame {
				f.cache.bundles = append(f.cache.bundles, file)
			}
		}
	}
	file, ok := f.cache.byName[name]
	return file, ok
}
