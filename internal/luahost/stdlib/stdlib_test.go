package stdlib_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/conformance"
	"github.com/tenon/tenon/internal/luahost/stdlib"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/internal/syntax/lua"
)

// run returns what a program prints, and what stopped it. The global game is opaque.
func run(t *testing.T, name, program string, limits vm.Limits) (string, *vm.Error) {
	t.Helper()
	chunk, found := lua.Parse(&diag.Source{Name: name, Text: []byte(program)})
	if chunk == nil {
		t.Fatal(found)
	}
	m := vm.New(limits)
	defer m.CloseThreads()
	stdlib.Open(m)
	var out strings.Builder
	m.Globals.SetField("game", m.Opaque("game"))
	m.Globals.SetField("print", vm.NewFunction("print", func(a vm.Args) []vm.Value {
		words := make([]string, len(a.Values))
		for i, v := range a.Values {
			words[i] = a.ToString(v)
		}
		out.WriteString(strings.Join(words, "\t") + "\n")
		return nil
	}))
	err := m.Run(t.Context(), func() { m.Call(vm.Load(chunk, m.Globals.Value())) })
	return out.String(), err
}

func read(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Each program's .out file is what lua5.4 prints for it.
var programs = []string{"testdata/language.lua", "testdata/library.lua", "testdata/pack.lua"}

func TestProgramsPrintWhatLuaPrints(t *testing.T) {
	for _, name := range programs {
		got, err := run(t, name, read(t, name), vm.Limits{Time: time.Minute})
		if err != nil {
			t.Errorf("%s: %v", err.Place.Location(), err)
		}
		if diff := cmp.Diff(read(t, strings.TrimSuffix(name, filepath.Ext(name))+".out"), got); diff != "" {
			t.Errorf("%s (-lua +ours):\n%s", name, diff)
		}
	}
}

func TestTheExpectedOutputIsLuasOwn(t *testing.T) {
	conformance.Need(t, "lua5.4")
	for _, name := range programs {
		got, err := exec.Command("lua5.4", name).Output()
		if diff := cmp.Diff(read(t, strings.TrimSuffix(name, filepath.Ext(name))+".out"), string(got)); err != nil || diff != "" {
			t.Errorf("%s: %v (-file +lua):\n%s", name, err, diff)
		}
	}
}

func TestAnOpaqueValueTakesEveryOperation(t *testing.T) {
	for _, expression := range []string{
		`game.a.b:c(1)("x")[2]`, `game .. "x"`, `1 .. game`, `game + 1`, `2 ^ game`, `-game`, `game & 1`, `#game`, `tostring(game)`,
		`("%d of %s"):format(game, 1)`, `math.floor(game.x)`, `table.concat({ "a", game })`, `("a"):gsub("a", function() return game end)`,
		`({ a = 1 })[game]`, `table.unpack(game)`, `setmetatable({}, game).x`,
	} {
		if got, err := run(t, "a.lua", "print(("+expression+"))", vm.Limits{}); err != nil || got != "<game>\n" {
			t.Errorf("%s gave %q, %v", expression, got, err)
		}
	}
}

func TestAnOpaqueValueIsEmptyAndPassesGuards(t *testing.T) {
	got, err := run(t, "a.lua", `
		for _ in pairs(game) do error("pairs") end
		for _ in ipairs(game.list) do error("ipairs") end
		for _ in game:each() do error("iterator") end
		while game:more() do error("while") end
		for _ = 1, #game do error("count") end
		for _ in ipairs(setmetatable({}, { __index = game })) do error("fallback") end
		game.x, game[1] = 1, 2
		table.insert(game, 1); table.sort(game)
		local seen = { [game.a] = true }
		print(game < 1, game >= 1, game == nil, seen[game.b], next(game), type(game) == "table", type(game.f) ~= "function", type(game) == "nil")
	`, vm.Limits{})
	if want := "false\tfalse\tfalse\tnil\tnil\ttrue\tfalse\tfalse\n"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestNilBesideAnOpaqueValueIsStillAnError(t *testing.T) {
	for _, expression := range []string{`game .. missing`, `missing .. game`, `game + missing`} {
		_, err := run(t, "a.lua", "return "+expression, vm.Limits{})
		if err == nil || !strings.Contains(err.Message, "a nil value (global 'missing')") {
			t.Errorf("%s gave %v", expression, err)
		}
	}
}

func expectLimit(t *testing.T, limits vm.Limits, message string, programs map[string]string) {
	t.Helper()
	for name, program := range programs {
		t.Run(name, func(t *testing.T) {
			_, err := run(t, "a.lua", program, limits)
			if err == nil || !err.IsLimit || !strings.Contains(err.Message, message) || !err.Place.InFile() {
				t.Errorf("got %v; want a limit error in the file, saying %q", err, message)
			}
		})
	}
}

func TestEndlessWorkEndsInALimit(t *testing.T) {
	expectLimit(t, vm.Limits{Time: 20 * time.Millisecond}, "still running", map[string]string{
		"while":        `while true do end`,
		"repeat":       `repeat until false`,
		"goto":         `::a:: goto a`,
		"for":          `for _ = 1, math.huge do end`,
		"iterator":     `for _ in collectgarbage do end`,
		"tail call":    `local function f() return f() end f()`,
		"pcall":        `while true do pcall(function() while true do end end) end`,
		"xpcall":       `xpcall(error, function() while true do end end)`,
		"coroutine":    `while true do coroutine.resume(coroutine.create(function() while true do end end)) end`,
		"close":        `local c <close> = setmetatable({}, { __close = function() while true do end end })`,
		"backtracking": `("a"):rep(60):match(("a*"):rep(30) .. "b")`,
		"insert":       `table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 1)`,
		"concat":       `table.concat(setmetatable({}, { __index = function() return "" end }), "", 1, 1 << 60)`,
	})
}

func TestRunawayRecursionEndsInALimit(t *testing.T) {
	expectLimit(t, vm.Limits{Time: time.Minute, Memory: 2 << 30}, "stack overflow", map[string]string{
		"call":       `local function f() return 1 + f() end f()`,
		"pcall":      `local function f() pcall(f) end f()`,
		"__index":    `local t = setmetatable({}, { __index = function(t, k) return (t[k]) end }) return t.x`,
		"__tostring": `tostring(setmetatable({}, { __tostring = tostring }))`,
		"gsub":       `local function f() string.gsub("a", "a", f) end f()`,
		"sort":       `local function f() table.sort({ 1, 2 }, f) end f()`,
		"coroutine":  `local function f() coroutine.wrap(f)() end f()`,
		"long sum":   `return 1` + strings.Repeat("+1", vm.MaxDepth+1),
		"long chain": `game` + strings.Repeat("()", vm.MaxDepth+1),
	})
}

func TestRunawayMemoryEndsInALimit(t *testing.T) {
	expectLimit(t, vm.Limits{Time: time.Minute, Memory: 8 << 20}, "memory", map[string]string{
		"rep":        `("x"):rep(1 << 40)`,
		"rep wraps":  `("xyzw"):rep(1 << 62)`,
		"doubling":   `local s = "x" while true do s = s .. s end`,
		"list":       `local t = {} while true do t[#t + 1] = 1 end`,
		"keys":       `local t = {} for i = 1, math.huge do t[-i] = i end`,
		"nesting":    `local t while true do t = { t } end`,
		"closures":   `local f while true do local g = f; f = function() return g end end`,
		"gsub":       `local s = ("x"):rep(1e5) s:gsub(".", s)`,
		"format":     `local s = "x" while true do s = ("%s%s"):format(s, s) end`,
		"concat":     `local s, t = ("x"):rep(1e5), {} for i = 1, 1e4 do t[i] = s end table.concat(t)`,
		"move":       `table.move({}, 1, 1 << 40, 2)`,
		"coroutines": `while true do coroutine.wrap(coroutine.yield)() end`,
		"pcall":      `pcall(string.rep, "x", 1 << 40)`,
	})
}

func TestGarbageDoesNotCountTowardsTheMemoryLimit(t *testing.T) {
	got, err := run(t, "a.lua", `local n = 0 for _ = 1, 300 do n = n + #("x"):rep(1e5) end print(n)`, vm.Limits{Time: time.Minute, Memory: 8 << 20})
	if err != nil || got != "30000000\n" {
		t.Errorf("got %q, %v", got, err)
	}
}
