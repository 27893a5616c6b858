package tenon

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/parallel"
	"github.com/tenon/tenon/internal/syntax"
)

// Redeclare returns the edits that renaming something takes, given the new text of the schema file that declares
// the rename: to that file, and to each that uses the name. It changes nothing.
func (w *Workspace) Redeclare(ctx context.Context, p *Project, file string, text []byte) ([]diag.Edit, error) {
	edited := newOverlay(w.edited)
	edited.files[file] = text
	options := p.given
	options.LuaOutput = nil
	after, err := Open(edited, options)
	if err != nil {
		return nil, err
	}
	if found := after.schemaErrors(); len(found) > len(p.schemaErrors()) {
		return nil, &diag.Failure{Reason: "this would add errors", Found: found}
	}
	selections, err := after.selectPaths(nil)
	if err != nil {
		return nil, err
	}
	migration, err := migrate(ctx, selections, false)
	if err != nil {
		return nil, err
	}
	stored := map[string][]byte{file: text}
	for _, change := range migration.Changes {
		stored[change.Name] = change.After
	}
	names := slices.Sorted(maps.Keys(stored))
	edits, failures := make([][]diag.Edit, len(names)), make([]error, len(names))
	err = parallel.Each(ctx, len(names), func(readers *[2]syntax.Reader, i int) {
		before, unread := readers[0].Source(w.edited, names[i])
		after, undecoded := readers[1].Decode(names[i], stored[names[i]])
		if failures[i] = cmp.Or(unread, undecoded); failures[i] == nil {
			edits[i] = lineEdits(before, after)
		}
	})
	return slices.Concat(edits...), cmp.Or(err, cmp.Or(failures...))
}

func lineEdits(before, after *diag.Source) (edits []diag.Edit) {
	for _, edit := range udiff.Lines(string(before.Text), string(after.Text)) {
		edits = append(edits, diag.Edit{Location: before.Locate(diag.Span{Start: edit.Start, End: edit.End}), NewText: strings.Clone(edit.New)})
	}
	return edits
}
