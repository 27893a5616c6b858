-- What a pack can reach of PalForge's engine and of UE4SS. No game runs during a check, so it is all opaque.
local schema = require("tenon.schema")
local host = require("tenon.host")
local api = require("palforge.api")

local function modules(parent, names)
  for name in names:gmatch("%S+") do
    package.loaded[parent .. name] = host.opaque(parent .. name)
  end
end

modules("", "UEHelpers")
modules("palforge.", "native test types")
modules("palforge.utils.", "file items json log")
modules("palforge.native.", [[
  audio buildings effects items pals skills ui
  ui._widget ui.button ui.keys ui.refresh ui.title_menu ui.tree
]])
modules("palforge.core.", [[
  assetpath autorun character event icons ledger mesh player poll recipes registry reload
  signature sound spatial spawn state status unittests uobject vendor.rx
  keyboard.base.actions keyboard.base.keymap keyboard.base.registory
  mesh.assets mesh.base.renderer mesh.procedural mesh.skeletal mesh.static
  sound.base.source sound.file sound.native
]])

-- Packs branch on these, so they have the values that players' copies do.
package.loaded["palforge.env"] = host.extend({ name = "PalForge", dev = false, debug = false, multiplayer = false }, "palforge.env")

-- Definitions pass through these or depend on their answers, so they are real.
local objects = host.extend({ withPack = schema.withPack, validId = schema.validId }, "palforge.core.object_manager")
package.loaded["palforge.core.object_manager"] = objects

local constructors = {}
for _, name in ipairs{ "Audio", "Building", "Effect", "Item", "Mesh", "Pal", "Skill", "UI" } do constructors[name:lower()] = api[name] end

function objects.isRegistered(sort, id) return constructors[sort] ~= nil and constructors[sort].has(id) end
function objects.get(sort, id) return objects.isRegistered(sort, id) and host.opaque("object_manager.get") or nil end

function objects.resolve(id)
  local ok, why = schema.validId(id)
  if not ok then return nil, why end
  return (id:gsub(":", "_"))
end

PalForge = {
  api = api,
  pack = api.pack,
  core = host.extend({ object_manager = objects, schema = schema }, "PalForge.core"),
  env = require("palforge.env"),
  native = require("palforge.native"),
  utils = host.opaque("PalForge.utils"),
}

-- The engine gains modules with each release, so any other is taken on trust, unless it is one slip from a known one.
local known = host.extend({}, "require")
for name in pairs(package.loaded) do known[name] = true end
table.insert(package.searchers, function(name)
  local part = name:match("^palforge%.(%a+)%.")
  if (part == "core" or part == "native" or part == "test" or part == "utils") and known[name] then
    return host.opaque
  end
end)

for name in ([[
  RegisterHook UnregisterHook NotifyOnNewObject RegisterCustomEvent UnregisterCustomEvent RegisterCustomProperty
  RegisterKeyBind RegisterKeyBindAsync IsKeyBindRegistered Key ModifierKey
  RegisterConsoleCommandHandler RegisterConsoleCommandGlobalHandler
  RegisterInitGameStatePreHook RegisterInitGameStatePostHook RegisterBeginPlayPreHook RegisterBeginPlayPostHook
  RegisterEndPlayPreHook RegisterEndPlayPostHook RegisterLoadMapPreHook RegisterLoadMapPostHook
  RegisterProcessConsoleExecPreHook RegisterProcessConsoleExecPostHook
  RegisterCallFunctionByNameWithArgumentsPreHook RegisterCallFunctionByNameWithArgumentsPostHook
  RegisterULocalPlayerExecPreHook RegisterULocalPlayerExecPostHook
  StaticFindObject StaticConstructObject FindObject FindObjects FindFirstOf FindAllOf ForEachUObject
  CreateInvalidObject LoadAsset IterateGameDirectories
  ExecuteInGameThread ExecuteInGameThreadWithDelay ExecuteWithDelay ExecuteAsync LoopAsync LoopInGameThreadWithDelay
  ExecuteInGameThreadAfterFrames LoopInGameThreadAfterFrames CancelDelayedAction IsInGameThread EGameThreadMethod
  FName FText FString NAME_None EFindName EObjectFlags EInternalObjectFlags PropertyTypes
  UE4SS UnrealVersion ModRef
]]):gmatch("%S+") do
  _G[name] = host.opaque(name)
end
