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

// overlay is a file system in which some files have another text, or exist only as a text.
type overlay struct {
	fspath.Forwarded
	files map[string][]byte
}

func newOverlay(fsys fs.FS) *overlay {
	return &overlay{fspath.Forwarded{FS: fsys}, map[string][]byte{}}
}

func (o *overlay) Open(name string) (fs.File, error) {
	if text, ok := o.files[name]; ok {
		return memoryFile{bytes.NewReader(text), path.Base(name), 0}, nil
	}
	return o.FS.Open(name)
}

func (o *overlay) Stat(name string) (fs.FileInfo, error) {
	if text, ok := o.files[name]; ok {
		return memoryFile{bytes.NewReader(text), path.Base(name), 0}, nil
	}
	info, err := fs.Stat(o.FS, name)
	if errors.Is(err, fs.ErrNotExist) && len(o.entries(name)) > 0 {
		return memoryFile{bytes.NewReader(nil), path.Base(name), fs.ModeDir}, nil
	}
	return info, err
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
	for _, entry := range o.entries(dir) {
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		if at, listed := findEntry(entries, entry.Name()); !listed {
			entries = slices.Insert(entries, at, entry)
		}
	}
	return entries, err
}

// entries returns what the texts put in a folder: themselves, or the folders that they lie in.
func (o *overlay) entries(dir string) (entries []fs.DirEntry) {
	for name, text := range o.files {
		if rel := fspath.Rel(o, dir, name); rel != "." && fs.ValidPath(rel) {
			first, _, deeper := strings.Cut(rel, "/")
			file := memoryFile{bytes.NewReader(text), first, 0}
			if deeper {
				file.mode = fs.ModeDir
			}
			entries = append(entries, fs.FileInfoToDirEntry(file))
		}
	}
	return entries
}

func findEntry(sorted []fs.DirEntry, name string) (int, bool) {
	return slices.BinarySearchFunc(sorted, name, func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) })
}

// memoryFile is a file, and its own description.
type memoryFile struct {
	*bytes.Reader
	name string
	mode fs.FileMode
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f memoryFile) Name() string               { return f.name }
func (memoryFile) Close() error                 { return nil }
func (f memoryFile) Mode() fs.FileMode          { return f.mode }
func (memoryFile) ModTime() time.Time           { return time.Time{} }
func (f memoryFile) IsDir() bool                { return f.mode.IsDir() }
func (memoryFile) Sys() any                     { return nil }
