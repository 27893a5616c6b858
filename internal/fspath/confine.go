package fspath

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// MaxLinks is how many symbolic links one name may lead through.
const MaxLinks = 40

// ErrOutside is the error for a name that a symbolic link takes out of its folder.
var ErrOutside = errors.New("a link leads out of the project's folder")

// Resolve returns a name without symbolic links for the same file, which need not exist.
// ok is false if the links never end, and then nothing can open the name.
func Resolve(fsys fs.FS, name string) (resolved string, ok bool) {
	resolved, steps := start(fsys, ".", name)
	for links := 0; len(steps) > 0 && links <= MaxLinks; {
		next := Join(fsys, resolved, steps[0])
		steps = steps[1:]
		if target, err := fs.ReadLink(fsys, next); err == nil {
			var first []string
			next, first = start(fsys, resolved, target)
			steps, links = append(first, steps...), links+1
		}
		resolved = next
	}
	return resolved, len(steps) == 0
}

// start splits a path from dir without cleaning it, since a ".." after a link goes up from where that leads.
func start(fsys fs.FS, dir, name string) (from string, steps []string) {
	if volume := filepath.VolumeName(name); volume != "" || path.IsAbs(filepath.ToSlash(name)) {
		dir, name = Join(fsys, volume+"/"), name[len(volume):]
	}
	return dir, strings.Split(filepath.ToSlash(name), "/")
}

// Inside reports whether name is the folder base or lies under it, once every link is followed.
func Inside(fsys fs.FS, base, name string) bool {
	base, _ = Resolve(fsys, base)
	name, ok := Resolve(fsys, name)
	return ok && Within(fsys, base, name)
}

// Escapes reports whether name lies under the folder base, and a link takes it out of there.
func Escapes(fsys fs.FS, base, name string) bool {
	return Within(fsys, base, name) && !stays(fsys, base, name)
}

// stays is true too for links that never end, so that opening them gives the system's own error.
func stays(fsys fs.FS, base, name string) bool {
	base, _ = Resolve(fsys, base)
	name, ok := Resolve(fsys, name)
	return !ok || Within(fsys, base, name)
}

// Forwarded passes on all that a file system can do with names, which embedding an fs.FS would hide.
type Forwarded struct{ fs.FS }

// Lstat describes a file or a link.
func (f Forwarded) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(f.FS, name) }

// ReadLink returns where a link leads.
func (f Forwarded) ReadLink(name string) (string, error) { return fs.ReadLink(f.FS, name) }

// WorkingDir makes Forwarded a [Relative].
func (f Forwarded) WorkingDir() string { return WorkingDir(f.FS) }

// Confine returns a file system that neither opens nor lists what a link in one of the folders leads to outside it.
// So content from a stranger cannot have other files shown, copied or changed. It is safe for concurrent use.
func Confine(fsys fs.FS, folders ...string) fs.FS {
	return &confined{Forwarded: Forwarded{fsys}, folders: folders}
}

type confined struct {
	Forwarded
	folders []string
	// linkless holds the folders whose last listing had no link, which spares most files any system call.
	linkless sync.Map
}

func (c *confined) allows(name string) bool {
	if _, ok := c.linkless.Load(path.Dir(name)); ok {
		return true
	}
	around := slices.DeleteFunc(slices.Clone(c.folders), func(folder string) bool { return !Within(c, folder, name) })
	if len(around) == 0 { // The caller chose this place, but not what a link there leads to.
		around = []string{Join(c, name, "..")}
	}
	return slices.ContainsFunc(around, func(folder string) bool { return stays(c, folder, name) })
}

func (c *confined) Stat(name string) (fs.FileInfo, error) { return fs.Stat(c.FS, name) }

func (c *confined) Open(name string) (fs.File, error) {
	if !c.allows(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: ErrOutside}
	}
	return c.FS.Open(name)
}

func (c *confined) ReadDir(dir string) ([]fs.DirEntry, error) {
	if !c.allows(dir) {
		return nil, &fs.PathError{Op: "readdir", Path: dir, Err: ErrOutside}
	}
	entries, err := fs.ReadDir(c.FS, dir)
	if err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Type()&^fs.ModeDir != 0 }) {
		c.linkless.Store(dir, true)
	} else {
		c.linkless.Delete(dir)
	}
	return entries, err
}
