package script_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenon/tenon/script"
)

// succeeding returns those of the expressions that neither throw nor give undefined.
func succeeding(t *testing.T, expressions ...string) string {
	t.Helper()
	var hook strings.Builder
	for _, expression := range expressions {
		fmt.Fprintf(&hook, "try { if ((%s) !== undefined) ctx.emit(%q); } catch {}\n", expression, expression)
	}
	return strings.Join(summary(play(t, withHooks(t, "onCreate(ctx) {"+hook.String()+"}"), script.Plan{}).Trace), "\n")
}

func TestAScriptHasNoHostNoClockAndNoWayToMakeCode(t *testing.T) {
	got := succeeding(t, "Math.PI",
		"window", "document", "self", "fetch", "XMLHttpRequest", "WebSocket", "localStorage", "process", "std", "os", "print", "console",
		"setTimeout", "queueMicrotask", "Math.random", "Date", "performance", "Atomics", "SharedArrayBuffer", "WeakRef", "sandbox",
		"globalThis.eval", "eval('1')", "globalThis.Function", "(function () { return this; })()",
		"(() => {}).constructor('return 1')",
		"({}).constructor.constructor('return 1')",
		"ctx.emit.constructor('return 1')",
		"ctx.objects('label').constructor.constructor('return 1')",
		"(function* () {}).constructor('yield 1')",
		"(async () => {}).constructor('return 1')",
		"(async function* () {}).constructor('yield 1')",
		"Object.getPrototypeOf((function* () {}).constructor)('return 1')",
		"Reflect.construct(Object.getPrototypeOf(Array).constructor, ['return 1'])",
	)
	if got != "0 probe Math.PI" {
		t.Errorf("reachable:\n%s", got)
	}
}

func TestAScriptCannotAlterWhatAnotherCopySees(t *testing.T) {
	got := succeeding(t, "({}).own = 1",
		"Object.prototype.x = 1", "Object.prototype.toString = 1", "Array.prototype.push = 1", "Math.sin = 1", "JSON.parse = 1",
		"globalThis.x = 1", "globalThis.Math = 1", "undeclared = 1", "Promise.prototype.then = 1", "defineComponent.x = 1",
		"ctx.id = 1", "ctx.props['label.text'] = 1", "ctx.objects('label').constructor.prototype.setText = 1",
		"Object.setPrototypeOf(Array.prototype, null)", "Object.keys(ctx.objects('label'))[0]",
	)
	if got != "0 probe ({}).own = 1" {
		t.Errorf("altered:\n%s", got)
	}
}

// The two copies run in one VM. Whatever the first can mark, the second could read.
func TestNothingThatTwoCopiesCanReachIsWritable(t *testing.T) {
	pkg := withHooks(t, `onCreate(ctx) {
		const overflow = () => { try { const f = () => 1 + f(); f(); } catch (error) { return error; } };
		const iterator = () => Iterator.from({ next() {} });
		const roots = [globalThis, ctx, ctx.objects("label"), ctx.objects("label").getTransform(), defineComponent, module, require, require(),
			overflow(), ((strings) => strings)`+"`x`"+`, (function () { return arguments; })(), (function* () {})(), (async function* () {})(),
			(async () => {})(), [].keys(), ""[Symbol.iterator](), new Map().keys(), new Set().keys(), "".matchAll(/x/g), /x/, 1n,
			iterator(), iterator().map(String), Iterator.concat?.(), new Uint8Array(1), Promise.withResolvers(), Proxy.revocable({}, {})];
		const reached = new Map(roots.map((root, i) => [root, "roots[" + i + "]"]));
		for (const [object, path] of reached) {
			if (Object(object) !== object) continue;
			if (Object.hasOwn(object, "mark")) ctx.emit("shared", path);
			const reach = (next, step) => reached.has(next) || reached.set(next, path + "." + step);
			reach(Object.getPrototypeOf(object), "prototype");
			for (const key of Reflect.ownKeys(object)) {
				const { value, get, set } = Object.getOwnPropertyDescriptor(object, key);
				for (const next of [value, get, set]) reach(next, String(key));
				try { reach(object[key], String(key)); } catch {}
			}
		}
		for (const object of reached.keys()) if (Object(object) === object) Reflect.defineProperty(object, "mark", { value: 1 });
		ctx.emit("searched", reached.size > 500);
	}`)
	expect(t, play(t, pkg, script.Plan{Copies: 2}).Trace, "0 probe searched true", "0 probe_2 searched true")
}

