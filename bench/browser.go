package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tenon/tenon/internal/chromium"
)

const stageTarget = 2

// browser is a Chromium of its own for one input.
type browser struct {
	*chromium.Page
	bench *bench
}

func (b *bench) startBrowser() browser {
	return browser{chromium.Start(browser{bench: b}, 1280, 800), b}
}

func (browser) Helper()                           {}
func (browser) Name() string                      { return "bench" }
func (browser) Skip(args ...any)                  { log.Panic(args...) }
func (browser) Fatalf(format string, args ...any) { log.Panicf(format, args...) }
func (b browser) Cleanup(cleanup func())          { b.bench.stopLater(cleanup) }

// job times a JavaScript expression that gives milliseconds, after a visit to a URL if there is one.
func (b browser) job(name, url, expression string) job {
	return job{name: name, trial: measurement(func() (time.Duration, float64) {
		if url != "" {
			b.Open("about:blank")
			b.Open(url)
		}
		var milliseconds float64
		b.Decode("(async () => {"+pageHelpers+expression+"})()", &milliseconds)
		return time.Duration(milliseconds * float64(time.Millisecond)), largestRenderer(os.Getpid())
	})}
}

// largestRenderer returns the peak of the largest process below pid that holds a page.
func largestRenderer(pid int) (peak float64) {
	if arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); strings.Contains(string(arguments), "--type=renderer") {
		return peakOf(pid)
	}
	for _, list := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))) {
		children, _ := os.ReadFile(list) // A thread may have ended.
		for child := range strings.FieldsSeq(string(children)) {
			peak = max(peak, largestRenderer(must(strconv.Atoi(child))))
		}
	}
	return peak
}

// timed gives the page's own work up to a drawn frame, without the wait for that frame's turn.
const pageHelpers = `
const find = (selector) => document.querySelector(selector);
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const until = async (holds) => { while (!holds()) await pause(1); };
const timed = async (act) => {
	const frames = [], request = requestAnimationFrame;
	window.requestAnimationFrame = (callback) => frames.push(callback);
	const start = performance.now();
	act();
	for (let i = 0; i < 5; i++) await null;
	window.requestAnimationFrame = request;
	for (const frame of frames) frame(start);
	document.body.offsetHeight;
	return performance.now() - start;
};
const saved = () => until(() => find(".saving").innerText === "Saved");
const click = (clientX, clientY) => ["pointerdown", "pointerup"].map((type) => find(".surface").dispatchEvent(new PointerEvent(type, { bubbles: true, clientX, clientY })));
const select = () => {
	const box = find(".surface").getBoundingClientRect();
	click(box.x + box.width / 2, box.y + box.height / 2);
};
const toggle = () => find("[aria-label='words visible' i]").click();
const drawn = () => find(".surface canvas").getContext("2d").getImageData(0, 0, 1, 1);
const selected = async () => {
	select();
	await until(() => find("[aria-label='words visible' i]"));
	await pause(40);
};
`

// studioJobs returns the jobs of a studio whose library has so many components, and whose project so many copies.
func (b *bench) studioJobs(size int) []job {
	l, page := b.startLibrary(size), b.startBrowser()
	l.fill(size)
	project, _ := l.signProject(size)
	l.do("PUT /api/password", object{"password": password})
	page.Open(l.url)
	page.Eval(fmt.Sprintf(`fetch("/api/session", {method: "POST", headers: {"Content-Type": "application/json"}, body: '{"name": "bench", "password": %q}'})`, password))
	const opened = `await until(() => find(".surface canvas") && find("[role=treeitem]")); drawn(); return performance.now();`
	editor := page.job("studio: open a project", l.url+"/#/projects/"+filepath.Base(project), opened)
	editor.trial.once()
	return []job{
		page.job("studio: select a copy", "", `click(0, 0); await pause(40); const took = await timed(select); await selected(); return took;`),
		page.job("studio: show an edit", "", `await selected(); const start = performance.now(); await timed(toggle); drawn(); const took = performance.now() - start; toggle(); await saved(); return took;`),
		page.job("studio: save an edit", "", `await selected(); const start = performance.now(); await timed(toggle); toggle(); await saved(); return (performance.now() - start) / 2;`),
		editor,
		page.job("studio: open the library", l.url+"/#/library", `await until(() => find(".thumbnail")); return performance.now();`),
	}
}

func studioTargets(b *bench) {
	crowded, sparse := b.studioJobs(2000), b.studioJobs(20)
	for i, j := range crowded[:3] {
		took := b.time(j.trial, sparse[i].trial)
		b.costs(j.name+" among 2,000", took[0], "among 20", took[1], stageTarget)
	}
}

func studio(b *bench) { b.survey("components and copies", 2, 200, b.studioJobs) }

func player(b *bench) {
	b.survey("copies", 2, 200, func(copies int) []job {
		dir := b.signGame(copies)
		b.cli(dir, "build", gameFile, "-o", "site").once()
		site, page := b.startFileServer(filepath.Join(dir, "site")), b.startBrowser()
		const pixels = `find("canvas").toDataURL().length;`
		start := page.job("player: start", site.url+"/?paused", `await until(() => window.tenon); return performance.now();`)
		start.trial.once()
		return []job{
			start,
			page.job("player: 60 frames of scripts", "", `const start = performance.now(); await tenon.step(60); return performance.now() - start;`),
			page.job("player: one frame, drawn", "", pixels+`const start = performance.now(); await tenon.step(); return performance.now() - start;`),
		}
	})
}
