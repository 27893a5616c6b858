package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/script"
	"github.com/tenon/tenon/vfx"
)

var background = context.Background()

func api(b *bench) {
	b.survey("scenes", 2, 200, b.projectCalls)
	b.survey("entities", 25, 2500, b.sceneCalls)
	b.survey("VFX files", 10, 1000, b.effectCalls)
	b.survey("sprites", 2, 200, b.packageCalls)
	b.survey("copies", 10, 1000, b.gameCalls)
}

// calling returns a job in this process. Each starts without the garbage of the last.
func (b *bench) calling(name, reads string, do func()) job {
	j := job{name: "`" + name + "`", trial: call{before: runtime.GC, do: do}}
	if reads != "" {
		j.floor = b.tokenising(reads, ".")
	}
	return j
}

func clean(found diag.List) {
	if len(found) > 0 {
		log.Panic(found[0])
	}
}

func accepted[T any](result T, found diag.List, err error) T {
	check(err)
	clean(found)
	return result
}

func open(dir string) *tenon.Project { return must(tenon.Open(os.DirFS(dir), tenon.Options{})) }

func (b *bench) projectCalls(scenes int) []job {
	const name = "scenes/level_0.scene.toml"
	dir := b.sceneProject(fmt.Sprint("project", scenes), scenes, 250, "entity")
	narrowed := shell{bench: b, dir: dir}.changed(gameSchemas, "min = 1 }", "min = 1, max = 100 }").dir
	workspace, text := tenon.NewWorkspace(os.DirFS(dir), tenon.Options{}, nil), []byte(read(dir, name))
	return []job{
		b.calling("Project.Check", dir, func() { clean(must(open(dir).Check(background)).Diagnostics) }),
		b.calling("Project.Export", dir, func() { must(open(dir).Export(background)) }),
		b.calling("Project.Diff", dir, func() { must(open(narrowed).Diff(background, open(dir))) }),
		b.calling("Workspace.Check", filepath.Join(dir, name), func() {
			workspace.Edit(name, text)
			clean(must(workspace.Check(background)).Diagnostics)
		}).noting("after an edit"),
	}
}

func (b *bench) sceneCalls(entities int) []job {
	dir := b.project(entities, hugeScene)
	project := open(dir)
	loaded, query := must(project.LoadScene(oneScene)), must(project.Scenes().ParseQuery("entities where health.max_hp > 250"))
	var transform struct{ Position, Rotation, Scale [3]float32 }
	return []job{
		b.calling("Project.LoadScene", dir, func() { clean(must(project.LoadScene(oneScene)).Diagnostics) }),
		b.calling("Entity.Decode", dir, func() {
			for _, entity := range loaded.Entities {
				check(entity.Decode("transform", &transform))
			}
		}).noting("on each"),
		b.calling("Query.Select", dir, func() { query.Select(loaded) }),
		b.calling("Project.EditScene", dir, func() {
			accepted(project.EditScene(background, oneScene, func(s *scene.Scene) (*scene.Edit, error) { return s.Entity("entity_0").Rename("origin") }))
		}),
	}
}

func (b *bench) effectCalls(count int) []job {
	dir := b.effectProject(count)
	onEach := func(do func(name string, text []byte)) func() {
		return func() {
			for _, name := range must(filepath.Glob(filepath.Join(dir, "effects", "*"))) {
				do(name, must(os.ReadFile(name)))
			}
		}
	}
	return []job{
		b.calling("vfx.Validate", dir, onEach(func(name string, text []byte) { clean(vfx.Validate(name, text)) })),
		b.calling("vfx.Parse", dir, onEach(func(name string, text []byte) {
			_, found := vfx.Parse(name, text)
			clean(found)
		})),
		b.calling("vfx.Migrate", dir, onEach(func(name string, text []byte) { must(vfx.Migrate(name, text)) })),
	}
}

func loadPackage(dir string) *pack.Package {
	return accepted(pack.Load(background, os.DirFS(dir), ".", pack.Options{}))
}

func (b *bench) packageCalls(sprites int) []job {
	dir := b.folder("panel", sprites)
	panelPackage(dir, sprites)
	loaded := loadPackage(dir)
	return []job{
		b.calling("pack.Load", dir, func() { check(loadPackage(dir).Close()) }),
		b.calling("Package.WriteZip", dir, func() { check(loaded.WriteZip(io.Discard)) }),
	}
}

func (b *bench) gameCalls(copies int) []job {
	dir := b.signGame(copies)
	file, text, store := filepath.Join(dir, gameFile), []byte(read(dir, gameFile)), game.NewFolder(os.DirFS(dir), ".")
	opened := accepted(game.Open(background, gameFile, text, store))
	next, builder := must(game.NewRelease(loadPackage(filepath.Join(dir, "v2")), 2)), must(game.NewPlayer(background, nil))
	detached := must(opened.Apply(background, game.Detach{ID: "sign"}))
	return []job{
		b.calling("game.Open", file, func() { accepted(game.Open(background, gameFile, text, store)) }),
		b.calling("Game.Apply", file, func() { must(opened.Apply(background, game.Detach{ID: "sign"})) }).noting("to detach one"),
		b.calling("Game.Apply", file, func() { must(opened.Apply(background, game.Update{To: next})) }).noting("to update all"),
		b.calling("Game.Revert", file, func() { must(detached.Game.Revert(background, detached.Undo)) }),
		b.calling("Player.Build", file, func() { must(builder.Build(background, opened, game.BuildOptions{})) }),
		b.calling("script.Play", "", func() { must(script.Play(background, next.Package, script.Plan{Frames: 60, Copies: copies})) }).noting("60 frames"),
	}
}
