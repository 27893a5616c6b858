package luahost_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/conformance"
	"github.com/tenon/tenon/value"
)

func TestThePresetHasPalForgesSpecs(t *testing.T) {
	table := conformance.Read(t, conformance.Dir(t, "palforge"), "fields.tsv")
	// Only the game knows the names of its statuses.
	_, want, _ := strings.Cut(regexp.MustCompile(`(\tnativeStatus\t.*)custom`).ReplaceAllString(string(table), "$1"), "\n")
	o := runPalForge(t, requireSchema+`
		local checks = { [schema.nonEmpty] = "nonEmpty", [schema.validId] = "validId" }
		for _, s in ipairs(schema.all()) do for _, f in ipairs(s.fields) do
			print(s.name, s.handle or "", f.name, f.type or "", f.required and "yes" or "", f.default == nil and "" or f.default,
				table.concat(f.values or {}, ","), f.of and f.of.name or "", f.arrayOf or "", f.mapOf or "", f.check and (checks[f.check] or "custom") or "")
			assert(#f.doc > 0)
		end end`).finds()
	if diff := cmp.Diff(want, o.printed); diff != "" {
		t.Errorf("(-PalForge +preset):\n%s", diff)
	}
}

func TestAMeshHandleIsCopiedIntoWhatWearsIt(t *testing.T) {
	runPalForge(t, `
		local shell = Mesh{ id = "tide:shell", model = "shell.obj" }
		local crab, hermit = Pal{ id = "Crab", mesh = shell }, Pal{ id = "Hermit", mesh = Mesh.get("tide:shell") }
		crab:mesh().scale = 3
		print(crab:mesh().scale, hermit:mesh().scale, shell:source().scale, hermit:mesh().model)
		print(Building{ id = "Dock", mesh = { model = "m" } }:mesh().kind, Building{ id = "Pier", mesh = shell }:mesh().kind)
	`).finds().prints("3\tnil\tnil\tshell.obj", "static\tskeletal")
}

func TestDataIsSharedWithItsDefinition(t *testing.T) {
	runPalForge(t, `local stock = { bait = 1 }; local crab = Pal{ id = "Crab", data = stock }; stock.bait = 2; print(crab.data.bait, crab:name())`).prints("2\tCrab")
}

func TestEveryRouteToAConstructorDefines(t *testing.T) {
	runPalForge(t, `
		Item{ id = "a" }
		require("palforge.api").Item{ id = "b" }
		require("palforge.api.item"){ id = "c" }
		_G.PalForge.api.Item{ id = "d" }
		PalForge.pack("tide", { depends = { "reef" } }).Item{ id = "e" }
		require("palforge.api").pack("tide").pack("reef").Item({ id = "f" }, { register = true })
		PalForge.core.object_manager.withPack("tide", Item, { id = "g" })
		Item({ id = "h" }, { register = false })
		print(#Item.get_all(), Audio.bgm{ id = "i" }:kind(), PalForge.pack("tide").Audio.se{ id = "j" }:kind(), #Audio.get_all())
		print(UI.VBox{ UI.Label{ text = 1 }, UI.HBox{ children = { UI.Sprite{} } }, padding = 2 }.children[2].children[1].from)
	`).finds().prints("7\tbgm\tse\t2", "item")
}

func TestAPackMayUseTheGameAsItLoads(t *testing.T) {
	runPalForge(t, `
		local log = require("palforge.utils.log").scope("tide")
		log.info("version " .. PalForge.env.version .. os.date("%Y"))
		require("palforge.core.event").on("world.ready", function() error("handlers do not run") end)
		require("palforge.core.weather").forecast()
		RegisterKeyBind(Key.F6, { ModifierKey.SHIFT }, print)
		Item.get("Wood"):give(5)
		for _, name in ipairs(require("palforge.native").items.CATALOG) do Item{ id = name, name = 1 } end
		local at = Player.coordinate()
		Pal{ id = "tide:Crab", skills = { PalForge.native.skills.Bite.id }, mesh = { model = Mesh.assets.SK.ChickenPal, scale = at.z / 100, kind = at.kind } }:spawn(at)
		Item{ id = "tide:" .. at.name, recipe = Item.get("Arrow"):recipeOf() }
		Item{ id = "tide:" .. at.name, recipe = { materials = { [at.name] = 1 } } }
		Building{ id = at.id, mesh = PalForge.native.buildings.Box:mesh() }
		UI{ id = "tide:Hud", root = UI.Frame{ require("palforge.native.ui").Button{} } }:mount()
		print(Item.get("Wood").id, #Item.get_all())
	`).finds().prints("Wood\t2")
}

