package stdlib_test

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/conformance"
	"github.com/tenon/tenon/internal/luahost/stdlib"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/internal/property"
	"github.com/tenon/tenon/internal/syntax/lua"
)

// FuzzLuaProgram parses and runs a program as lua5.4 does.
func FuzzLuaProgram(f *testing.F) {
	for _, seed := range []string{
		"local a <const>, b = 7, 0x.8p1 print(a // b, -a % 3, a ~ 5, a << 62, 2^53, 1e2, '10' + 1, 1 .. 2, a < b or nil)",
		"for i = 3, 1, -1 do if i == 2 then goto on elseif i then print(i) end ::on:: end for x = 1, 2, .5 do print(x) end",
		"local n = 0 repeat local m = n n = n + 1 until m > 2 while n do n = nil break end return n, ...",
		"local function f(a, ...) return select('#', ...), a, ... end print((f(1)), f(1, nil, f()))",
		"local t = {1, 2; x = 3, ['y'] = {}} t.x, t[1] = t[1], t.x function t:m(k) return self[k] end return t:m'x', t[1.0]",
		"local m = setmetatable({}, {__index = function(_, k) return k end, __add = rawequal, __call = type, __len = type}) return m.a, m + m, m(), #m",
		"do local c <close> = setmetatable({}, {__close = function() print 'shut' end}) print(pcall(error, {})) end",
		"for k, v in coroutine.wrap(function() coroutine.yield(1, 2) end) do print(k, v) end",
		"--[=[ note ]=]\r\nreturn [==[\r\n]]]==], \"\\65\\x41\\u{e9}\\z  \\\n\", 0xffffffffffffffff, 9223372036854775808",
		"local fs = {} for i, v in ipairs{5, 6} do fs[i] = function() v = v + 1 return v end end local _ENV = {a = fs[1]()} return a, fs[1]()",
	} {
		f.Add(seed)
	}
	agree := startLua(f)
	f.Fuzz(func(t *testing.T, program string) {
		chunk, found := lua.Parse(&diag.Source{Name: "file", Text: []byte(program)})
		if property.PlacedIn(t, found, []byte(program)); chunk != nil {
			for _, node := range chunk.Nodes {
				if node.Start > node.End || int(node.End) > len(program) {
					t.Fatalf("a node is at %v", node.Span())
				}
			}
		}
		agree(t, program)
	})
}

// FuzzLuaLibrary calls the functions that read a pattern, a format or a number, which must answer as lua5.4's do.
func FuzzLuaLibrary(f *testing.F) {
	calls := []string{
		"b:find(a, i)", "b:match(a, i)", "b:gsub(a, c, i)", "b:gmatch(a, i)()", "a:format(i, x, b)", "a:format(b, c)", "a:format(x)",
		"a:pack(i, x, b)", "a:pack(b, i)", "a:unpack(b, i)", "a:packsize()", "tonumber(a), tonumber(b, i)", "a:sub(i, #c), a:byte(i)",
		"utf8.len(a, i)", "utf8.offset(a, i, #c)", "utf8.codepoint(a, i, #c)", "x // i, x % i, i % x, x < i, i <= x, x == i, x .. ''",
	}
	for i, a := range []string{
		"^(%a+)[^%d_-]-()%.?$", "%b()%f[%w](.)%1", "(%w*)%s", "[]a-f]+", "%-5d|%+8.3g|%.2s%%", "%q%5s", "%#a",
		"<i3 !4 Xi4 d s1", "z >I2", "=b c2 x j", "!8 h T f", " 0x1.8p2 ", "tide", "é門", "é門", "é門", "",
	} {
		f.Add(uint8(i), a, "crab (a)bb 12.", "<%1%0>", 1, 2.5)
	}
	f.Add(uint8(0), "()%1", "11", "", 1, 0.0)
	f.Add(uint8(10), "c2147483639c9\x00z", "", "", 1, 0.0)
	f.Add(uint8(11), "", " +fffffffffffffffff", "", 16, 0.0)
	f.Add(uint8(14), "\x80\x80", "", "..", 0, 0.0)
	agree, address := startLua(f), regexp.MustCompile(`%[-\d]*p`)
	f.Fuzz(func(t *testing.T, call uint8, a, b, c string, i int, x float64) {
		chosen := calls[int(call)%len(calls)]
		if strings.Contains(chosen, "format") && address.MatchString(a) {
			return
		}
		agree(t, fmt.Sprintf("local a, b, c, i, x = %s, %s, %s, %d | 0, tonumber('%x') or 1/0 return %s",
			quote(a), quote(b), quote(c), i, x, chosen))
	})
}

func quote(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		fmt.Fprintf(&out, `\%d`, c)
	}
	return `"` + out.String() + `"`
}

// unspecified matches what differs from one machine to the next: an address, the sign of nan, and the first digit of %a.
var unspecified = regexp.MustCompile(`(?i): 0x|: builtin|nan|0x0*[02]\.?[\da-f]*p`)

// startLua returns a function that requires a program to do the same here as in lua5.4, unless it passes a small budget.
func startLua(f *testing.F) func(t *testing.T, program string) {
	conformance.Need(f, "lua5.4")
	const observer = "testdata/observe.lua"
	reference := exec.CommandContext(f.Context(), "lua5.4", "-e", `local observe = dofile("`+observer+`")
		for line in io.lines() do
			debug.sethook(function() os.exit(1) end, "", 1e8) -- It goes on where ours ended.
			local seen = observe(load("return " .. line)())
			io.write(#seen, "\n", seen):flush()
		end`)
	in, _ := reference.StdinPipe()
	out, _ := reference.StdoutPipe()
	if err := reference.Start(); err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = reference.Wait() })
	answers := bufio.NewReader(out)
	observe, _ := lua.Parse(&diag.Source{Name: observer, Text: []byte(read(f, observer))})

	return func(t *testing.T, program string) {
		m := vm.New(vm.Limits{Time: 50 * time.Millisecond, Memory: 8 << 20})
		defer m.CloseThreads()
		stdlib.Open(m)
		var got string
		if err := m.Run(t.Context(), func() {
			got = m.ToString(m.Call(m.Call(vm.Load(observe, m.Globals.Value()))[0], vm.String(program))[0])
		}); err != nil {
			if !err.IsLimit {
				t.Fatal(err)
			}
			return
		}
		var size int
		fmt.Fprintln(in, quote(program))
		_, err := fmt.Fscanln(answers, &size)
		want := make([]byte, size)
		if _, readErr := io.ReadFull(answers, want); err != nil || readErr != nil {
			t.Fatal(err, readErr)
		}
		if got != string(want) && !unspecified.MatchString(got+string(want)) {
			t.Fatalf("%s\n ours: %.500s\n lua: %.500s", program, got, want)
		}
	}
}
