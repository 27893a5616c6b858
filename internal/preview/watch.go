package preview

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/watch"
)

// Watch calls build, and again after each change to what it returned: files, and folders with all
// that they hold. Those need not exist yet. It returns when ctx ends.
func Watch(ctx context.Context, fsys fspath.Relative, build func() (inputs []string)) error {
	watcher, err := watch.New(fsys)
	if err != nil {
		return err
	}
	defer watcher.Close()
	for {
		inputs := build()
		for _, input := range inputs {
			watchAround(watcher, fsys, input)
		}
		for concerned := false; !concerned; {
			changed, err := watcher.Next(ctx)
			if errors.Is(err, context.Canceled) {
				return nil
			} else if err != nil && !errors.Is(err, watch.ErrMissed) {
				return err
			}
			concerned = err != nil || slices.ContainsFunc(changed, func(name string) bool { return concerns(fsys, name, inputs) })
		}
	}
}

func isIgnored(name string) bool {
	base := path.Base(name)
	return strings.HasPrefix(base, ".") || strings.HasSuffix(base, "~") || base == "node_modules"
}

func concerns(fsys fs.FS, changed string, inputs []string) bool {
	return slices.ContainsFunc(inputs, func(input string) bool {
		return fspath.Within(fsys, changed, input) || (fspath.Within(fsys, input, changed) && !isIgnored(changed))
	})
}

// watchAround watches the nearest folder above an input, and every folder in it.
func watchAround(watcher *watch.Watcher, fsys fs.FS, input string) {
	dir, more := fspath.Parent(fsys, input)
	for more && !fspath.IsDir(fsys, dir) {
		dir, more = fspath.Parent(fsys, dir)
	}
	watcher.Add(dir)
	// What cannot be listed cannot be read either, and the build says so.
	_ = fs.WalkDir(fsys, input, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name != input && isIgnored(name) {
			return fs.SkipDir
		}
		watcher.Add(name)
		return nil
	})
}
