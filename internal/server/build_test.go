package server_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/chromium"
	"github.com/tenon/tenon/internal/library"
)

func (e *editor) build() library.Build {
	e.Helper()
	return read[library.Build](e.post("/builds"))
}

func (e *editor) setLive(build library.Build) library.Builds {
	e.Helper()
	return read[library.Builds](e.do("PUT", e.url+"/live", object{"buildId": build.ID}))
}

func faultyLamp() parcel {
	return lamp("Faulty", 9).withScript("faulty.ts", `import { defineComponent } from "tenon/component-api";
export default defineComponent({
  onCreate() { throw new Error("<b>blown</b>"); },
});`)
}

func TestBuildsArePublishedRolledBackAndUnpublished(t *testing.T) {
	onEachStore(t, func(w *world) {
		p, visitor := w.newUser("mira", "").newProject("Den"), w.nobody()
		var builds []library.Build
		for _, name := range []string{"One", "Two", "Three"} {
			p.edit(set("", "name", name))
			builds = append(builds, p.build())
		}
		w.equal("the same revision's build", p.build().ID, builds[2].ID)
		p.post("/rollback").is(409, "no live game")
		w.equal("can roll back", p.setLive(builds[0]).CanRollBack, false)
		p.setLive(builds[2])
		live := p.setLive(builds[1]).LiveURL
		visitor.get(strings.TrimSuffix(live, "/")).is(200, "<title>Two")
		p.do("DELETE", p.url+"/builds/"+builds[1].ID, nil).is(409, "live")
		for _, name := range []string{"Three", "One"} {
			p.post("/rollback").is(200)
			visitor.get(live+"game.json").is(200, name)
		}
		p.post("/rollback").is(409)
		visitor.get(live).is(200, "<title>One")
		p.do("DELETE", p.url+"/live", nil).is(200)
		visitor.with("Accept", "text/html").get(live).is(404, "no game at this link")
		visitor.get(builds[1].URL).is(200, "<title>Two")
		p.do("DELETE", p.url+"/builds/"+builds[1].ID, nil).is(204)
		visitor.get(builds[1].URL).is(404)

		draft := func() library.Build {
			return read[library.Build](p.do("POST", p.url+"/builds", object{"revision": p.Revision, "draft": true}))
		}
		first := draft()
		p.do("PUT", p.url+"/live", object{"buildId": first.ID}).is(400, "draft")
		p.edit(set("", "name", "Four"))
		visitor.get(draft().URL).is(200, "<title>Four")
		visitor.get(first.URL).is(404)
		w.equal("listed builds", len(read[library.Builds](p.get(p.url+"/builds")).Builds), 2)
		p.do("DELETE", p.url, nil).is(204)
		w.keepsNothing()
	})
}

func TestAFullQuotaRefusesGrowthAndKeepsNoPartOfIt(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		made, p := mira.publish(lamp("Lamp", 1)), mira.newProject("Den")
		p.edit(place(made))
		objects := w.objects()
		must(w.db.Exec(fmt.Sprint("UPDATE teams SET used_bytes = used_bytes + ", testQuota)))
		p.post("/builds").is(409, "quota")
		p.send("/edits", place(made)).is(409, "quota")
		mira.do("POST", "/api/projects", object{"name": "Hall"}).is(409, "quota")
		w.equal("stored objects", w.objects(), objects)
		p.edit(object{"op": "remove", "id": "lamp"})
		mira.do("DELETE", componentURL(made), nil).is(204)
		mira.do("DELETE", p.url, nil).is(204)
		must(w.db.Exec(fmt.Sprint("UPDATE teams SET used_bytes = used_bytes - ", testQuota)))
		w.keepsNothing()
	})
}

func TestScriptErrorsAreCountedByLineAndLimited(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira, visitor := w.newUser("mira", ""), w.nobody().with("Origin", "null")
		p := mira.newProject("Den")
		p.edit(place(mira.publish(faultyLamp())))
		build := p.build()
		live := p.setLive(build).LiveURL
		report := func(link string, line int) reply {
			return visitor.do("POST", link+"errors", game.ErrorReport{Component: "Faulty", Version: 1, Line: line, File: "made up", Message: "\x00" + strings.Repeat("é", 900)})
		}
		report(live, 5).is(400)
		report(live, 1<<40).is(400)
		visitor.do("POST", live+"errors", game.ErrorReport{Component: "Other", Version: 1, Line: 1}).is(400)
		report(build.URL, 3).is(200)
		report(live, 2).is(200)
		for range library.MaxReportsPerAddress - 2 {
			report(live, 3).is(200)
		}
		report(live, 3).is(429)
		w.ahead.Add(int64(account.AttemptWindow))
		report(live, 3).is(200)
		counts := map[string]int64{}
		for _, e := range read[library.ScriptErrors](mira.get(p.url + "/errors")).Errors {
			counts[fmt.Sprint(e.File, " ", e.Line, e.Live, len([]rune(e.Message)))] = e.Count
		}
		w.equal("counts", counts, map[string]int64{"faulty.ts 3 false 500": 1, "faulty.ts 2 true 500": 1, "faulty.ts 3 true 500": library.MaxReportsPerAddress - 1})
		mira.do("DELETE", p.url+"/errors", nil).is(204)
		mira.get(p.url+"/errors").is(200, `"errors":[]`)
	})
}

