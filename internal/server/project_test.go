package server_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/server"
)

// editor is a project as one client last saw it.
type editor struct {
	caller
	library.Project
	url string
}

func (c caller) newProject(name string) *editor {
	made := read[library.Project](c.do("POST", "/api/projects", object{"name": name}))
	return &editor{c, made, "/api/projects/" + made.ID}
}

func place(f server.Finalized) object { return object{"op": "place", "componentId": f.ComponentID} }

func set(id, field string, value any) object {
	return object{"op": "set", "id": id, "field": field, "value": value}
}

func (e *editor) send(route string, operations ...object) reply {
	return e.do("POST", e.url+route, object{"revision": e.Revision, "operations": operations})
}

func (e *editor) edit(operations ...object) library.Outcome {
	e.Helper()
	outcome := read[library.Outcome](e.send("/edits", operations...))
	if outcome.Project == nil {
		e.FailNow()
	}
	e.Project = *outcome.Project
	return outcome
}

func (e *editor) post(route string) reply {
	return e.do("POST", e.url+route, object{"revision": e.Revision})
}

// step undoes or redoes, and returns the game afterwards.
func (e *editor) step(route string) string {
	e.Helper()
	e.Project = read[library.Project](e.post(route))
	return string(e.Game)
}

// files downloads all that a renderer would.
func (c caller) files(data json.RawMessage) (contents []string) {
	c.Helper()
	for _, url := range regexp.MustCompile(`/api/files/[^"]+`).FindAllString(string(data), -1) {
		contents = append(contents, string(c.get(url).is(200).body))
	}
	return contents
}

func TestAnUpdateIsPreviewedSavedAndUndone(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		made, p := mira.publish(lamp("Desk Lamp", 1)), mira.newProject("Den")
		w.equal("ids", p.edit(place(made), place(made)).IDs, []string{"deskLamp", "deskLamp_2"})
		p.edit(object{"op": "override", "id": "deskLamp_2", "key": "bulb.visible", "value": false})
		before := string(p.Game)
		mira.publish(lamp("Desk Lamp", 2).edited(`"visible"`, `"alpha"`))
		w.equal("pins", read[library.Pins](mira.get(p.url+"/components")).Components, []library.Pinned{{ComponentID: made.ComponentID, Name: "Desk Lamp", Version: 1, Newest: 2}})

		update := object{"op": "update", "componentId": made.ComponentID}
		p.send("/preview", update).is(200, `"id":"deskLamp_2","key":"bulb.visible","value":false`)
		w.equal("dropped", len(p.edit(update).Dropped), 1)
		w.equal("revision", p.Revision, int64(4))
		w.equal("files", mira.files(p.Data), []string{picture(2)})
		after := string(p.Game)
		w.equal("undone", p.step("/undo"), before)
		w.equal("files", mira.files(p.Data), []string{picture(1)})
		w.equal("redone", p.step("/redo"), after)
		p.post("/redo").is(400, "nothing to redo")
		mira.get(p.url+"/revisions?limit=3").is(200, "redo update 2 objects", `"nextCursor":"4"`)

		p.send("/edits", set("", "name", "Lair"), object{"op": "remove", "id": "nothing"}).is(400, "nothing")
		p.send("/edits", set("deskLamp", "alpha", "dim")).is(422, "diagnostics")
		p.send("/edits", object{"op": "fly"}).is(422)
		p.send("/edits").is(422, "operations")
		w.equal("after refusals", string(read[library.Project](mira.get(p.url)).Game), after)
		mira.do("DELETE", p.url, nil).is(204)
		mira.do("DELETE", componentURL(made), nil).is(204)
		w.keepsNothing()
	})
}

