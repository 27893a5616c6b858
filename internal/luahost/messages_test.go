package luahost_test

import (
	"strings"
	"testing"
)

const (
	palFields      = "id, name, description, skills, mesh, material, color, texture, iconId, icon, events, data"
	buildingFields = "id, name, description, gridCm, buildIds, tickInterval, mesh, material, color, texture, iconId, icon, state, events, data"
	meshFields     = "id, kind, model, animClass, scale, offset, texture, color, material, params"
)

var refusals = []struct{ call, message string }{
	{`Pal{ id = "tide-pool:Crab" }`, `Pal: field "id" is invalid: invalid pack id 'tide-pool' in 'tide-pool:Crab' (letters/digits/_ only)`},
	{`Pal{ id = "tide:King Crab" }`, `Pal: field "id" is invalid: invalid name 'King Crab' in 'tide:King Crab' (letters/digits/_ only)`},
	{`Building{ id = "tide-pool:Dock" }`, `Building: field "id" is invalid: invalid pack id 'tide-pool' in 'tide-pool:Dock' (letters/digits/_ only)`},
	{`UI{ id = "tide-pool:Map" }`, `UI: field "id" is invalid: invalid pack id 'tide-pool' in 'tide-pool:Map' (letters/digits/_ only)`},
	{`Mesh{ id = "tide-pool:shell", model = "m" }`, `Mesh: id "tide-pool:shell" is not a valid PalForge id: invalid pack id 'tide-pool' in 'tide-pool:shell' (letters/digits/_ only)`},
	{`Mesh{ model = "m" }`, `Mesh: field "id" is required (a definition without one could not be looked up again)`},
	{`Item({ id = "Net" }, { regster = false })`, `Item: unknown define option "regster". Valid options: register, pack`},
	{`Item({ id = "Net" }, { register = 0 })`, `Item: define option "register" expects boolean, got number`},
	{`Item({ id = "Net" }, { pack = true })`, `Item: define option "pack" expects a non-empty pack id string, got boolean`},
	{`Item({ id = "Net" }, "tide")`, `Item: the second argument is the options table { register = false, pack = "packid" }, got string`},
	{`Pal("tide:Crab")`, `Pal: expected a table, got string. Fields: ` + palFields},
	{`Pal{ id = "Crab", "claws", "shell" }`, `Pal: keys must be strings, got a number key`},
	{`Pal{ id = "Crab", [true] = 1 }`, `Pal: keys must be strings, got a boolean key`},
	{`Pal{ id = "Crab", bodyMesh = {} }`, `Pal: unknown field "bodyMesh" (did you mean "mesh"?). Valid fields: ` + palFields},
	{`Pal{ id = "Crab", DESC = "" }`, `Pal: unknown field "DESC" (did you mean "description"?). Valid fields: ` + palFields},
	{`Building{ id = "Dock", tikIntervall = 2 }`, `Building: unknown field "tikIntervall" (did you mean "tickInterval"?). Valid fields: ` + buildingFields},
	{`Pal{ id = "Crab", wavelength = 1 }`, `Pal: unknown field "wavelength". Valid fields: ` + palFields},
	{`Pal{ name = "Crab" }`, `Pal: field "id" is required (one of the game's ids, such as "ChickenPal", or "pack:name" for a new one)`},
	{`Pal{ id = "Crab", name = false }`, `Pal: field "name" expects string, got boolean`},
	{`Pal{ id = "" }`, `Pal: field "id" is invalid: must be a non-empty string`},
	{`Building{ id = "Dock", state = 0 }`, `Building: field "state" expects table|function, got number`},
	{`Mesh{ id = "shell", model = "m", kind = "soft" }`, `Mesh: field "kind" must be one of { "procedural", "static", "skeletal", "obj" }, got "soft"`},
	{`Skill{ id = "Pinch", kind = "combo" }`, `Skill: field "kind" must be one of { "active", "passive" }, got "combo"`},
	{`Pal{ id = "Crab", skills = { "Pinch", "Dig", {} } }`, `Pal: field "skills[3]" expects string, got table`},
	{`Pal{ id = "Crab", skills = "Pinch" }`, `Pal: field "skills" expects table, got string`},
	{`Item{ id = "Net", recipe = { materials = { Fiber = "two" } } }`, `Item: field "recipe" (Item.Spec.Recipe): field "materials.Fiber" expects number, got string`},
	{`Item{ id = "Net", recipe = { materials = { "Fiber" } } }`, `Item: field "recipe" (Item.Spec.Recipe): field "materials.1" expects number, got string`},
	{`Pal{ id = "Crab", mesh = { scale = 2 } }`, `Pal: field "mesh" (Mesh.Spec): field "model" is required (the path of a game mesh, or of an .obj file in the pack)`},
	{`Pal{ id = "Crab", mesh = "shell" }`, `Pal: field "mesh" expects table, got string`},
	{`Building{ id = "Dock", mesh = { model = "m", scael = 2 } }`, `Building: field "mesh" (Building.Spec.Mesh): unknown field "scael" (did you mean "scale"?). Valid fields: ` + meshFields},
	{`Pal{ id = "Crab", events = { onCapture = print } }`, `Pal: field "events" (Pal.Spec.Events): unknown field "onCapture" (did you mean "onCaptured"?). Valid fields: onSpawned, onDamaged, onDeath, onCaptured, onTick`},
	{`Building{ id = "Dock", events = { onLoad = {} } }`, `Building: field "events" (Building.Spec.Events): field "onLoad" expects function, got table`},
	{`Item{ id = "Soup", restores = { hp = 5 } }`, `Item: field "restores" (Item.Spec.Restores): field "hp" is invalid: health cannot be restored by an amount; give hpRate, a share of full health`},
	{`UI.Frame{ color = {} }`, `UI.Frame: field "color" is invalid: a Frame is drawn in the game's own colours; put a Border with a color inside it`},
	{`UI.Label{ UI.Label{} }`, `UI.Label holds no children (1 given)`},
	{`UI.Border{ UI.Label{}, UI.Label{} }`, `UI.Border holds one child, and 2 are given; put them in a VBox or an HBox`},
	{`UI.VBox{ UI.Label{}, children = {} }`, `UI.VBox: give the children by position or as children, not both`},
	{`UI.VBox{ nil, UI.Label{} }`, `UI.VBox: child 1 is nil, and others follow it`},
	{`Audio.se{ id = "Splash", kind = "bgm" }`, `Audio.se: kind is fixed to "se" here, but got "bgm" - use Audio{ ... } to set it`},
	{`Item.define{ id = "Net" }`, `Item.define does not exist; call Item{ ... } itself`},
	{`PalForge.pack("tide pool")`, `api.pack: a pack id is letters, digits and _, got tide pool`},
	{`schema.define("Pal.Spec", {})`, `schema.define: "Pal.Spec" is already declared`},
	{`schema.define("Trap", { { "bait" }, { "bait" } })`, `schema.define(Trap): duplicate field "bait"`},
	{`schema.define("Trap", { { doc = "" } })`, `schema.define(Trap): field #1 needs a name as its first element`},
	{`schema.define("Trap", { bait = "string" })`, `schema.define(Trap): fields are a list of descriptors, as in { { "id", type = "string" } }`},
	{`schema.define("Trap", { { "bait", of = {} } })`, `schema.define(Trap): field "bait": of expects a spec made by schema.define`},
	{`schema.define("Trap", { { "bait", requierd = true } })`, `schema.define(Trap): field "bait": unknown field "requierd" (did you mean "required"?). ` +
		`Valid fields: type, required, default, values, of, arrayOf, mapOf, check, min, max, ref, sig, doc, was`},
	{`schema.define("Trap", {}, { handel = "H" })`, `schema.define(Trap): unknown field "handel" (did you mean "handle"?). Valid fields: handle`},
	{`schema.derive("Hull", schema.get("Mesh.Spec"), { modle = {} })`, `schema.derive(Hull): "modle" is not a field of Mesh.Spec`},
	{`schema.define("Tide", { { "height", min = 0 } }):validate{ height = -1 }`, `Tide: field "height" must be at least 0, got -1`},
	{`schema.define("Tide", { { "height", max = 9 } }):validate({ height = math.huge }, "Bay")`, `Bay: field "height" must be at most 9, got inf`},
	{`schema.define("Tide", { { "height", max = 9 } }):validate{ height = 0/0 }`, `Tide: field "height" must be a finite number, got nan`},
	{`schema.define("Tide", { { "days", type = "integer" } }):validate{ days = 1.5 }`, `Tide: field "days" expects integer, got number`},
	{`schema.define("Tide", { { "days", type = "number", required = true, default = 1 } }):validate()`, `Tide: field "days" is required (number)`},
	{`schema.define("Tide", { { "days", type = "number", default = "one" } }):validate()`, `Tide: field "days" expects number, got string`},
	{`schema.define("Tide", { { "days", values = { 1, 2 } } }):validate{ days = 3 }`, `Tide: field "days" must be one of { "1", "2" }, got "3"`},
	{`schema.define("Tide", { { "at", check = function() end } }):validate{ at = false }`, `Tide: field "at" is invalid: failed check`},
	{`schema.define("Tide", { { "at", check = function(v) return v:find("/"), "needs a slash" end } }):validate{ at = "x" }`, `Tide: field "at" is invalid: needs a slash`},
	{`schema.define("Tide", { { "at", of = schema.get("Coord") } }):validate{ at = 1 }`, `Tide: field "at" (Coord): expected a table, got number. Fields: x, y, z`},
	{`schema.define("Tide", { { "at", arrayOf = schema.get("Coord") } }):validate{ at = { { x = 1, y = 1, z = "" } } }`, `Tide: field "at[1]" (Coord): field "z" expects number, got string`},
}

