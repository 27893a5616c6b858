-- The shapes of PalForge's content. The order of the specs is part of its API.
local schema = require("tenon.schema")

require("tenon.host").setPrefix("PalForge: ")

local function idField(example, check)
  return { "id", type = "string", required = true, check = check or schema.validId,
           doc = 'one of the game\'s ids, such as "' .. example .. '", or "pack:name" for a new one' }
end

local name = { "name", type = "string", doc = "what players read; the id if it is left out" }
local description = { "description", type = "string", doc = "a sentence about it" }
local iconId = { "iconId", type = "string", doc = "the id of game content whose icon it borrows" }
local icon = { "icon", type = "string", doc = "the path of a texture to use as its icon" }
local color = { "color", type = "table", doc = "a tint: red, green, blue and alpha, each from 0 to 1" }
local texture = { "texture", type = "string", doc = "the path of a game texture, or of a png in the pack" }
local params = { "params", type = "table", doc = "values for the material, under vector, scalar and texture" }
local parentMaterial = { "material", type = "string", doc = "the path of the game material to start from" }
local data = { "data", type = "table", doc = "anything else that your handlers need; shared, not copied" }

-- Declares a spec of handlers from pairs of a name and a doc, and returns the field that holds them.
local function events(owner, parameters, handlers)
  local fields = {}
  for i, handler in ipairs(handlers) do
    fields[i] = { handler[1], type = "function", sig = "fun(" .. (handler.parameters or parameters) .. ")", doc = handler[2] }
  end
  return { "events", type = "table", of = schema.define(owner .. ".Spec.Events", fields), doc = "what to do when something happens to it" }
end

local function material(owner)
  local spec = schema.define(owner .. ".Spec.Material", { color, texture, params, parentMaterial })
  return { "material", type = "table", of = spec, doc = "changes to the look of its mesh" }
end

local Mesh = schema.define("Mesh.Spec", {
  { "id", type = "string", check = schema.nonEmpty, doc = "needed by Mesh{}, and not by a mesh written in place" },
  { "kind", type = "string", values = { "procedural", "static", "skeletal", "obj" }, default = "skeletal", doc = "how it is drawn" },
  { "model", type = "string", required = true, doc = "the path of a game mesh, or of an .obj file in the pack" },
  { "animClass", type = "string", doc = "the path of the animation blueprint of a skeletal mesh" },
  { "scale", type = "number", doc = "its size, where 1 is as modelled" },
  { "offset", type = "table", doc = "how far to move it along x, y and z, in centimetres" },
  texture, color, parentMaterial, params,
}, { handle = "Mesh.Handle" })

schema.define("Pal.Spec", {
  idField("ChickenPal"), name, description,
  { "skills", type = "table", arrayOf = "string", ref = "Skill", doc = "the ids of the skills that it knows" },
  { "mesh", type = "table", of = Mesh, doc = "its body: a table, or what Mesh{} returned" },
  material("Pal"), color, texture, iconId, icon,
  events("Pal", "self: Pal.Handle, ctx: table", {
    { "onSpawned", "one has appeared in the world" },
    { "onDamaged", "one was hurt" },
    { "onDeath", "one has died" },
    { "onCaptured", "one was caught" },
    { "onTick", "called now and then for each one alive" },
  }),
  data,
})

local Recipe = schema.define("Item.Spec.Recipe", {
  { "materials", type = "table", mapOf = "number", ref = "Item", required = true, doc = "how many of each item id are used up" },
  { "count", type = "number", default = 1, doc = "how many are made at once" },
  { "work", type = "number", doc = "the effort that it takes" },
  { "station", type = "string", ref = "Building", doc = "the id of the building where it is made" },
  { "product", type = "string", ref = "Item", doc = "the id of the item that is made" },
})

local itemEvents = events("Item", "self: Item.Handle, ctx: table", {
  { "onObtain", "the player has gained some" },
  { "onUse", "the player has used one" },
  { "onCraft", "some were made" },
  { "onDiscard", "the player has thrown some away" },
})

local function amount(n) return n ~= 0 and math.abs(n) < math.huge, "must be a finite number other than 0" end
local function share(n) return n ~= 0 and math.abs(n) <= 1, "must be a share of full health, from -1 to 1 and not 0" end
local function restoresSomething(t) return t.satiety ~= nil or t.hpRate ~= nil, "give satiety, hpRate or both" end

