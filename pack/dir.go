package pack

import (
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
)

// ReadDir lists the package in a folder, under the rules for a zip of that
// folder. It follows no symbolic link within it. If it finds errors, there is
// nothing to [Check].
func ReadDir(fsys fs.FS, dir string) ([]File, diag.List) {
	var entries []Entry
	var listed []File
	err := fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == dir:
			return err
		case len(entries) > MaxEntries:
			return fs.SkipAll
		case isExtra(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case isExtra(entry.Name()) || entry.IsDir() || hasExtension(name, ".zip"): // A zip is what an earlier pack wrote.
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		// Sizes are left to Check, which counts only the files that the package uses.
		entries = append(entries, Entry{Path: strings.TrimPrefix(name, dir+"/"), Link: !info.Mode().IsRegular()})
		listed = append(listed, File{name, info.Size(), func() (io.ReadCloser, error) { return fsys.Open(name) }})
		return nil
	})
	if err != nil {
		return nil, diag.List{syntax.Unreadable(dir, err)}
	}
	indexes, found := CheckEntries(path.Join(dir, ManifestName), entries)
	files := make([]File, len(indexes))
	for i, index := range indexes {
		files[i] = listed[index]
	}
	return files, found
}
