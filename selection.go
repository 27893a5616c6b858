package tenon

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/tenon/tenon/internal/config"
	"github.com/tenon/tenon/internal/fspath"
)

// selectAround sorts paths by the project that each belongs to, and lists their content.
func selectAround(fsys fs.FS, options Options, paths []string) (selections []*finder, err error) {
	if len(paths) == 0 {
		paths = []string{cmp.Or(options.Root, config.FindRoot(fsys, "."))}
	}
	var roots []string
	byRoot, rootOfFolder := map[string][]string{}, map[string]string{}
	for _, name := range paths {
		name = path.Clean(name)
		// A commit hook names thousands of files in a few folders.
		folder := name
		if !fspath.IsDir(fsys, name) {
			folder = path.Dir(name)
		}
		if rootOfFolder[folder] == "" {
			if rootOfFolder[folder], err = rootAround(fsys, name); err != nil {
				return nil, err
			}
		}
		root := cmp.Or(options.Root, rootOfFolder[folder])
		if byRoot[root] == nil {
			roots = append(roots, root)
		}
		byRoot[root] = append(byRoot[root], name)
	}
	return selectIn(fsys, options, roots, byRoot)
}

func selectIn(fsys fs.FS, options Options, roots []string, paths map[string][]string) (selections []*finder, err error) {
	for _, options.Root = range roots {
		p, err := Open(fsys, options)
		if err != nil {
			return nil, err
		}
		more, err := p.selectPaths(paths[options.Root])
		// A project that was only come across may be empty.
		if err != nil && (paths != nil || !errors.Is(err, ErrNothingToCheck)) {
			return nil, err
		}
		selections = append(selections, more...)
	}
	return selections, nil
}

// selectPaths lists the content under paths: this project's first, then that of the projects inside it.
func (p *Project) selectPaths(paths []string) ([]*finder, error) {
	if len(paths) == 0 {
		paths = []string{p.options.Root}
	}
	f := p.newFinder()
	for _, name := range paths {
		if err := f.add(path.Clean(name)); err != nil {
			return nil, err
		}
		f.whole = f.whole || path.Clean(name) == p.options.Root
	}

	nested, err := selectIn(p.unconfined, p.given, f.nested, nil)
	if err == nil && len(f.files)+len(nested) == 0 && !f.found.HasErrors() {
		err = nothingIn(paths[0])
	}
	return append([]*finder{f}, nested...), err
}

func namesOf(files []content, wanted kind) (names []string) {
	for _, file := range files {
		if file.kind == wanted {
			names = append(names, file.name)
		}
	}
	return names
}

func hasKind(files []content, kinds ...kind) bool {
	return slices.ContainsFunc(files, func(file content) bool { return slices.Contains(kinds, file.kind) })
}
