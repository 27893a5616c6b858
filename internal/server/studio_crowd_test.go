package server_test

import (
	"fmt"
	"testing"
)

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
		v.press("lamp0")
		v.page.Type("\u0305") // End.
		v.holds("Id", fmt.Sprint("lamp", copies-1))
		v.until(named(fmt.Sprint("lamp", copies-1)))
		v.equal("the page is small", v.page.Eval(`document.querySelectorAll("*").length < 1000`), "true")
	}
}