func TestAnIdOfThisPackThatNothingDefinesIsAWarning(t *testing.T) {
	o := runPack(t, files{
		"a.lua": `Pal{ id = "tide:Crab", skills = { "tide:Pinch", "tide:Pnich", "reef:Sting", "Bite", "tide:Whirlpool", "kelp:Sway" } }
Item.get("tide:Nett")`,
		"b.lua": `Skill{ id = "tide:Pinch" }; Item{ id = "tide:Net" }; Item({ id = "Rope" }, { pack = "kelp" })`,
	}).finds(`a.lua:1:49 unknown-reference did you mean "tide:Pinch"?`, "a.lua:1:85 unknown-reference define it, unless another pack does",
		"a.lua:1:103 unknown-reference define it, unless another pack does", `a.lua:2:10 unknown-reference did you mean "tide:Net"?`)
	if o.found.HasErrors() {
		t.Errorf("got errors: %v", o.found)
	}
}

func TestAnIdThatABrokenFileDefinesIsNotAlsoMissed(t *testing.T) {
	runPack(t, files{"a.lua": `Pal{ id = "tide:Crab", skills = { "tide:Pinch", "tide:Dig" } }`, "b.lua": `Skill{ id = "tide:Pinch" `}).
		finds("a.lua:1:49 unknown-reference define it, unless another pack does", "b.lua:1:25 syntax")
}

func TestDefiningAnIdAgainReplacesItAndNamesBothPlaces(t *testing.T) {
	o := runPack(t, files{"a.lua": `Item{ id = "Net", name = "old" }; Skill{ id = "Net" }`, "b.lua": `Item{ id = "Net", name = "new" }; print(Item.get("Net"):name(), #Item.get_all())`}).
		says(`PalForge: Item: "Net" is defined again, which replaces the definition at a.lua:1`).prints("new\t1")
	if d := o.found[0]; d.Severity != diag.Warning || d.File != "b.lua" || d.Related[0].File != "a.lua" {
		t.Errorf("got %+v", d)
	}
}

func TestExportFillsDefaultsAndKeepsEveryDigit(t *testing.T) {
	out := value.NewTable()
	found := runPalForge(t, `
		local data = { big = 9007199254740993, list = { 1.0, false }, mixed = { "a", k = {} } }
		data.shell = Mesh{ id = "shell", model = "m" }
		Pal{ id = "Crab", data = data, skills = {}, events = { onTick = print } }
		Pal({ id = "Ghost" }, { register = false })`).Export(out)
	want := `{ "Mesh.Spec" = { shell = { id = "shell", kind = "skeletal", model = "m" } }, "Pal.Spec" = { Crab = { id = "Crab", skills = [], ` +
		`events = { onTick = "<function>" }, data = { big = 9007199254740993, list = [1.0, false], mixed = { 1 = "a", k = {} }, shell = "shell" } } } }`
	if diff := cmp.Diff(want, out.String()); diff != "" || len(found) > 0 {
		t.Errorf("%v (-want +got):\n%s", found, diff)
	}
}

func TestExportRefusesWhatDataCannotHold(t *testing.T) {
	for data, want := range map[string]string{
		`{ Mesh.assets.SK.Crab }`: "it comes from Mesh.assets, which only the running game knows",
		`{ [Key.F1] = 1 }`:        "it comes from Key",
		`{ math.huge }`:           "it is inf",
		`{ [{}] = 1 }`:            "the key has no spelling",
		`{ 1, ["1"] = 2 }`:        "the key has no spelling",
		`{ "\xFF" }`:              "it is not UTF-8",
		`loop`:                    "it holds itself",
	} {
		found := runPalForge(t, `local loop = {}; loop[1] = loop; Pal{ id = "Crab", data = `+data+` }`).finds().Export(value.NewTable())
		if len(found) != 1 || !strings.Contains(found[0].Message, want) || found[0].Location.String() != "a.lua:1:34" {
			t.Errorf("%s gave %v; want %q", data, found, want)
		}
	}
}
