package tenon

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/text/unicode/norm"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/config"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/vfx"
)

// kind is a sort of content.
type kind uint8

const (
	kindNone kind = iota
	kindSchema
	kindScene
	kindPrefab
	kindVFX
	kindData
	kindLua
	// kindPackage is a component.json or a zip.
	kindPackage
	kindGame
)

// content is a file to check.
type content struct {
	name string
	kind kind
	// data is the [[data]] table that names the file, for kindData.
	data *config.Data
}

// finder lists the content under some paths of one project.
type finder struct {
	*Project
	files []content
	// whole is set if the project's root is among the paths.
	whole bool
	// nested are the roots of other projects, which have their own settings.
	nested []string
	found  diag.List
	// matched holds the patterns of tenon.toml that have named a file.
	matched map[*config.Pattern]bool
	// folders are those that were entered, and links the links to folders that may yet be.
	folders []string
	links   []folderLink

	// checked are the files of the last check, and cache what is still known of them.
	checked []content
	cache   *cache
}

type folderLink struct {
	name, fromRoot string
	target         fs.FileInfo
}

func (p *Project) newFinder() *finder {
	return &finder{Project: p, matched: map[*config.Pattern]bool{}, cache: newCache()}
}

// ErrNothingToCheck is the error for a path that holds no content.
var ErrNothingToCheck = errors.New("nothing to check")

func nothingIn(dir string) error {
	return fmt.Errorf("%w in %s: it has no schemas, *%s, *%s, *%s, *%s or %s, and no file that %s names",
		ErrNothingToCheck, dir, scene.Suffix, scene.PrefabSuffix, vfx.Suffix, game.Suffix, pack.ManifestName, config.TenonFile)
}

// add lists what a path names or holds.
func (f *finder) add(name string) error {
	info, err := fs.Stat(f.fsys, name)
	if err != nil {
		return fspath.CannotRead(name, err)
	}
	before := len(f.files) + len(f.nested) + f.found.Count(diag.Error)
	fromRoot := fspath.Rel(f.fsys, f.options.Root, name)
	if info.IsDir() {
		f.folder(name, fromRoot, true)
		f.followLinks()
	} else if info.Mode().IsRegular() {
		f.file(name, fromRoot, true)
	}
	switch {
	case len(f.files)+len(f.nested)+f.found.Count(diag.Error) > before:
		return nil
	case info.IsDir():
		return nothingIn(name)
	case slices.Contains([]string{".7z", ".rar"}, strings.ToLower(path.Ext(name))):
		return fmt.Errorf("%w in %s: of archives, only a .zip can be read", ErrNothingToCheck, name)
	default:
		return fmt.Errorf("%w in %s: give it a name that ends in %s, %s, %s or %s, or list it under [[data]] in %s",
			ErrNothingToCheck, name, scene.Suffix, scene.PrefabSuffix, vfx.Suffix, game.Suffix, config.TenonFile)
	}
}

func (f *finder) folder(dir, fromRoot string, named bool) {
	entries, err := fs.ReadDir(f.fsys, dir)
	if errors.Is(err, fspath.ErrOutside) && !named {
		// It may hold no content, as a link to a build or to a store of art does not.
		f.found.Add(syntax.Unreadable(dir, err).WithHint("check that folder on its own, and list the link under exclude in %s", config.TenonFile).As(diag.Warning))
	} else if err != nil {
		f.found.Add(syntax.Unreadable(dir, err))
	}
	if !named && f.isOtherProject(dir, entries) {
		f.nested = append(f.nested, dir)
		return
	}
	f.folders = append(f.folders, dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" {
			continue
		}
		name := fspath.Join(f.fsys, dir, entry.Name())
		inner := name
		if fromRoot != dir || f.options.Root != "." {
			inner = path.Join(fromRoot, entry.Name())
		}
		switch {
		case f.config.Exclude.Excludes(norm.NFC.String(inner)):
		case entry.IsDir():
			f.folder(name, inner, false)
		case entry.Type().IsRegular():
			f.file(name, inner, false)
		case entry.Type()&fs.ModeSymlink != 0:
			f.link(name, inner)
		}
	}
}

// isOtherProject gives the answer that looking for the root from inside the folder would.
func (f *finder) isOtherProject(dir string, entries []fs.DirEntry) bool {
	has := func(name string) bool {
		_, found := findEntry(entries, name)
		return found
	}
	return has(config.TenonFile) || has(config.FlintFile) ||
		(has(config.DefaultSchemas) && len(f.options.Schemas) == 0 && config.FindRoot(f.fsys, dir) == dir)
}

func (f *finder) link(name, fromRoot string) {
	switch info, err := fs.Stat(f.fsys, name); {
	case err != nil || info.Mode().IsRegular():
		// Content that cannot be read is an error, which reading it will give.
		if !f.file(name, fromRoot, false) && errors.Is(err, syscall.ELOOP) {
			f.found.Add(loop(name))
		}
	// Only on a real disk can a folder be known again under another name.
	case info.IsDir() && os.SameFile(info, info):
		f.links = append(f.links, folderLink{name, fromRoot, info})
	}
}

func loop(name string) diag.Diagnostic {
	return diag.Errorf(diag.SymlinkLoop, diag.InFile(name), "this link leads back to itself, and is not followed").
		WithHint("remove it, or list it under exclude in %s", config.TenonFile).As(diag.Warning)
}

