package tenon

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
)

// Redeclare returns what renaming something takes, given the new text of the schema file that declares the
// rename: for that file and each that uses the name, the text after a migration. It changes nothing.
func (w *Workspace) Redeclare(ctx context.Context, p *Project, file string, text []byte) ([]Revision, error) {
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
	return revisions(w.edited, stored)
}

// Revision is a file's text, with the one that it is to have.
type Revision struct{ Before, After *diag.Source }

func revisions(fsys fs.FS, stored map[string][]byte) (all []Revision, err error) {
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		var r Revision
		if r.Before, err = new(syntax.Reader).Source(fsys, name); err != nil {
			return nil, err
		}
		if r.After, err = new(syntax.Reader).Decode(name, stored[name]); err != nil {
			return nil, err
		}
		all = append(all, r)
	}
	return all, nil
}