func TestFrozenBuiltInsLeaveOrdinaryCodeWorking(t *testing.T) {
	pkg := withHooks(t, `onCreate(ctx) {
		class Refusal extends Error { constructor() { super(); this.name = "Refusal"; this.message = "no"; } }
		const counts = {};
		for (const word of ["constructor", "toString", "valueOf"]) counts[word] = 1;
		function Old() {}
		Old.prototype.toString = () => "old";
		const list = [];
		list.toString = () => "list";
		ctx.emit("works", [String(new Refusal()), counts, new Old() + "", list + "", Old instanceof Object]);
	}`)
	expect(t, play(t, pkg, script.Plan{}).Trace, `0 probe works ["Refusal: no",{"constructor":1,"toString":1,"valueOf":1},"old","list",true]`)
}

func TestAFaultStopsItsCopyAloneAndIsPlacedInTheSource(t *testing.T) {
	skipIfRacing(t)
	for _, c := range []struct{ name, code, want, message string }{
		{"an exception", `const 𝒳: string = "é"; throw new Error("boom");`, "exception 5:34", "Error: boom"},
		{"a missing property", `this.nothing.here();`, "exception 5:6", "TypeError"},
		{"a thrown string", `throw "boom";`, "exception 5:1", `"boom"`},
		{"a thrown null", `throw null;`, "exception 5:1", "null"},
		{"an error that cannot be read", `throw { toJSON() { throw 1; } };`, "exception 5:1", "cannot be shown"},
		{"an unknown object", `ctx.objects("other");`, "exception 5:5", `not "other"`},
		{"a method of another type", `ctx.objects("label").setSkin("x");`, "exception 5:22", "has no setSkin"},
		{"a foreign texture", `ctx.objects("ok").setTexture("x");`, "exception 5:19", `not "x"`},
		{"a number that is none", `ctx.objects("ok").setAlpha(NaN);`, "exception 5:19", "finite"},
		{"a payload that holds itself", `const a = []; a[0] = a; ctx.emit("x", a);`, "exception 5:29", "circular"},
		{"a rejection", `(async () => { await 1; throw new Error("late"); })();`, "exception 5:35", "late"},
		{"an endless loop", `while (true) {}`, "endless-loop 5:1", "endless loop"},
		{"an endless loop that catches", `for (;;) try { for (;;); } catch {} finally { continue; }`, "endless-loop 5:16", "endless loop"},
		{"a labelled loop", "let n = 0;\n" + `outer: do { n++; if (n) continue outer; else throw 1; } while (true);`, "endless-loop 6:", "endless loop"},
		{"endless promises", `(async () => { for (;;) { await 1; for (let i = 0; i < 1e3; i++); } })();`, "endless-loop 5:", "endless loop"},
		{"a regular expression that backtracks", `/(a+)+$/.test("a".repeat(60) + "b");`, "endless-loop 5:", "endless loop"},
		{"an endless loop of slow steps", `const big = Array(1e6).fill(0); for (;;) big.indexOf(1);`, "endless-loop 5:", "endless loop"},
		{"recursion", `const deeper = (): number => 1 + deeper(); deeper();`, "recursion 5:34", "recursion"},
		{"an event that emits itself", `ctx.on("e", () => ctx.emit("e")); ctx.emit("e");`, "event-storm 5:23", `"e" led to itself`},
		{"an event that doubles", `ctx.on("e", () => { for (const _ of "ab") ctx.emit("e"); }); ctx.emit("e");`, "event-storm 5:47", "led to itself"},
		{"a chain of new events", `const next = (n) => { ctx.on("e" + n, () => next(n + 1)); ctx.emit("e" + n); }; next(0);`, "event-storm 5:63", "chain"},
		{"a flood", `for (let i = 0; i < 2e4; i++) try { ctx.emit("e"); } catch {}`, "event-storm 5:41", "more than 10000"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			pkg := withHooks(t, `frames: 0, onCreate(ctx) { ctx.setTimeout(() => ctx.runAction("timer"), 40); }, onDestroy(ctx) { ctx.runAction("destroy"); },
				onUpdate(ctx) { ctx.objects("label").setText(++this.frames); if (ctx.id !== "probe_2") return;`+"\n"+c.code+"\n}")
			result := play(t, pkg, script.Plan{Frames: 3, Copies: 3})
			got := summary(script.Trace{Errors: result.Errors})
			if len(got) != 1 || !strings.HasPrefix(got[0], "1 probe_2 "+c.want) || !strings.Contains(result.Errors[0].Error(), c.message) {
				t.Errorf("got %v %v, want %s with %s", got, result.Errors, c.want, c.message)
			}
			expectOnlyTheSecondStopped(t, result)
		})
	}
}

