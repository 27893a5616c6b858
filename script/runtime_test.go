package script_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/script"
	"github.com/tenon/tenon/value"
)

func TestLongLinesKeepTheirTextAndTheirPlaces(t *testing.T) {
	text := strings.Repeat("é😀 for (x) \\n", 200)
	pkg := withHooks(t, "onCreate(ctx) { ctx.emit('same', ['"+text+"'.length, `"+text+"`.length, String.raw`"+text+"`.length]);\n"+
		"["+strings.Repeat("ctx.id, ", 500)+"].forEach(() => {\nthrow 1; }); }")
	expect(t, play(t, pkg, script.Plan{}).Trace, "0 probe same [2600,2600,2800]", "0 probe exception 5:1")
}

func TestTheFourHooksRunInOrder(t *testing.T) {
	pkg := compile(t, "probe.ts", `export default defineComponent({
		onCreate(ctx) { ctx.runAction("create"); },
		onUpdate(ctx, dtMs) { ctx.runAction("update", dtMs); },
		onEvent(ctx, name, payload) { ctx.runAction(name, payload); },
		onDestroy(ctx) { ctx.runAction("destroy", ctx.id); },
	});`)
	result := play(t, pkg, script.Plan{Frames: 2, FPS: 50, Inputs: []script.Input{{Frame: 1, Event: "poke", Payload: []byte("[1]")}}})
	want := []script.Action{
		{Frame: 0, Copy: "probe", Name: "create"},
		{Frame: 1, Copy: "probe", Name: "update", Params: []byte("20")},
		{Frame: 1, Copy: "probe", Name: "poke", Params: []byte("[1]")},
		{Frame: 2, Copy: "probe", Name: "update", Params: []byte("20")},
		{Frame: 2, Copy: "probe", Name: "destroy", Params: []byte(`"probe"`)},
	}
	if diff := cmp.Diff(want, result.Actions); diff != "" {
		t.Error(diff)
	}
}

func TestEachCopyHasItsOwnState(t *testing.T) {
	pkg := compile(t, "probe.ts", `const inModule: string[] = [];
	export default defineComponent({
		onThis: [] as string[],
		onCreate(ctx) {
			ctx.on("go", (list) => { list.push(ctx.id); ctx.emit("has", [inModule, this.onThis, list]); });
			inModule.push(ctx.id);
			this.onThis.push(ctx.id);
		},
	});`)
	result := play(t, pkg, script.Plan{Copies: 2, Inputs: []script.Input{{Event: "go", Payload: []byte("[]")}}})
	expect(t, result.Trace, "0  go []",
		`0 probe has [["probe"],["probe"],["probe"]]`, `0 probe_2 has [["probe_2"],["probe_2"],["probe_2"]]`)
}

