package game

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// PinnedFolder is where, beside a game's file, the versions that it pins are kept as zips.
const PinnedFolder = "pinned"

// longestStem keeps the name of a zip within what file systems allow.
const longestStem = 40

// Folder is the folder that a game's file is in. It is the game's [Store], and a [Source]
// of every version that has been pinned there. It is safe for concurrent use.
type Folder struct {
	fsys fs.FS
	dir  string

	mutex  sync.Mutex
	opened []*pack.Package
}

// NewFolder returns a folder of a file system. Close it when its games are no longer needed.
// It follows no symbolic link out of dir.
func NewFolder(fsys fs.FS, dir string) *Folder {
	return &Folder{fsys: fspath.Confine(fsys, dir), dir: dir}
}

// Close releases the zips that have been opened.
func (f *Folder) Close() (err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, pkg := range f.opened {
		err = errors.Join(err, pkg.Close())
	}
	f.opened = nil
	return err
}

// Path returns the name, in the file system, of a path within the folder.
func (f *Folder) Path(name string) string { return fspath.Join(f.fsys, f.dir, name) }

// ZipOf returns the name, in the file system, under which a version is kept.
func (f *Folder) ZipOf(pin Pin) string {
	return f.Path(fmt.Sprintf("%s/%s-v%d-%s.zip", PinnedFolder, stemOf(pin.Name), pin.Version, pin.shortHash()))
}

// stemOf keeps to ASCII, which every file system and git spell alike.
func stemOf(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	if len(words) == 0 {
		return copyType
	}
	return fmt.Sprintf("%.*s", longestStem, strings.Join(words, "-"))
}

// Package returns a pinned version, having compared its files with the hash.
func (f *Folder) Package(ctx context.Context, pin Pin) (*pack.Package, error) {
	name := f.ZipOf(pin)
	if !fspath.Exists(f.fsys, name) {
		return nil, &Unavailable{fmt.Sprintf("%s is pinned, but there is no %s", pin, name), "restore it, or run `tenon game fetch`", true}
	}
	release, err := f.load(ctx, name, pin.Version)
	if err == nil && release.Pin != pin {
		return nil, &Unavailable{Reason: fmt.Sprintf("%s does not hold the files that the game pins", name), Hint: damagedHint}
	}
	return release.Package, err
}

const damagedHint = "restore it, or delete it and run `tenon game fetch`"

// load skips the script, which was checked when the version was pinned.
func (f *Folder) load(ctx context.Context, name string, number int) (Release, error) {
	pkg, found, err := pack.Load(ctx, f.fsys, name, pack.Options{SkipScript: true})
	if err != nil {
		return Release{}, err
	}
	f.mutex.Lock()
	f.opened = append(f.opened, pkg)
	f.mutex.Unlock()
	if i := slices.IndexFunc(found, func(d diag.Diagnostic) bool { return d.Severity == diag.Error }); i >= 0 {
		return Release{}, &Unavailable{Reason: fmt.Sprintf("%s cannot be used: %s", name, found[i].Message), Hint: damagedHint}
	}
	release, err := NewRelease(pkg, number)
	if err != nil {
		err = &Unavailable{Reason: fmt.Sprintf("%s cannot be read: %v", name, err), Hint: damagedHint}
	}
	return release, err
}

// File returns a file of an asset. Letter case counts on every system, as it will on a web server.
func (f *Folder) File(_ context.Context, name string) (pack.File, error) {
	full := f.dir
	for step := range strings.SplitSeq(name, "/") {
		entries, _ := fs.ReadDir(f.fsys, full) // What cannot be listed holds no such file.
		i := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return sameName(entry.Name(), step) })
		if i < 0 {
			return pack.File{}, missingFile(name, step, entries)
		}
		if full = path.Join(full, entries[i].Name()); entries[i].Type()&^fs.ModeDir != 0 && fspath.Escapes(f.fsys, f.dir, full) {
			return pack.File{}, &Unavailable{Reason: "a link takes " + value.Quote(name) + " out of the game's folder", Hint: "put a copy in its place"}
		}
	}
	info, err := fs.Stat(f.fsys, full)
	if err != nil || !info.Mode().IsRegular() {
		return pack.File{}, &Unavailable{Reason: value.Quote(name) + " is not a file that can be read", Hint: "list each of the asset's files"}
	}
	return pack.File{Path: full, Size: info.Size(), Open: func() (io.ReadCloser, error) { return f.fsys.Open(full) }}, nil
}

// sameName takes an accent to be the same whether or not it is stored apart from its letter.
func sameName(a, b string) bool {
	return a == b || pack.File{Path: a}.Name() == pack.File{Path: b}.Name()
}

func missingFile(name, step string, entries []fs.DirEntry) error {
	lack := &Unavailable{"the game's folder has no file " + value.Quote(name), "add the file, or take it off this list", true}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	if meant := diag.Suggest(step, names...); meant != "" {
		lack.Hint = value.DidYouMean(strings.Replace(name, step, meant, 1))
	}
	return lack
}

// kept is a zip in the pinned folder, as its name describes it.
type kept struct {
	name      string
	number    int
	shortHash string
}

// history lists the zips that may be of a component, newest first.
func (f *Folder) history(component string) (zips []kept) {
	pattern := regexp.MustCompile(`^` + stemOf(component) + `-v(\d{1,9})-([0-9a-f]{8})\.zip$`)
	entries, _ := fs.ReadDir(f.fsys, f.Path(PinnedFolder)) // Before the first version, there is no such folder.
	for _, entry := range entries {
		if match := pattern.FindStringSubmatch(entry.Name()); match != nil {
			number, _ := strconv.Atoi(match[1])
			zips = append(zips, kept{f.Path(PinnedFolder + "/" + entry.Name()), number, match[2]})
		}
	}
	slices.SortStableFunc(zips, func(a, b kept) int { return b.number - a.number })
	return zips
}

// Release returns a version that has been pinned in the folder, by this game or another.
func (f *Folder) Release(ctx context.Context, component string, number int) (Release, error) {
	for _, zip := range f.history(component) {
		if number != 0 && number != zip.number {
			continue
		}
		release, err := f.load(ctx, zip.name, zip.number)
		if err == nil && release.shortHash() != zip.shortHash {
			err = &Unavailable{Reason: zip.name + " has been changed since it was pinned", Hint: damagedHint}
		}
		if err != nil || release.Name == component {
			return release, err
		}
	}
	wanted := value.Quote(component)
	if number != 0 {
		wanted += " v" + strconv.Itoa(number)
	}
	return Release{}, &Unavailable{fmt.Sprintf("%s has no %s", f.Path(PinnedFolder), wanted), "name a package's folder or zip, or sign in to a library", true}
}

// Number makes a package that comes from no library a version: the one that has its files, or else the next.
func (f *Folder) Number(ctx context.Context, pkg *pack.Package) (Release, error) {
	release, err := NewRelease(pkg, 1)
	if err != nil {
		return release, err
	}
	for _, zip := range f.history(pkg.Name) {
		if zip.shortHash == release.shortHash() {
			release.Version = zip.number
			return release, nil
		}
	}
	newest, err := f.Release(ctx, pkg.Name, 0)
	if release.Version = newest.Version + 1; errors.Is(err, fs.ErrNotExist) {
		return release, nil
	}
	return release, err
}
