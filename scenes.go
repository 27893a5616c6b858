package tenon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/parallel"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
)

// SceneFiles lists the project's scenes, or those under the paths.
func (p *Project) SceneFiles(paths ...string) ([]string, error) {
	selections, err := p.selectPaths(paths)
	if errors.Is(err, ErrNothingToCheck) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return namesOf(selections[0].sorted(), kindScene), nil
}

// VisitScenes calls visit, from several goroutines, with each scene that can be
// parsed and the index of its name. A scene is valid only during its visit.
// It returns the faults of the files that could not be parsed.
func (p *Project) VisitScenes(ctx context.Context, names []string, visit func(int, *scene.Scene)) (diag.List, error) {
	return p.visitScenes(ctx, names, nil, visit)
}

func (p *Project) visitScenes(ctx context.Context, names []string, rekey schema.Rekey, visit func(int, *scene.Scene)) (diag.List, error) {
	failures := make([]diag.List, len(names))
	err := parallel.Each(ctx, len(names), func(reader *syntax.Reader, i int) {
		root, found, ok := reader.Read(p.fsys, names[i], syntax.TOML)
		if failures[i] = found; ok {
			s := p.Scenes().CheckRekeying(root, rekey)
			visit(i, s)
			s.Release()
		}
	})
	return slices.Concat(failures...), err
}

// EditScene returns the change that an edit makes to a scene's file, and the
// findings that the scene has after it and did not have before. It is for the
// caller to refuse a change that adds errors. The error is from plan, or for a file that cannot be parsed.
func (p *Project) EditScene(ctx context.Context, name string, plan func(*scene.Scene) (*scene.Edit, error)) (Change, diag.List, error) {
	reader := new(syntax.Reader)
	root, found, ok := reader.Read(p.fsys, name, syntax.TOML)
	if !ok {
		return Change{}, nil, &diag.Failure{Reason: "cannot edit a file that does not parse", Found: found}
	}
	lower := strings.ToLower(name)
	if strings.HasSuffix(lower, scene.PrefabSuffix) {
		return Change{}, nil, fmt.Errorf("%s is a prefab, and a change to it reaches every scene that uses it: edit it by hand, then run `tenon check`", name)
	} else if !strings.HasSuffix(lower, scene.Suffix) && !root.Get("scene").Exists() && !root.Get("entities").Exists() {
		return Change{}, nil, fmt.Errorf("%s is not a scene", name)
	}
	before := p.Scenes().Check(root)
	edit, err := plan(before)
	if err != nil {
		return Change{}, nil, err
	}
	after, added, err := edit.Apply()
	if err != nil {
		return Change{}, nil, err
	}
	change := Change{Name: name, Before: reader.Raw()}
	if change.After, err = syntax.Encode(after.Root.Doc().Source().Text, change.Before); err != nil {
		return Change{}, nil, err
	}
	broken, err := p.brokenLinks(ctx, change, newLinks(before, after))
	if added = append(added, broken...); p.options.Strict {
		added.Regrade(diag.Warning, diag.Error)
	}
	return change, added.Sorted(), err
}

// newLinks returns the references to records that an edit has brought in.
func newLinks(before, after *scene.Scene) []schema.Reference {
	identity := func(ref schema.Reference) string { return ref.Link.Target + " " + ref.Value.String() }
	old := map[string]int{}
	for _, ref := range before.RecordLinks {
		old[identity(ref)]++
	}
	for _, ref := range after.RecordLinks {
		old[identity(ref)]--
	}
	return slices.DeleteFunc(slices.Clone(after.RecordLinks), func(ref schema.Reference) bool { return old[identity(ref)] >= 0 })
}

// brokenLinks asks the whole project, since a scene alone cannot know which ids there are.
func (p *Project) brokenLinks(ctx context.Context, change Change, links []schema.Reference) (diag.List, error) {
	if len(links) == 0 {
		return nil, nil
	}
	edited := *p
	files := newOverlay(p.fsys)
	files.files[change.Name], edited.fsys = change.After, files
	f := edited.newFinder()
	f.files = []content{{name: change.Name, kind: kindScene}}
	r, err := f.run(ctx, checking)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(r.found, func(d diag.Diagnostic) bool {
		return d.Code != diag.UnknownReference || !slices.ContainsFunc(links, func(ref schema.Reference) bool { return ref.Value.Path() == d.Path })
	}), nil
}
