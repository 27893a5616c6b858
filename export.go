package tenon

import (
	"context"
	"errors"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/value"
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

func (r *run) export() []byte {
	out := value.NewTable()
	out.Add("format").SetInt(ExportVersion)
	section := func(name string) value.Value { return out.Add(name).SetKind(value.Table) }
	scenes, data, effects, definitions := section("scenes"), section("data"), section(vfxSpec), section("definitions")
	for i, file := range r.files[:r.selected] {
		switch resolved := r.results[i].resolved; file.kind {
		case kindScene:
			r.checkExportable(file, resolved)
			scenes.Add(fspath.Rel(r.fsys, r.options.Root, file.name)).Set(resolved)
		case kindVFX:
			r.checkExportable(file, resolved)
			effects.Add(resolved.Get("id").Text()).Set(resolved)
		case kindData:
			r.checkExportable(file, resolved)
			list := data.Get(file.data.Spec.Text())
			if !list.Exists() {
				list = data.Add(file.data.Spec.Text()).SetKind(value.List)
			}
			for record := range resolved.Members() {
				list.Append().Set(record)
			}
		default:
		}
	}
	if hasKind(r.files[:r.selected], kindLua) {
		r.found = slices.Concat(r.found, r.lua.export(definitions))
	}
	const bytesPerValue = 32 // A guess, which saves growing a large text many times.
	text, err := out.AppendJSON(make([]byte, 0, bytesPerValue*out.Doc().Len()), value.Layout{Newline: "\n", Indent: "  "})
	if err != nil && !r.found.HasErrors() {
		r.found.Add(diag.Errorf(diag.BadValue, diag.InFile(r.options.Root), "%v", err))
	}
	return append(text, '\n')
}

// checkExportable reports nan and inf, which can stand where no schema asks for a number.
func (r *run) checkExportable(file content, v value.Value) {
	if v.Kind() == value.Float && !v.IsFinite() {
		r.found.Add(diag.Errorf(diag.BadValue, diag.InFile(file.name), "%v", &value.NotJSONError{Value: v}))
	}
	for member := range v.Members() {
		r.checkExportable(file, member)
	}
}
