package game_test

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/chromium"
	"github.com/tenon/tenon/internal/conformance"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/script"
	"github.com/tenon/tenon/value"
)

var player = sync.OnceValues(func() (*game.Player, error) { return game.NewPlayer(context.Background(), nil) })

func build(t *testing.T, g *game.Game) *game.Build {
	t.Helper()
	p, err := player()
	must(t, err)
	built, err := p.Build(t.Context(), g, game.BuildOptions{ReportURL: "errors"})
	must(t, err)
	return built
}

// browser plays games, and fails its test if the console shows any error but a script's.
type browser struct {
	*chromium.Page
	t       *testing.T
	reports chan game.ErrorReport
}

func newBrowser(t *testing.T) *browser {
	b := &browser{chromium.Start(t, 960, 540), t, make(chan game.ErrorReport, 100)}
	t.Cleanup(func() {
		if unexpected := slices.DeleteFunc(b.Complaints(), func(text string) bool { return strings.Contains(text, "script.ts:") }); len(unexpected) > 0 {
			t.Errorf("the console has: %q", unexpected)
		}
	})
	return b
}

// play serves a copy of the build under a path, with a policy that keeps it there.
func (b *browser) play(g *game.Game, query string) {
	b.t.Helper()
	const base = "/games/some%20game/"
	built, files := build(b.t, g), map[string]*strings.Builder{}
	for _, file := range built.Files {
		files[file.Path] = new(strings.Builder)
		must(b.t, file.CopyTo(files[file.Path]))
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var report game.ErrorReport
		if name := strings.TrimPrefix(r.URL.EscapedPath(), base); files[name] != nil {
			w.Header().Set("Content-Security-Policy", built.Policy.Header("http://"+r.Host+base))
			w.Header().Set("Content-Type", game.ContentType(name))
			_, _ = io.WriteString(w, files[name].String())
		} else if name == "errors" && json.NewDecoder(r.Body).Decode(&report) == nil {
			b.reports <- report
		} else {
			http.NotFound(w, r)
		}
	}))
	b.t.Cleanup(server.Close)
	b.Open(server.URL + base + game.PageName + query)
	b.Await(`window.tenon || document.body.innerText.includes("cannot")`)
	equal(b.t, b.Eval(`document.body.innerText.trim()`), `""`)
}

// differing counts the pixels of an area that differ.
func differing(a, b *image.RGBA, area image.Rectangle) (count int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if a.RGBAAt(x, y) != b.RGBAAt(x, y) {
				count++
			}
		}
	}
	return count
}

// gold counts the pixels of an area that have a coin's colour.
func gold(shot *image.RGBA, area image.Rectangle) (count int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if c := shot.RGBAAt(x, y); c.R > 220 && c.G > 150 && c.B < 110 {
				count++
			}
		}
	}
	return count
}

func showcase(t *testing.T, release game.Release) *game.Game {
	t.Helper()
	g, err := game.Showcase(t.Context(), release, value.Value{})
	must(t, err)
	return g
}

func scripted(t *testing.T, name, hooks string) game.Release {
	t.Helper()
	return releaseOf(t, 1, manifest(`{"name": %q, "root": {"type": "container", "id": "it", "children": [
			{"type": "text", "id": "label"}, {"type": "button", "id": "knob", "onClick": {"action": "turn", "params": [1], "event": "ping"}}]}}`, name),
		pack.FileOf("script.ts", []byte("import { defineComponent } from \"tenon/component-api\";\nexport default defineComponent({\n"+hooks+"\n});\n")))
}

func vault(t *testing.T) *game.Game {
	t.Helper()
	const dir = "../examples/vault"
	text, err := os.ReadFile(dir + "/vault.game.json")
	must(t, err)
	folder := game.NewFolder(os.DirFS(dir), ".")
	t.Cleanup(func() { folder.Close() })
	g, found, err := game.Open(t.Context(), "vault.game.json", text, folder)
	if err != nil || len(found) > 0 {
		t.Fatal(err, found)
	}
	return g
}

