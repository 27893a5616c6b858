package luahost_test

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/luahost"
	"github.com/tenon/tenon/internal/luahost/vm"
)

func TestFilesRunOnceEachInOrderInOneState(t *testing.T) {
	runPack(t, files{
		"a.lua":          `shared = "from a"; print("a", require("lib.tools").name, require("lib/tools") == require("lib.tools"))`,
		"b.lua":          `print("b", shared, require("a"), dofile("lib/tools.lua").name)`,
		"lib/tools.lua":  `print("tools", (...)); return { name = "saw" }`,
		"lib/z/init.lua": `print("z", require("tools").name)`,
	}).finds().prints("tools\tlib.tools", "a\tsaw\ttrue", "b\tfrom a\ttrue\tsaw", "z\tsaw")
}

func TestAFileOfAnnotationsIsNotRun(t *testing.T) {
	runPack(t, files{"a.lua": "---@meta\nfunction print() end", "b.lua": `print("b")`}).finds().prints("b")
}

func TestModulesOfAnEntryPointRunWhenItRequiresThem(t *testing.T) {
	for name, index := range map[string]string{
		"by name":  `require("tide.shells"); require("tide.crabs")`,
		"computed": `for _, part in ipairs{ "shells", "crabs" } do require("tide." .. part) end`,
	} {
		t.Run(name, func(t *testing.T) {
			runPack(t, files{
				"Scripts/tide/crabs.lua":  `Pal{ id = "Crab", mesh = Mesh.get("shell") }; print(Version)`,
				"Scripts/tide/init.lua":   index,
				"Scripts/tide/shells.lua": `Mesh{ id = "shell", model = "m" }`,
				"Scripts/tide/unused.lua": `print("unused")`,
				"Scripts/main.lua":        `Version = 2; require("tide")`,
			}).finds().prints("2", "unused")
		})
	}
}

func TestAModuleInAnOuterFolderWinsOverOneBesideTheFile(t *testing.T) {
	runPack(t, files{"Scripts/config.lua": `return "outer"`, "Scripts/tide/config.lua": `print((require("config")))`}).finds().prints("outer")
}

func TestRequireFollowsAPathThatAFileWorksOut(t *testing.T) {
	pack := files{
		"mod/main.lua": `package.path = debug.getinfo(1, "S").source:match("@(.*/)") .. "vendor\\?.lua;lib/?.lua;" .. package.path
			print(require("one"), require("two"))`,
		"mod/vendor/one.lua": `return 1`, "mod/lib/two.lua": `return 2`,
	}
	runWith(t, luahost.Options{FS: pack.fs(), Root: "mod", Files: []string{"mod/main.lua"}}).finds().prints("1\t2")
}

func TestAPcallAroundRequireHidesNoMistakes(t *testing.T) {
	pack := files{
		"main.lua":      `print(pcall(require, "tide")); print((pcall(require, "optional")))`,
		"tide/init.lua": `require("tide.a"); require("tide.b"); require("tide.c").x.y()`,
		"tide/a.lua":    "Pal{ id = 1 }\nPal{}", "tide/b.lua": `Pal{ id = `, "tide/c.lua": `error("gave up")`,
	}
	runWith(t, luahost.Options{FS: pack.fs(), Files: []string{"main.lua"}, Preset: "palforge"}).
		finds("tide/a.lua:1:6 bad-type", "tide/a.lua:2:1 missing-field", "tide/b.lua:1:10 syntax", "tide/c.lua:1:1 lua-error").
		prints("false\t"+`PalForge: Pal: field "id" expects string, got number`, "false")
}

func TestAMissingModuleIsAnErrorWithASuggestion(t *testing.T) {
	runPack(t, files{"a.lua": `require("tide.carbs")`, "b.lua": `require("palforge.core.shema")`, "Scripts/tide/crabs.lua": ``}).
		finds(`a.lua:1:1 lua-error did you mean "tide.crabs"?`, `b.lua:1:1 lua-error did you mean "palforge.core.schema"?`)
}

func TestFilesThatRequireEachOtherAreOneError(t *testing.T) {
	runPack(t, files{"a.lua": `require("b")`, "b.lua": `require("a")`}).says("a.lua is loaded again while it is still loading: the files require each other")
}

