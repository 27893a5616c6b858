package property

import (
	"io/fs"
	"testing"
	"testing/fstest"
)

// Folder returns a copy of a folder in memory, for a test to change.
func Folder(t testing.TB, fsys fs.FS) fstest.MapFS {
	t.Helper()
	files := fstest.MapFS{}
	if err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = new(fstest.MapFile)
			files[name].Data, err = fs.ReadFile(fsys, name)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}