func TestUndoAndRedoAreTwoStacks(t *testing.T) {
	onEachStore(t, func(w *world) {
		p := w.newUser("mira", "").newProject("0")
		names, at := []string{"0"}, 0
		for i, move := range "eeeuurruueueuurrueuu" {
			switch move {
			case 'e':
				names, at = append(names[:at+1], fmt.Sprint(i+1)), at+1
				p.edit(set("", "name", names[at]))
			case 'u':
				p.step("/undo")
				at--
			case 'r':
				p.step("/redo")
				at++
			}
			w.equal(fmt.Sprint("after move ", i), []any{p.Name, p.CanUndo, p.CanRedo}, []any{names[at], at > 0, at < len(names)-1})
		}
		p.post("/undo").is(400, "nothing to undo")
		p.Project = read[library.Project](p.do("POST", p.url+"/restore", object{"revision": p.Revision, "to": 4}))
		w.equal("restored", p.Name, "3")
		p.step("/undo")
		w.equal("the restore undone", p.Name, "0")
	})
}

func TestOnlyTheLatestRevisionsAreKept(t *testing.T) {
	w := newWorld(t, embeddedStore(t), 1)
	p := w.newUser("mira", "").newProject("1")
	for p.Revision <= library.KeptRevisions {
		p.edit(set("", "name", fmt.Sprint(p.Revision+1)))
	}
	w.equal("revisions", w.rows("revisions"), library.KeptRevisions)
	p.do("POST", p.url+"/restore", object{"revision": p.Revision, "to": 1}).is(404)
	p.do("POST", p.url+"/restore", object{"revision": p.Revision, "to": 2}).is(200, `"name":"2"`)
	p.do("DELETE", p.url, nil).is(204)
	w.keepsNothing()
}

func TestOfSavesForOneRevisionOnlyOneIsKept(t *testing.T) {
	onEachStore(t, func(w *world) {
		p := w.newUser("mira", "").newProject("Den")
		save := func(i int) reply {
			return p.do("POST", p.url+"/edits", object{"revision": 1, "editId": fmt.Sprint(i), "operations": []object{{"op": "addScene", "id": fmt.Sprint("s", i)}}})
		}
		statuses := make([]int, 6)
		var saving sync.WaitGroup
		for i := range statuses {
			saving.Go(func() { statuses[i] = save(i).status })
		}
		saving.Wait()
		w.equal("statuses", slices.Sorted(slices.Values(statuses)), []int{200, 409, 409, 409, 409, 409})
		winner := slices.Index(statuses, 200)
		save(winner).is(200, `"repeated":true`, `"revision":2`, fmt.Sprintf(`"s%d"`, winner))
		p.post("/undo").is(409, "mira has saved revision 2")
		p.post("/builds").is(409)
	})
}

func TestADeleteIsRefusedWhileAGameOrALiveBuildUsesTheComponent(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		made, den, hall := mira.publish(lamp("Lamp", 1).withFile("light.png", picture(7))), mira.newProject("Den"), mira.newProject("Hall")
		den.edit(place(made))
		hall.edit(place(made))
		mira.publish(lamp("Lamp", 2))
		hall.setLive(hall.build())
		hall.edit(object{"op": "remove", "id": "lamp"})
		mira.do("DELETE", componentURL(made), nil).is(409, `\"Den\" (in its game)`, `\"Hall\" (in its live game)`)
		w.equal("uses", read[library.Uses](mira.get(componentURL(made)+"/projects")).Projects,
			[]library.Use{{ID: den.ID, Name: "Den", HasCopies: true}, {ID: hall.ID, Name: "Hall", Live: true}})

		den.edit(object{"op": "detach", "id": "lamp"})
		mira.do("DELETE", componentURL(made), nil).is(409, "Hall")
		mira.do("DELETE", hall.url, nil).is(204)
		mira.do("DELETE", componentURL(made), nil).is(204)
		w.equal("detached files", mira.files(den.Data), []string{picture(7)})
		for range w.hosts {
			w.equal("detached files, read again", mira.files(read[library.Project](mira.get(den.url)).Data), []string{picture(7)})
		}
		den.build()
		den.post("/undo").is(422, "Lamp v1", "deleted")
		other := mira.publish(lamp("Lamp", 3))
		den.post("/undo").is(422, "Lamp v1")

		mira.do("DELETE", componentURL(other), nil).is(204)
		mira.do("DELETE", den.url, nil).is(204)
		w.keepsNothing()
	})
}

