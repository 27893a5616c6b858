package luahost_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tenon/tenon/internal/luahost"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/value"
)

// misuse calls every Go function that Lua can reach with arguments of every sort. math.random has a fixed seed.
const misuse = `
local schema, host = require("tenon.schema"), require("tenon.host")
local spec, mesh, game = schema.get("Pal.Spec"), Mesh{ id = "m", model = "m" }, host.opaque("game")
local serial = 0
local function pick(list) return list[math.random(#list)] end
local keys = { 1, 2, true, game, "id", "type", "default", "values", "of", "arrayOf", "mapOf", "check", "min", "max", "ref", "required",
  "mesh", "skills", "recipe", "materials", "data", "model", "kind", "methods", "variants", "external", "register", "pack", "handle", "__spec", "__index" }
local plain = { 0, 1, -1, 3, 0.5, 0/0, math.huge, math.mininteger, true, false, "", "a", "a:b", "%", "é\xFF", "string", "table", "number|table", "Coord",
  game, spec, schema.get("Mesh.Spec"), mesh, Pal.get("x"), Item, function() end, error, function(...) return ... end, coroutine.create(print) }
local function any(depth)
  local sort = math.random(8)
  if sort == 1 then return nil end
  if sort > 4 or depth == 0 then return pick(plain) end
  local t = {}
  for _ = 1, math.random(0, 3) do t[pick(keys)] = any(depth - 1) end
  return sort == 2 and setmetatable({}, t) or t
end
local function fresh() serial = serial + 1; return "S" .. serial end
local function fields() return { { "id" }, { "a", [pick(keys)] = any(1), [pick(keys)] = any(1) }, any(1) } end
local calls = {
  Pal, Item, Mesh, Mesh.get, Pal.get, Audio.bgm, UI.VBox, UI.Border, PalForge.pack, require, dofile, loadfile, load, setmetatable, next, select, tonumber,
  getmetatable(mesh).__spec, getmetatable(mesh).__index, spec.validate, spec.help, spec.field,
  function(a, b) return schema.define(fresh(), fields()):validate({ a = a }, b) end,
  function(a, b) return schema.derive(fresh(), spec, { skills = a, mesh = { [pick(keys)] = b } }):validate(any(2)) end,
  function(a, b) return schema.constructor(fresh(), schema.define(fresh(), { { "id" }, { "data" } }), a)({ id = b, data = any(2) }).data end,
}
for _, library in ipairs{ schema, string, table, utf8, os, debug, coroutine, { host.extend } } do
  for name, f in pairs(library) do calls[#calls + 1] = name ~= "yield" and f or nil end
end
for _ = 1, 20000 do
  local f = pick(calls)
  -- A coroutine catches errors as pcall does, but lets a failed definition go on.
  if math.random(2) == 1 then pcall(f, any(2), any(2), any(1)) else coroutine.resume(coroutine.create(function() f(any(2), any(2)) end)) end
end
print("done")`

func TestNoMisuseOfTheAPIEndsTheProcess(t *testing.T) {
	o := runWith(t, luahost.Options{FS: files{"a.lua": misuse}.fs(), Files: []string{"a.lua"}, Preset: "palforge", Limits: vm.Limits{Time: time.Minute}})
	if o.Export(value.NewTable()); !strings.HasSuffix(o.printed, "done\n") {
		t.Errorf("the program stopped early: %v", o.found[len(o.found)-1])
	}
}
