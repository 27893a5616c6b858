package server_test

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/cryptotest"
	"time"

	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/server"
)

func TestAnUploadBecomesAVersionWithItsFilesAndCompiledScript(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira, coin := w.newUser("mira", ""), exampleCoin()
		mira.do("POST", uploads, coin.declaration()).is(200, `"versionId":"`, `"files":[{"fileName":"coin.atlas","uploadUrl":"http://127.0.0.1:`)
		made := read[server.Finalized](mira.finalize(mira.stage(coin)).is(200, `"name":"Gold Coin","version":1,"warnings":[]`))
		mira.hasWhole(made, coin)
		version := read[library.Version](mira.get(versionURL(made)).is(200, `"hasScript":true`, `"createdBy":"mira"`, `"label":"Halo","default":true`))
		prefix := regexp.MustCompile(`^c_[0-9a-f]{8}_$`).FindString(version.AliasPrefix)
		w.equal("aliases", version.Aliases, map[string]string{"glow": prefix + "glow", "coinAtlas": prefix + "coinAtlas", "coinSkeleton": prefix + "coinSkeleton"})
		w.equal("files", len(version.Files), 6)
		script := read[library.Script](mira.get(versionURL(made) + "/script"))
		w.equal("source", script.Source, coin.script["source"])
		w.equal("compiled", strings.Contains(script.JavaScript, "onCreate") && !strings.Contains(script.JavaScript, "import "), true)
	})
}

func TestADeclarationThatIsRefusedKeepsNothing(t *testing.T) {
	good := lamp("Lamp", 1)
	sized := func(size int64) map[string]any {
		return map[string]any{"package": good.manifest, "files": []any{map[string]any{"fileName": "light.png", "sizeBytes": size}}}
	}
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		for _, refused := range []struct {
			declared any
			mention  string
		}{
			{good.edited(`"alias":"light"`, `"alias":"lihgt"`).declaration(), `"unknown-alias"`},
			{good.edited(`"visible"`, `"text"`).declaration(), `"exposed`},
			{good.edited(`"Lamp"`, `"La\u0000mp"`).declaration(), `"bad-value"`},
			{good.edited("light.png", "dark.png").declaration(), `"missing-file"`},
			{good.withFile("../up.png", "x").declaration(), `"unsafe-path"`},
			{good.withFile("old/light.png", "x").declaration(), `"duplicate-file"`},
			{good.withFile(strings.Repeat("n", 256), "x").declaration(), `"limit"`},
			{good.withFile("component.json", "x").declaration(), `already, as \"package\"`},
			{good.withScript("lamp.ts", "").withFile("lamp.ts", "x").declaration(), `already, as \"script\"`},
			{good.withScript("lamp.lua", "").declaration(), `"bad-script"`},
			{map[string]any{"package": "{\n  \"name\": oops"}, `"line":2,"column":11`},
			{map[string]any{"files": []any{}}, "package"},
			{sized(-1), "sizeBytes"},
			{sized(testQuota), "has 8.0 MiB free"},
			{sized(1<<29 + 1), "larger than 512 MB"},
		} {
			mira.do("POST", uploads, refused.declared).is(422, `"diagnostics":[{`, refused.mention)
		}
		mira.do("POST", uploads, `{"package":`).is(400)
		w.keepsNothing()
	})
}

func TestAFinalizeThatIsRefusedKeepsNothing(t *testing.T) {
	good := lamp("Lamp", 1)
	const script = "import { defineComponent } from \"tenon/component-api\";\nexport default defineComponent({ onCreate(ctx) { ctx.emit(7); } });"
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		mira.finalize(mira.stage(good.withFile("light.png", "not a picture"))).is(422, `"bad-asset"`, `"file":"light.png"`)
		mira.finalize(mira.stage(good.withFile("light.png", ""))).is(422, `"file":"light.png"`)
		mira.finalize(mira.stage(good.withScript("lamp.ts", script))).is(422, `"file":"lamp.ts","line":2,"column":59`)
		mira.finalize(mira.stage(good.withScript("lamp.ts", strings.Repeat(" ", 100<<10+1)))).is(422, `"limit"`)
		unsent := mira.begin(good)
		mira.finalize(unsent).is(422, "declared, but not sent")
		mira.finalize(unsent).is(404)
		w.keepsNothing()
		w.equal("the first version's number", mira.publish(good).Version, int64(1))
	})
}

func TestADeclarationIsReadAsShellsSendIt(t *testing.T) {
	w := newWorld(t, embeddedStore(t), 1)
	mira, text := w.newUser("mira", ""), string(must(json.Marshal(lamp("Épée", 1).declaration())))
	mira.with("Content-Type", "application/x-www-form-urlencoded").do("POST", uploads, text).is(200)
	mira.with("Content-Type", "application/json; charset=utf-8").do("POST", uploads, "\ufeff"+text).is(200)
	mira.do("POST", uploads, strings.ReplaceAll(text, "É", "\xc9")).is(400, "not UTF-8")
}

func TestAnUnlistedFileIsAWarningAndIsNotKept(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		upload := mira.stage(lamp("Lamp", 1).withFile("notes.txt", "hello").withFile(".DS_Store", "x"))
		first := mira.finalize(upload).is(200, `"unlisted-file"`)
		w.equal("a repeated answer", string(mira.finalize(upload).body), string(first.body))
		mira.get(fileURL(read[server.Finalized](first), "notes.txt")).is(404)
		w.equal("objects", w.objects(), 2)
	})
}