func TestOfAPlacementAndADeleteThatRaceExactlyOneWins(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		for round := range 20 {
			made, p := mira.publish(lamp(fmt.Sprint("Lamp ", round), round)), mira.newProject("Den")
			for range round % 3 {
				p.send("/preview", place(made)).is(200) // A replica that knows the version is quicker to its save.
			}
			var placed, deleted reply
			var racing sync.WaitGroup
			racing.Go(func() { placed = p.send("/edits", place(made)) })
			racing.Go(func() { deleted = mira.do("DELETE", componentURL(made), nil) })
			racing.Wait()
			if outcome := fmt.Sprint(placed.status, deleted.status); !slices.Contains([]string{"200 409", "404 204", "409 204"}, outcome) {
				w.Errorf("placing and deleting give %s: %s", outcome, placed.body)
			}
			w.equal("the game has its file", len(mira.files(read[library.Project](mira.get(p.url)).Data)) == 1, placed.status == 200)
		}
	})
}

func TestAProjectIsMadeOfAGamesFile(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		coin := exampleCoin()
		made, p := mira.publish(coin.withFile("coin.atlas", "\uFEFF"+coin.files["coin.atlas"])), mira.newProject("b\x00<i>")
		p.edit(place(made))
		w.equal("the atlas, without its mark", slices.Contains(mira.files(p.Data), coin.files["coin.atlas"]), true)
		w.equal("the preview's files", mira.files(mira.get(versionURL(made)+"/data").body), mira.files(p.Data))
		w.equal("stops a script", read[library.Outcome](p.send("/preview", object{"op": "detach", "id": "goldCoin"})).StopsScript, true)

		mira.do("POST", "/api/projects", object{"game": p.Game}).is(200, `"hasScript":true`)
		mira.do("POST", "/api/projects", object{"game": strings.Replace(string(p.Game), `"name":"b`, `"name":"A`, 1)}).is(200)
		w.newUser("zed", "").do("POST", "/api/projects", object{"game": p.Game}).is(422, "bad-pin")
		mira.do("POST", "/api/projects", object{}).is(400)
		var initials string
		for cursor, more := "", true; more; more = cursor != "" {
			page := read[library.ProjectPage](mira.get("/api/projects?limit=1&cursor=" + cursor))
			initials, cursor = initials+page.Projects[0].Name[:1], page.Next
		}
		w.equal("the list", initials, "Abb")
	})
}

func TestFieldsThatAreRightOnlyTogetherAreSavedInOneEdit(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		e := mira.newProject("Hall")
		e.edit(place(mira.publish(lamp("Lamp", 1))))
		e.send("/edits", set("lamp", "size.width", 30)).is(422, "height")
		w.equal("ids", e.edit(set("lamp", "size.width", 30), set("lamp", "size.height", 40)).IDs, []string{"lamp"})
		mira.get(e.url).is(200, `"size":{"width":30,"height":40}`)
		e.send("/edits", object{"op": "add"}).is(400, "no object was given")
	})
}

func TestAMisspeltFieldChangesNothing(t *testing.T) {
	mira := newWorld(t, embeddedStore(t), 1).newUser("mira", "")
	p := mira.newProject("Den")
	p.edit(set("", "background", "#102030"))
	for field, operation := range map[string]object{
		"vaule":       {"op": "set", "field": "background", "vaule": "#ffffff"},
		"into.parnet": {"op": "add", "object": object{"type": "container", "id": "box"}, "into": object{"parnet": "main"}},
	} {
		mira.refuses(422, "POST", p.url+"/edits", object{"revision": p.Revision, "operations": []object{operation}}).is(422, field)
	}
	mira.refuses(422, "POST", p.url+"/builds", object{"revision": p.Revision, "darft": true})
	// A game's file has a name too, and must not be taken for the name of an empty game.
	mira.refuses(422, "POST", "/api/projects", string(p.Game))
	mira.refuses(400, "POST", "/api/projects", object{"name": " "})
}
