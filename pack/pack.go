// Package pack owns component packages: the format of component.json and of
// the objects in it, the rules for a package's files, folders and zips, and
// the check that a package must pass before a library takes it.
//
// A package is a set of [File] values, which need not be on disk. [ReadDir]
// and [ReadZip] make one, [Outline] checks what the names alone can show, and
// [Check] checks everything. [Load] does it all for a name in a file system.
package pack

import (
	"context"
	"io"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/value"
)

// Package is a component with its assets and its script. If its check found
// errors, it holds as much as could be made out.
type Package struct {
	Name string
	// Manifest is component.json as it was written.
	Manifest value.Value
	// Root is the tree of objects, with defaults filled.
	Root    value.Value
	Exposed []Exposed
	Assets  []*Asset
	// Script is nil if the package has none.
	Script *Script
	// Files are the manifest, the assets' files and the script, by name.
	Files []File
	// Unlisted are the other files that were given.
	Unlisted []File

	archive io.Closer
	aliases map[string]Alias
	// objects holds each object as it was written, by id.
	objects     map[string]value.Value
	objectNames *diag.Names
	aliasNames  map[AliasKind]*diag.Names
}

// Options adjusts a Check. The zero Options is the usual one.
type Options struct {
	// Progress, if set, is told when the TypeScript compiler is being installed.
	Progress io.Writer
	// SkipScript leaves the script unread, which is enough for [Package.Declarations] and needs no compiler.
	SkipScript bool
}

// Check finds everything for which a library would refuse the package, and
// compiles its script. The Package is nil if there is no manifest to read.
// The error is for a check that could not be made, never for the content.
func Check(ctx context.Context, files []File, options Options) (*Package, diag.List, error) {
	c := newChecker(files)
	if c.pkg == nil {
		return nil, c.found.Sorted(), nil
	}
	if c.checkSize() {
		c.readAssets(ctx)
		if err := c.checkScript(ctx, options); err != nil {
			return nil, nil, err
		}
	}
	c.checkObjects()
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	return c.pkg, c.found.Sorted(), nil
}

// Outline is the part of Check that opens no file but the manifest, for an
// upload whose other files have yet to arrive.
func Outline(files []File) (*Package, diag.List) {
	c := newChecker(files)
	if c.pkg != nil {
		c.checkSize()
		c.checkObjects()
	}
	return c.pkg, c.found.Sorted()
}

// checker is the state of one check.
type checker struct {
	files *fileSet
	// pkg is nil if the manifest could not be read.
	pkg   *Package
	found diag.List
}

func newChecker(files []File) *checker {
	c := new(checker)
	c.files, c.found = newFileSet(files)
	file, ok := c.files.take(ManifestName)
	if !ok {
		c.found.Add(c.files.noManifest())
		return c
	}
	source := c.readText(file)
	if source == nil {
		return c
	}
	manifest, found, ok := new(syntax.Reader).Parse(source, syntax.JSON)
	if c.found = append(c.found, found...); !ok {
		return c
	}
	c.pkg = &Package{Name: manifest.Get("name").Text(), Manifest: manifest, Root: objectType().Resolve(manifest.Get("root"))}
	c.indexObjects()
	c.listExposed()
	c.listAssets()
	c.findScript()
	c.listFiles()
	return c
}

// listFiles parts the files that the package uses from those that it does not.
func (c *checker) listFiles() {
	c.pkg.Files, c.pkg.Unlisted = c.files.split()
	for _, file := range c.pkg.Unlisted {
		if !c.files.suggested[file.Name()] {
			c.found.Add(diag.Errorf(diag.UnlistedFile, diag.InFile(file.Path), "%s does not list this file, so it is left out", ManifestName).
				WithHint("add it to an asset, or remove it").As(diag.Warning))
		}
	}
}

func (c *checker) checkSize() bool {
	var total int64
	i := slices.IndexFunc(c.pkg.Files, func(file File) bool {
		total += min(max(file.Size, 0), MaxUnpackedSize+1)
		return total > MaxUnpackedSize
	})
	if i >= 0 {
		c.found.Add(diag.Errorf(diag.Limit, diag.InFile(c.pkg.Files[i].Path), "with this file, the package is larger than %d MB", MaxUnpackedSize>>20))
	}
	return i < 0
}

// readText returns nil for a file that cannot be read, and reports why.
func (c *checker) readText(file File) *diag.Source {
	source, err := new(syntax.Reader).Source(singleFile{File: file}, file.Path)
	if err != nil {
		c.found.Add(syntax.Unreadable(file.Path, err))
		return nil
	}
	return source
}
