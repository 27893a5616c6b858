package pack_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/pack"
)

// files is a package in memory, by path.
type files map[string]string

const (
	manifest = `{"name": "Lamp",
"root": {"type": "container", "id": "lamp", "children": [
{"type": "sprite", "id": "glow", "texture": {"alias": "glow"}},
{"type": "spine", "id": "logo", "skeleton": {"alias": "logoSkeleton"}, "atlas": {"alias": "logoAtlas"}, "animation": "spin",
"slots": {"hand": [{"type": "text", "id": "label"}]}},
{"type": "button", "id": "ok", "onClick": {"action": "toggle", "targets": ["label"]}}]},
"exposed": [{"objectId": "glow", "field": "visible"}],
"assets": [{"alias": "glow", "files": ["glow.png"]},
{"alias": "logo", "files": ["logo.json", "logo.atlas", "logo.png"]}]}`

	skeleton = `{"skeleton": {"spine": "4.2.43"}, "bones": [{"name": "root"}], "slots": [{"name": "hand", "bone": "root"}],
"skins": [{"name": "gold", "attachments": {"hand": {"left hand": {}}}}], "animations": {"spin": {}}}`

	atlas = "logo.png\nsize: 8, 4\nleft hand\nbounds: 0, 0, 4, 4\n"
)

// lamp returns a valid package with every type of object.
func lamp() files {
	return files{"component.json": manifest, "glow.png": pngOf(2, 2), "logo.json": skeleton, "logo.atlas": atlas, "logo.png": pngOf(8, 4)}
}

func pngOf(width, height int) string {
	var out bytes.Buffer
	if err := png.Encode(&out, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		panic(err)
	}
	return out.String()
}

func (f files) with(name, content string) files {
	f[name] = content
	return f
}

func (f files) without(name string) files {
	delete(f, name)
	return f
}

// edit replaces the first of some text in a file.
func (f files) edit(name, old, replacement string) files {
	if !strings.Contains(f[name], old) {
		panic(name + " has no " + old)
	}
	return f.with(name, strings.Replace(f[name], old, replacement, 1))
}

func (f files) manifest(old, replacement string) files {
	return f.edit("component.json", old, replacement)
}

// rename gives a file another name, in the manifest too.
func (f files) rename(old, name string) files {
	return f.with(name, f[old]).without(old).manifest(`"`+old+`"`, `"`+name+`"`)
}

func (f files) list() []pack.File {
	var list []pack.File
	for _, name := range slices.Sorted(maps.Keys(f)) {
		list = append(list, pack.FileOf(name, []byte(f[name])))
	}
	return list
}

func check(t *testing.T, list []pack.File) (*pack.Package, diag.List) {
	t.Helper()
	pkg, found, err := pack.Check(t.Context(), list, pack.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return pkg, found
}

// expect requires one diagnostic for each of want, which is a part of "code file:line:column: severity: message (hint) notes".
// Parts that are apart are joined by " … ".
func expect(t *testing.T, found diag.List, want ...string) {
	t.Helper()
	got := make([]string, len(found))
	matches := len(found) == len(want)
	for i, d := range found {
		got[i] = fmt.Sprintf("%s %s %s", d.Code, d, strings.Join(d.Notes, " "))
		matches = matches && !slices.ContainsFunc(strings.Split(want[i], " … "), func(part string) bool { return !strings.Contains(got[i], part) })
	}
	if !matches {
		t.Errorf("got:\n\t%s\nwant:\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

// cases holds, by name, a package and what its check should find: one diagnostic, or none for "".
type cases map[string]testCase

type testCase struct {
	files files
	want  string
}

func (all cases) run(t *testing.T) {
	for name, c := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, found := check(t, c.files.list()); c.want == "" {
				expect(t, found)
			} else {
				expect(t, found, c.want)
			}
		})
	}
}
