local function try(f, ...) print((select(2, pcall(f, ...)) .. ""):match("^[^:]*:%d+: (.*)") or select(2, pcall(f, ...))) end

-- numbers
print(7 // 2, -7 // 2, 7 % -3, -7 % 3, 7.5 // 2, -7.5 % 2, 7 / 2, 8 / 2, 2 ^ 10, 1e15, 1e100, 0.1, -0.0, 1 / 3)
print(9007199254740993, math.maxinteger + 1 == math.mininteger, 9223372036854775808, 0xFF, 0xffffffffffffffff, 0x.8p1, 3e-2, .5, 5.)
print(1 << 62, 1 << 64, -1 >> 1, 1 << -1, 5 & 3, 5 | 3, 5 ~ 3, ~0, 2.0 | 1, math.mininteger // -1, math.mininteger % -1)
print(1 == 1.0, 9007199254740993 == 2 ^ 53, 9007199254740993 > 2 ^ 53, math.maxinteger < 2 ^ 63, 0 / 0 == 0 / 0, 1 / 0, -1 // 0.0)
print("10" + 5, "0x10" * 1, "1.5" * 2, 10 .. 20, 1.0 .. "", -"2", -2 ^ 2, 2 ^ 3 ^ 2, not 1 == 2, 1 .. 2 == "12", 5 % math.huge)

-- strings
print("a\tb\65\x41\u{48}\u{20AC}\z
       c\
d", 'it\'s', #"\u{7FFFFFFF}", [[
first]], [==[a]]b]==], "a" < "b", "" < "a", "Z" < "a") --[[ a long
comment ]] print "called without parentheses"

-- assignment and scope
local a, b, c = 1, 2
a, b = b, a
print(a, b, c)
local t, i = {}, 1
i, t[i] = i + 1, 20
print(i, t[1], t[2])
local x = 1
do local x = x + 1; print(x) end
local closures = {}
for n = 1, 3 do closures[n] = function() n = n + 10; return n end end
print(closures[1](), closures[1](), closures[2]())
local function counter() local n = 0; return function() n = n + 1; return function() return n end end end
local step = counter()
local read = step(); step()
print(read())
do local _ENV = { print = print, y = 5 }; z = y + 1; print(z, _ENV.z) end
print(z)

-- control
for n = 10, 1, -4 do print(n) end
for n = 1, 2, 0.5 do print(n) end
for n = math.maxinteger - 1, math.maxinteger do print(n) end
for n = 1, 2.5 do print(n) end
for n = 1, 0 do print("never") end
for n = 1, 4 do
  if n % 2 == 0 then goto continue end
  local shown = n
  print(shown)
  ::continue::
end
do local n = 0; ::again:: n = n + 1; if n < 3 then goto again end; print(n) end
for _ = 1, 2 do for _ = 1, 2 do goto out end end
::out::
repeat local done = true until done
while true do if x then break elseif y then print("never") else print("never") end end
local function countdown(n) if n == 0 then return "landed" end return countdown(n - 1) end
print(countdown(300000))
local function depth(n) if n == 0 then return 0 end return 1 + depth(n - 1) end
print(depth(15000))

-- several values
local function three() return 1, 2, 3 end
print(three(), three())
print((three()), #{ three(), three() }, select("#", three(), nil), select(-1, three()))
local function rest(_, ...) local first = ...; return first, select("#", ...), ... end
print(rest(1, nil, 3))
print(rest())

-- tables
print(#{ 1, 2, nil, 4 }, #{ nil }, ({ [1] = "a", "b" })[1], ({ [2] = "x", "y" })[2], ({ [1.0] = "one" })[1], ({ a = 1, a = 2 }).a)
local grown = {}
for n = 40, 1, -1 do grown[n] = n; grown["k" .. n] = n end
local seen = 0
for key in pairs(grown) do grown[key] = nil; seen = seen + 1 end
print(seen, next(grown), #grown)
for n = 1, 500 do grown["q" .. n] = n; grown["q" .. n - 1] = nil end
print(next(grown))

-- metatables
local V = {}
V.__index = V
for _, event in ipairs { "add", "sub", "mul", "div", "mod", "pow", "idiv", "band", "bor", "bxor", "shl", "shr", "unm", "bnot", "concat", "len" } do
  V["__" .. event] = function() return event end
end
V.__eq, V.__lt, V.__le = function() return 1 end, function() return true end, function() return nil end
V.__call = function(self, ...) return ... end
V.__tostring = function() return "a V" end
function V:twice(n) return n * 2 end
local v, w = setmetatable({}, V), setmetatable({}, V)
print(v + 1, 1 - v, v * v, v / 1, v % 1, v ^ 1, v // 1, v & 1, v | 1, v ~ 1, v << 1, v >> 1, -v, ~v, "s" .. v, #v)
print(v == w, v ~= w, v < w, v >= w, v, v:twice(4), v(1, 2))
local log = setmetatable({}, { __newindex = function(self, k, value) rawset(self, k, value .. "!") end, __index = function(_, k) return k .. "?" end })
log.a = "x"; log.b = "y"; log.b = "z"
print(log.a, log.b, log.c)

-- <const> and <close>
local function closer(name) return setmetatable({}, { __close = function(_, err) print("closed", name, err) end }) end
local function closing()
  local limit <const>, first <close> = 3, closer("first")
  local second <close> = closer("second")
  return limit
end
print(closing())
print(pcall(function() local only <close> = closer("only"); error("failed", 0) end))
for _ in next, { 1 }, nil, closer("loop") do break end

-- errors
try(function() missing() end)
try(function() return t.a.b end)
try(function() local n; return n + 1 end)
try(function() return "a" .. {} end)
try(function() return #missing end)
try(function() t:absent() end)
try(function() return 1 < "2" end)
try(function() return {} < {} end)
try(function() return 1 // 0 end)
try(function() return 1 % 0 end)
try(function() return 1.5 | 1 end)
try(function() t[nil] = 1 end)
try(function() for _ = 1, 2, 0 do end end)
print(pcall(error, { code = 1 }) == false, select(2, pcall(error, "plain")), select(2, xpcall(error, function(e) return e .. "!" end, "x")))
print(select(2, pcall(function() error("here") end)), select(2, pcall(function() error("caller", 2) end)))

-- coroutines
local co = coroutine.create(function(first)
  local ok, second = pcall(coroutine.yield, first + 1)
  error(second, 0)
end)
print(coroutine.resume(co, 1))
print(coroutine.status(co), coroutine.resume(co, "stop"))
print(coroutine.status(co), coroutine.resume(co))
for n in coroutine.wrap(function() for n = 1, 2 do coroutine.yield(coroutine.wrap(function() coroutine.yield(n) end)()) end end) do print(n) end
local idle = coroutine.create(coroutine.yield)
print(coroutine.resume(idle), coroutine.close(idle), coroutine.status(idle), coroutine.isyieldable(), select(2, coroutine.running()))
