local function try(...) print(select(2, pcall(...))) end

-- base
print(tonumber("0x1p4"), tonumber(" 12 "), tonumber("1e"), tonumber("inf"), tonumber("1_0"), tonumber(""), tonumber("-ff", 16), tonumber("8", 8), tonumber({}))
print(type(nil), type(print), tostring(1e3), rawequal("a", "a"), rawlen({ 1 }), rawget({ 5 }, 1), getmetatable("").__index == string)
print(getmetatable(setmetatable({}, { __metatable = "locked" })), load("return 1 + ...")(2), load("return x", "", "t", { x = 7 })(), (load("x = = 1")))
for k, v in pairs(setmetatable({}, { __pairs = function() return ipairs { "p" } end })) do print(k, v) end
for k, v in ipairs(setmetatable({ 1 }, { __index = { [2] = 2 } })) do print(k, v) end
try(assert, false)
try(assert, nil, "why")

-- string
local s = "hello world"
print(s:sub(-5), s:sub(0), s:sub(3, -20), s:sub(20), s:upper(), ("ÀB"):lower(), s:len(), s:reverse(), s:byte(1, 3))
print(string.char(104, 105), ("ab"):rep(3, "-"), ("x"):rep(-1), s:byte(50), ("x"):rep(0, "-"))
print(("%5d|%-5d|%05d|%+d|%x|%X|%#x|%o|%c|%i"):format(42, 42, 42, 42, 255, -1, 255, 8, 65, 3.0))
print(("%f|%.2f|%8.3f|%e|%g|%g|%g|%.3g|%a|%5.1f|%.0f"):format(1, 2.345, -1.5, 12345.678, 1e20, 0.1, 100000, 1234.5, 1, 1 / 0, 2.5))
print(("%s|%10s|%-4s|%.2s|%%|%q|%q|%q|%s"):format(nil, "é", "a", "abc", 'a"\n\0001\r', 7, 0.5, 1.0))
print(s:find("o w"), s:find("o", 6), s:find(".", 1, true), s:find("l+"), s:find("", 20), s:find("(l)(o)"))
print(s:match("^(%a+) (%a+)$"), s:match("()ll()"), s:match(".-o"), s:match(".*o"), s:match("x?h"), s:match("[^%s]+$"), s:match("^w"))
print(("f(a(b)c)d"):match("%b()"), ("THE (quick) fox"):match("%f[%a]%l+"), ("say 'hi' x"):match("(['\"])(.-)%1"))
print(("a-b]c"):match("[]-]+"), ("a^b"):match("[b^]+"), ("0x1F!"):match("%x+%p"), (" \t\n"):match("^%s*$") ~= nil, ("a.b"):match("%."), ("a$b"):match("a$b"))
print(s:gsub("o", "0"), s:gsub("(%w+) (%w+)", "%2 %1 %0 %%"), s:gsub("", "-"), s:gsub("^h", "H"), s:gsub("l", "L", 2))
print(s:gsub("%w+", { hello = "bye", world = false }), s:gsub("%w*", "<%1>"), ("abc"):gsub("()b", function(at) return at * 2 end))
for k, v in ("a=1, b=2"):gmatch("(%w+)=(%w+)") do print(k, v) end
for word in ("a,,b"):gmatch("[^,]*") do print(word) end
for _, pattern in ipairs { "[a", "%", "(h", "h)", "%1", "%f", "%b" } do print((pcall(string.match, s, pattern))) end
print((pcall(string.format, "%d", 1.5)), (pcall(string.format, "%y", 1)), (pcall(string.format, "%d")), (pcall(string.gsub, s, "h", "%2")))

-- table
local list = { 3, 1, 2 }
table.insert(list, 4); table.insert(list, 1, 5)
print(table.concat(list, ","), table.remove(list), table.remove(list, 1), table.remove({}), table.concat(list, "", 2, 3))
table.sort(list); print(table.unpack(list))
table.sort(list, function(a, b) return a > b end); print(table.unpack(list, 2, 4))
print(table.pack(1, nil).n, table.concat(table.move({ 1, 2, 3 }, 1, 3, 2), ","), table.concat(table.move({ 1, 2 }, 1, 2, 2, { 9 }), ","))
print((pcall(table.insert, list, 9, 1)), (pcall(table.concat, { {} })), (pcall(table.unpack, {}, 1, 1e8)), (pcall(table.sort, { 1, "a" })))

-- math
print(math.floor(-3.5), math.ceil(3.2), math.floor(1e100), math.abs(-2), math.abs(-2.5), math.max(1, 2.5), math.min(3, 1), math.sqrt(16))
print(math.fmod(-7, 3), math.fmod(7, 2.5), math.modf(3.7), math.modf(-1 / 0), math.tointeger(3.0), math.tointeger(3.5), math.type(1), math.type(1.0), math.type("1"))
print(math.log(8, 2), math.log(1000, 10), math.log(math.exp(1)), math.atan(1, 1) == math.pi / 4, math.deg(math.pi), math.ult(1, -1), math.sin(0))
for _ = 1, 100 do assert(math.random(3) <= 3 and math.random(-2, -1) < 0 and math.random() < 1) end

-- utf8
local text = "añ€😀"
print(utf8.len(text), utf8.char(97, 0x20AC), utf8.len("a\xff"), utf8.offset(text, 3), utf8.offset(text, -1), utf8.offset(text, 0, 3), utf8.offset(text, 9), utf8.codepoint(text, 1, -1))
for at, code in utf8.codes(text) do print(at, code) end
print(select(2, text:gsub(utf8.charpattern, "")))
