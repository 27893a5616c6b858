package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// shape is a kind of project to check.
type shape struct {
	id, name, unit string
	// usual is a size, and the small one is a hundredth of it, or 1.
	usual int
	fill  func(dir string, size int)
	// wrong says that the check fails. Its findings are then written in each of the formats too.
	wrong   bool
	formats []string
}

func shapes() (all []workload) {
	for _, s := range append(sceneShapes(), otherShapes()...) {
		all = append(all, workload{"shapes/" + s.id, s.time})
	}
	return all
}

func (s shape) time(b *bench) {
	b.survey(s.unit, max(s.usual/100, 1), s.usual, func(size int) []job {
		dir := b.project(size, s.fill)
		checking := func(name string, flags ...string) job {
			c := b.cli(dir, append([]string{"check", "--strict"}, flags...)...)
			if s.wrong {
				c = c.failing()
			}
			return job{name, c, b.started(dir, ".")}
		}
		jobs := []job{checking(s.name)}
		for _, format := range s.formats {
			jobs = append(jobs, checking(s.name+", as "+format, "--format", format))
		}
		return jobs
	})
}

// project returns a filled folder. Its schemas are the scenes' usual ones, unless fill replaces them.
func (b *bench) project(size int, fill func(string, int)) string {
	dir := b.folder(size)
	write(dir, "tenon.toml", "")
	write(dir, gameSchemas, sceneSchemas)
	fill(dir, size)
	return dir
}

const (
	gameSchemas = "schemas/components/game.toml"
	oneScene    = "scenes/level.scene.toml"
)

// inScenes spreads entities over scenes of 250, or fewer if that is all there are.
func inScenes(scene func(seed uint64, entities int) string) func(string, int) {
	return func(dir string, entities int) {
		for i := 0; i < entities; i += 250 {
			write(dir, fmt.Sprintf("scenes/level_%d.scene.toml", i/250), scene(uint64(i), min(250, entities-i)))
		}
	}
}

func ofEntities(entity string) func(string, int) {
	return inScenes(func(seed uint64, entities int) string {
		return repeated(entities, strings.ReplaceAll(entity, "%", fmt.Sprint(seed)), "\n")
	})
}

const (
	inlineEntity = `[entities.e#]
archetype = "enemy"
transform = { position = { x = #.5, y = 0, z = -^ }, scale = [1, 1, 1] }
health = { max_hp = 1#, faction = "guard", tags = ["melee", "slow"], target = "e^" }
`
	dottedEntity = `entities.e#.archetype = "enemy"
entities.e#.transform.position.x = #.5
entities.e#.transform.position.y = 0
entities.e#.transform.position.z = -^
entities.e#.health.max_hp = 1#
entities.e#.health.target = "e^"
`
	foreignEntity = `[entities."衛兵_#"]
archetype = "enemy"
[entities."衛兵_#".health]
tags = ["近接攻撃", "lent et têtu", "🐉 дракон", "\u00e9p\u00e9e\t#"]
target = "衛兵_^"
`
	// Each finding's words differ from the others', so that none is folded.
	wrongEntity = `[entities.entity_%_#]
archetype = "enemy_%_#"
parent = "entiy_%_^"
transform = { postion_%_# = [1, 2, 3], scale = "big %#" }
health = { max_hp = -1%#, faction = "gard%#", target = "entity_%_^s" }
colider_%_# = { shape = "box" }
`
	lampPrefab = `[entities.post]
archetype = "pillar"
transform.position = [0, 0, 0]
[entities.hatch]
archetype = "door"
parent = "${PREFIX}_post"
[entities.keeper]
archetype = "enemy"
parent = "${PREFIX}_post"
health.target = "${PREFIX}_hatch"
`
	lampInstance = `[prefabs.lamp#]
template = "lamp"
prefix = "lamp#"
overrides.post.transform.position = [#, 0, 1]
overrides.keeper.health.target = "lamp^_hatch"
`
)

func hugeScene(dir string, entities int) { write(dir, oneScene, sceneText(1, entities, "entity")) }

// wideSchema has 20 entities that each write every field.
func wideSchema(dir string, fields int) { wideSchemaWith(dir, fields, "stat_#_level = ^\n") }

func wideSchemaWith(dir string, fields int, line string) {
	write(dir, gameSchemas, "[component.stats.fields]\n"+repeated(fields, `stat_#_level = { type = "i32", default = #, min = 0, description = "Number #." }`, "\n"))
	write(dir, oneScene, repeated(20, "[entities.e#.stats]\n"+repeated(fields, line, ""), "\n"))
}

