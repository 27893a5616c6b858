package tenon

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/config"
	"github.com/tenon/tenon/internal/data"
	"github.com/tenon/tenon/internal/parallel"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
	"github.com/tenon/tenon/vfx"
)

// Document is a TOML or JSON file with the type that it is meant to have, for an editor to help with.
type Document struct {
	// Root is as much of the file as could be read, and Whole says whether that is all.
	Root  value.Value
	Whole bool
	// Format is the type of Root.
	Format *schema.Type
	// Scene is set for a scene, and for a prefab.
	Scene *scene.Scene
	// IDs has, for each value that is a record's id and each record whose key is one, the sort of record.
	IDs map[value.Value]string
	// Project is the one that the file belongs to.
	Project *Project

	selection *finder
}

// Document returns a file as it is now, or nil if it was no TOML or JSON file of the last check.
func (w *Workspace) Document(name string) *Document {
	for _, f := range w.selections {
		if file, ok := f.find(name); ok {
			return f.document(file)
		}
	}
	for _, f := range w.selections {
		if name == f.name(config.TenonFile) || f.isSchema(name) {
			return f.document(content{name: name, kind: kindSchema})
		}
	}
	return w.loneSettings(name)
}

// Search visits the TOML and JSON files of the last check whose text is wanted, and returns what the visits
// give, in the order of the files. They run on several goroutines, and a Document is valid only during its visit.
func Search[T any](ctx context.Context, w *Workspace, wanted func(text []byte) bool, visit func(*Document) []T) (all []T) {
	for _, f := range w.selections {
		found := make([][]T, len(f.checked))
		// Whoever ended the context needs no answer.
		_ = parallel.Each(ctx, len(found), func(reader *syntax.Reader, i int) {
			if source := f.editable(reader, f.checked[i]); source != nil && wanted(source.Text) {
				d := f.describe(reader, f.checked[i], source)
				if found[i] = visit(d); d.Scene != nil {
					d.Scene.Release()
				}
			}
		})
		all = append(all, slices.Concat(found...)...)
	}
	return all
}

// Known returns the ids of a sort of record in the document's project, as of the last check.
func (d *Document) Known(record string) *diag.Names {
	if ids := d.selection.cache.ids; ids != nil {
		return ids.records.Names(record)
	}
	return diag.NewNames(nil)
}

func (f *finder) document(file content) *Document {
	reader := new(syntax.Reader)
	if source := f.editable(reader, file); source != nil {
		return f.describe(reader, file, source)
	}
	return nil
}

// editable returns the text of a TOML or JSON file that can be read, or else nil.
func (f *finder) editable(reader *syntax.Reader, file content) *diag.Source {
	if ext := strings.ToLower(path.Ext(file.name)); ext == ".lua" || ext == ".zip" {
		return nil
	}
	if source, err := reader.Source(f.fsys, file.name); err == nil {
		return source
	}
	return nil
}

func (f *finder) describe(reader *syntax.Reader, file content, source *diag.Source) *Document {
	d := &Document{Project: f.Project, IDs: map[value.Value]string{}, selection: f}
	if d.Root, _, d.Whole = reader.Parse(source, syntax.FormatOf(file.name)); !d.Root.Exists() {
		// A JSON file with no value yet gets a root, so that it has a source.
		doc := new(value.Doc)
		doc.Reset(source)
		d.Root = doc.New()
	}
	switch {
	case file.kind == kindScene:
		d.Format, d.Scene = f.Scenes().Format(), f.Scenes().Check(d.Root)
	case file.kind == kindPrefab:
		d.Format, d.Scene = f.Scenes().PrefabFormat(), f.Scenes().Template(d.Root)
	case file.kind == kindVFX:
		d.Format, d.IDs[d.Root.Get("id")] = vfx.Format(), vfxSpec
	case file.kind == kindPackage:
		d.Format = pack.Format()
	case file.kind == kindGame:
		d.Format = game.Format()
	case file.kind == kindData:
		d.describeData(file.data)
	case path.Base(file.name) == config.TenonFile:
		d.Format = config.Format()
	default:
		d.Format = scene.SchemaFormat()
	}
	delete(d.IDs, value.Value{})
	return d
}

func (d *Document) describeData(settings *config.Data) {
	r := run{Project: d.Project, ids: cmp.Or(d.selection.cache.ids, new(ids))}
	spec := r.spec(settings.Spec.Text())
	if d.Format = schema.Any(); spec == nil {
		return
	}
	records := data.Find(d.Root, spec, settings)
	d.Format = records.Format()
	for id := range records.IDs() {
		d.IDs[id] = settings.Spec.Text()
	}
}
