package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

func commands() []workload {
	return []workload{
		{"commands/project", projectCommands}, {"commands/scene", sceneCommands}, {"commands/schemas", schemaCommands},
		{"commands/data", dataCommands}, {"commands/vfx", effectCommands}, {"commands/lua", luaCommands},
		{"commands/package", packageCommands}, {"commands/game", gameCommands}, {"commands/library", libraryCommands},
	}
}

// shell makes the jobs of one folder.
type shell struct {
	*bench
	dir string
	// reads is what the commands cannot do without reading, and writes a pattern for what they change.
	reads, writes string
	// restore undoes what they write.
	restore func()
}

// job names a command by its words up to a "|". A word with spaces is written with "~".
func (s shell) job(line string) job {
	name, _, _ := strings.Cut(line, " |")
	words := strings.Fields(strings.Replace(line, "|", "", 1))
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "~", " ")
	}
	floor := func() time.Duration { return s.started(s.dir, s.reads)() + s.writing(s.dir, s.writes) }
	return job{"`" + name + "`", s.cli(s.dir, words...).after(s.restore), floor}
}

func (s shell) jobs(lines ...string) (jobs []job) {
	for _, line := range lines {
		jobs = append(jobs, s.job(line))
	}
	return jobs
}

func (j job) with(change func(command) command) job {
	j.trial = change(j.trial.(command))
	return j
}

func (j job) noting(text string) job {
	j.name += ", " + text
	return j
}

// changed returns a shell in a copy of the project, where a text is replaced in some files.
func (s shell) changed(pattern, old, replacement string) shell {
	from := s.dir
	s.dir = must(os.MkdirTemp(filepath.Dir(from), filepath.Base(from)+"-"))
	run(from, "cp", "-r", ".", s.dir).once()
	for _, name := range must(filepath.Glob(filepath.Join(s.dir, pattern))) {
		write("", name, strings.ReplaceAll(read("", name), old, replacement))
	}
	return s
}

func (s shell) restoring(pattern string) shell {
	s.writes, s.restore = pattern, restorer(s.dir, pattern)
	return s
}

func (s shell) removing(name string) shell {
	s.restore = remover(s.dir, name)
	return s
}

func projectCommands(b *bench) {
	b.survey("scenes", 2, 200, func(scenes int) []job {
		s := shell{bench: b, dir: b.sceneProject(fmt.Sprint(scenes), scenes, 250, "entity"), reads: "."}
		names := must(filepath.Glob(filepath.Join(s.dir, "scenes", "*")))
		alone := shell{bench: b, dir: s.dir, reads: "schemas"}
		return slices.Concat(
			s.jobs("check", "export", "query | entities~where~door.locked==true", "query --format json | entities~where~has~health", "scene list"),
			[]job{
				{"`check`, each file named", b.cli(s.dir, append([]string{"check"}, names...)...), b.started(s.dir, ".")},
				s.changed("scenes/*", `"hinged"`, `"Hinged"`).restoring("scenes/*").job("check --fix"),
				{"`check --watch`, from a save", b.cli(s.dir, "check", "--watch").watching(names[0]), nil},
				s.changed(gameSchemas, "min = 1 }", "min = 1, max = 100 }").job("diff | --against " + s.dir).with(command.failing),
				s.changed(gameSchemas, "max_hp = {", `vigour = { was = "max_hp",`).restoring("scenes/*").job("migrate"),
				s.changed(gameSchemas, "max_hp = {", `vigour = { was = "max_hp",`).job("migrate --dry-run"),
				alone.removing("new.scene.toml").job("scene create | new.scene.toml"),
				alone.removing(".new").job("init | .new"),
			},
			alone.jobs("version", "completion | bash", "setup"),
		)
	})
}

func sceneCommands(b *bench) {
	on := func(unit string, usual int, fill func(string, int), lines ...string) {
		b.survey(unit, 25, usual, func(size int) []job {
			return shell{bench: b, dir: b.project(size, fill), reads: "."}.restoring(oneScene).jobs(lines...)
		})
	}
	on("entities", 2500, hugeScene, "scene info", "explain | entity_9", "entity list", "entity show | entity_9", "entity create | gate --archetype door",
		"entity set | entity_9 transform.position [1,2,3]", "entity rename | entity_0 origin", "entity delete | entity_24 --force")
	on("deep", 10_000, parentChain, "scene info", "entity list", "entity set | e9 parent e20", "export")
	on("instances", 2000, prefabInstances, "entity list", "entity set | lamp9_post transform.position [1,2,3]", "export")
}

func schemaCommands(b *bench) {
	b.survey("schemas", 20, 2000, func(count int) []job {
		s := shell{bench: b, dir: b.project(count, manySchemas), reads: "schemas"}
		return append(s.jobs("schema", "schema part_1", "gen go", "gen ts", "gen csharp", "gen lua", "gen docs", "gen jsonschema | -o .out"),
			s.changed("schemas/components/part*", "min = 0", "min = 0, max = 1000000").job("diff | --against "+s.dir).with(command.failing))
	})
	b.survey("fields", 5, 500, func(fields int) []job {
		s := shell{bench: b, dir: b.project(fields, wideSchema), reads: "."}
		return append(s.jobs("export", "explain | e1", "gen go"),
			s.changed(gameSchemas, "min = 0", "min = 0, max = 1000000").job("diff | --against "+s.dir).with(command.failing).noting("each one narrowed"),
			s.changed(gameSchemas, "_level = {", "_rank = {").job("diff | --against "+s.dir).with(command.failing).noting("each one gone"))
	})
}