func TestAGameKeepsOnlyItsLatestLinesWithErrors(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira, long := w.newUser("mira", ""), faultyLamp()
		long.script["source"] += strings.Repeat("\n", library.MaxErrorLines)
		p := mira.newProject("Den")
		p.edit(place(mira.publish(long)))
		link := p.build().URL
		for line := 1; line <= library.MaxErrorLines+2; line++ {
			w.ahead.Add(int64(time.Second))
			w.nobody().do("POST", link+"errors", game.ErrorReport{Component: "Faulty", Version: 1, Line: line}).is(200)
		}
		kept := read[library.ScriptErrors](mira.get(p.url + "/errors")).Errors
		w.equal("how many, and the earliest", []int{len(kept), int(kept[len(kept)-1].Line)}, []int{library.MaxErrorLines, 3})
	})
}

func TestBuildsOfOneRevisionThatRaceAreOneBuild(t *testing.T) {
	onEachStore(t, func(w *world) {
		p := w.newUser("mira", "").newProject("Den")
		var building sync.WaitGroup
		for range 4 {
			building.Go(func() { w.equal("its number", p.build().Number, int64(1)) })
		}
		building.Wait()
		w.equal("stored objects", w.objects(), w.rows("blobs"))
		p.do("DELETE", p.url, nil).is(204)
		w.keepsNothing()
	})
}

func TestABackupHoldsProjectsWithTheirFilesAndBuilds(t *testing.T) {
	w := newWorld(t, embeddedStore(t), 1)
	mira, assets := w.newUser("mira", ""), t.TempDir()
	w.check(os.WriteFile(filepath.Join(assets, "sky.png"), []byte(picture(5)), 0o600))
	made := must(w.library.CreateProject(t.Context(), mira.user,
		[]byte(`{"format":1,"name":"Den","assets":[{"alias":"sky","files":["sky.png"]}],"scenes":[{"id":"main"}]}`), game.NewFolder(os.DirFS(assets), ".")))
	p := &editor{mira, made, "/api/projects/" + made.ID}
	first := string(read[library.Project](p.get(p.url)).Game)
	p.edit(place(mira.publish(lamp("Lamp", 1))))
	live := p.setLive(p.build()).LiveURL

	var backup bytes.Buffer
	file, restored := filepath.Join(assets, "backup.zip"), embeddedStore(t)
	w.check(library.Backup(t.Context(), w.Dir, &backup))
	w.check(os.WriteFile(file, backup.Bytes(), 0o600))
	w.check(library.Restore(t.Context(), file, restored.Dir))
	p.world = newWorld(t, restored, 1)
	p.sweepAfter(library.UploadLifetime)
	w.equal("files", p.files(read[library.Project](p.get(p.url)).Data), []string{picture(5), picture(1)})
	p.get(live).is(200, "<title>Den")
	w.equal("undone", p.step("/undo"), first)
}

func TestAStageBuildPlaysAfterItsComponentIsDeletedAndCannotReachTheAPI(t *testing.T) {
	chromium.Find(t)
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		coin, faulty, p := mira.publish(exampleCoin()), mira.publish(faultyLamp()), mira.newProject("Den")
		p.edit(place(coin), set("goldCoin", "align", "center"), place(faulty))
		build := p.build()
		p.edit(object{"op": "remove", "id": "goldCoin"}, object{"op": "remove", "id": "faulty"})
		mira.do("DELETE", componentURL(coin), nil).is(204)
		mira.do("DELETE", componentURL(faulty), nil).is(204)
		w.sweepAfter(library.UploadLifetime)

		page := chromium.Start(w.T, 960, 540)
		page.Open(build.URL + "?paused")
		page.Await(`window.tenon || document.body.innerText.includes("cannot")`)
		page.Eval(`tenon.step(1)`)
		still := page.Screenshot()
		if c := still.RGBAAt(480, 270); c.R < 220 || c.G < 150 || c.B > 180 {
			w.Errorf("the middle of the stage is %v, not gold", c)
		}
		page.Eval(`(tenon.emit("coin:spin"), tenon.step(10))`)
		w.equal("the coin is still", bytes.Equal(page.Screenshot().Pix, still.Pix), false)
		w.equal("complaints", page.Complaints(), []string{"Faulty: faulty.ts:3:26: Error: <b>blown</b>"})
		for w.rows("script_errors") == 0 {
			page.Eval(`new Promise(requestAnimationFrame)`)
		}
		mira.get(p.url+"/errors").is(200, `"component":"Faulty","version":1,"file":"faulty.ts","line":3`, "blown", `"count":1`)

		w.equal("what the page can do", page.Eval(`Promise.all([
			...["game.json", "/api/session", "../../api/projects"].map((url) => fetch(url).then(() => "fetched", () => "blocked")),
			window.open("/api/session"), document.cookie])`), `["fetched","blocked","blocked",null,""]`)
	})
}
