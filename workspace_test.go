package tenon_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/internal/property"
)

func exampleFiles(example string) fstest.MapFS {
	files := fstest.MapFS{}
	_ = fs.WalkDir(os.DirFS("examples/"+example), ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			files[name] = &fstest.MapFile{Data: must(os.ReadFile("examples/" + example + "/" + name))}
		}
		return nil
	})
	return files
}

func dungeon() fstest.MapFS {
	files := exampleFiles("dungeon")
	files["tenon.toml"].Data = append(files["tenon.toml"].Data, "[[data]]\nfiles = [\"data/steps.json\"]\nspec = \"Quest.Step\"\n"...)
	files["data/steps.json"] = &fstest.MapFile{Data: []byte(`[{ "goal": "reach", "text": "Go down." }]`)}
	return files
}

func outcome(report *tenon.Report, err error) any {
	if err != nil {
		return err.Error()
	}
	return report
}

func TestAfterAnyEditsAWorkspaceFindsWhatAFreshCheckDoes(t *testing.T) {
	t.Run("dungeon", func(t *testing.T) {
		editAtRandom(t, dungeon(), [][]string{nil, nil, {"scenes"}, {"data/loot.json"}},
			"scenes/new.scene.toml", "scenes/prefabs/torch.prefab.toml", "data/items/more.json", "scenes/tenon.toml", "schemas/scene/more.toml")
	})
	for _, example := range []string{"vault", "mod"} {
		t.Run(example, func(t *testing.T) { editAtRandom(t, exampleFiles(example), [][]string{nil}) })
	}
}

func editAtRandom(t *testing.T, original fstest.MapFS, scopes [][]string, newNames ...string) {
	word := regexp.MustCompile(`[A-Za-z_]+|\d+`)
	names := append(slices.Sorted(maps.Keys(original)), newNames...)
	property.Check(t, func(t *rapid.T) {
		disk, unsaved := maps.Clone(original), fstest.MapFS{}
		paths := rapid.SampledFrom(scopes).Draw(t, "paths")
		workspace := tenon.NewWorkspace(disk, tenon.Options{}, nil, paths...)
		for range 8 {
			seen := maps.Clone(disk)
			maps.Copy(seen, unsaved)
			if diff := cmp.Diff(outcome(tenon.Check(t.Context(), seen, tenon.Options{}, paths...)), outcome(workspace.Check(t.Context()))); diff != "" {
				t.Fatal(diff)
			}
			name := rapid.SampledFrom(names).Draw(t, "file")
			text := ""
			if file := firstOf(seen[name], original[strings.TrimPrefix(name, "scenes/")]); file != nil {
				text = string(file.Data)
			}
			if words := word.FindAllStringIndex(text, -1); len(words) > 0 {
				at := rapid.SampledFrom(words).Draw(t, "word")
				text = text[:at[0]] + rapid.SampledFrom([]string{"x", "999", "bone", "[", ""}).Draw(t, "with") + text[at[1]:]
			}
			switch rapid.SampledFrom([]string{"type", "type", "type", "save", "save", "close", "delete"}).Draw(t, "step") {
			case "type":
				unsaved[name] = &fstest.MapFile{Data: []byte(text)}
				workspace.Edit(name, []byte(text))
			case "save":
				disk[name] = &fstest.MapFile{Data: []byte(text)}
				tell(workspace, name, seen, disk)
			case "close":
				delete(unsaved, name)
				workspace.Revert(name)
			default:
				delete(unsaved, name)
				delete(disk, name)
				workspace.Revert(name)
				tell(workspace, name, seen, disk)
			}
		}
	})
}

func firstOf(first, second *fstest.MapFile) *fstest.MapFile {
	if first != nil {
		return first
	}
	return second
}

// tell reports a file as a watcher would: with its folder, if that has come or gone.
func tell(workspace *tenon.Workspace, name string, before, after fs.FS) {
	workspace.Changed(name)
	for at := strings.LastIndexByte(name, '/'); at > 0; at = strings.LastIndexByte(name[:at], '/') {
		_, was := fs.Stat(before, name[:at])
		if _, is := fs.Stat(after, name[:at]); (was == nil) != (is == nil) {
			workspace.Changed(name[:at])
		}
	}
}

type countingFS struct {
	fstest.MapFS
	opened chan string
}

func (c countingFS) Open(name string) (fs.File, error) {
	c.opened <- name
	return c.MapFS.Open(name)
}

func TestAnEditRereadsOnlyWhatItAffects(t *testing.T) {
	files := countingFS{dungeon(), make(chan string, 1000)}
	workspace := tenon.NewWorkspace(files, tenon.Options{}, nil)
	for _, step := range [][2]string{
		{"", ""},
		{"scenes/hall.scene.toml", "[scenes/hall.scene.toml]"},
		{"prefabs/torch.prefab.toml", "[prefabs/torch.prefab.toml scenes/crypt.scene.toml scenes/hall.scene.toml]"},
		{"icons/key.svg", "[]"},
		{"scenes/.hall.scene.toml.swp", "[]"},
	} {
		workspace.Changed(step[0])
		must(workspace.Check(t.Context()))
		var opened []string
		for len(files.opened) > 0 {
			opened = append(opened, <-files.opened)
		}
		if slices.Sort(opened); step[0] != "" && fmt.Sprint(opened) != step[1] {
			t.Errorf("a change to %s reads %v", step[0], opened)
		}
	}
}
