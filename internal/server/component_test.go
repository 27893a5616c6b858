package server_test

import (
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/server"
)

func TestTheListHasNewestVersionsAndCanBeSearchedAndPaged(t *testing.T) {
	names := []string{"100% 'sure'", "<img src=x>", "a/b_c", "Lamp", "lamp", "Épée"}
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		mira.get("/api/components").is(200, `"components":[]`)
		for _, name := range names {
			mira.publish(lamp(name, 1))
		}
		w.equal("the version of a name with its accents stored apart", mira.publish(lamp("E\u0301pe\u0301e", 2)).Version, int64(2))
		var paged []string
		for cursor, more := "", true; more; more = cursor != "" {
			page := read[library.ComponentPage](mira.get("/api/components?limit=2&cursor=" + cursor))
			paged, cursor = append(paged, page.Components[0].Name, page.Components[1].Name), page.Next
		}
		w.equal("pages", paged, names)
		for search, want := range map[string][]string{"AMP": names[3:5], "éPÉ": names[5:], "%": names[:1], "_": names[2:3], "!": nil, "' OR 1=1": nil} {
			w.equal("a search for "+search, mira.names("search="+url.QueryEscape(search)), want)
		}
		mira.get("/api/components?name="+url.QueryEscape("Épée")).is(200, `"version":2`, `"hasScript":false`)
		w.equal("an exact name", mira.names("name=lamp"), names[4:5])
		for _, bad := range []string{"?cursor=*", "?cursor=AA", "?search=%00", "?search=%ff", "/%00"} {
			mira.get("/api/components" + bad).is(400)
		}
		mira.get("/api/components?limit=0").is(422)
	})
}

func TestEveryVersionIsKeptAndListed(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		made := []server.Finalized{mira.publish(lamp("Lamp", 0)), mira.publish(lamp("Lamp", 1)), mira.publish(lamp("Lamp", 2))}
		for i, version := range made {
			mira.hasWhole(version, lamp("Lamp", i))
		}
		component := componentURL(made[0])
		mira.get(component).is(200, `"version":3`)
		page := read[library.VersionPage](mira.get(component+"/versions?limit=2").is(200, `"version":3`, `"version":2`))
		page = read[library.VersionPage](mira.get(component + "/versions?limit=2&cursor=" + page.Next))
		w.equal("the last page", []any{len(page.Versions), page.Versions[0].Number, page.Next}, []any{1, int64(1), ""})
		for _, missing := range []string{"/versions/4", "/versions/1/script", "/versions/x/files/light.png", "/versions/1/files/..%2Ftenon.db"} {
			mira.get(component + missing).is(404)
		}
	})
}

func TestAFileIsServedInRangesAndNeverAsAPage(t *testing.T) {
	const name = "lumière #1.png"
	sent := lamp("Lamp", 1).edited("light.png", name)
	sent.files = map[string]string{"art\\lumie\u0300re #1.png": picture(1)}
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		target := fileURL(mira.publish(sent), name)
		whole := mira.get(target).is(200)
		w.equal("headers", []string{whole.header.Get("Content-Type"), whole.header.Get("X-Content-Type-Options")}, []string{"image/png", "nosniff"})
		w.equal("a range", string(mira.with("Range", "bytes=10-29").get(target).is(206).body), picture(1)[10:30])
		mira.with("If-None-Match", whole.header.Get("ETag")).get(target).is(304)
	})
}

func TestDeleteFreesOnlyWhatNothingElseUses(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira, zed := w.newUser("mira", ""), w.newUser("zed", "")
		used := func() int {
			return int(read[library.Storage](mira.get("/api/storage").is(200, `"quotaBytes":8388608`)).Used)
		}
		manifest, image := len(lamp("Lamp", 1).manifest), len(picture(1))
		first, other, foreign := mira.publish(lamp("Lamp", 1)), mira.publish(lamp("Sign", 1)), zed.publish(lamp("Lamp", 2))
		mira.publish(lamp("Lamp", 2))
		w.equal("bytes used", used(), 2*manifest+2*image)

		mira.do("DELETE", componentURL(first), nil).is(204)
		mira.do("DELETE", componentURL(first), nil).is(404)
		mira.get(fileURL(first, "light.png")).is(404)
		w.equal("bytes used after the delete", used(), manifest+image)
		mira.hasWhole(other, lamp("Sign", 1))
		zed.hasWhole(foreign, lamp("Lamp", 2))

		mira.do("DELETE", componentURL(other), nil).is(204)
		zed.do("DELETE", componentURL(foreign), nil).is(204)
		w.keepsNothing()
	})
}

func TestADeleteThatRacesAnUploadOfTheSameFileLosesNothing(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		last := mira.publish(lamp("A", 1))
		for i := range 40 {
			next := lamp(string("BA"[i%2]), 1)
			upload, doomed := mira.stage(next), componentURL(last)
			var racing sync.WaitGroup
			racing.Go(func() {
				time.Sleep(time.Duration(i) * time.Millisecond / 4)
				mira.do("DELETE", doomed, nil).is(204)
			})
			racing.Go(func() { last = read[server.Finalized](mira.finalize(upload)) })
			racing.Wait()
			w.sweepAfter(0)
			mira.hasWhole(last, next)
		}
		mira.do("DELETE", componentURL(last), nil).is(204)
		w.keepsNothing()
	})
}