func manySchemas(dir string, count int) {
	writeEach(dir, count, "schemas/components/part_#.toml", `[component.part_#.fields]
power = { type = "i32", default = #, min = 0 }
mode = { type = "enum", values = ["off", "on", "mode_#"], default = "off" }
[archetype.thing_#]
components = ["transform", "part_#", "part_^"]
defaults.part_#.power = 7
`)
	write(dir, oneScene, repeated(count, "[entities.e#]\narchetype = \"thing_#\"\npart_#.mode = \"on\"\n", "\n"))
}

// parentChain writes each child before its parent.
func parentChain(dir string, depth int) {
	write(dir, oneScene, strings.TrimSuffix(repeated(depth, "[entities.e#]\narchetype = \"wall\"\nparent = \"e^\"", "\n"), `parent = "e0"`))
}

func prefabInstances(dir string, count int) {
	write(dir, "prefabs/lamp.prefab.toml", lampPrefab)
	write(dir, oneScene, repeated(count, lampInstance, "\n"))
}

func sceneShapes() []shape {
	return []shape{
		{id: "huge", name: "one huge scene", unit: "entities", usual: 10_000, fill: hugeScene},
		{id: "tiny", name: "tiny scenes", unit: "files", usual: 5000, fill: func(dir string, count int) {
			for i := range count {
				write(dir, fmt.Sprintf("scenes/%d/%d.scene.toml", i/100, i), "[entities.gate]\narchetype = \"door\"\n")
			}
		}},
		{id: "wide", name: "a wide schema", unit: "fields", usual: 500, fill: wideSchema},
		{id: "schemas", name: "many schemas", unit: "files", usual: 2000, fill: manySchemas},
		{id: "chain", name: "a chain of parents", unit: "deep", usual: 10_000, fill: parentChain},
		{id: "inline", name: "inline tables", unit: "entities", usual: 50_000, fill: ofEntities(inlineEntity)},
		{id: "dotted", name: "dotted keys", unit: "entities", usual: 50_000, fill: ofEntities(dottedEntity)},
		{id: "foreign", name: "non-ASCII text and escapes", unit: "entities", usual: 50_000, fill: ofEntities(foreignEntity)},
		{id: "crlf", name: "CRLF and a byte-order mark", unit: "entities", usual: 50_000, fill: inScenes(func(seed uint64, entities int) string {
			return "\ufeff" + strings.ReplaceAll(sceneText(seed, entities, "entity"), "\n", "\r\n")
		})},
		{id: "prefabs", name: "prefab instances", unit: "instances", usual: 5000, fill: prefabInstances},
		{id: "tiles", name: "one long array", unit: "numbers", usual: 100_000, fill: func(dir string, count int) {
			write(dir, gameSchemas, "[component.map.fields]\ntiles = { type = 'array', element = { type = 'i32', min = 0 }, unique = true }\n")
			write(dir, oneScene, "[entities.ground.map]\ntiles = ["+repeated(count, "#", ", ")+"]\n")
		}},
		{id: "rules", name: "50 constraints on one scene", unit: "entities", usual: 10_000, fill: func(dir string, entities int) {
			hugeScene(dir, entities)
			write(dir, "schemas/constraints/rules.toml", constraints(50))
		}},
		{id: "wrong", name: "every value wrong", unit: "entities", usual: 2500, fill: ofEntities(wrongEntity), wrong: true, formats: []string{"json", "sarif", "github"}},
		{id: "wrong-wide", name: "every key of a wide schema misspelt", unit: "fields", usual: 500, wrong: true, fill: func(dir string, fields int) {
			wideSchemaWith(dir, fields, "stats_#_lvl = ^\n")
		}},
		{id: "wrong-prefabs", name: "every prefab's name misspelt", unit: "prefabs", usual: 1000, wrong: true, fill: func(dir string, count int) {
			writeEach(dir, count, "prefabs/lamp#.prefab.toml", lampPrefab)
			write(dir, oneScene, repeated(count, "[prefabs.lamp#]\ntemplate = \"lmp#\"\nprefix = \"lamp#\"", "\n"))
		}},
		{id: "wrong-cycle", name: "a cycle of parents", unit: "deep", usual: 10_000, wrong: true, fill: func(dir string, depth int) {
			write(dir, oneScene, repeated(depth, "[entities.e#]\nparent = \"e^\"", "\n"))
		}},
	}
}

