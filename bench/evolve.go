package main

import (
	"fmt"
	"strings"
)

// evolution changes a field that two entities in five have, and then one that all have.
func evolution(b *bench) {
	const scenes, entities, schemas = 200, 250, "schemas/components/game.toml"
	before, after := b.sceneProject("before", scenes, entities, "entity"), b.sceneProject("after", scenes, entities, "entity")
	write(after, schemas, strings.Replace(sceneSchemas, "min = 1 }", "min = 1, max = 100 }", 1))
	took := b.time(run(after, b.tenon, "diff", "--against", before).failing(), run(before, b.tenon, "check"))
	costs("diff 200 scenes, a range narrowed", took[0], "checking them", took[1], 3)

	for _, rename := range [][2]string{
		{"20,000", strings.Replace(sceneSchemas, "max_hp = {", `vigour = { was = "max_hp",`, 1)},
		{"50,000", sceneSchemas + "[component.transform]\nextend = true\nfields.place = { type = 'vec3', was = 'position' }\n"},
	} {
		write(after, schemas, rename[1])
		migrate := run(after, b.tenon, "migrate")
		migrate.before = func() {
			for i := range scenes {
				write(after, fmt.Sprintf("scenes/level_%d.scene.toml", i), sceneText(uint64(i), entities, "entity"))
			}
		}
		took = b.time(migrate, run(before, b.tenon, "check"))
		costs("migrate "+rename[0]+" keys in 200 scenes", took[0], "checking them", took[1], 3)
	}
}
