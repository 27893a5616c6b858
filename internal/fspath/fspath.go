// Package fspath works out the names of files in an fs.FS.
//
// The command line's file system takes names from the working directory, and
// these may begin with "..". Each file must still have just one name.
package fspath

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Relative is a file system whose names are relative to a folder on disk.
type Relative interface {
	fs.FS
	// WorkingDir returns that folder's absolute path, or "" if it has none.
	WorkingDir() string
}

// WorkingDir returns the folder that a file system's names are relative to, if it is [Relative].
func WorkingDir(fsys fs.FS) string {
	if relative, ok := fsys.(Relative); ok {
		return relative.WorkingDir()
	}
	return ""
}

// Absolute returns the path on disk of a name in a [Relative] file system.
func Absolute(fsys fs.FS, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(WorkingDir(fsys), name)
}

// Join returns the shortest name for the file that steps lead to from dir. An absolute step starts afresh.
func Join(fsys fs.FS, dir string, steps ...string) string {
	for _, step := range steps {
		if filepath.IsAbs(step) {
			dir = ""
		}
		dir = path.Join(dir, filepath.ToSlash(step))
	}
	if WorkingDir(fsys) != "" && (strings.HasPrefix(dir, "..") || filepath.IsAbs(dir)) {
		return Rel(fsys, ".", dir)
	}
	return dir
}

// Rel returns the path that leads from the folder base to name.
func Rel(fsys fs.FS, base, name string) string {
	rel, err := filepath.Rel(Absolute(fsys, base), Absolute(fsys, name))
	if err != nil {
		return name // It is on another drive.
	}
	return filepath.ToSlash(rel)
}

// Within reports whether name is the folder base, or lies under it.
func Within(fsys fs.FS, base, name string) bool { return fs.ValidPath(Rel(fsys, base, name)) }

// Parent returns the folder that holds name. ok is false at the top of the file system.
func Parent(fsys fs.FS, name string) (parent string, ok bool) {
	parent = Join(fsys, name, "..")
	return parent, parent != name && (WorkingDir(fsys) != "" || fs.ValidPath(parent))
}

// IsDir reports whether name is a folder, or a link to one.
func IsDir(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.IsDir()
}

// Exists reports whether there is a file or folder of that name.
func Exists(fsys fs.FS, name string) bool {
	_, err := fs.Stat(fsys, name)
	return err == nil
}

// Same reports whether two names lead to one file on disk.
func Same(fsys fs.FS, a, b string) bool {
	first, err := fs.Stat(fsys, a)
	if err != nil {
		return false
	}
	second, err := fs.Stat(fsys, b)
	return err == nil && os.SameFile(first, second)
}
