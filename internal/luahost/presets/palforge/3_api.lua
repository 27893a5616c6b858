-- PalForge's constructors, as globals and as the modules under palforge.api.
local schema = require("tenon.schema")
local host = require("tenon.host")

schema.define("Coord", {
  { "x", type = "number", required = true, doc = "in centimetres" },
  { "y", type = "number", required = true, doc = "in centimetres" },
  { "z", type = "number", required = true, doc = "the height, in centimetres" },
})

-- What only the game can do with a handle. Knowing the names lets a slip in one be reported.
local actions = {
  Mesh = "attachTo setColor detach",
  Pal = "spawn renderOn teachAll",
  Item = "give take count restoreOn",
  Building = "instances render update unlock",
  Skill = "activate cooldownLeft hit equip unequip teach forget skillsOn",
  Effect = "apply remove isActive stacksOn timeLeft",
  Audio = "play stop setVolume",
}

-- A handle answers for each field with a method of that name. Whatever else it is asked is for the game to do.
local function methodsOf(name, spec)
  local methods, game = {}, host.opaque(name .. ".Handle")
  for _, field in ipairs(spec.fields) do
    if field.name ~= "id" and field.name ~= "data" and field.name ~= "events" then
      methods[field.name] = function(self) return schema.unwrap(self)[field.name] end
    end
  end
  function methods:name() return schema.unwrap(self).name or self.id end
  function methods:skillsOf() return schema.unwrap(self).skills or {} end
  function methods:recipeOf() return schema.unwrap(self).recipe or host.opaque(name .. ":recipeOf") end
  methods.source = name == "Mesh" and schema.unwrap or nil
  -- A UI keeps its own state on its handle, under any name.
  if not actions[name] then return setmetatable(methods, { __index = game }) end
  for action in actions[name]:gmatch("%S+") do methods[action] = game end
  return host.extend(methods, name .. ".Handle")
end

-- For the specs whose own id field takes any text.
local function idCheck(wording)
  return function(definition)
    local ok, why = schema.validId(definition.id)
    return ok, not ok and wording:gsub("<id>", { ["<id>"] = definition.id }) .. why, "id"
  end
end

local invalidField = idCheck('field "id" is invalid: ')

local function checkAudio(audio)
  return audio.soundFile == nil, "soundFile is not accepted: the game plays only its own sounds; give soundId or soundPath", "soundFile"
end

-- Returns why a UI's two lists of presses do not fit each other or their handler, and the field to point at.
local function pressFault(ui, plain, override, handler)
  local given = (ui[plain] and plain) or (ui[override] and override)
  if ui[handler] and not given then return handler .. " needs " .. plain .. " or " .. override, handler end
  if given and not ui[handler] then return given .. " needs " .. handler, given end
  local listed = {}
  for _, name in ipairs(ui[plain] or {}) do listed[name:upper()] = true end
  for _, name in ipairs(ui[override] or {}) do
    if not host.isOpaque(name) and listed[name:upper()] then return name .. " is in both " .. plain .. " and " .. override, override end
  end
end

local function rootFault(ui)
  if not ui.root then return end
  if ui.render then return "give root or render, not both", "render" end
  local needsFrame = (ui.host == "layer" and "host") or (ui.backHandler == true and "backHandler")
    or ((ui.input == "clicks" or ui.input == "exclusive") and "input")
  if needsFrame and not host.isOpaque(ui.root) and ui.root.kind ~= "frame" then
    return needsFrame .. " = " .. tostring(ui[needsFrame]) .. " needs a UI.Frame as the root", needsFrame
  end
end

local function checkUI(ui)
  local _, why, field = invalidField(ui)
  if not why then why, field = pressFault(ui, "keys", "overrideKeys", "onKeyPressed") end
  if not why then why, field = pressFault(ui, "buttons", "overrideButtons", "onMousePressed") end
  if not why then why, field = rootFault(ui) end
  return not why, why, field
end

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
domain("Audio", { check = checkAudio, variants = { bgm = { kind = "bgm" }, se = { kind = "se" } } })
domain("UI", { check = checkUI })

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

-- A pack's id names the file of its saved state, and these files are PalForge's own.
local reserved = { _save = true, _unowned = true, _quarantine = true }

local function checkPack(id, options)
  if type(id) ~= "string" or not id:match("^[%w_]+$") then
    schema.fail("api.pack: a pack id is letters, digits and _, got " .. tostring(id))
  elseif not host.isOpaque(id) and reserved[id] then
    schema.fail("api.pack: the pack id " .. id .. " is reserved")
  end
  if options ~= nil and type(options) ~= "table" then
    schema.fail("api.pack: the second argument is a table of depends, recommends and version, got " .. type(options))
  elseif options and options.version ~= nil and type(options.version) ~= "string" then
    schema.fail("api.pack: version expects string, got " .. type(options.version), options, "version")
  end
end

local packs = {}

function api.pack(id, options)
  checkPack(id, options)
  id = not host.isOpaque(id) and tostring(id) or ""
  if not packs[id] then
    packs[id] = { store = host.opaque("the pack's store") }
    for name, member in pairs(api) do
      packs[id][name] = (name == "pack" or name == "Player") and member or ownedBy(id, member)
    end
  end
  return packs[id]
end

package.loaded["palforge.api"] = api
