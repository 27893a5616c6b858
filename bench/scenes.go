package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

const sceneSchemas = `[component.health.fields]
max_hp = { type = "i32", default = 100, min = 1 }
armor = { type = "f32", default = 0.0, min = 0.0, max = 1.0 }
faction = { type = "enum", values = ["wild", "guard", "cult"], default = "wild" }
tags = { type = "array", element = "string", optional = true }
target = { type = "entity_ref", optional = true }

[archetype.enemy]
components = ["transform", "health", "collider"]
`

// sceneText returns a valid scene, unless parentPrefix is not "entity".
func sceneText(seed uint64, entities int, parentPrefix string) string {
	random := rand.New(rand.NewPCG(seed, 1))
	var out strings.Builder
	vector := func() string {
		return fmt.Sprintf("[%.3f, %.1f, %d]", random.Float64()*200-100, random.Float64()*10, random.IntN(90))
	}
	fmt.Fprintf(&out, "[scene]\nname = \"Level %d\"\nversion = \"1.0\"\n", seed)
	for i := range entities {
		archetype := pick(random, "enemy", "enemy", "door", "wall", "pillar")
		header := fmt.Sprintf("\n[entities.entity_%d", i)
		fmt.Fprintf(&out, "%s]\narchetype = %q\n", header, archetype)
		if i > 0 {
			fmt.Fprintf(&out, "parent = \"%s_%d\"\n", parentPrefix, random.IntN(i))
		}
		fmt.Fprintf(&out, "%s.transform]\nposition = %s\nrotation = %s\nscale = [1, 1, 1]\n", header, vector(), vector())
		fmt.Fprintf(&out, "%s.material]\ntexture = \"stone_%d.png\" # from the shared sheet\nroughness = %.2f\n", header, random.IntN(50), random.Float64())
		if i%2 == 0 {
			fmt.Fprintf(&out, "%s.collider]\nshape = \"box\"\nsize = %s\n", header, vector())
		}
		switch archetype {
		case "enemy":
			fmt.Fprintf(&out, "%s.health]\nmax_hp = %d\narmor = %.2f\nfaction = %q\ntags = [\"melee\", \"slow\"]\ntarget = \"entity_%d\"\n",
				header, 1+random.IntN(500), random.Float64(), pick(random, "wild", "guard", "cult"), random.IntN(entities))
		case "door":
			fmt.Fprintf(&out, "%s.door]\nstyle = %q\nlocked = %t\nopen_angle = %d.0\n", header, pick(random, "hinged", "sliding"), i%2 == 0, random.IntN(180))
		default:
			fmt.Fprintf(&out, "%s.bounds]\nmin = %s\nmax = %s\n", header, vector(), vector())
		}
	}
	return out.String()
}

func (b *bench) sceneProject(name string, scenes, entities int, parentPrefix string) string {
	dir := b.folder(name)
	write(dir, "tenon.toml", "")
	write(dir, "schemas/components/game.toml", sceneSchemas)
	for i := range scenes {
		write(dir, fmt.Sprintf("scenes/level_%d.scene.toml", i), sceneText(uint64(i), entities, parentPrefix))
	}
	return dir
}

func scenes(b *bench) {
	dir := b.sceneProject("scenes", 200, 250, "entity")
	schema := filepath.Join(b.source, "bench", "peers", "scene.schema.json")
	commands := []command{
		b.cli(dir, "check"),
		run(dir, b.peer("gotoml"), schema, "scenes"),
		b.ajv(dir, "scene.schema.json", "scenes"),
		run(dir, "taplo", "lint", "--no-auto-config", "--schema", "file://"+schema, "scenes/*.toml"),
	}
	proveCheckers(dir, "scenes/level_0.scene.toml", "roughness = 0", "roughness = 7", commands...)
	took := b.timeCommands(commands)
	const work = "check 200 scenes, 50,000 entities, 20 MB"
	b.faster(work, took[0], "go-toml + jsonschema, all cores", took[1], 5)
	b.faster(work, took[0], "smol-toml + Ajv", took[2], 5)
	b.faster(work, took[0], "taplo", took[3], 25)
	b.headline = []bar{{"Tenon", took[0]}, {"smol-toml + Ajv", took[2]}, {"go-toml + jsonschema", took[1]}, {"taplo", took[3]}}
}