func TestTheExampleGameIsPlayedWithTheMouse(t *testing.T) {
	b := newBrowser(t)
	b.play(vault(t), "?paused")
	b.Screenshot()
	b.Click(480, 478)
	b.Await(`tenon.object("goldCoin_3")`)
	b.Eval("tenon.step()")
	middleCoin, score := image.Rect(420, 120, 540, 284), image.Rect(30, 45, 130, 95)
	resting := b.Screenshot()

	b.Click(480, 494)
	b.Await(`tenon.object("disc", "goldCoin_3").animation === "spin"`)
	b.Eval("tenon.step(9)")
	if wide, edgeOn := gold(resting, middleCoin), gold(b.Screenshot(), middleCoin); wide < 3000 || edgeOn > wide/2 {
		t.Errorf("the coin has %d gold pixels at rest, and %d edge on", wide, edgeOn)
	}
	b.Eval("tenon.step(30)")
	equal(t, b.Eval(`tenon.object("total", "score").text`), `"50"`)
	b.Click(680, 494)
	b.Await(`tenon.object("help").visible`)
	b.Eval("tenon.step()")
	equal(t, differing(resting, b.Screenshot(), score) > 100, true)
}

func TestThePolicyStopsCodeFromTextAndRequestsOutsideTheBuild(t *testing.T) {
	page := chromium.Start(t, 960, 540)
	(&browser{Page: page, t: t}).play(showcase(t, example(t, "button")), "?paused")
	page.Eval(`(window.blocked = [], addEventListener("securitypolicyviolation", (e) => blocked.push(e.effectiveDirective)))`)
	page.Eval(`(setTimeout("window.ran = true"), fetch("/outside").catch(() => {}))`)
	page.Await(`blocked.includes("script-src") && blocked.includes("connect-src")`)
	equal(t, page.Eval("window.ran"), "null")
	equal(t, slices.ContainsFunc(page.Complaints(), func(text string) bool { return strings.Contains(text, "Content Security Policy") }), true)
}

func TestRealSpineExportsAnimate(t *testing.T) {
	dir := conformance.Dir(t, "spine/4.2")
	b := newBrowser(t)
	for animation, names := range map[string][]string{
		"run":       {"spineboy/spineboy-pro.json", "spineboy/spineboy.atlas", "spineboy/spineboy.png"},
		"walk":      {"goblins/goblins-pro.skel", "goblins/goblins-pma.atlas", "goblins/goblins-pma.png"},
		"animation": {"coin/coin-pro.json", "coin/coin-pma.atlas", "coin/coin-pma.png"},
	} {
		files := []pack.File{manifest(`{"name": "Real", "assets": [{"alias": "a", "files": [%q, %q, %q]}], "root": {"type": "container", "id": "r", "children": [
			{"type": "spine", "id": "s", "skeleton": {"alias": "aSkeleton"}, "atlas": {"alias": "aAtlas"}, "animation": %q, "skin": %q,
			 "transform": {"position": {"y": 120}, "scale": {"x": 0.5, "y": 0.5}}}]}}`, path.Base(names[0]), path.Base(names[1]), path.Base(names[2]), animation, map[string]string{"walk": "goblin"}[animation])}
		for _, name := range names {
			files = append(files, fileAt(t, filepath.Join(dir, name)))
		}
		b.play(showcase(t, releaseOf(t, 1, files...)), "?paused")
		first := b.Screenshot()
		b.Eval("tenon.step(15)")
		if moved := differing(first, b.Screenshot(), first.Rect); moved < 1000 {
			t.Errorf("%s: only %d pixels changed", names[0], moved)
		}
	}
}

func TestAnExportWithoutARuntimeLeavesTheRestOfTheGamePlaying(t *testing.T) {
	page := chromium.Start(t, 960, 540)
	(&browser{Page: page, t: t}).play(showcase(t, coinFor(t, "3.8.99")), "")
	page.Await(`tenon.frame > 2 && tenon.object("halo", "coin").alpha < 1`)
	equal(t, strings.Contains(strings.Join(page.Complaints(), ""), "no runtime for Spine 3.8"), true)
}

