package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

type object = map[string]any

func indented(data any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	check(encoder.Encode(data))
	return out.String()
}

func unit(random *rand.Rand) float64 { return math.Round(random.Float64()*1000) / 1000 }

func bakedSection(random *rand.Rand) object {
	shaded := func(into object) object {
		var palette [4][3]float64
		for i := range 12 {
			palette[i/3][i%3] = unit(random)
		}
		into["shader"], into["palette"] = pick(random, "ring", "spark", "plume"), palette
		into["params"] = object{"radius": unit(random), "softness": unit(random), "arms": random.IntN(9)}
		return into
	}
	section := object{"bake": object{"frameCount": 1 + random.IntN(64), "tileSize": pick(random, 32, 64, 128), "loopMode": "loop", "fps": 30}}
	if random.IntN(6) == 0 {
		return shaded(section)
	}
	var layers []object
	for i := range 3 + random.IntN(5) {
		layer := shaded(object{"id": fmt.Sprint("l", i), "name": "Layer", "kind": pick(random, "shape", "fill", "glow"), "blend": "additive", "opacity": unit(random)})
		if i%2 == 1 {
			layer["mask"], layer["animation"] = object{"source": "layerAlpha", "targetId": "l0"}, object{"phase": unit(random), "freq": 2}
		}
		layers = append(layers, layer)
	}
	section["schemaVersion"], section["layers"] = 2, layers
	section["postChain"] = []object{{"kind": "bloom", "params": object{"strength": unit(random)}}}
	return section
}

func liveSection(random *rand.Rand) object {
	var source strings.Builder
	var uniforms []object
	for i := range 6 {
		fmt.Fprintf(&source, "uniform float u_knob%d;\n", i)
		uniforms = append(uniforms, object{"name": fmt.Sprint("u_knob", i), "type": "float", "default": unit(random), "range": []int{0, 1}})
	}
	source.WriteString("void main() {\n" + strings.Repeat("  colour += vec4(u_knob0 * sin(uv.x * 12.0), 0.2, 0.4, 1.0);\n", 20) + "}\n")
	return object{"fragGlsl": source.String(), "uniformSchema": uniforms, "blendMode": "alpha", "previewSampleInputs": object{"u_knob0": 0.5}}
}

func (b *bench) effectProject(count int) string {
	dir, random := b.folder("vfx", count), rand.New(rand.NewPCG(2, 2))
	for i := range count {
		effect := object{"id": fmt.Sprint("effect_", i), "name": "Effect", "category": "impact", "anchors": object{"tip": []float64{unit(random), unit(random)}}}
		if i%5 == 4 {
			effect["kind"], effect["live"] = "live_shader", liveSection(random)
		} else {
			effect["kind"], effect["baked"] = "baked", bakedSection(random)
		}
		write(dir, fmt.Sprintf("effects/effect_%d.vfx.json", i), indented(effect))
	}
	return dir
}

func effects(b *bench) {
	dir := b.effectProject(5000)
	commands := []command{b.cli(dir, "check"), b.ajv(dir, "vfx.schema.json", "effects")}
	proveCheckers(dir, "effects/effect_0.vfx.json", `"fps": 30`, `"fps": 0`, commands...)
	took := b.timeCommands(commands)
	b.faster("check 5,000 VFX files, 17 MB", took[0], "Ajv", took[1], 3)
}

const itemSchemas = `[record.item.fields]
id = { type = "string", pattern = "^[a-z][a-z0-9_]*$" }
name = "string"
description = "string"
rarity = { type = "enum", values = ["common", "rare", "epic"] }
weight = { type = "f64", min = 0 }
tags = { type = "array", element = "string", max_length = 8 }
upgrades_to = { type = "ref", to = "item", optional = true }
levels = { type = "array", element = "level" }

[record.item.variants.weapon.fields]
damage = { type = "int", min = 1 }

[record.item.variants.armor.fields]
defence = { type = "int", min = 0 }

[record.level.fields]
price = { type = "int", min = 0 }
bonus = { type = "f64", min = 0, max = 1 }
note = "string"
cost = { type = "map", element = "int" }
`

func (b *bench) itemProject(count int) string {
	dir, random := b.folder("data", count), rand.New(rand.NewPCG(3, 3))
	write(dir, "tenon.toml", "[[data]]\nfiles = [\"items/*.json\"]\nspec = \"item\"\n")
	write(dir, "schemas/records/item.toml", itemSchemas)
	for i := range count {
		var levels []object
		for range 15 + random.IntN(10) {
			levels = append(levels, object{"price": random.IntN(9000), "bonus": unit(random), "note": "Tempered once more.", "cost": object{"iron": random.IntN(9), "coal": 2}})
		}
		item := object{
			"id": fmt.Sprint("item_", i), "name": "Item", "description": strings.Repeat("An old and trusted thing. ", 4), "rarity": pick(random, "common", "rare"),
			"weight": unit(random), "tags": []string{"metal", "forged"}, "upgrades_to": fmt.Sprint("item_", random.IntN(count)), "levels": levels,
		}
		if item["type"] = pick(random, "weapon", "armor"); item["type"] == "weapon" {
			item["damage"] = 1 + random.IntN(80)
		} else {
			item["defence"] = random.IntN(40)
		}
		write(dir, fmt.Sprintf("items/item_%d.json", i), indented(item))
	}
	return dir
}

func items(b *bench) {
	dir := b.itemProject(5000)
	commands := []command{b.cli(dir, "check"), b.ajv(dir, "item.schema.json", "items")}
	proveCheckers(dir, "items/item_0.json", `"coal": 2`, `"coal": "2"`, commands...)
	took := b.timeCommands(commands)
	b.faster("check 5,000 data files, 17 MB", took[0], "Ajv", took[1], 3)
}