func expectOnlyTheSecondStopped(t *testing.T, result *script.Result) {
	t.Helper()
	var got strings.Builder
	for _, state := range result.Copies {
		fmt.Fprint(&got, state.Stopped, ":", field(t, state, "label", "text"), " ")
	}
	for _, action := range result.Actions {
		fmt.Fprint(&got, action.Copy, ":", action.Name, " ")
	}
	if want := `false:"3" true:"1" false:"3" probe:timer probe_3:timer probe:destroy probe_3:destroy `; got.String() != want {
		t.Errorf("got %s\nwant %s", &got, want)
	}
}

func TestAFaultOfTheVMStopsItsComponentAndNoOther(t *testing.T) {
	skipIfRacing(t)
	for _, c := range []struct{ name, code, want string }{
		{"large blocks", `const kept = []; for (;;) kept.push(new ArrayBuffer(1e7));`, "1 bad out-of-memory 4:"},
		{"small blocks", `let kept; for (;;) kept = [kept, {}, {}, {}, {}, {}, {}, {}];`, "1 bad out-of-memory 4:"},
		{"a caught refusal", `try { new ArrayBuffer(1e9); } catch {}`, "1 bad out-of-memory"},
		{"a hang in a built-in", `Array.prototype.reverse.call({ length: 2 ** 53 - 1 });`, "1  hang"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			world := newWorld(t)
			must(t,
				world.Place(withHooks(t, "onUpdate(ctx) { if (ctx.id !== 'bad') return;\n"+c.code+"}"), script.Copy{ID: "bad"}, script.Copy{ID: "sibling"}),
				world.Place(withHooks(t, `onUpdate(ctx) { ctx.emit("alive"); }`), script.Copy{ID: "other"}),
				world.Step(16), world.Step(16),
			)
			copies, err := world.Copies()
			must(t, err)
			trace := world.TakeTrace()
			if got := summary(trace); len(got) != 3 || got[1] != "2 other alive" || !strings.HasPrefix(got[2], c.want) {
				t.Errorf("got %q, want two frames of the other and %s: %v", got, c.want, trace.Errors)
			}
			if !copies[0].Stopped || !copies[1].Stopped || copies[2].Stopped {
				t.Errorf("stopped: %v, %v, %v", copies[0].Stopped, copies[1].Stopped, copies[2].Stopped)
			}
		})
	}
}

func TestAStormAmongManyCopiesEndsBeforeMemoryDoes(t *testing.T) {
	skipIfRacing(t)
	pkg := withHooks(t, `onCreate(ctx) { ctx.emit("e"); }, onEvent(ctx) { if (ctx.id !== "probe") ctx.emit("e"); }`)
	result := play(t, pkg, script.Plan{Copies: 1000})
	if len(result.Errors) != 999 || result.Errors[998].Kind != script.EventStorm || result.Copies[0].Stopped {
		t.Errorf("%d errors, beginning with %v", len(result.Errors), result.Errors[:min(1, len(result.Errors))])
	}
}

func TestAStormDoesNotStopThoseWhoAnswerIt(t *testing.T) {
	world := newWorld(t)
	must(t,
		world.Place(withHooks(t, `onCreate(ctx) { ctx.on("ping", () => { ctx.emit("tally"); ctx.emit("tally"); }); }`), script.Copy{ID: "counter"}),
		world.Place(withHooks(t, `onCreate(ctx) { ctx.on("ping", () => ctx.emit("ping")); }`), script.Copy{ID: "echo"}),
		world.Emit("ping", nil),
	)
	expect(t, script.Trace{Errors: world.TakeTrace().Errors}, "0 echo event-storm 3:42")
}

func TestAScriptThatFailsAsItLoadsIsPlacedInTheSource(t *testing.T) {
	thrower := compile(t, "probe.js", "JSON.parse('{');\nexport default defineComponent({});")
	expect(t, play(t, thrower, script.Plan{}).Trace, "0 probe exception 2:6")
}