// coinFor returns the example coin, as New Coin, with another version of Spine in its export.
func coinFor(t *testing.T, version string) game.Release {
	t.Helper()
	var files []pack.File
	for _, file := range example(t, "coin").Package.Files {
		var content strings.Builder
		must(t, file.CopyTo(&content))
		files = append(files, pack.FileOf(file.Name(), []byte(strings.NewReplacer("4.2.43", version, "Gold Coin", "New Coin").Replace(content.String()))))
	}
	return releaseOf(t, 1, files...)
}

func TestBothSpineRuntimesDrawInOneGame(t *testing.T) {
	b := newBrowser(t)
	p := blank(t)
	p.do(game.Place{Release: example(t, "coin"), X: 200, Y: 200}, game.Place{Release: coinFor(t, "4.3.10"), X: 600, Y: 200},
		override("goldCoin", "halo.visible", "false"), override("newCoin", "halo.visible", "false"))
	b.play(p.Game, "?paused")
	for _, step := range []string{"tenon.step()", `tenon.emit("coin:spin").then(() => tenon.step(5))`} {
		b.Eval(step)
		shot := b.Screenshot()
		if left, right := gold(shot, image.Rect(100, 100, 300, 300)), gold(shot, image.Rect(500, 100, 700, 300)); left < 500 || max(left-right, right-left) > 20 {
			t.Errorf("after %s, 4.2 draws %d gold pixels and 4.3 draws %d", step, left, right)
		}
	}
}

func TestADetachedCopyDrawsTheSameWithoutItsComponent(t *testing.T) {
	b := newBrowser(t)
	tilted := releaseOf(t, 1, manifest(`{"name": "Tilted", "root": {"type": "container", "id": "r", "alpha": 0.8, "align": "right", "transform": {"rotationDeg": 20},
		"children": [{"type": "text", "id": "words", "text": "askew", "align": "bottom"}]}}`))
	p := blank(t)
	p.do(game.Place{Release: sign(t, 1, wordsText), X: 100, Y: 100}, override("roadSign", "words.text", `"Yield"`), set("roadSign", "transform.rotationDeg", "15"),
		game.Place{Release: tilted, X: 400, Y: 50}, set("tilted", "size", `{"width": 200, "height": 90}`),
		game.Place{Release: example(t, "coin"), X: 700, Y: 400}, set("goldCoin", "alpha", "0.9"), set("", "actions.flip", `[{"do": "toggle"}]`))
	var shots []*image.RGBA
	for _, glow := range []string{`"glow", "roadSign"`, `"glow"`} {
		b.play(p.Game, "?paused")
		shots = append(shots, b.Screenshot())
		b.Click(120, 125)
		b.Await("!tenon.object(" + glow + ").visible")
		b.Eval("tenon.step(0)")
		if shots = append(shots, b.Screenshot()); len(p.Pins()) > 0 {
			p.do(game.Detach{ID: "roadSign"}, game.Detach{ID: "tilted"}, game.Detach{ID: "goldCoin"})
			p.forgetComponents()
		}
	}
	equal(t, gold(shots[0], image.Rect(640, 340, 760, 460)) > 2000, true)
	equal(t, differing(shots[0], shots[1], shots[0].Rect) > 2000, true)
	equal(t, differing(shots[0], shots[2], shots[0].Rect), 0)
	equal(t, differing(shots[1], shots[3], shots[0].Rect), 0)
}

func TestACopyFollowsASpineSlot(t *testing.T) {
	b := newBrowser(t)
	p := blank(t)
	p.do(game.Place{Release: example(t, "coin"), X: 300, Y: 300}, game.Detach{ID: "goldCoin"},
		game.Place{Release: example(t, "button"), Into: game.Target{Parent: "disc", Slot: "face"}, X: 300})
	b.play(p.Game, "?paused")
	first := b.Screenshot()
	b.Eval("tenon.step(60)")
	equal(t, differing(first, b.Screenshot(), image.Rect(500, 250, 700, 350)) > 500, true)
	b.Click(600, 294)
	b.Await(`tenon.trace.events.some((event) => event.name === "coin:spin")`)
}

func TestAButtonInAHiddenCopyDoesNothing(t *testing.T) {
	b := newBrowser(t)
	p, place := blank(t), game.Place{Release: example(t, "button")}
	p.do(place, place, set("button", "visible", "false"))
	b.play(p.Game, "?paused")
	b.Eval(`Promise.all([tenon.click("face", "button"), tenon.click("face", "button_2")])`)
	equal(t, b.Eval("tenon.trace.events.map((event) => event.copy)"), `["button_2"]`)
}

