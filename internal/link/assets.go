// Package link resolves the strings that name something outside their own
// file: an asset on disk, or a record that another file defines.
package link

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/value"
)

// Assets finds files by their exact spelling, whatever the file system would
// let pass. It lists each folder once, and is safe for concurrent use.
type Assets struct {
	fsys    fs.FS
	root    string
	folders sync.Map // of func() *folder
}

// folder holds names in composed Unicode, since macOS may store them decomposed.
type folder struct {
	entries map[string]fs.DirEntry
	names   *diag.Names
	// outside is set for a link out of the project, which may be asked for a file but is not listed.
	outside bool
}

// NewAssets returns the assets under a project's root.
func NewAssets(fsys fs.FS, root string) *Assets { return &Assets{fsys: fsys, root: root} }

func (a *Assets) list(dir string) *folder {
	read, ok := a.folders.Load(dir)
	if !ok {
		read, _ = a.folders.LoadOrStore(dir, sync.OnceValue(func() *folder {
			entries, err := fs.ReadDir(a.fsys, dir) // What cannot be listed holds no assets.
			f := &folder{entries: make(map[string]fs.DirEntry, len(entries)), outside: errors.Is(err, fspath.ErrOutside)}
			names := make([]string, len(entries))
			for i, entry := range entries {
				names[i] = norm.NFC.String(entry.Name())
				f.entries[names[i]] = entry
			}
			f.names = diag.NewNames(names)
			return f
		}))
	}
	return read.(func() *folder)()
}

const godotScheme = "res://"

// Check reports a String that names no file in the project's folder dir.
func (a *Assets) Check(dir string, v value.Value) (d diag.Diagnostic, missing bool) {
	// Godot gives paths from the project's root.
	prefix := godotScheme + strings.TrimPrefix(path.Clean(dir)+"/", "./")
	text, isGodot := strings.CutPrefix(v.Text(), prefix)
	if !isGodot {
		prefix = ""
	}
	name := path.Clean(norm.NFC.String(text))
	slashed := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if !fs.ValidPath(slashed) || strings.HasPrefix(text, godotScheme) {
		return v.Errorf(diag.MissingAsset, "%s is outside %s/", v.Brief(), dir).WithHint("give the path from that folder"), true
	}
	meant, certain := a.nearest(path.Join(a.root, dir), slashed)
	if meant == name {
		return d, false
	}
	d = v.Errorf(diag.MissingAsset, "there is no file %s in %s/", v.Brief(), dir)
	if meant == "" {
		return d, true
	}
	meant = prefix + meant
	d.Hint = value.DidYouMean(meant)
	if certain {
		d = d.WithNote("letter case and slashes must match, or the game will not find it on every system")
	}
	if v.Raw() != "" && !v.KeyOf().Exists() {
		d.Fix = &diag.Fix{Title: "Change to " + value.Quote(meant), Safe: certain, Edits: []diag.Edit{v.Respell(meant)}}
	}
	return d, true
}

// nearest returns the file most like name. It is certain if only letter case differs.
func (a *Assets) nearest(dir, name string) (meant string, certain bool) {
	certain = true
	var entry fs.DirEntry
	for step := range strings.SplitSeq(name, "/") {
		f := a.list(dir)
		if f.outside {
			dir, meant = path.Join(dir, step), path.Join(meant, step)
			entry = nil
			continue
		}
		if f.entries[step] == nil {
			guess := f.names.Suggest(step)
			certain = certain && strings.EqualFold(guess, step) && f.names.OnlyCaseDiffers(step)
			step = guess
		}
		if entry = f.entries[step]; entry == nil {
			return "", false
		}
		dir, meant = path.Join(dir, entry.Name()), path.Join(meant, step)
	}
	if entry == nil || !entry.Type().IsRegular() {
		if info, err := fs.Stat(a.fsys, dir); err != nil || info.IsDir() {
			return "", false
		}
	}
	return meant, certain
}
