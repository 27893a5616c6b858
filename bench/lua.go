package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	luaFiles     = 40
	pairsPerFile = 250
)

const palForgeSettings = "[lua]\npreset = 'palforge'\nfiles = ['content/*.lua']\n"

// luaFloor runs the same files with constructors that do nothing.
const luaFloor = `local function nothing() end
Item, Pal, Mesh = nothing, nothing, nothing
PalForge = { pack = function() return _G end }
for i = 0, %d do dofile(("content/part_%%02d.lua"):format(i)) end
`

// plainPair is an item with a recipe, and a pal with a mesh and a handler.
func plainPair(n int, random *rand.Rand) string {
	return fmt.Sprintf(`Item{ id = "bench:Item%[1]d", name = "Item %[1]d", category = %[2]q, maxStack = %[3]d,
  recipe = { materials = { Wood = %[4]d, Stone = 2 }, count = 2 } }
Pal{ id = "bench:Pal%[1]d", name = "Pal %[1]d", mesh = { model = "/Game/SK_%[1]d", scale = %[5]g },
  events = { onSpawned = function(pal, ctx) return ctx.actor end } }
`, n, pick(random, "material", "ammo", "other"), 1+random.IntN(99), 1+random.IntN(9), unit(random))
}

// linkedPair goes through a pack's own constructors, nests a handle, and names an item from anywhere in the pack.
func linkedPair(n int, random *rand.Rand) string {
	return fmt.Sprintf(`api.Item{ id = "bench:Item%[1]d", name = "Item %[1]d", maxStack = %[2]d,
  recipe = { materials = { ["bench:Item%[3]d"] = 1, Stone = 2 }, count = 2 } }
api.Pal{ id = "bench:Pal%[1]d", name = "Pal %[1]d", skills = { "Gust", "Bite" }, mesh = body,
  events = { onDeath = function(pal, ctx) api.Item.get("bench:Item%[1]d"):give(1) end } }
`, n, 1+random.IntN(99), random.IntN(luaFiles*pairsPerFile))
}

func definitions(b *bench) {
	b.timeDefinitions("check 20,000 Lua definitions", "", plainPair)
	b.timeDefinitions("the same, with handles and 10,000 references",
		"local api = PalForge.pack(\"bench\")\nlocal body = Mesh({ id = \"body\", model = \"/Game/SK\" }, { register = false })\n", linkedPair)
}

func (b *bench) luaProject(files int, header string, pair func(int, *rand.Rand) string) string {
	dir, random := b.folder("lua", files), rand.New(rand.NewPCG(4, 4))
	write(dir, "tenon.toml", palForgeSettings)
	for file := range files {
		var text strings.Builder
		text.WriteString(header)
		for i := range pairsPerFile {
			text.WriteString(pair(file*pairsPerFile+i, random))
		}
		write(dir, fmt.Sprintf("content/part_%02d.lua", file), text.String())
	}
	return dir
}

func (b *bench) timeDefinitions(work, header string, pair func(int, *rand.Rand) string) {
	dir := b.luaProject(luaFiles, header, pair)
	write(dir, "floor.lua", fmt.Sprintf(luaFloor, luaFiles-1))
	tenon := b.cli(dir, "check", "--strict")
	proveCheckers(dir, "content/part_39.lua", "Stone = 2", `Stone = "2"`, tenon)
	took := b.time(tenon, run(dir, "lua5.4", "floor.lua"))
	b.costs(work, took[0], "lua5.4, empty constructors", took[1], 3.3)
}
