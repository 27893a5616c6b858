package pack

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/syntax"
)

// Load reads and checks the package at a name: a folder, the component.json in
// one, or a zip. Its results are those of [Check]. Close the Package when its files are no longer needed.
func Load(ctx context.Context, fsys fs.FS, name string, options Options) (*Package, diag.List, error) {
	info, err := fs.Stat(fsys, name)
	switch {
	case err == nil && !info.IsDir() && hasExtension(name, ".zip"):
		return loadZip(ctx, fsys, name, info.Size(), options)
	case strings.EqualFold(path.Base(name), ManifestName) && (err != nil || !info.IsDir()):
		name = path.Dir(name)
	case err != nil:
		return nil, nil, fspath.CannotRead(name, err)
	case !info.IsDir():
		return nil, nil, fmt.Errorf("%s is not a package: name its folder, its %s or a .zip", name, ManifestName)
	}
	entries, err := fs.ReadDir(fsys, name)
	if err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.EqualFold(entry.Name(), ManifestName) }) {
		return nil, nil, fmt.Errorf("%s is not a package: it has no %s; `tenon init --component` starts one", name, ManifestName)
	}
	files, found := ReadDir(fsys, name)
	if found.HasErrors() {
		return nil, found, nil
	}
	return Check(ctx, files, options)
}

func loadZip(ctx context.Context, fsys fs.FS, name string, size int64, options Options) (pkg *Package, found diag.List, err error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, diag.List{syntax.Unreadable(name, err)}, nil
	}
	defer func() {
		if pkg == nil {
			file.Close()
		} else {
			pkg.archive = file
		}
	}()
	content, ok := file.(io.ReaderAt)
	if !ok {
		whole, err := io.ReadAll(file)
		if err != nil {
			return nil, diag.List{syntax.Unreadable(name, err)}, nil
		}
		content = bytes.NewReader(whole)
	}
	files, found, err := ReadZip(ctx, name, content, size)
	if err != nil || found.HasErrors() {
		return nil, found, err
	}
	return Check(ctx, files, options)
}

// Close releases the zip that [Load] opened, if it opened one. The Package may be nil.
func (p *Package) Close() error {
	if p == nil || p.archive == nil {
		return nil
	}
	return p.archive.Close()
}