func TestAScriptChangesOnlyItsOwnCopysObjects(t *testing.T) {
	pkg := withHooks(t, `onCreate(ctx) {
		if (ctx.id !== "probe") return;
		const label = ctx.objects("label");
		label.setText("changed");
		label.setVisible(false);
		label.setAlpha(7);
		label.setTransform({ position: { x: 3 }, rotationDeg: 90 });
		label.getTransform().scale.x = 5;
	}`)
	copies := play(t, pkg, script.Plan{Copies: 2}).Copies
	for name, want := range map[string][2]string{
		"text": {`"changed"`, `"start"`}, "visible": {"false", "true"}, "alpha": {"1", "1"},
		"transform": {`{"position":{"x":3,"y":0},"rotationDeg":90,"scale":{"x":1,"y":1}}`, `{"position":{"x":0,"y":0},"rotationDeg":0,"scale":{"x":1,"y":1}}`},
	} {
		if got := [2]string{field(t, copies[0], "label", name), field(t, copies[1], "label", name)}; got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}

func TestOverridesReachPropsAndObjects(t *testing.T) {
	pkg := withHooks(t, `onCreate(ctx) { ctx.emit("props", ctx.props); }`)
	result := play(t, pkg, script.Plan{Overrides: value.Of(map[string]any{"label.style.fontSize": 9})})
	expect(t, result.Trace, `0 probe props {"label.text":"start","label.style.fontSize":9,"ok.enabled":true}`)
	if style := field(t, result.Copies[0], "label", "style"); !strings.Contains(style, `"fontSize":9`) {
		t.Errorf("style is %s", style)
	}
	_, err := script.Play(t.Context(), pkg, script.Plan{Overrides: value.Of(map[string]any{"label.txt": "x"})})
	if _, ok := errors.AsType[*script.OverrideError](err); !ok || !strings.Contains(err.Error(), `did you mean "label.text"?`) {
		t.Errorf("a wrong key gives %v", err)
	}
}

func TestTimersRunInGameTime(t *testing.T) {
	pkg := withHooks(t, `onCreate(ctx) {
		ctx.setTimeout(() => ctx.emit("second"), 1000);
		ctx.clearTimeout(ctx.setTimeout(() => ctx.emit("cleared"), 10));
		const interval = ctx.setInterval(() => ctx.emit("tick"), 400);
		ctx.setTimeout(() => ctx.clearInterval(interval), 900);
		ctx.setTimeout(() => ctx.emit("later"), 9);
		ctx.setTimeout(() => { ctx.emit("sooner"); ctx.setTimeout(() => ctx.emit("next frame")); }, 8);
		ctx.setInterval(() => this.fast = (this.fast ?? 0) + 1, 5);
	},
	onDestroy(ctx) { ctx.emit("fast", this.fast); }`)
	expect(t, play(t, pkg, script.Plan{Frames: 120}).Trace,
		"1 probe sooner", "1 probe later", "2 probe next frame", "24 probe tick", "48 probe tick", "60 probe second", "120 probe fast 400")
}

func TestAHandlerCanBeRemoved(t *testing.T) {
	pkg := withHooks(t, `onCreate(ctx) { const off = ctx.on("go", () => { off(); ctx.emit("once"); }); }`)
	expect(t, play(t, pkg, script.Plan{Inputs: []script.Input{{Event: "go"}, {Event: "go"}}}).Trace, "0  go", "0 probe once", "0  go")
}

func TestPromisesSettleWithinTheCopysTurn(t *testing.T) {
	pkg := compile(t, "probe.ts", `async function* count() { yield 1; yield await Promise.resolve(2); }
	export default defineComponent({
		async onCreate(ctx) {
			const wait = (ms: number) => new Promise<number>((resolve) => ctx.setTimeout(() => resolve(ms), ms));
			for await (const n of count()) ctx.emit("counted", n);
			ctx.emit("first", await Promise.race([wait(100), wait(50)]));
			ctx.emit("all", await Promise.all([wait(50), 1]).finally(() => ctx.emit("finally")));
			try { await Promise.reject(new Error("no")); } catch { ctx.emit("caught"); }
		},
	});`)
	expect(t, play(t, pkg, script.Plan{Frames: 9}).Trace,
		"0 probe counted 1", "0 probe counted 2", "3 probe first 50", "6 probe finally", "6 probe all [50,1]", "6 probe caught")
}

func TestTheSameSeedGivesTheSameBytes(t *testing.T) {
	skipIfRacing(t)
	pkg := withHooks(t, `onUpdate(ctx) { ctx.emit("rolled", ctx.random()); },
	onDestroy(ctx) { if (ctx.id === "probe") for (let x = 0; ; x++) if (x % 1000 === 0) ctx.objects("label").setText(x); }`)
	run := func(seed int64) string {
		text, err := json.Marshal(play(t, pkg, script.Plan{Frames: 3, Seed: seed, Copies: 2}))
		must(t, err)
		return string(text)
	}
	if first := run(7); first != run(7) {
		t.Error("two runs with one seed differ")
	}
}

func TestRandomNumbersAreEvenAndDifferByCopyAndSeed(t *testing.T) {
	pkg := withHooks(t, `onCreate(ctx) {
		const tenths = Array(10).fill(0);
		for (let i = 0; i < 10000; i++) tenths[Math.floor(ctx.random() * 10)]++;
		ctx.emit("tenths", tenths);
	}`)
	seen := map[string]bool{}
	for seed := range int64(2) {
		for _, event := range play(t, pkg, script.Plan{Seed: seed, Copies: 2}).Events {
			var tenths []int
			must(t, json.Unmarshal(event.Payload, &tenths))
			if seen[string(event.Payload)] = true; len(tenths) != 10 || slices.Min(tenths) < 880 || slices.Max(tenths) > 1120 {
				t.Errorf("uneven: %v", tenths)
			}
		}
	}
	if len(seen) != 4 {
		t.Errorf("%d different sequences, want 4", len(seen))
	}
}

func TestAButtonRunsItsActionUnlessItIsDisabled(t *testing.T) {
	pkg := check(t, []pack.File{pack.FileOf("component.json", []byte(manifest))})
	plan := script.Plan{Inputs: []script.Input{{Click: "ok"}}}
	result := play(t, pkg, plan)
	expect(t, result.Trace, "0 probe pressed")
	want := []script.Action{{Copy: "probe", Name: "hide", Params: []byte(`{"fast":true}`), Targets: []string{"label"}}}
	if diff := cmp.Diff(want, result.Actions); diff != "" {
		t.Error(diff)
	}
	plan.Overrides = value.Of(map[string]bool{"ok.enabled": false})
	expect(t, play(t, pkg, plan).Trace)
}

func TestAButtonWithinAHiddenContainerCannotBePressed(t *testing.T) {
	pkg := withHooks(t, `frames: 0, onUpdate(ctx) { ctx.objects("label").setVisible(false); ctx.objects("probe").setVisible(++this.frames > 1); }`)
	plan := script.Plan{Frames: 2, Inputs: []script.Input{{Frame: 1, Click: "ok"}, {Frame: 2, Click: "ok"}}}
	expect(t, play(t, pkg, plan).Trace, "2 probe pressed")
}

func TestTheExampleComponentsWorkTogether(t *testing.T) {
	world := newWorld(t)
	must(t,
		world.Place(example(t, "coin"), script.Copy{ID: "left"}, script.Copy{ID: "right"}),
		world.Place(example(t, "score-label"), script.Copy{ID: "score"}),
		world.Place(example(t, "button"), script.Copy{ID: "button"}),
		world.Click("button", "face"),
	)
	spinning, err := world.Copies()
	must(t, err, world.Step(600))
	rested, err := world.Copies()
	must(t, err)
	expect(t, world.TakeTrace(), "0 button coin:spin", `1 left score:add {"points":10}`, `1 right score:add {"points":10}`)
	got := []string{field(t, spinning[0], "disc", "animation"), field(t, rested[0], "disc", "animation"), field(t, rested[2], "total", "text")}
	if diff := cmp.Diff([]string{`"spin"`, `"idle"`, `"20"`}, got); diff != "" {
		t.Error(diff)
	}
}

func TestMisuseOfAWorldIsAnError(t *testing.T) {
	pkg := withHooks(t, "")
	uncompiled, _ := pack.Outline(pkg.Files)
	ctx, cancel := context.WithCancel(t.Context())
	world := script.NewWorld(ctx, 0)
	defer world.Close()
	must(t, world.Place(pkg, script.Copy{ID: "a"}))
	for want, err := range map[string]error{
		`"a" is not free`:       world.Place(pkg, script.Copy{ID: "a"}),
		"must pass pack.Check":  world.Place(uncompiled, script.Copy{ID: "b"}),
		`there is no copy "c"`:  world.Click("c", "ok"),
		`has no button "label"`: world.Click("a", "label"),
		"cannot last -1 ms":     world.Step(-1),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	cancel()
	if err := world.Step(1); !errors.Is(err, context.Canceled) {
		t.Errorf("after its context has ended, a step gives %v", err)
	}
}
