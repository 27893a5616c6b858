package main

import "strings"

// evolution changes a field that two entities in five have, and then one that all have.
func evolution(b *bench) {
	const scenes, entities, schemas = 200, 250, "schemas/components/game.toml"
	before, after := b.sceneProject("before", scenes, entities, "entity"), b.sceneProject("after", scenes, entities, "entity")
	write(after, schemas, strings.Replace(sceneSchemas, "min = 1 }", "min = 1, max = 100 }", 1))
	took := b.time(b.cli(after, "diff", "--against", before).failing(), b.cli(before, "check"))
	b.costs("diff 200 scenes, a range narrowed", took[0], "checking them", took[1], 3)

	restore := restorer(after, "scenes/*")
	for _, rename := range [][2]string{
		{"20,000", strings.Replace(sceneSchemas, "max_hp = {", `vigour = { was = "max_hp",`, 1)},
		{"50,000", sceneSchemas + "[component.transform]\nextend = true\nfields.place = { type = 'vec3', was = 'position' }\n"},
	} {
		write(after, schemas, rename[1])
		migrate := b.cli(after, "migrate").after(restore)
		took = b.time(migrate, b.cli(before, "check"))
		b.costs("migrate "+rename[0]+" keys in 200 scenes", took[0], "checking them", took[1], 3)
	}

	before, after = b.itemProject(5001), b.itemProject(5000)
	write(after, "schemas/records/item.toml", strings.Replace(itemSchemas, "weight = {", `mass = { was = "weight",`, 1))
	took = b.time(b.cli(after, "migrate").after(restorer(after, "items/*")), b.cli(before, "check"))
	b.costs("migrate a key in each of 5,000 data files", took[0], "checking them", took[1], 3)
}
