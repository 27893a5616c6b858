package tenon

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/data"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/large"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/value"
	"github.com/tenon/tenon/vfx"
)

// ExportVersion is the version of the layout that Export writes.
const ExportVersion = 1

// Export returns the project's content, or that of the paths, as one JSON
// document that any engine can load: prefabs expanded and defaults filled. The
// same content gives the same bytes. Content with errors is refused with a [*diag.Failure].
func (p *Project) Export(ctx context.Context, paths ...string) ([]byte, error) {
	selections, err := p.selectPaths(paths)
	if err != nil {
		return nil, err
	}
	// A project inside this one has an export of its own.
	if len(selections[0].files) == 0 && len(selections) > 1 {
		return nil, errors.New("these are separate projects; export one at a time, such as " + selections[1].Root())
	}
	r, err := selections[0].run(ctx, exporting)
	if err != nil {
		return nil, err
	}
	var text []byte
	if !r.found.HasErrors() {
		text = r.export()
	}
	if r.found.HasErrors() {
		return nil, &diag.Failure{Reason: "content with errors cannot be exported", Found: r.found.Sorted()}
	}
	return text, nil
}

const exportPieceSize = 1 << 20

// exportLayout returns the layout of a value that lies so deep in the export.
func exportLayout(depth int) value.Layout {
	layout := value.Layout{Newline: "\n", Indent: "  "}
	for range depth {
		layout = layout.Inner()
	}
	return layout
}

// exportScratch is where a worker resolves and writes one entity or record after another.
// Whole files are never resolved, since their defaults can make them many times larger.
type exportScratch struct {
	doc  value.Doc
	text []byte
}

var exportScratches = sync.Pool{New: func() any { return new(exportScratch) }}

func (out *result) exportScene(s *scene.Scene) {
	scratch, _ := exportScratches.Get().(*exportScratch)
	defer exportScratches.Put(scratch)
	tables, entities := value.Stream{Layout: exportLayout(2)}, value.Stream{Layout: exportLayout(3)}
	text := scratch.text[:0]
	for _, name := range s.TableNames() {
		text = out.appendJSON(tables.Next(text, name), s.Table(name), tables.Inner(), s.Root.Get(name))
	}
	text = tables.Next(text, "entities")
	for _, e := range s.Entities {
		scratch.doc.Reset(s.Root.Doc().Source())
		text = out.appendJSON(entities.Next(text, e.Name), e.ResolveInto(scratch.doc.New()), entities.Inner(), e.Table)
		// A long scene is kept in pieces, so that it is never copied to make room.
		if len(text) > exportPieceSize {
			out.exported, text = append(out.exported, bytes.Clone(text)), text[:0]
		}
	}
	scratch.text = tables.End(entities.End(text))
	out.exported = append(out.exported, bytes.Clone(scratch.text))
}

func (out *result) exportRecords(records data.Records) {
	scratch, _ := exportScratches.Get().(*exportScratch)
	defer exportScratches.Put(scratch)
	records.EachResolved(&scratch.doc, func(written, resolved value.Value) {
		scratch.text = out.appendJSON(scratch.text[:0], resolved, exportLayout(3), written)
		out.exported = append(out.exported, bytes.Clone(scratch.text))
	})
}

func (out *result) exportEffect(root value.Value) {
	resolved, found := vfx.Resolve(root)
	out.found = append(out.found, found...)
	out.exported = [][]byte{out.appendJSON(make([]byte, 0, len(root.Raw())), resolved, exportLayout(2), root)}
}

// appendJSON reports nan and inf, which can stand where no schema asks for a number, at the value that v was resolved from.
func (out *result) appendJSON(text []byte, v value.Value, layout value.Layout, written value.Value) []byte {
	text, err := v.AppendJSON(text, layout)
	if err != nil {
		out.refuseNonFinite(v, written)
	}
	return text
}

func (out *result) refuseNonFinite(v, written value.Value) {
	if v.Kind() == value.Float && !v.IsFinite() {
		d := written.KeyErrorf(diag.BadValue, "%v", &value.NotJSONError{Value: v})
		if d.Path = strings.Trim(d.Path+"."+v.Path(), "."); v.Doc() == written.Doc() {
			d.Location, d.Path = v.Location(), v.Path()
		}
		out.found.Add(d)
	}
	for member := range v.Members() {
		out.refuseNonFinite(member, written)
	}
}

// exportWriter gathers an export's pieces, with the punctuation between them.
type exportWriter struct{ pieces [][]byte }

func (w *exportWriter) add(pieces ...[]byte) { w.pieces = append(w.pieces, pieces...) }

func (w *exportWriter) joined() []byte {
	size := 0
	for _, piece := range w.pieces {
		size += len(piece)
	}
	text := large.Make[byte](0, size)
	for _, piece := range w.pieces {
		text = append(text, piece...)
	}
	return text
}

func (r *run) export() []byte {
	var w exportWriter
	top := value.Stream{Layout: exportLayout(0)}
	w.add(strconv.AppendInt(top.Next(nil, "format"), ExportVersion, 10))
	w.add(top.Next(nil, "scenes"))
	r.exportFiles(&w, kindScene, func(i int) string { return fspath.Rel(r.fsys, r.options.Root, r.files[i].name) })
	w.add(top.Next(nil, "data"))
	r.exportData(&w)
	w.add(top.Next(nil, vfxSpec))
	r.exportFiles(&w, kindVFX, func(i int) string { return r.results[i].defines[0].ID })

	definitions := value.NewTable()
	if hasKind(r.files[:r.selected], kindLua) {
		r.found = slices.Concat(r.found, r.lua.export(definitions))
	}
	const bytesPerValue = 32 // A guess, which saves growing a large text many times.
	text, err := definitions.AppendJSON(make([]byte, 0, bytesPerValue*definitions.Doc().Len()), top.Inner())
	if err != nil && !r.found.HasErrors() {
		r.found.Add(diag.Errorf(diag.BadValue, diag.InFile(r.options.Root), "%v", err))
	}
	w.add(top.Next(nil, "definitions"), text, top.End(nil), []byte("\n"))
	return w.joined()
}

// exportFiles writes a table with a member for each file of a kind.
func (r *run) exportFiles(w *exportWriter, wanted kind, keyOf func(file int) string) {
	files := value.Stream{Layout: exportLayout(1)}
	for i, file := range r.files[:r.selected] {
		if file.kind == wanted {
			w.add(files.Next(nil, keyOf(i)))
			w.add(r.results[i].exported...)
		}
	}
	w.add(files.End(nil))
}

// exportData writes a table with a list of records for each spec.
func (r *run) exportData(w *exportWriter) {
	var names []string
	records := map[string][][]byte{}
	for i, file := range r.files[:r.selected] {
		if file.kind == kindData {
			name := file.data.Spec.Text()
			if _, seen := records[name]; !seen {
				names = append(names, name)
			}
			records[name] = append(records[name], r.results[i].exported...)
		}
	}
	specs := value.Stream{Layout: exportLayout(1)}
	for _, name := range names {
		w.add(specs.Next(nil, name))
		list := value.Stream{Layout: specs.Inner(), List: true}
		for _, record := range records[name] {
			w.add(list.Next(nil, ""), record)
		}
		w.add(list.End(nil))
	}
	w.add(specs.End(nil))
}