func dataCommands(b *bench) {
	b.survey("data files", 10, 1000, func(count int) []job {
		s := shell{bench: b, dir: b.itemProject(count), reads: "."}
		return append(s.jobs("check", "export", "schema infer | items"),
			s.changed("schemas/records/*", "weight = {", `mass = { was = "weight",`).restoring("items/*").job("migrate"))
	})
}

func effectCommands(b *bench) {
	b.survey("VFX files", 10, 1000, func(count int) []job {
		s := shell{bench: b, dir: b.effectProject(count), reads: "."}
		return append(s.jobs("check", "export"), s.restoring("effects/*").job("migrate"))
	})
}

func luaCommands(b *bench) {
	b.survey("Lua files of 500", 1, 20, func(files int) []job {
		s := shell{bench: b, dir: b.luaProject(files, "", plainPair), reads: "."}
		return append(s.jobs("check", "export", "gen lua"), s.changed("content/*", "Stone = 2", "Stone = 3").job("diff | --against "+s.dir))
	})
}

func packageCommands(b *bench) {
	b.survey("sprites", 2, 200, func(sprites int) []job {
		s := shell{bench: b, dir: b.folder(sprites), reads: "panel"}
		panelPackage(filepath.Join(s.dir, "panel"), sprites)
		panelPackage(filepath.Join(s.dir, "wider"), sprites+1)
		b.cli(s.dir, "pack", "panel").once()
		publish := shell{bench: b, dir: s.dir, reads: "panel", writes: "panel/*"}.job("publish | panel --yes").with(b.startLibrary(sprites).signedIn)
		return append(s.jobs("check | panel", "check panel.zip", "pack | panel", "pack --types | wider", "diff | panel wider"), publish)
	})
	b.survey("KB of script", 1, 9, func(kiB int) []job {
		s := shell{bench: b, dir: b.scripted(fmt.Sprint("script", kiB), largeDefinition(kiB)), reads: "."}
		return []job{{"`check`", b.cli(s.dir, "check", "."), nil}}
	})
}

func gameCommands(b *bench) {
	b.survey("copies", 10, 1000, func(copies int) []job {
		s := shell{bench: b, dir: b.signGame(copies), reads: gameFile}
		return slices.Concat(
			s.restoring(gameFile).jobs("check | "+gameFile, "game place | "+gameFile+" Sign", "game set | "+gameFile+" sign words.text=Home",
				"game update | "+gameFile+" v2", "game detach | "+gameFile+" sign --yes", "game fetch | "+gameFile, "build | "+gameFile+" -o .site"),
			[]job{
				s.removing("new.game.json").job("game init | new.game.json"),
				{"`play`, until it serves", b.cli(s.dir, "play", gameFile, "--port", "0").serving(), b.started(s.dir, gameFile)},
				{"`play --headless`, 60 frames", b.cli(s.dir, "play", "v1", "--headless", "--copies", fmt.Sprint(copies)), nil},
			})
	})
}

func libraryCommands(b *bench) {
	b.survey("components", 2, 200, func(components int) []job {
		l := b.startLibrary(components)
		l.fill(components)
		s := shell{bench: b, dir: b.folder("client", components), reads: "."}
		panelPackage(filepath.Join(s.dir, "panel"), 5)
		client := l.signedIn
		publish := client(b.cli(s.dir, "publish", "panel", "--yes"))
		publish.once()
		b.cli(s.dir, "backup", "first.zip", "--data", l.dir).once()
		typed := func(text string) func(command) command {
			return func(c command) command {
				c.input = text
				return c
			}
		}
		data, serial := " --data "+l.dir, 0
		adding := b.cli(s.dir, "user", "add", "NAME", "--data", l.dir)
		jobs := []job{
			{name: "`serve`, until it listens", trial: b.cli(s.dir, "serve", "--data", l.dir, "--listen", "127.0.0.1:0").serving()},
			s.job("login | --with-token " + l.url).with(typed(l.token)),
			{name: "`publish`", trial: publish},
			s.job("library list").with(client), s.job("library show | Panel").with(client),
			s.job("library delete | Panel --yes").with(func(c command) command { return client(c).after(func() { publish.once() }) }),
			{name: "`user add`", trial: adding.after(func() { serial++; adding.args[3] = fmt.Sprint("user", serial) })},
			s.job("user token | bench" + data), s.job("user password | bench" + data).with(typed(password)),
			s.removing("next.zip").job("backup | next.zip" + data), s.removing("restored").job("restore | first.zip --data restored"),
		}
		for i := range jobs {
			jobs[i].floor = nil
		}
		return jobs
	})
}

// demandEveryCommand fails if the help lists a command that was never run.
func (b *bench) demandEveryCommand(words ...string) {
	help := run(b.work, slices.Concat([]string{b.tenon}, words, []string{"--help"})...).output()
	for _, listed := range regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(help, -1) {
		name := strings.Join(append(words, listed[1]), " ")
		if name == "help" || name == "completion" {
			continue
		}
		if !slices.ContainsFunc(b.used, func(line string) bool { return strings.HasPrefix(line+" ", name+" ") }) {
			log.Panicf("tenon %s is not timed", name)
		}
		b.demandEveryCommand(append(words, listed[1])...)
	}
}