local Restores = schema.define("Item.Spec.Restores", {
  { "satiety", type = "number", check = amount, doc = "how much hunger it stills" },
  { "hpRate", type = "number", check = share, doc = "the share of full health that it heals" },
  { "hp", type = "number", doc = "always refused; give hpRate",
    check = function() return false, "health cannot be restored by an amount; give hpRate, a share of full health" end },
})

schema.define("Item.Spec", {
  idField("Wood"), name, description,
  { "category", type = "string", values = { "material", "consumable", "equipment", "ammo", "ingredient", "other" },
    default = "material", doc = "what sort of item it is" },
  { "maxStack", type = "number", default = 1, doc = "how many fit in one slot" },
  iconId, icon,
  { "recipe", type = "table", of = Recipe, doc = "how it is made" },
  { "restores", type = "table", of = Restores, check = restoresSomething, doc = "what using it gives back" },
  itemEvents, data,
})

schema.define("Building.Spec", {
  idField("PalBoxV2", schema.nonEmpty), name, description,
  { "gridCm", type = "number", doc = "the grid that it is placed on, in centimetres" },
  { "buildIds", type = "table", arrayOf = "string", doc = "the game's structures that count as this one" },
  { "tickInterval", type = "number", default = 1, doc = "how many heartbeats pass between calls of onTick" },
  { "mesh", type = "table", of = schema.derive("Building.Spec.Mesh", Mesh, { kind = { default = "static" } }),
    doc = "its shape: a table, or what Mesh{} returned" },
  material("Building"), color, texture, iconId,
  { "icon", doc = "what to use as its icon" },
  { "state", type = "table|function", sig = "table|fun(): table", doc = "what each new one saves, or a function that makes that" },
  events("Building", "self: Building.Instance, ctx: table", {
    { "onPlace", "one was put down" },
    { "onLoad", "one came back from a save" },
    { "onRightClick", "the player has used one" },
    { "onRemove", "one is gone" },
    { "onTick", "called every tickInterval heartbeats" },
    { "onWorldReady", "the world has loaded" },
    { "onWorldLeft", "the player is leaving the world" },
    { "onBuild", "building one has finished", parameters = "self: Building.Definition, ctx: table" },
    { "onLeftClick", "the player has struck one" },
    { "onBreak", "one was destroyed" },
  }),
  data,
})

schema.define("Skill.Spec", {
  idField("FireBlast"), name, description,
  { "kind", type = "string", values = { "active", "passive" }, default = "active", doc = "whether it is used or merely had" },
  { "element", type = "string", doc = "the element that it belongs to" },
  { "cooldown", type = "number", doc = "seconds until it can be used again" },
  { "power", type = "number", doc = "how strong it is" },
  iconId, icon,
  events("Skill", "self: Skill.Handle, owner: any, ctx: table", {
    { "onActivate", "it was used" },
    { "onHit", "it struck something", parameters = "self: Skill.Handle, target: any, ctx: table" },
    { "onEquip", "it was learnt" },
    { "onUnequip", "it was forgotten" },
  }),
  data,
})

schema.define("Effect.Spec", {
  idField("Poison"), name, description,
  { "duration", type = "number", doc = "seconds that it lasts; until it is removed if this is left out" },
  { "interval", type = "number", doc = "seconds from one onTick to the next" },
  { "stackable", type = "boolean", default = false, doc = "whether applying it again adds to it" },
  { "maxStacks", type = "number", default = 1, doc = "how often it can be added to" },
  icon,
  { "nativeStatus", type = "string", doc = "the game's own status to show while it lasts" },
  events("Effect", "self: Effect.Handle, target: any, ctx: table", {
    { "onApply", "it has begun" },
    { "onTick", "an interval has passed" },
    { "onStack", "it was applied again" },
    { "onExpire", "it has ended" },
  }),
  data,
})

schema.define("Audio.Spec", {
  idField("AKE_BGM_Title"), name, description,
  { "kind", type = "string", values = { "se", "bgm" }, default = "se", doc = "a sound effect, or music" },
  { "soundId", type = "string", doc = "the name of one of the game's sounds" },
  { "soundPath", type = "string", doc = "the path of one of the game's sounds" },
  { "soundFile", type = "string", doc = "always refused; give soundId or soundPath" },
  { "source", type = "function", sig = "fun(self: Audio.Definition): table?", doc = "chooses the sound each time it plays" },
  data,
})
