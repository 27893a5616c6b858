package server_test

import (
	"fmt"
	"os"
	"testing"
)

// timing gives the median milliseconds of the page's own work, without the wait for the next frame:
// to select a copy on the stage, to draw an edit, and then until that edit is saved.
const timing = `(async (x, y) => {
	const surface = document.querySelector(".surface"), times = [[], [], []];
	const pause = (ms) => new Promise((done) => setTimeout(done, ms));
	const timed = async (into, act) => {
		const frames = [], request = requestAnimationFrame;
		window.requestAnimationFrame = (callback) => frames.push(callback);
		const start = performance.now();
		act();
		for (let i = 0; i < 5; i++) await null;
		window.requestAnimationFrame = request;
		for (const frame of frames) frame(start);
		if (into === 1) surface.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1);
		document.body.offsetHeight;
		times[into].push(performance.now() - start);
		return start;
	};
	const click = (clientX, clientY) => ["pointerdown", "pointerup"].map((type) => surface.dispatchEvent(new PointerEvent(type, { bubbles: true, clientX, clientY })));
	for (let round = 0; round < 41; round++) {
		click(0, 0);
		await pause(40);
		await timed(0, () => click(x, y));
		await pause(40);
		const start = await timed(1, () => document.querySelector("[aria-label='Bulb visible']").click());
		document.querySelector("[aria-label='Bulb visible']").click();
		while (document.querySelector(".saving").innerText !== "Saved") await pause(1);
		times[2].push((performance.now() - start) / 2);
	}
	return times.map((list) => list.sort((a, b) => a - b)[20]);
})(%f, %f)`

// With TENON_BENCH it also logs the times that bench/studio.go reports.
func TestACrowdedStageKeepsThePageSmallAndEachCopyWithinReach(t *testing.T) {
	v := signedInVisitor(t)
	project := v.openLamps()
	v.saved()
	game := read[struct{ Game object }](v.get(project)).Game
	for _, copies := range []int{20, 2000} {
		var children []object
		for i := range copies {
			children = append(children, object{"type": "component", "id": fmt.Sprint("lamp", i), "component": "Lamp", "version": 1, "transform": object{
				"position": object{"x": (470 + i%50*19) % 950, "y": (264 + i/50*13) % 520}, "scale": object{"x": 4, "y": 3},
			}})
		}
		game["name"], game["scenes"] = fmt.Sprint(copies, " lamps"), []object{{"id": "main", "children": children}}
		v.goTo("projects/" + read[struct{ ID string }](v.do("POST", "/api/projects", object{"game": game})).ID)
		v.sees(game["name"].(string), "66%")
		x, y := v.middleOf(stageBox)
		v.page.Click(x, y)
		v.holds("Id", "lamp0")
		if os.Getenv("TENON_BENCH") != "" {
			var times [3]float64
			v.page.Decode(fmt.Sprintf(timing, x, y), &times)
			t.Logf("select a copy among %d: %.2fms\nshow an edit among %[1]d: %.2[3]fms\nsave an edit among %[1]d: %.2[4]fms", copies, times[0], times[1], times[2])
		}
		v.press("lamp0")
		v.page.Type("\u0305") // End.
		v.holds("Id", fmt.Sprint("lamp", copies-1))
		v.until(named(fmt.Sprint("lamp", copies-1)))
		v.equal("the page is small", v.page.Eval(`document.querySelectorAll("*").length < 1000`), "true")
	}
}
