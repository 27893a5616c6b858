-- Packs and unpacks values of each sort in each format, with every byte order and alignment.
local function hex(text) return (text:gsub(".", function(c) return ("%02x"):format(c:byte()) end)) end
local function try(f, ...)
  local results = table.pack(pcall(f, ...))
  for i = 2, results.n do results[i] = type(results[i]) == "string" and hex(results[i]) or tostring(results[i]) end
  return results[1] and table.concat(results, ",", 2) or "refused"
end

for option in ("b B h H l L j J T i I i3 I3 i16 I9 i17 f d n s s1 z c2 c0 c x Xi4 X Xz q"):gmatch("%S+") do
  for _, setting in ipairs{ "", ">", "!4 <" } do
    local format, row = setting .. "x" .. option, {}
    for _, v in ipairs{ -1, 200, 1 << 40, 0.5, "ab", "a\0b" } do row[#row + 1] = try(string.pack, format, v) end
    for _, data in ipairs{ "", "\0\2\0\0\1" .. ("\0"):rep(20), ("\200"):rep(20) } do row[#row + 1] = try(string.unpack, format, data) end
    print(format, try(string.packsize, format), table.concat(row, " "))
  end
end
print(string.unpack("z!i2", "..ab\0\0\7\0", 3))
print(try(string.unpack, "b", "abc", -1), try(string.unpack, "", "abc", 4), try(string.unpack, "", "abc", 5))
