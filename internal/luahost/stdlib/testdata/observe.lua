-- Returns a function that runs a program and describes what it did, in words on which any Lua 5.4 agrees.
-- The program gets nothing that reaches outside, and sees no address and no wording of an error.
local function show(v)
  local kind = type(v)
  if v ~= v then return "nan" end
  if kind == "string" then return ("%q"):format(v) end
  return (kind == "number" or kind == "boolean") and tostring(v) or kind
end

local function copy(from, names)
  local to = {}
  for name in names:gmatch("%S+") do to[name] = from[name] end
  return to
end

local function wordless(ok, ...)
  if ok then return ok, ... end
  return ok
end

return function(program)
  local out = {}
  local env = copy(_G, "assert error ipairs rawequal rawget rawset select setmetatable tonumber type")
  env.string = copy(string, "byte char find format gmatch gsub len lower match pack packsize rep reverse sub unpack upper")
  env.table = copy(table, "concat insert move pack remove unpack")
  env.math = copy(math, "abs ceil floor fmod huge max maxinteger min mininteger modf tointeger type ult")
  env.utf8 = copy(utf8, "char charpattern codepoint codes len offset")
  env.coroutine = copy(coroutine, "wrap yield")
  function env.pcall(...) return wordless(pcall(...)) end
  function env.print(...)
    for i = 1, select("#", ...) do out[#out + 1] = show((select(i, ...))) end
  end
  local chunk = load(" " .. program, "=program", "t", env)
  if not chunk then return "does not parse" end
  env.print(env.pcall(chunk))
  return table.concat(out, " ")
end
