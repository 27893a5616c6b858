package tenon

import (
	"context"
	"errors"
	"path"
	"strings"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/data"
	"github.com/tenon/tenon/internal/link"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
	"github.com/tenon/tenon/vfx"
)

func (r *run) checkFile(ctx context.Context, reader *syntax.Reader, file content) result {
	switch file.kind {
	case kindScene:
		return r.checkScene(reader, file.name)
	case kindVFX:
		return r.checkVFX(reader, file.name)
	case kindData:
		return r.checkData(reader, file)
	case kindPackage:
		found, err := r.checkPackage(ctx, file.name)
		return result{found: found, err: err}
	case kindGame:
		found, err := r.checkGame(ctx, file.name)
		return result{found: found, err: err}
	default:
		return result{}
	}
}

// reread returns a function that gives a file's tree again, for the few ids that turn out to be at fault.
func (r *run) reread(name string, format syntax.Format) func() *value.Doc {
	return sync.OnceValue(func() *value.Doc {
		root, _, _ := new(syntax.Reader).Read(r.fsys, name, format)
		return root.Doc()
	})
}

func (r *run) checkScene(reader *syntax.Reader, name string) result {
	root, found, ok := reader.Read(r.fsys, name, syntax.TOML)
	if !ok {
		return result{found: found}
	}
	rekeys, collect := r.rekeysOf(root)
	s := r.Scenes().CheckRekeying(root, collect)
	defer s.Release()
	out := result{found: s.Diagnostics, rekeys: *rekeys, templates: s.Templates, uses: r.usesIn(s, r.reread(name, syntax.TOML))}
	if r.purpose == exporting && !out.found.HasErrors() {
		out.exportScene(s)
	}
	return out
}

func (r *run) usesIn(s *scene.Scene, own func() *value.Doc) (uses []link.Mention) {
	for _, ref := range s.RecordLinks {
		doc := own
		if ref.Value.KeyOf().Or(ref.Value).Doc() != s.Root.Doc() {
			doc = nil
		}
		uses = append(uses, link.Mentioned(ref.Link.Target, ref.Value, doc))
	}
	return uses
}

func (r *run) checkVFX(reader *syntax.Reader, name string) result {
	root, found, ok := reader.Read(r.fsys, name, syntax.JSON)
	if !ok {
		return result{found: found, incomplete: vfxSpec}
	}
	out := result{found: vfx.CheckTree(root, found)}
	if id := root.Get("id"); id.Text() != "" {
		out.defines = []link.Mention{link.Mentioned(vfxSpec, id, r.reread(name, syntax.JSON))}
	}
	if r.purpose == exporting && !out.found.HasErrors() {
		out.exportEffect(root)
	}
	return out
}

func (r *run) checkData(reader *syntax.Reader, file content) (out result) {
	name, format := file.data.Spec.Text(), syntax.FormatOf(file.name)
	root, found, ok := reader.Read(r.fsys, file.name, format)
	spec := r.spec(name)
	if !ok || spec == nil {
		return result{found: found, incomplete: name}
	}
	doc := r.reread(file.name, format)
	validator := schema.Validator{Found: found, Follow: r.follower(&out, doc)}
	records := data.Find(root, spec, file.data)
	rekeys, collect := r.rekeysOf(root)
	if records.Rekey = collect; !records.Check(&validator) {
		out.incomplete = name
	}
	out.rekeys = *rekeys
	for id := range records.IDs() {
		out.defines = append(out.defines, link.Mentioned(name, id, doc))
	}
	records.FormerIDs(func(former value.Value, now string) {
		out.renames = append(out.renames, link.Rename{Former: link.Mentioned(name, former, doc), Now: strings.Clone(now)})
	})
	if out.found = append(out.found, validator.Found...); r.purpose == exporting && !out.found.HasErrors() {
		out.exportRecords(records)
	}
	return out
}

// checkPackage checks the package of a component.json, or a zip. It is called from several goroutines.
// The error is for a check that could not be made, as when the TypeScript compiler cannot be installed.
func (p *Project) checkPackage(ctx context.Context, name string) (diag.List, error) {
	pkg, found, err := pack.Load(ctx, p.fsys, name, pack.Options{Progress: p.options.Progress})
	return found, errors.Join(err, pkg.Close())
}

// checkGame checks a game with the versions that it pins and its assets. It is called from several goroutines.
func (p *Project) checkGame(ctx context.Context, name string) (diag.List, error) {
	source, err := new(syntax.Reader).Source(p.fsys, name)
	if err != nil {
		return diag.List{syntax.Unreadable(name, err)}, nil
	}
	folder := game.NewFolder(p.fsys, path.Dir(name))
	_, found, err := game.Open(ctx, name, source.Text, folder)
	return found, errors.Join(err, folder.Close())
}
