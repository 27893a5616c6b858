package luahost_test

import (
	"slices"
	"testing"

	"github.com/tenon/tenon/diag"
)

func TestEveryFaultOfADefinitionIsReportedAtItsOwnField(t *testing.T) {
	runPalForge(t, `Pal{
  name = "蟹😀", nmae = 1,
  skills = { "Pinch", 2 },
  ["mesh"] = { kind = "statik" },
}`).finds("a.lua:1:1 missing-field", `a.lua:2:16 unknown-field did you mean "name"?`, "a.lua:3:23 bad-type",
		"a.lua:4:4 missing-field", `a.lua:4:16 bad-enum-value did you mean "static"?`)
}

func TestATableThatWasBuiltElsewhereIsReportedAtTheCall(t *testing.T) {
	o := runPalForge(t, `local rows = { { id = "Net", maxStack = "" }, { id = "Pot", maxStack = "" } }
for _, row in ipairs(rows) do Item(row) end
local shell = { model = 1 }
Pal{ id = "Crab", mesh = shell }
local late = { id = "Oar" }; late.name = 1; Item(late)`)
	o.expectEach(func(d diag.Diagnostic) string {
		if len(d.Related) == 0 {
			return d.Location.String()
		}
		return d.Location.String() + " from " + d.Related[0].String()
	}, []string{"a.lua:2:31 from a.lua:1:30", "a.lua:2:31 from a.lua:1:61", "a.lua:4:19 from a.lua:3:17", "a.lua:5:45"})
}

func TestOneMistakeInALoopIsOneFinding(t *testing.T) {
	runPalForge(t, `for i = 1, 50 do Item{ id = "Net" .. i, maxStack = "" } end`).finds("a.lua:1:41 bad-type")
}

func TestFaultsInThePresetsOwnWrappersPointIntoThePack(t *testing.T) {
	runPalForge(t, `PalForge.pack("tide").Audio.bgm{ id = "Waves", name = 1 }
UI.VBox{ UI.Label{ size = "" }, padding = "" }`).finds("a.lua:1:48 bad-type", "a.lua:2:20 bad-type", "a.lua:2:33 bad-type")
}

func TestADefinitionThatIsAtFaultCausesNoFurtherFaults(t *testing.T) {
	runPalForge(t, `local shell = Mesh{ id = "tide:shell", scale = "" }
local crab = Pal{ id = "tide:Crab", mesh = shell, skills = { "tide:Pinch" } }
print(Mesh.get("tide:shell"):scale() * 2)
pcall(Skill, { id = "tide:Pinch", power = "" })
local ok, why = pcall(Item, { id = 1 })
error("failed: " .. why)`).finds("a.lua:1:15 missing-field", "a.lua:1:40 bad-type", "a.lua:4:35 bad-type", "a.lua:5:31 bad-type")
}

func TestADefinitionThatRaisesIsNotRegistered(t *testing.T) {
	runPalForge(t, `pcall(Item, { id = "Net", name = 1 }); print(#Item.get_all())`).prints("0")
}

func TestFixesMendTheText(t *testing.T) {
	text := `Skill{ id = "tide:Pinch", knd = "active", ['powr'] = 1 }
Pal{ id = "Crab", skills = { 'tide:Pnich' }, mesh = { model = "m", kind = "statik" } }
Item{ id = "tide:Net", recipe = { materials = { ["tide:Nte"] = 1 } } }`
	for _, d := range slices.Backward(runPalForge(t, text).found) {
		edit := d.Fix.Edits[0]
		text = text[:edit.Span.Start] + edit.NewText + text[edit.Span.End:]
	}
	if want := `Skill{ id = "tide:Pinch", kind = "active", ['power'] = 1 }
Pal{ id = "Crab", skills = { 'tide:Pinch' }, mesh = { model = "m", kind = "static" } }
Item{ id = "tide:Net", recipe = { materials = { ["tide:Net"] = 1 } } }`; text != want {
		t.Errorf("got\n%s", text)
	}
}

func TestAMisspeltGlobalIsFound(t *testing.T) {
	runPalForge(t, `local shell = { model = "m" }
Itme{ id = "tide:Net" }
pcall(function() UI.Lable{} end)
pcall(function() SomeOtherMod{} end)
Pal{ id = "tide:Crab", mesh = shel, skills = { PINCH } }
Item.get("tide:Net")
RegisterHok("x")
Pal{}`).finds(`a.lua:2:1 lua-error did you mean "Item"?`, `a.lua:3:18 lua-error did you mean "Label"?`,
		`a.lua:5:31 undefined-global did you mean "shell"?`, "a.lua:5:48 undefined-global if this is text, put it in quotes",
		`a.lua:7:1 lua-error did you mean "RegisterHook"?`)
}

func TestAPackThatIsRunWithoutItsPresetIsToldSoOnce(t *testing.T) {
	runPlain(t, "Item{}\nItem{}").finds("a.lua:2:1 lua-error if this is a palforge pack, give --preset palforge, or set preset under [lua] in tenon.toml")
}

func TestAFileAsPeopleSaveItGivesTheSameFindings(t *testing.T) {
	for name, text := range map[string]string{
		"BOM":     "\uFEFF-- é\nPal{}",
		"CRLF":    "-- é\r\nPal{}\r\n",
		"UTF-16":  "\xFF\xFE\n\x00P\x00a\x00l\x00{\x00}\x00",
		"Latin-1": "-- \xE9\nPal{}",
		"shebang": "#!/usr/bin/env lua\nPal{}",
	} {
		t.Run(name, func(t *testing.T) { runPalForge(t, text).finds("a.lua:2:1 missing-field") })
	}
}
