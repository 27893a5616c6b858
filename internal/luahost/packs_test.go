package luahost_test

import (
	"strings"
	"testing"
)

func TestAPackMayUseItsStoreAsItLoads(t *testing.T) {
	runPalForge(t, `
		local saved = PalForge.pack("tide", { version = "2.1" }).store
		saved.data().visits = (saved.get("visits") or 0) + 1
		local ok, why = saved.save()
		if not ok or why then error(why) end
		PalForge.pack(Player.name(), { version = PalForge.env.version }).store.keys()
	`).finds()
}

func TestDefinitionsBehindTheUsualGuardsAreChecked(t *testing.T) {
	runPalForge(t, `local objects = require("palforge.core.object_manager")
		if PalForge.env.multiplayer or require("palforge.env").dev then return end
		for i = 1, 2 do
			if not objects.isRegistered("item", "tide:Net") then Item{ id = "tide:Net", maxStack = "1" } end
			if not objects.get("pal", "tide:Crab") then Pal{ id = "tide:Crab" } end
		end
		print(#Pal.get_all(), objects.resolve("tide:Net"), Item.has("tide:Net"), Item.has("tide:Rope"))
	`).finds("a.lua:4:80 bad-type").prints("1\ttide_Net\ttrue\tfalse")
}

func TestWhatPalForgeRefusesBeyondItsFieldListsIsReported(t *testing.T) {
	for program, want := range map[string]string{
		`Item{ id = "a", restores = {} }`:                    "give satiety, hpRate or both",
		`Item{ id = "a", restores = { satiety = 0 } }`:       "other than 0",
		`Item{ id = "a", restores = { satiety = 0 / 0 } }`:   "finite",
		`Item{ id = "a", restores = { hpRate = 25 } }`:       "from -1 to 1",
		`Audio.se{ id = "a", soundFile = "gull.wav" }`:       "Audio.se: soundFile is not accepted",
		`Audio.se{ id = "a", soundId = 1 }`:                  `Audio: field "soundId"`,
		`UI.VBox{ UI.Label{}, "Tide" }`:                      "entry 2 must be a node",
		`UI.VBox{ children = { top = UI.Label{} } }`:         "has the key top",
		`UI{ id = "a", root = { kind = "vbox" } }`:           "must be a node",
		`UI{ id = "a", root = UI.VBox{}, render = print }`:   "not both",
		`UI{ id = "a", root = UI.VBox{}, input = "clicks" }`: "input = clicks needs a UI.Frame",
		`UI{ id = "a", root = UI.VBox{}, host = "layer" }`:   "host = layer needs a UI.Frame",
		`UI{ id = "a", host = "hud" }`:                       `must be "screen"`,
		`UI{ id = "a", host = { panel = "p" } }`:             `field "widget" is required`,
		`UI{ id = "a", onKeyPressed = print }`:               "onKeyPressed needs keys",
		`UI{ id = "a", overrideButtons = { "left" } }`:       "overrideButtons needs onMousePressed",
		`UI{ id = "a", onKeyPressed = print, keys = {} }`:    "is empty",
		`UI{ id = "a", onKeyPressed = print, keys = { 4 } }`: "entry 1 must be a non-empty string",
		`PalForge.pack("_save")`:                             "reserved",
		`PalForge.pack("tide", { version = 2 })`:             "version expects string",

		`UI{ id = "a", onMousePressed = print, buttons = { "back" } }`:                   `must be "left"`,
		`UI{ id = "a", onKeyPressed = print, keys = { "f6" }, overrideKeys = { "F6" } }`: "F6 is in both",
	} {
		if found := runPalForge(t, program).found; len(found) != 1 || !found.HasErrors() || !strings.Contains(found[0].Message, want) {
			t.Errorf("%s gave %v; want one error saying %q", program, found, want)
		}
	}
}

func TestWhatPalForgeTakesBeyondItsFieldListsIsClean(t *testing.T) {
	runPalForge(t, `
		local game = require("palforge.native.ui")
		Item{ id = "a", restores = { satiety = -5, hpRate = 1 } }
		Item{ id = "b", restores = { hpRate = game.rate } }
		UI{ id = "a", root = UI.Frame{ UI.VBox{ game.row(), UI.Label{} } }, host = "layer", input = "exclusive", backHandler = true }
		UI{ id = "b", render = print, input = "clicks", host = { widget = "Map" }, overrideButtons = { "Left", game.button }, onMousePressed = print }
		UI{ id = "c", root = game.tree(), host = game.host, input = "clicks", keys = { game.key }, overrideKeys = game.keys, onKeyPressed = print }
		UI.get("a"):new{ depth = 1 }:autoMount()
		print(UI.ScrollBox.kind)
	`).finds().prints("scroll")
}

func TestASlipInAHandlesActionIsAnError(t *testing.T) {
	runPalForge(t, `local crab = Pal{ id = "Crab" }; crab:spawn(); crab:iconOf(); crab:onDeath(); Skill.get("Dig"):skillsOn(crab)
crab:spwan()`).finds(`a.lua:2:6 lua-error did you mean "spawn"?`)
}

func TestASlipThatAPcallHidesIsAWarningAndATestForAnotherModIsNot(t *testing.T) {
	runPalForge(t, `local config, n = { size = 1 }
pcall(function() Item{ id = "Net", maxStack = confg.size } end)
pcall(function() return OtherMod.version end)
pcall(function() return m.version end)`).finds(`a.lua:2:47 undefined-global did you mean "config"?`)
}

func TestACopyOfPalForgeBesideAPackIsNotRun(t *testing.T) {
	runPack(t, files{
		"Scripts/main.lua":                 `require("palforge.api"); require("palforge.extras").start(); require("tide")`,
		"Scripts/tide.lua":                 `Item{ id = 1 }`,
		"Scripts/palforge/core/schema.lua": `error("ran")`,
		"Scripts/palforge/extras.lua":      `error("ran")`,
		"mine/palforge/items.lua":          `Item{ id = 2 }`,
	}).finds("Scripts/tide.lua:1:7 bad-type", "mine/palforge/items.lua:1:7 bad-type")
}

func TestADefaultThatIsAFunctionServesGoAfterTheRun(t *testing.T) {
	o := runPlain(t, `local n = 0
		schema.define("Rod", { { "serial", default = function() n = n + 1; return n end }, { "broken", default = error } })`)
	for _, want := range []string{"{ serial = 1 }", "{ serial = 2 }"} {
		if got, err := o.Specs.Get("Rod").Validate(nil, ""); err != nil || got.String() != want {
			t.Errorf("got %v, %v; want %s", got, err, want)
		}
	}
}