func TestNothingOutsideTheProjectIsRead(t *testing.T) {
	fsys := fstest.MapFS{
		"secret.lua":     {Data: []byte(`print("leaked")`)},
		"mod/notes.txt":  {Data: []byte(`print("leaked")`)},
		"mod/out.lua":    {Data: []byte("../secret.lua"), Mode: fs.ModeSymlink},
		"mod/up":         {Data: []byte(".."), Mode: fs.ModeSymlink},
		"mod/in.lua":     {Data: []byte("lib/ok.lua"), Mode: fs.ModeSymlink},
		"mod/lib/ok.lua": {Data: []byte(`return "linked"`)},
		"mod/a.lua": {Data: []byte(`
			package.path = "../?.lua;?.txt;" .. package.path
			for _, name in ipairs{ "secret", "../secret", "out", "up.secret", "notes", "io", "socket" } do assert(not pcall(require, name), name) end
			for _, name in ipairs{ "secret.lua", "../secret.lua", "/secret.lua", "out.lua", "notes.txt" } do assert(not pcall(dofile, name) and not loadfile(name), name) end
			print(require("in"), io, os.execute, os.remove, os.exit, os.getenv("PATH"), package.loadlib, string.dump, (load("\27Lua")))`)},
	}
	runWith(t, luahost.Options{FS: fsys, Root: "mod", Files: []string{"mod/a.lua"}}).finds().prints("linked" + strings.Repeat("\tnil", 8))
}

func TestALimitEndsOnlyTheRunningFile(t *testing.T) {
	runPack(t, files{
		"a.lua": `pcall(require, "b"); print("never")`,
		"b.lua": "local function f() return 1 + f() end\npcall(f)",
		"c.lua": `print(("x"):rep(1 << 40))`,
		"d.lua": `Pal{}`,
	}).prints().expectEach(func(d diag.Diagnostic) string { return d.FileLine() + " " + string(d.Code) },
		[]string{"b.lua:1 limit", "c.lua:1 limit", "d.lua:1 missing-field"})
}

func TestAfterAFewRunawaysTheRestAreNotRun(t *testing.T) {
	const bomb = `string.rep("x", 1 << 40)`
	o := runPack(t, files{"a.lua": bomb, "b.lua": bomb, "c.lua": bomb, "d.lua": `print("ran")`}).prints()
	if last := o.found[len(o.found)-1]; last.File != "d.lua" || last.Code != diag.Limit {
		t.Errorf("got %v", o.found)
	}
}

func TestASpecThatDoublesAtEachLevelEndsInALimit(t *testing.T) {
	program := `local schema, s, t = require("tenon.schema"), nil, nil
		for i = 1, 60 do s = schema.define("S" .. i, { { "a", of = s }, { "b", of = s } }); t = { a = t, b = t } end
		s:validate(t)`
	runWith(t, luahost.Options{FS: files{"a.lua": program}.fs(), Files: []string{"a.lua"}, Limits: vm.Limits{Time: time.Minute, Memory: 8 << 20}}).
		says("Lua needs more than 8 MiB of memory here")
}

func TestWhatIsPrintedIsBounded(t *testing.T) {
	if o := runPalForge(t, `for _ = 1, 100 do print(("x"):rep(1e5)) end`).finds(); len(o.printed) > luahost.MaxOutput+100 || !strings.HasSuffix(o.printed, "dropped)\n") {
		t.Errorf("printed %d bytes", len(o.printed))
	}
}

type cancelOnWrite context.CancelFunc

func (cancel cancelOnWrite) Write(text []byte) (int, error) {
	cancel()
	return len(text), nil
}

func TestCancellingStopsARun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := luahost.Run(ctx, luahost.Options{
		FS: files{"a.lua": `print(); while true do end`}.fs(), Root: ".", Files: []string{"a.lua"},
		Output: cancelOnWrite(cancel), Limits: vm.Limits{Time: time.Hour},
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNoCoroutineOutlivesTheRun(t *testing.T) {
	before := runtime.NumGoroutine()
	runPalForge(t, `for _ = 1, 200 do coroutine.wrap(function() pcall(coroutine.yield) print("never") end)(); coroutine.create(print) end`).finds().prints()
	if grown := runtime.NumGoroutine() - before; grown > 100 {
		t.Errorf("%d goroutines are left", grown)
	}
}
