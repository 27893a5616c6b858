package tenon

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tenon/tenon/internal/fspath"
)

// forwarded passes on all that a file system can do, which embedding an fs.FS would hide.
type forwarded struct{ fs.FS }

func (f forwarded) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(f.FS, name) }
func (f forwarded) ReadLink(name string) (string, error)   { return fs.ReadLink(f.FS, name) }
func (f forwarded) WorkingDir() string                     { return fspath.WorkingDir(f.FS) }

// overlay is a file system in which some files have another text, or exist only as a text.
type overlay struct {
	forwarded
	files map[string][]byte
}

func newOverlay(fsys fs.FS) *overlay { return &overlay{forwarded{fsys}, map[string][]byte{}} }

func (o *overlay) Open(name string) (fs.File, error) {
	if text, ok := o.files[name]; ok {
		return memoryFile{bytes.NewReader(text), path.Base(name)}, nil
	}
	return o.FS.Open(name)
}

func (o *overlay) Stat(name string) (fs.FileInfo, error) {
	if text, ok := o.files[name]; ok {
		return memoryFile{bytes.NewReader(text), path.Base(name)}, nil
	}
	return fs.Stat(o.FS, name)
}

func (o *overlay) Lstat(name string) (fs.FileInfo, error) {
	info, err := fs.Lstat(o.FS, name)
	if errors.Is(err, fs.ErrNotExist) {
		return o.Stat(name)
	}
	return info, err
}

func (o *overlay) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.FS, dir)
	for name, text := range o.files {
		if fspath.Join(o, dir, path.Base(name)) != name {
			continue
		}
		if at, listed := findEntry(entries, path.Base(name)); !listed {
			entries = slices.Insert(entries, at, fs.FileInfoToDirEntry(memoryFile{bytes.NewReader(text), path.Base(name)}))
		}
	}
	return entries, err
}

func findEntry(sorted []fs.DirEntry, name string) (int, bool) {
	return slices.BinarySearchFunc(sorted, name, func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) })
}

// memoryFile is a file, and its own description.
type memoryFile struct {
	*bytes.Reader
	name string
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f memoryFile) Name() string               { return f.name }
func (memoryFile) Close() error                 { return nil }
func (memoryFile) Mode() fs.FileMode            { return 0o644 }
func (memoryFile) ModTime() time.Time           { return time.Time{} }
func (memoryFile) IsDir() bool                  { return false }
func (memoryFile) Sys() any                     { return nil }
