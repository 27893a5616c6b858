-- The shapes of PalForge's user interface.
local schema = require("tenon.schema")
local host = require("tenon.host")

local function isNode(v)
  local meta = getmetatable(v)
  return host.isOpaque(v) or (type(meta) == "table" and meta.__name == "UI.Node"), "must be a node, such as UI.Label{ ... }"
end

-- Returns the check of a list whose every entry passes a check.
local function listOf(check)
  return function(list)
    for position, entry in pairs(list) do
      if math.type(position) ~= "integer" then return false, "must be a list, and has the key " .. tostring(position) end
      local ok, why = check(entry)
      if not ok then return false, "entry " .. position .. " " .. why end
    end
    return true
  end
end

local function someOf(check)
  local each = listOf(check)
  return function(list)
    if next(list) == nil then return false, "is empty; leave it out" end
    return each(list)
  end
end

local isButton = { left = true, right = true, middle = true }
local nodes, keys = listOf(isNode), someOf(schema.nonEmpty)
local buttons = someOf(function(name) return isButton[tostring(name):lower()], 'must be "left", "right" or "middle"' end)

local everyNode = {
  { "name", type = "string", doc = "a name to find it by" },
  { "visible", type = "boolean|function", sig = "boolean|fun(self: UI.Handle): boolean", doc = "whether it is shown" },
  { "hAlign", type = "string", values = { "fill", "left", "center", "right" }, doc = "where it sits across its parent" },
  { "vAlign", type = "string", values = { "fill", "top", "center", "bottom" }, doc = "where it sits down its parent" },
  { "padding", type = "number|table", doc = "the space around it: one number, or one for each side by name" },
}

local children = { "children", type = "table", sig = "UI.Node[]", check = nodes, doc = "the nodes in it, which can also be given by position" }
local child = { "children", type = "table", sig = "UI.Node[]", check = nodes, doc = "the one node in it, which can also be given by position" }
local color = { "color", type = "table", doc = "red, green, blue and alpha, each from 0 to 1" }
local text = { "text", type = "string|number|function", sig = "string|number|fun(self: UI.Handle): any", doc = "its words, or a function that gives them" }
local onClick = { "onClick", type = "function", sig = "fun(self: UI.Handle, ctx: table)", doc = "the player has clicked it" }

local function node(kind, own)
  schema.define("UI.Node." .. kind, table.move(everyNode, 1, #everyNode, #own + 1, own))
end

node("VBox", { children })
node("HBox", { children })
node("Overlay", { children })
node("ScrollBox", { children })
node("Border", { child, color })
node("SizeBox", {
  child,
  { "width", type = "number", doc = "how wide it is" },
  { "height", type = "number", doc = "how tall it is" },
})
node("Label", {
  text,
  { "size", type = "number", doc = "the size of its letters" },
  color,
  { "native", type = "boolean", doc = "whether it is drawn in the game's own style" },
})
node("Frame", {
  child,
  { "color", type = "table", doc = "always refused; put a Border in the Frame",
    check = function() return false, "a Frame is drawn in the game's own colours; put a Border with a color inside it" end },
})
node("Button", {
  text, onClick,
  { "labelAlign", type = "string", values = { "center", "left" }, default = "center", doc = "where its words sit" },
})
node("Sprite", {
  { "path", type = "string", check = schema.nonEmpty, doc = "the path of the texture to show" },
  { "icon", type = "string", check = schema.nonEmpty, doc = "the id of game content whose icon to show" },
  { "from", type = "string", values = { "item", "pal", "skill", "building" }, default = "item", doc = "what sort of content that is" },
  { "matchSize", type = "boolean", default = true, doc = "whether it is as large as its texture" },
  color,
  { "opacity", type = "number", doc = "from 0, unseen, to 1" },
})
node("GameWidget", {
  { "class", type = "string", required = true, check = schema.nonEmpty, doc = "the path of one of the game's widget classes" },
  text,
  { "textChild", type = "string", doc = "the part of the widget that shows text" },
  { "clickChild", type = "string", doc = "the part of the widget that takes clicks" },
  onClick,
})

local Host = schema.define("UI.Spec.Host", {
  { "widget", type = "string", required = true, check = schema.nonEmpty, doc = "the class of the game's widget to join" },
  { "panel", type = "string", doc = "the part of that widget to join" },
})

local function isHost(v)
  if type(v) == "table" then return Host:validate(v) end
  return v == "screen" or v == "game" or v == "layer", 'must be "screen", "game", "layer" or { widget = ... }'
end

local function handler(name, parameters, doc)
  return { name, type = "function", sig = "fun(self: UI.Handle" .. parameters .. ")", doc = doc }
end

schema.define("UI.Spec", {
  { "id", type = "string", required = true, check = schema.nonEmpty, doc = 'its id, such as "pack:name"' },
  { "name", type = "string", doc = "what players read; the id if it is left out" },
  { "description", type = "string", doc = "a sentence about it" },
  { "root", type = "table", sig = "UI.Node", check = isNode, doc = "its outermost node" },
  { "host", type = "string|table", sig = "string|UI.Spec.Host", check = isHost, doc = "where on the screen it goes" },
  handler("render", ", root: any", "builds it, in place of root"),
  handler("update", "", "brings it up to date"),
  handler("destroy", "", "takes it down"),
  { "input", type = "string", values = { "none", "cursor", "clicks", "exclusive" }, default = "none", doc = "how much of the player's input it takes" },
  { "backHandler", type = "boolean", doc = "whether the back key closes it" },
  { "z", type = "number", default = 0, doc = "higher ones are in front" },
  { "keys", type = "table", sig = "string[]", check = keys, doc = "the keys that it listens for" },
  { "overrideKeys", type = "table", sig = "string[]", check = keys, doc = "keys that it listens for although the game uses them" },
  handler("onKeyPressed", ", ctx: table", "one of its keys was pressed"),
  { "buttons", type = "table", sig = "string[]", check = buttons, doc = "the mouse buttons that it listens for" },
  { "overrideButtons", type = "table", sig = "string[]", check = buttons, doc = "mouse buttons that it listens for although the game uses them" },
  handler("onMousePressed", ", ctx: table", "one of its mouse buttons was pressed"),
  { "data", type = "table", doc = "anything else that your handlers need; shared, not copied" },
})
