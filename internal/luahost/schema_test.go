package luahost_test

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tenon/tenon/internal/luahost"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/spec"
	"github.com/tenon/tenon/value"
)

func TestValidateCopiesWhatHasASpecAndSharesTheRest(t *testing.T) {
	runPlain(t, `
		local Hook = schema.define("Hook", { { "size", type = "number", default = 2 } })
		local Rod = schema.define("Rod", { { "hook", of = Hook }, { "spares", arrayOf = Hook }, { "notes", type = "table" }, { "tags", arrayOf = "string" } })
		local given = { hook = {}, spares = { {} }, notes = {}, tags = { "old" } }
		local rod = Rod:validate(given)
		print(rod == given, rod.hook == given.hook, rod.spares == given.spares, rod.notes == given.notes, rod.tags == given.tags)
		print(rod.hook.size, rod.spares[1].size, given.hook.size, given.spares[1].size, getmetatable(rod))
	`).finds().prints("false\tfalse\tfalse\ttrue\ttrue", "2\t2\tnil\tnil\tnil")
}

func TestDefaultsAreMadeAfreshAndFalseIsAValue(t *testing.T) {
	runPlain(t, `
		local Reel = schema.define("Reel", { { "gear", default = 1 } })
		local Rod = schema.define("Rod", {
			{ "catches", type = "table", default = function() return {} end },
			{ "bent", type = "boolean", default = false },
			{ "new", type = "boolean", default = true },
			{ "reel", of = Reel, default = {} },
		})
		local first, second = Rod:validate(), Rod:validate{ new = false }
		print(first.catches == second.catches, first.bent, first.new, second.new, first.reel.gear)
	`).finds().prints("false\tfalse\ttrue\tfalse\t1")
}

func TestValuesPassThatLuaWouldCallTheRightType(t *testing.T) {
	runPlain(t, `
		local Rod = schema.define("Rod", {
			{ "cast", type = "function" }, { "either", type = "table|function" }, { "anything" }, { "reach", type = "number", min = 0 },
			{ "count", type = "integer" }, { "tags", arrayOf = "string" }, { "inherited", type = "string", required = true },
		})
		local callable = setmetatable({}, { __call = print })
		local rod = Rod:validate(setmetatable(
			{ cast = callable, either = callable, anything = print, reach = math.huge, count = 4 / 2, tags = { "a", n = 1 } },
			{ __index = { inherited = "yes" } }))
		print(rod.cast == callable, rod.inherited)
	`).finds().prints("true\tyes")
}

func TestAValueWithASpecMetafieldStandsForWhatThatReturns(t *testing.T) {
	runPlain(t, `
		local Hook = schema.define("Hook", { { "size", type = "number", required = true } })
		local Rod = schema.define("Rod", { { "hook", type = "table", of = Hook } })
		local inner = { size = 3 }
		local handle = setmetatable({ other = true }, { __spec = function() return inner end })
		print(Rod:validate{ hook = handle }.hook.size, Hook:validate(handle).size, Hook:validate(handle) == inner)
	`).finds().prints("3\t3\tfalse")
}

func TestACheckSeesTheCopyAndOnlyAValueThatIsOtherwiseRight(t *testing.T) {
	runPlain(t, `
		local Hook = schema.define("Hook", { { "size", type = "number", default = 2 } })
		local Rod = schema.define("Rod", { { "hook", of = Hook, check = function(hook) print(hook.size) return true end } })
		Rod:validate{ hook = {} }
		Rod:validate{ hook = { size = "big" } }
	`).finds("a.lua:6:26 bad-type").prints("2")
}

func TestACheckMayValidateWithoutThatBeingReported(t *testing.T) {
	runPlain(t, `
		local Hook = schema.define("Hook", { { "size", type = "number" } })
		local Rod = schema.define("Rod", {
			{ "tried", check = function(v) return not pcall(Hook.validate, Hook, v) end },
			{ "passed", check = function(v) return Hook:validate(v) end },
			{ "broken", check = function(v) return v.a.b end },
		})
		Rod:validate{ tried = 1, passed = { size = "" }, broken = {} }
	`).says(`Rod: field "passed" is invalid: Hook: field "size" expects number, got string`,
		`Rod: field "broken" is invalid: a.lua:7: attempt to index a nil value (field 'a')`)
}

func TestSpecsCanBeInspected(t *testing.T) {
	runPlain(t, `
		local Hook = schema.define("Hook", { { "size", type = "number", default = 2, sig = "1|2", doc = "its gape" } }, { handle = "Hook.Handle" })
		local Rod = schema.define("Rod", { { "name", required = true, check = schema.nonEmpty }, { "hook", of = Hook } })
		for _, s in ipairs(schema.all()) do print(s.name, s.handle, #s.fields, schema.get(s.name) == s) end
		local size, name = Hook:field("size"), Rod.fields[1]
		print(size.name, size.type, size.default, size.sig, size.doc, size == Hook.fields[1], Hook:field("x"), schema.get("x"))
		print(name.required, name.check == schema.nonEmpty, name.type, Rod.fields[2].of.name)
		print(schema.help("Hook") == Hook:help(), schema.help("Hok"))
		print(schema.nonEmpty(1)); print(schema.validId("a b")); print(schema.validId("a:"))
	`).finds().prints(
		"Hook\tHook.Handle\t1\ttrue", "Rod\tnil\t2\ttrue",
		"size\tnumber\t2\t1|2\tits gape\ttrue\tnil\tnil", "true\ttrue\tnil\tHook",
		"true\t"+`no spec named "Hok". Declared: Hook, Rod`,
		"false\tmust be a non-empty string", "true", "false\tinvalid name '' in 'a:' (letters/digits/_ only)",
	)
}