// startUp gives both programs so little to do that starting is most of it.
func startUp(b *bench) {
	dir := b.example("dungeon")
	b.cli(dir, "gen", "jsonschema", "-o", ".schemas").once()
	taplo := run(dir, "taplo", "lint", "--no-auto-config", "--schema", "file://"+filepath.Join(dir, ".schemas", "scene.schema.json"), "scenes/*.toml")
	tenon := b.cli(dir, "check", "scenes")
	proveCheckers(dir, "scenes/hall.scene.toml", `"sliding"`, `"slidign"`, tenon, taplo)
	took := b.time(tenon, taplo, run(dir, "taplo", "lint", "--no-auto-config", "--no-schema", "scenes/*.toml"))
	b.costs("check the dungeon's scenes", took[0], "taplo, with their JSON Schema", took[1], 2)
	b.costs("check the dungeon's scenes", took[0], "taplo, syntax alone", took[2], 2)
}

// ajv returns the command that checks the files of a folder with Node and Ajv.
func (b *bench) ajv(dir, schema, folder string) command {
	peers := filepath.Join(b.source, "bench", "peers")
	if _, err := os.Stat(filepath.Join(peers, "node_modules")); err != nil {
		run(peers, "npm", "ci", "--ignore-scripts").once()
	}
	return run(dir, "node", filepath.Join(peers, "ajv.mjs"), filepath.Join(peers, schema), folder)
}

func scaling(b *bench) {
	project := func(name string, scenes, entities int, parentPrefix string) command {
		return b.cli(b.sceneProject(name, scenes, entities, parentPrefix), "check")
	}
	usual, tenfold := project("usual", 200, 250, "entity"), project("tenfold", 2000, 250, "entity")
	took := b.time(tenfold, usual)
	b.costs("check 2,000 scenes", took[0], "200 scenes", took[1], 11)
	more, less := tenfold.peakMiB(), usual.peakMiB()
	b.addTarget(more <= 2*less, "peak memory, 2,000 scenes", mebibytes(more), "200 scenes", mebibytes(less), times(more/less), "≤ 2×")

	took = b.time(project("huge", 1, 100_000, "entity"), project("large", 1, 10_000, "entity"))
	b.costs("check a scene of 100,000 entities", took[0], "10,000", took[1], 11)
	took = b.time(project("huge-misspelt", 1, 100_000, "entiy").failing(), project("large-misspelt", 1, 10_000, "entiy").failing())
	b.costs("the same, every parent misspelt", took[0], "10,000", took[1], 11)
}

// constraints returns that many, of every kind, which the generated scenes all meet.
func constraints(count int) string {
	rules := [][2]string{
		{"entities where archetype == 'door'", `type = "value_range", field = "door.open_angle", min = -%d, max = 180`},
		{"entities where has health and health.faction != 'wild'", `type = "value_range", field = "health.max_hp", min = -%d, max = 500`},
		{"entities", `type = "value_range", field = "transform.position[1]", min = -%d, max = 10`},
		{"entities where archetype == 'wall'", `type = "required_component", component = "material" # %d`},
		{"entities where archetype == 'enemy'", `type = "reference_valid", field = "health.target" # %d`},
		{"entities where door.open_angle > 179", `type = "required_child", child_archetype = "wall" # %d`},
		{"entities where archetype == 'pillar'", `type = "query_rule", rule_query = "entities where parent == '{name}' and health.max_hp < -%d", expected = "none"`},
		{"entities where archetype == 'door'", `type = "query_rule", rule = "entities where health.max_hp > %d"`},
	}
	var out strings.Builder
	for i := range count {
		rule := rules[i%len(rules)]
		fmt.Fprintf(&out, "[[constraint]]\nname = \"rule_%d\"\nquery = %q\nkind = { %s\n}\n\n", i, rule[0], fmt.Sprintf(rule[1], i))
	}
	return out.String()
}

func authoring(b *bench) {
	plain, ruled := b.sceneProject("plain", 200, 250, "entity"), b.sceneProject("ruled", 200, 250, "entity")
	write(ruled, "schemas/constraints/rules.toml", constraints(50))
	took := b.time(b.cli(ruled, "check"), b.cli(plain, "check"))
	b.costs("check 200 scenes with 50 constraints", took[0], "with none", took[1], 1.5)

	for _, entities := range []int{250, 20_000} {
		dir, scene := b.sceneProject("edited", 1, entities, "entity"), "scenes/level_0.scene.toml"
		edit := b.cli(dir, "entity", "set", "entity_100", "transform.position", "[1, 2, 3]", "--scene", scene).after(restorer(dir, scene))
		took = b.time(b.cli(dir, "check", scene), b.cli(dir, "query", "entities where door.locked == true", "--scene", scene), edit)
		b.costs(fmt.Sprintf("query a scene of %s entities", thousands(entities)), took[1], "checking it", took[0], 2)
		b.costs(fmt.Sprintf("edit a scene of %s entities", thousands(entities)), took[2], "checking it", took[0], 2)
	}
}