const requireSchema = `local schema = require("palforge.core.schema"); `

func TestEachMistakeIsReportedInPalForgesWordsAndTheRunGoesOn(t *testing.T) {
	for _, r := range refusals {
		t.Run(r.call, func(t *testing.T) {
			runPalForge(t, requireSchema+r.call+` print("went on")`).says("PalForge: " + r.message).prints("went on")
		})
	}
}

func TestUnderPcallEachMistakeIsAlsoRaised(t *testing.T) {
	for _, r := range refusals {
		t.Run(r.call, func(t *testing.T) {
			runPalForge(t, requireSchema+`print(pcall(function() `+r.call+` end))`).says("PalForge: " + r.message).prints("false\tPalForge: " + r.message)
		})
	}
}

func TestTheFaultThatIsRaisedIsTheFirstThatPalForgeWouldMeet(t *testing.T) {
	for call, want := range map[string]string{
		`{ name = 1, nmae = 1, 1 }`:                      "keys must be strings",
		`{ name = 1, nmae = 1 }`:                         `unknown field "nmae"`,
		`{ name = 1 }`:                                   `"id" is required`,
		`{ data = 1, mesh = {}, id = "x", skills = {} }`: `"model" is required`,
	} {
		if o := runPalForge(t, `print(pcall(Pal, `+call+`))`); !strings.Contains(o.printed, want) || len(o.found) < 2 {
			t.Errorf("%s raised %q and found %v; want %q raised and all found", call, o.printed, o.found, want)
		}
	}
}

func TestWithoutAPresetMessagesHaveNoPrefix(t *testing.T) {
	runPlain(t, `print(pcall(schema.define("Tide", { { "at", type = "string" } }).validate, schema.get("Tide"), { at = 1 }))`).
		prints("false\t" + `Tide: field "at" expects string, got number`)
}
