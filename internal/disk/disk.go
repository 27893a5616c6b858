// Package disk is the command line's file system: it reads from the working
// directory, and writes so that no failure leaves half a file.
package disk

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tenon/tenon/internal/fspath"
)

// FS takes names that are relative to the working directory. Unlike os.DirFS, it lets them begin with "..".
type FS struct {
	// typed is the working directory as the shell spells it, and actual is the same without links.
	typed, actual string
}

// Open returns the file system around the working directory.
func Open() (*FS, error) {
	typed, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	actual, err := filepath.EvalSymlinks(typed)
	return &FS{typed, actual}, err
}

// Name returns the name of the file at a path that a user typed.
func (f *FS) Name(path string) string {
	if rel, err := filepath.Rel(f.typed, path); err == nil && filepath.IsLocal(rel) {
		path = rel
	}
	return fspath.Join(f, ".", path)
}

// WorkingDir makes FS a [fspath.Relative].
func (f *FS) WorkingDir() string { return f.actual }

// Open opens a file for reading.
func (*FS) Open(name string) (fs.File, error) {
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// ReadDir lists a folder by name.
func (*FS) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// Stat describes a file, following links.
func (*FS) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// Lstat describes a file or a link.
func (*FS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(name) }

// ReadLink returns where a link leads.
func (*FS) ReadLink(name string) (string, error) { return os.Readlink(name) }
