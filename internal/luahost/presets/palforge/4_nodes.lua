-- UI.VBox{} and the other constructors of nodes, which take their children by position.
local schema = require("tenon.schema")

local Node = { __name = "UI.Node" }
local holdsOne = { Border = true, SizeBox = true, Frame = true }

-- Returns a copy of a call's table, with what it gives by position moved under "children".
local function gatherChildren(context, given, holdsAny)
  local fields, positional, count = {}, {}, 0
  for key, value in pairs(given) do
    if math.type(key) == "integer" and key > 0 then
      positional[key], count = value, count + 1
    else
      fields[key] = value
    end
  end
  if count == 0 then return fields end
  for i = 1, count do
    if positional[i] == nil then
      schema.fail(context .. ": child " .. i .. " is nil, and others follow it", given, i)
      break
    end
  end
  if not holdsAny then
    schema.fail(context .. " holds no children (" .. count .. " given)", given, 1)
  elseif fields.children ~= nil then
    schema.fail(context .. ": give the children by position or as children, not both", given, "children")
  else
    fields.children = positional
  end
  return fields
end

local function construct(kind, spec, given)
  local context, fields = "UI." .. kind, given
  if type(given) == "table" then
    fields = gatherChildren(context, given, spec:field("children"))
  end
  local node = spec:validate(fields, context)
  if holdsOne[kind] and #(node.children or {}) > 1 then
    schema.fail(context .. " holds one child, and " .. #node.children .. " are given; put them in a VBox or an HBox", given, 2)
  end
  node.kind = UI[kind].kind
  return setmetatable(node, Node)
end

for _, spec in ipairs(schema.all()) do
  local kind = spec.name:match("^UI%.Node%.(.+)")
  if kind then
    UI[kind] = setmetatable({ kind = kind == "ScrollBox" and "scroll" or kind:lower() }, {
      __call = function(_, given) return construct(kind, spec, given) end,
    })
  end
end