const (
	lootSchema = `[record.loot.fields]
id = "string"
price = { type = "int", min = 0 }
icon = { type = "asset", root = "icons", optional = true }
next = { type = "ref", to = "loot" }
`
	lootRecord = `{"id":"loot_#","price":#,"next":"loot_^"}`
	luaItem    = `Item{ id = "bench:Item#", name = "Item #", category = "ammo", recipe = { materials = { ["bench:Item^"] = 2 } } }` + "\n"
)

func lootProject(dir string) {
	write(dir, "tenon.toml", "[[data]]\nfiles = ['loot']\nspec = 'loot'\n")
	write(dir, gameSchemas, lootSchema)
}

func lootTable(record string) func(string, int) {
	return func(dir string, count int) {
		lootProject(dir)
		write(dir, "loot/all.json", "["+repeated(count, record, ",")+"]")
	}
}

func luaFile(definition string) func(string, int) {
	return func(dir string, count int) {
		write(dir, "tenon.toml", palForgeSettings)
		write(dir, "content/all.lua", repeated(count, definition, ""))
	}
}

func otherShapes() []shape {
	return []shape{
		{id: "data-minified", name: "one line of JSON", unit: "records", usual: 20_000, fill: lootTable(lootRecord)},
		{id: "data-tiny", name: "tiny data files", unit: "files", usual: 5000, fill: func(dir string, count int) {
			lootProject(dir)
			writeEach(dir, count, "loot/#.json", lootRecord)
		}},
		{id: "data-variants", name: "a record of many variants", unit: "variants", usual: 500, fill: func(dir string, count int) {
			lootTable(`{"id":"loot_#","price":#,"next":"loot_^","type":"kind#","power#":1}`)(dir, count)
			write(dir, gameSchemas, lootSchema+repeated(count, "[record.loot.variants.kind#.fields]\npower# = 'int'", "\n"))
		}},
		{id: "data-assets", name: "records that name assets", unit: "assets", usual: 2000, fill: func(dir string, count int) {
			lootTable(`{"id":"loot_#","price":#,"next":"","icon":"icon_#.png"}`)(dir, count)
			writeEach(dir, count, "icons/icon_#.png", "")
		}},
		{id: "data-wrong", name: "every id and asset misspelt", unit: "records", usual: 2000, wrong: true, fill: func(dir string, count int) {
			lootTable(`{"id":"loot_#","price":#,"next":"lot_^","icon":"Icon_#.png"}`)(dir, count)
			writeEach(dir, count, "icons/icon_#.png", "")
		}},
		{id: "lua-huge", name: "one huge Lua file", unit: "definitions", usual: 10_000, fill: luaFile(luaItem)},
		{id: "lua-tiny", name: "tiny Lua files", unit: "files", usual: 2000, fill: func(dir string, count int) {
			write(dir, "tenon.toml", palForgeSettings)
			writeEach(dir, count, "content/#.lua", luaItem)
		}},
		{id: "lua-wrong", name: "every Lua definition wrong", unit: "definitions", usual: 2000, wrong: true,
			fill: luaFile(`Item{ id = "bench:Item#", nmae# = "Item #", category = "amo#", maxStack = "#" }` + "\n")},
		{id: "vfx-layers", name: "one effect of many layers", unit: "layers", usual: 2000, fill: func(dir string, count int) {
			const layer = `{"id": "l#", "kind": "fill", "blend": "additive", "opacity": 1, "mask": {"source": "layerAlpha", "targetId": "base"}}`
			write(dir, "fog.vfx.json", `{"id": "fog", "name": "Fog", "category": "body", "kind": "baked", "baked": {"schemaVersion": 2,
"bake": {"frameCount": 4, "tileSize": 32, "loopMode": "loop", "fps": 30},
"layers": [{"id": "base", "kind": "fill", "blend": "additive", "opacity": 1}, `+repeated(count, layer, ",\n")+"]}}")
		}},
		{id: "packages", name: "many packages", unit: "packages", usual: 200, fill: func(dir string, count int) {
			for i := range count {
				panelPackage(filepath.Join(dir, fmt.Sprint("panel", i)), 3)
			}
		}},
		{id: "packages-scripted", name: "many packages with scripts", unit: "packages", usual: 10, fill: func(dir string, count int) {
			for i := range count {
				check(os.CopyFS(filepath.Join(dir, fmt.Sprint("coin", i)), os.DirFS("examples/components/coin")))
			}
		}},
	}
}