func TestDeriveKeepsTheHandleAndChecksAndLeavesItsBaseAlone(t *testing.T) {
	runPlain(t, `
		local Hook = schema.define("Hook", { { "metal", default = "iron", check = schema.nonEmpty, doc = "kept" } }, { handle = "H" })
		local Gaff = schema.derive("Gaff", Hook, { metal = { default = "steel" } })
		print(Gaff.handle, Gaff:validate().metal, Hook:validate().metal, Gaff:field("metal").doc)
		Gaff:validate{ metal = "" }
	`).says(`Gaff: field "metal" is invalid: must be a non-empty string`).prints("H\tsteel\tiron\tkept")
}

func TestASpecThatIsAtFaultCausesNoFurtherFaults(t *testing.T) {
	runPlain(t, `
		local Hook = schema.define("Hook", { { "id", type = "strng" } })
		local Rod = schema.define("Rod", { { "hook", of = Hook }, { "spare", ref = "Hook" } })
		Rod:validate{ hook = { id = 1 }, spare = "x" }
		schema.constructor("NewHook", schema.derive("Gaff", Hook)){ id = 1 }
	`).finds("a.lua:3:48 bad-schema")
}

const fish = `local Fish = schema.constructor("Fish", schema.define("Fish.Spec", {
	{ "id", type = "string", required = true }, { "weight", type = "number", default = 1 }, { "eats", arrayOf = "string", ref = "Fish" },
}), { methods = { isHeavy = function(self) return self.weight > 10 end }, check = function(f) return f.weight ~= 13, "unlucky", "weight" end })
`

func TestAGameCanDeclareItsOwnConstructor(t *testing.T) {
	runPlain(t, fish+`
		local pike = Fish{ id = "pike", weight = 12, eats = { "perch" } }
		local ghost = Fish({ id = "ghost" }, { register = false })
		Fish{ id = "perch" }
		print(pike.id, pike.weight, pike:isHeavy(), ghost:isHeavy(), Fish.get("pike") == pike, getmetatable(pike).__spec(pike).weight)
		for _, f in ipairs(Fish.get_all()) do print(f.id) end
		print(pcall(Fish.get, "ghost"))
	`).finds().prints("pike\t12\ttrue\tfalse\ttrue\t12", "pike", "perch", "false\t"+`Fish.get("ghost"): no fish is defined under that id`)
}

func TestAGamesOwnIdsAreAllChecked(t *testing.T) {
	runPlain(t, fish+`Fish{ id = "pike", weight = 13, eats = { "pkie", "other:minnow" } }
Fish.get("perch")
Fish{ id = "perch" }
schema.define("Pond", { { "stock", ref = "Fsh" } })`).finds(
		"a.lua:5:20 bad-value", `a.lua:5:42 unknown-reference did you mean "pike"?`,
		"a.lua:6:10 unknown-reference it is defined only later; require that file first", `a.lua:8:25 unknown-type did you mean "Fish"?`)
}

func TestAConstructorThatIsWrittenInLuaIsReportedAtItsCallersField(t *testing.T) {
	runPlain(t, `local Spec = schema.define("Boat", { { "oars", type = "number" } })
local function Boat(t, options) print(schema.defineOpts(options, "Boat")) return Spec:validate(t, "Boat") end
Boat({ oars = "two" }, { pack = "tide" })`).finds("a.lua:4:8 bad-type").prints("true\ttide")
}

func TestLuaChecksServeDataFromManyGoroutinesAfterTheRun(t *testing.T) {
	o := runPlain(t, `
		local Hook = schema.define("Hook", { { "size", type = "number", default = 2 }, { "tags", arrayOf = "string" } })
		schema.define("Rod", { { "hook", of = Hook, check = function(v) return Hook:validate(v).size < 5 and #v.tags == 1, "too large" end } })`)
	var workers sync.WaitGroup
	for size := range 8 {
		workers.Go(func() {
			for range 50 {
				if got := o.Specs.Get("Rod").Type.Accepts(value.Of(map[string]any{"hook": map[string]any{"size": size, "tags": []string{"a"}}})); got != (size < 5) {
					t.Errorf("size %d: accepted = %v", size, got)
				}
			}
		})
	}
	workers.Wait()
}

func TestACheckThatNeverEndsIsStoppedAfterTheRunToo(t *testing.T) {
	program := `require("tenon.schema").define("Rod", { { "x", check = function() local function f() return 1 + f() end f() end } })`
	o := runWith(t, luahost.Options{FS: files{"a.lua": program}.fs(), Files: []string{"a.lua"}, Limits: vm.Limits{Time: time.Minute}})
	for range 2 {
		_, err := o.Specs.Get("Rod").Validate(map[string]any{"x": 1}, "")
		if faults, _ := errors.AsType[spec.Faults](err); len(faults) != 1 || !strings.Contains(faults[0].Message, "its check function was stopped") {
			t.Errorf("got %v", err)
		}
	}
}
