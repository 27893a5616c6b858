package pack

import (
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// File is one file of a package, wherever it is kept.
type File struct {
	// Path is what diagnostics call the file. Only its last part, the Name, matters to the package.
	Path string
	Size int64
	// Open may be called more than once.
	Open func() (io.ReadCloser, error)
}

// FileOf returns a file that is held in memory.
func FileOf(path string, content []byte) File {
	return File{path, int64(len(content)), func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }}
}

// Name returns the name by which the manifest lists the file.
func (f File) Name() string { return baseName(f.Path) }

// baseName drops folders. It composes accents, because macOS stores them apart from their letters.
func baseName(name string) string { return norm.NFC.String(path.Base(slashed(name))) }

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// hasExtension ignores letter case.
func hasExtension(name string, extensions ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(extensions, func(extension string) bool { return strings.HasSuffix(name, extension) })
}

// singleFile is a File as the file system that syntax.Reader takes.
type singleFile struct {
	File
	io.ReadCloser
}

func (s singleFile) Open(string) (_ fs.File, err error) {
	s.ReadCloser, err = s.File.Open()
	return s, err
}

func (s singleFile) Stat() (fs.FileInfo, error) { return sizeInfo{size: s.Size}, nil }

// sizeInfo knows only a file's size.
type sizeInfo struct {
	fs.FileInfo
	size int64
}

func (i sizeInfo) Size() int64 { return i.size }

// fileSet is the files of a package by name, and what has become of each.
type fileSet struct {
	byName map[string]File
	names  []string
	taken  map[string]bool
	// suggested holds the files that a diagnostic has already offered in place of a missing one.
	suggested map[string]bool
}

func newFileSet(files []File) (*fileSet, diag.List) {
	var found diag.List
	set := &fileSet{byName: make(map[string]File, len(files)), taken: map[string]bool{}, suggested: map[string]bool{}}
	for _, file := range files {
		if first, repeated := set.byName[file.Name()]; repeated {
			found.Add(sharedName(diag.InFile(file.Path), first.Path, file.Path))
		} else {
			set.byName[file.Name()] = file
		}
	}
	set.names = slices.Sorted(maps.Keys(set.byName))
	return set, found
}

func sharedName(at diag.Location, first, second string) diag.Diagnostic {
	return diag.Errorf(diag.DuplicateFile, at, "two files are named %s: %s and %s", value.Quote(baseName(first)), value.Quote(first), value.Quote(second)).
		WithHint("files are matched by name, whatever their folders; rename or remove one")
}

// take returns the file of that name, which the package then uses.
func (s *fileSet) take(name string) (File, bool) {
	file, ok := s.byName[name]
	s.taken[name] = ok
	return file, ok
}

func (s *fileSet) split() (taken, rest []File) {
	for _, name := range s.names {
		if s.taken[name] {
			taken = append(taken, s.byName[name])
		} else {
			rest = append(rest, s.byName[name])
		}
	}
	return taken, rest
}

// spare returns the names of the files that nothing has taken.
func (s *fileSet) spare() *diag.Names {
	return diag.NewNames(slices.DeleteFunc(slices.Clone(s.names), func(name string) bool { return s.taken[name] }))
}

func (s *fileSet) noManifest() diag.Diagnostic {
	return noManifest(diag.InFile(ManifestName), s.names)
}

func noManifest(at diag.Location, names []string) diag.Diagnostic {
	d := diag.Errorf(diag.MissingFile, at, "the package has no %s", ManifestName)
	near := diag.NewNames(names)
	if meant := cmp.Or(near.Nearest(ManifestName, 2), near.Nearest(ManifestName+".txt", 0)); meant != "" {
		return d.WithHint("rename %s", value.Quote(meant))
	}
	if i := slices.IndexFunc(names, func(name string) bool { return hasExtension(name, ".zip") }); i >= 0 {
		return d.WithHint("it holds another zip, %s; use that one", value.Quote(names[i]))
	}
	return d.WithHint("`tenon init --component` starts a package")
}
