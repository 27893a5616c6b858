package tenon

import (
	"bytes"
	"io/fs"

	"github.com/tenon/tenon/internal/fspath"
)

// overlay is a file system in which some files have another text.
type overlay struct {
	fs.FS
	files map[string][]byte
}

func (o *overlay) Open(name string) (fs.File, error) {
	file, err := o.FS.Open(name)
	if text, changed := o.files[name]; changed && err == nil {
		return &overlaidFile{file, bytes.NewReader(text)}, nil
	}
	return file, err
}

func (o *overlay) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(o.FS, name) }
func (o *overlay) Stat(name string) (fs.FileInfo, error)      { return fs.Stat(o.FS, name) }
func (o *overlay) Lstat(name string) (fs.FileInfo, error)     { return fs.Lstat(o.FS, name) }
func (o *overlay) ReadLink(name string) (string, error)       { return fs.ReadLink(o.FS, name) }
func (o *overlay) WorkingDir() string                         { return fspath.WorkingDir(o.FS) }

type overlaidFile struct {
	fs.File
	text *bytes.Reader
}

func (f *overlaidFile) Read(into []byte) (int, error) { return f.text.Read(into) }