func TestAScriptThatFailsStopsAloneAndIsReported(t *testing.T) {
	b := newBrowser(t)
	p := blank(t)
	p.do(game.Place{Release: scripted(t, "Counter", `n: 0, onUpdate(ctx) { ctx.objects("label").setText(String(++this.n)); }`)})
	failures := map[string]string{
		"endless-loop":  `for (;;) {}`,
		"exception":     `throw new Error("<b>no</b>");`,
		"recursion":     `const down = (): number => down() + 1; down();`,
		"out-of-memory": `const kept = []; for (;;) kept.push(new ArrayBuffer(1e7));`,
		"event-storm":   `ctx.on("echo", () => ctx.emit("echo")); ctx.emit("echo");`,
		"hang":          `Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1);`,
	}
	for kind, code := range failures {
		p.do(game.Place{Release: scripted(t, kind, `onCreate(ctx) { ctx.on("`+kind+`", () => { `+code+` }); }`)})
	}
	b.play(p.Game, "")
	for kind := range failures {
		var frame int
		b.Decode(fmt.Sprintf("tenon.emit(%q).then(() => tenon.frame)", kind), &frame)
		b.Await(fmt.Sprintf("tenon.trace.errors.some((error) => error.component === %q)", kind))
		report := <-b.reports
		if kind == "hang" && report.Frame == frame {
			t.Error("no frame passed while a script hung")
		}
		if report.Component != kind || report.Kind != kind || report.Version != 1 || (report.Line != 3 && kind != "hang") {
			t.Errorf("%s is reported as %+v", kind, report)
		}
	}
	b.Await(`Number(tenon.object("label", "counter").text) > ` + b.Eval(`Number(tenon.object("label", "counter").text)`))
}

func TestTheBrowserAndAHeadlessRunGiveTheSameTrace(t *testing.T) {
	b := newBrowser(t)
	for _, ending := range []string{"", `throw new RangeError("é");`, `for (;;) {}`} {
		pkg, found, err := pack.Check(t.Context(), scripted(t, "Dice", `ms: 0,
onCreate(ctx) { ctx.emit("born", ctx.random()); ctx.setInterval(() => ctx.emit("roll", { face: ctx.random(), ms: this.ms }), 70); },
onUpdate(ctx, dtMs) { ctx.objects("label").setTransform({ rotationDeg: Math.sin(this.ms += dtMs) }); },
async onEvent(ctx, name, payload) { await 0; ctx.runAction("heard", [name, payload]); if (name === "end") { `+ending+` } },
onDestroy(ctx) { ctx.objects("label").setText("gone"); ctx.emit("died"); }`).Package.Files, pack.Options{})
		if err != nil || found.HasErrors() {
			t.Fatal(err, found)
		}
		inputs := []script.Input{{Frame: 10, Click: "knob"}, {Frame: 20, Event: "end", Payload: []byte(`{"a":1}`)}}
		result, err := script.Play(t.Context(), pkg, script.Plan{Frames: 30, Seed: 42, Inputs: inputs})
		must(t, err)
		release, err := game.NewRelease(pkg, 1)
		must(t, err)
		b.play(showcase(t, release), "?paused&seed=42")
		b.Eval(`Promise.all([tenon.step(10), tenon.click("knob", "it"), tenon.step(10), tenon.emit("end", { a: 1 }), tenon.step(10), tenon.stop()])`)

		var headless, played any
		text, err := json.Marshal([]any{result.Trace, result.Copies[0].Objects["label"]})
		must(t, err)
		must(t, json.Unmarshal(text, &headless))
		b.Decode(`[tenon.trace, tenon.object("label", "it")]`, &played)
		if diff := cmp.Diff(headless, played); diff != "" || len(result.Events) < 7 || (len(result.Errors) == 0) != (ending == "") {
			t.Errorf("ending in %q, with %d events and the errors %v (-headless +browser):\n%s", ending, len(result.Events), result.Errors, diff)
		}
	}
}
