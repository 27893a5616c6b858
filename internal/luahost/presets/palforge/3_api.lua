-- PalForge's constructors, as globals and as the modules under palforge.api.
local schema = require("tenon.schema")
local host = require("tenon.host")

schema.define("Coord", {
  { "x", type = "number", required = true, doc = "in centimetres" },
  { "y", type = "number", required = true, doc = "in centimetres" },
  { "z", type = "number", required = true, doc = "the height, in centimetres" },
})

-- A handle answers for each field with a method of that name. Whatever else it is asked is for the game to do.
local function methodsOf(name, spec)
  local methods = {}
  for _, field in ipairs(spec.fields) do
    if field.name ~= "id" and field.name ~= "data" and field.name ~= "events" then
      methods[field.name] = function(self) return schema.unwrap(self)[field.name] end
    end
  end
  function methods:name() return schema.unwrap(self).name or self.id end
  function methods:skillsOf() return schema.unwrap(self).skills or {} end
  function methods:recipeOf() return schema.unwrap(self).recipe or host.opaque(name .. ":recipeOf") end
  methods.source = name == "Mesh" and schema.unwrap or nil
  return setmetatable(methods, { __index = host.opaque(name .. ".Handle") })
end

-- For the specs whose own id field takes any text.
local function idCheck(wording)
  return function(definition)
    local ok, why = schema.validId(definition.id)
    return ok, not ok and wording:gsub("<id>", { ["<id>"] = definition.id }) .. why, "id"
  end
end

local invalidField = idCheck('field "id" is invalid: ')
local api = { Player = host.opaque("Player") }

local function domain(name, options)
  local spec = schema.get(name .. ".Spec")
  options.methods, options.external = methodsOf(name, spec), name ~= "Mesh"
  local constructor = schema.constructor(name, spec, options)
  -- Left opaque, this would swallow a whole definition.
  function constructor.define(...)
    schema.fail(name .. ".define does not exist; call " .. name .. "{ ... } itself")
    return constructor(...)
  end
  api[name] = host.extend(constructor, name)
end

domain("Mesh", { check = idCheck('id "<id>" is not a valid PalForge id: ') })
domain("Pal", {})
domain("Item", {})
domain("Building", { check = invalidField })
domain("Skill", {})
domain("Effect", {})
domain("Audio", { variants = { bgm = { kind = "bgm" }, se = { kind = "se" } } })
domain("UI", { check = invalidField })

for name, member in pairs(api) do
  _G[name] = member
  package.loaded["palforge.api." .. name:lower()] = member
end

local function ownedBy(pack, constructor)
  local function owned(define)
    return function(...) return schema.withPack(pack, define, ...) end
  end
  local view = {}
  if constructor == api.Audio then
    view.bgm, view.se = owned(constructor.bgm), owned(constructor.se)
  end
  return setmetatable(view, {
    __index = constructor,
    __call = function(_, ...) return schema.withPack(pack, constructor, ...) end,
  })
end

local packs = {}

function api.pack(id, options)
  if host.isOpaque(id) then return api end
  if type(id) ~= "string" or not id:match("^[%w_]+$") then
    schema.fail("api.pack: a pack id is letters, digits and _, got " .. tostring(id))
    return api
  end
  if options ~= nil and type(options) ~= "table" then
    schema.fail("api.pack: the second argument is a table of depends and recommends, got " .. type(options))
  end
  if not packs[id] then
    packs[id] = {}
    for name, member in pairs(api) do
      packs[id][name] = (name == "pack" or name == "Player") and member or ownedBy(id, member)
    end
  end
  return packs[id]
end

package.loaded["palforge.api"] = api