// followLinks enters linked folders last, so that each file is checked once and under its own name.
func (f *finder) followLinks() {
	// Each folder is asked about once, however many links there are.
	var entered []fs.FileInfo
	for len(f.links) > 0 {
		link := f.links[0]
		f.links = f.links[1:]
		for _, dir := range f.folders[len(entered):] {
			info, _ := fs.Stat(f.fsys, dir) // Without it, the folder is the same as no other.
			entered = append(entered, info)
		}
		var above []string
		for dir, more := fspath.Parent(f.fsys, link.name); more; dir, more = fspath.Parent(f.fsys, dir) {
			above = append(above, dir)
		}
		if slices.ContainsFunc(above, func(dir string) bool { return fspath.Same(f.fsys, dir, link.name) }) {
			f.found.Add(loop(link.name))
		} else if !slices.ContainsFunc(entered, func(info fs.FileInfo) bool { return os.SameFile(info, link.target) }) {
			f.folder(link.name, link.fromRoot, false)
		}
	}
}

// file lists a file if it is content. One that was named on its own need not be known to tenon.toml.
func (f *finder) file(name, fromRoot string, named bool) (listed bool) {
	c := content{name: name}
	fromRoot = norm.NFC.String(fromRoot)
	base := strings.ToLower(path.Base(name))
	switch ext := path.Ext(base); {
	case strings.HasSuffix(base, scene.Suffix):
		c.kind = kindScene
	case strings.HasSuffix(base, scene.PrefabSuffix):
		c.kind = kindPrefab
	case strings.HasSuffix(base, vfx.Suffix):
		f.dataFor(fromRoot, ext)
		c.kind = kindVFX
	case strings.HasSuffix(base, game.Suffix) && f.dataFor(fromRoot, ext) == nil:
		c.kind = kindGame
	case (base == pack.ManifestName && f.dataFor(fromRoot, ext) == nil) || (named && ext == ".zip"):
		c.kind = kindPackage
	case ext == ".lua":
		if f.match(f.config.Lua, fromRoot, true) || named || (f.options.Preset != "" && len(f.config.Lua) == 0) {
			c.kind = kindLua
		}
	case config.IsSettings(name):
		if named {
			c.kind = kindSchema
		}
	case ext == ".toml" && f.isSchema(name):
		c.kind = kindSchema
	default:
		if c.data = f.dataFor(fromRoot, ext); c.data != nil {
			c.kind = kindData
		} else if meant := meantName(path.Base(name), base); meant != "" {
			f.found.Add(diag.Errorf(diag.MisnamedFile, diag.InFile(name), "Tenon does not know a file by this name").WithHint("rename it to %s", meant).As(diag.Warning))
		}
	}
	if c.data != nil && c.data.Spec.Text() == vfxSpec {
		c.kind = kindVFX
	}
	if c.kind != kindNone {
		f.files = append(f.files, c)
	}
	return c.kind != kindNone
}

// meantName returns the name that a file should have, if it is tenon.toml in other letters, or has Notepad's .txt after a name that is looked for.
func meantName(name, lower string) string {
	stem, isText := strings.CutSuffix(lower, ".txt")
	isKnown := func(suffix string) bool { return strings.HasSuffix(stem, suffix) }
	switch {
	case stem == config.TenonFile:
		return stem
	case isText && slices.ContainsFunc([]string{scene.Suffix, scene.PrefabSuffix, vfx.Suffix, game.Suffix}, isKnown):
		return strings.TrimSuffix(name, path.Ext(name))
	default:
		return ""
	}
}

func (f *finder) isSchema(name string) bool {
	return slices.ContainsFunc(f.schemaDirs, func(dir string) bool { return fspath.Within(f.fsys, dir, name) }) &&
		f.loaded().registry.HasFile(name)
}

// dataFor returns the first [[data]] table that names a file.
func (f *finder) dataFor(fromRoot, ext string) (first *config.Data) {
	for _, data := range f.config.Data {
		if f.match(data.Files, fromRoot, ext == ".json" || ext == ".jsonc" || ext == ".toml") && first == nil {
			first = data
		}
	}
	return first
}

// match reports whether a pattern names the file or, if it has a usual extension, its folder.
func (f *finder) match(patterns config.Patterns, fromRoot string, usual bool) (matched bool) {
	for _, pattern := range patterns {
		if ((usual || !pattern.TakesAnyExtension()) && pattern.Matches(fromRoot)) || (usual && pattern.Holds(fromRoot)) {
			f.matched[pattern], matched = true, true
		}
	}
	return matched
}

// unmatched reports the patterns that name no file, once the whole project is listed.
func (f *finder) unmatched() (found diag.List) {
	patterns := slices.Clone(f.config.Lua)
	for _, data := range f.config.Data {
		patterns = append(patterns, data.Files...)
	}
	for _, pattern := range patterns {
		if !f.matched[pattern] {
			found.Add(pattern.Origin.Errorf(diag.NoFiles, "%s matches no file", pattern.Origin.Brief()).
				WithHint("patterns start from the folder of %s; ** stands for any folders", config.TenonFile).As(diag.Warning))
		}
	}
	return found
}

// IsContent reports whether a check would read a file of that name, were there one.
func (p *Project) IsContent(name string) bool {
	f := p.newFinder()
	return config.IsSettings(name) || f.file(name, fspath.Rel(p.fsys, p.options.Root, name), false)
}

// sorted returns the files in order, each once.
func (f *finder) sorted() []content {
	slices.SortFunc(f.files, func(a, b content) int { return strings.Compare(a.name, b.name) })
	f.files = slices.Compact(f.files)
	return slices.Clip(f.files)
}