func TestAnUploadURLIsSignedExpiresAndIsBoundToItsSize(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira, anyone, content := w.newUser("mira", ""), w.nobody(), picture(1)
		target := mira.begin(lamp("Lamp", 1)).Files[0].URL
		for _, part := range []string{"size=", "expires=", "signature=", "/files/", "/uploads/"} {
			anyone.do("PUT", strings.Replace(target, part, part+"1", 1), content).is(403)
		}
		for _, wrong := range []string{content[1:], content + "x", ""} {
			anyone.do("PUT", target, wrong).is(400, "declared")
			anyone.do("PUT", target, io.MultiReader(strings.NewReader(wrong))).is(400, "declared")
		}
		w.equal("objects besides the manifest", w.objects()-1, 0)
		anyone.do("PUT", target, io.MultiReader(strings.NewReader(content))).is(200)
		w.ahead.Add(int64(library.UploadLifetime))
		anyone.do("PUT", target, content).is(403, "expired")
	})
}

func TestBytesSentAfterOrDuringFinalizeDoNotChangeTheVersion(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		upload := mira.stage(lamp("Lamp", 1))
		target := upload.Files[0].URL
		w.nobody().do("PUT", target, picture(2)).is(200)

		body, sending := io.Pipe()
		var slow sync.WaitGroup
		slow.Go(func() { w.nobody().do("PUT", target, body).is(409) })
		must(io.WriteString(sending, picture(3)[:20]))
		for w.rows("loose_objects") == 0 {
			time.Sleep(time.Millisecond)
		}
		made := read[server.Finalized](mira.finalize(upload))
		must(io.WriteString(sending, picture(3)[20:]))
		sending.Close()
		slow.Wait()

		w.nobody().do("PUT", target, picture(4)).is(409)
		mira.hasWhole(made, lamp("Lamp", 2))
		w.equal("objects", w.objects(), 2)
	})
}

func TestAFileThatRacesFinalizeIsCheckedOrRefused(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		for i := range 20 {
			good := lamp("Lamp", i)
			upload := mira.stage(good)
			var spoiled reply
			var racing sync.WaitGroup
			racing.Go(func() { spoiled = w.nobody().do("PUT", upload.Files[0].URL, strings.Repeat("x", len(picture(i)))) })
			time.Sleep(time.Duration(i) * time.Millisecond / 2)
			finalized := mira.finalize(upload)
			if racing.Wait(); spoiled.status == 200 {
				finalized.is(422)
			} else {
				spoiled.is(409)
				mira.hasWhole(read[server.Finalized](finalized), good)
			}
		}
	})
}

func TestRacingUploadsOfOneNameAreNumberedWithoutGapsOrRepeats(t *testing.T) {
	const racers = 32
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		members := []caller{mira, w.newUser("theo", mira.user.TeamID)}
		numbers, want := make([]int64, racers), make([]int64, racers)
		var racing sync.WaitGroup
		for i := range racers {
			want[i] = int64(i + 1)
			racing.Go(func() {
				made := members[i%2].publish(lamp("Lamp", i))
				mira.hasWhole(made, lamp("Lamp", i))
				numbers[i] = made.Version
			})
		}
		racing.Wait()
		w.equal("versions", slices.Sorted(slices.Values(numbers)), want)
		w.equal("objects, with one manifest", w.objects(), racers+1)
	})
}

func TestRacingFinalizesOfOneUploadMakeOneVersion(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		mira.publish(lamp("Lamp", 1))
		upload := mira.stage(lamp("Lamp", 1))
		var racing sync.WaitGroup
		for range 8 {
			racing.Go(func() { mira.finalize(upload).is(200, `"version":2`) })
		}
		racing.Wait()
		w.equal("versions", w.rows("versions"), 2)
		w.equal("objects", w.objects(), 2)
	})
}

func TestAVersionThatDrawsATakenAliasPrefixDrawsAgain(t *testing.T) {
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		mira.publish(lamp("Lamp", 1))
		for _, upload := range []server.Upload{mira.stage(lamp("Lamp", 2)), mira.stage(lamp("Lamp", 3))} {
			cryptotest.SetGlobalRandom(w.T, 1)
			must(w.library.Finalize(w.Context(), mira.user, upload.VersionID))
		}
		w.equal("prefixes", w.rows("(SELECT DISTINCT alias_prefix FROM versions) p"), 3)
	})
}

func TestUploadsReserveQuotaUntilTheyAreCancelledOrSwept(t *testing.T) {
	large := lamp("Lamp", 1).withFile("notes.txt", strings.Repeat("x", testQuota/2))
	onEachStore(t, func(w *world) {
		mira := w.newUser("mira", "")
		first := mira.stage(large)
		mira.do("POST", uploads, large.declaration()).is(422, "unfinished uploads 4.0 MiB")
		mira.do("DELETE", uploads+"/"+first.VersionID, nil).is(204)
		w.keepsNothing()

		second := mira.stage(large)
		w.sweepAfter(library.UploadLifetime - time.Minute)
		w.equal("objects before the upload expires", w.objects(), 3)
		w.sweepAfter(time.Minute)
		mira.finalize(second).is(404)
		w.keepsNothing()
	})
}

func TestAFailingStoreIsNotBlamedOnThePackage(t *testing.T) {
	w := newWorld(t, embeddedStore(t), 1)
	mira, blobs := w.newUser("mira", ""), filepath.Join(w.Dir, "blobs")
	upload := mira.stage(lamp("Lamp", 1))
	w.check(os.Rename(blobs, blobs+".away"))
	w.equal("the answer names a path", strings.Contains(string(mira.finalize(upload).is(500).body), "blobs"), false)
	w.nobody().get("/healthz").is(503)
	w.check(os.Rename(blobs+".away", blobs))
	mira.finalize(upload).is(200, `"version":1`)
}
