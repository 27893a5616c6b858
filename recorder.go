package tenon

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tenon/tenon/internal/fspath"
)

// recorder is a file system that remembers what was asked of it, and so knows which changes could alter a check.
type recorder struct {
	fspath.Forwarded
	// watch is told of a folder before anything in it is looked at.
	watch func(dir string)

	mu      sync.Mutex
	watched map[string]bool
	exists  map[string]bool
	opened  map[string]bool
	listed  map[string][]fs.DirEntry
}

func (r *recorder) forget() {
	r.watched, r.exists, r.opened, r.listed = map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string][]fs.DirEntry{}
}

func (r *recorder) enter(dir string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.watch != nil && !r.watched[dir] {
		r.watched[dir] = true
		r.watch(dir)
	}
}

func (r *recorder) enterParent(name string) {
	if dir, ok := fspath.Parent(r, name); ok {
		r.enter(dir)
	}
}

func (r *recorder) note(name string, err error, opened bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.exists[name], r.opened[name] = err == nil, opened || r.opened[name]
	// A folder that appears on the way to a missing file may bring the file with it.
	for dir := path.Dir(name); err != nil && dir != name; name, dir = dir, path.Dir(dir) {
		if _, known := r.exists[dir]; known {
			break
		}
		_, err = fs.Stat(r.FS, dir)
		r.exists[dir] = err == nil
	}
}

func (r *recorder) Open(name string) (fs.File, error) {
	r.enterParent(name)
	file, err := r.FS.Open(name)
	r.note(name, err, true)
	return file, err
}

func (r *recorder) Stat(name string) (fs.FileInfo, error) {
	r.enterParent(name)
	info, err := fs.Stat(r.FS, name)
	r.note(name, err, false)
	return info, err
}

func (r *recorder) ReadDir(dir string) ([]fs.DirEntry, error) {
	r.enterParent(dir)
	r.enter(dir)
	entries, err := fs.ReadDir(r.FS, dir)
	r.note(dir, err, false)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.listed[dir] = entries
	return slices.Clone(entries), err
}

// reshaped reports whether a file or folder has come or gone where something was looked for.
func (r *recorder) reshaped(name string) bool {
	info, err := fs.Lstat(r.FS, name)
	if existed, asked := r.exists[name]; (asked && existed != (err == nil)) || r.listed[name] != nil {
		return true
	}
	dir, _ := fspath.Parent(r, name)
	entries, listed := r.listed[dir]
	at, was := findEntry(entries, path.Base(name))
	// Editors keep their swap files under hidden names, which no check looks at.
	if !listed || strings.HasPrefix(path.Base(name), ".") {
		return false
	}
	return was != (err == nil) || (was && entries[at].Type() != info.Mode().Type())
}
