package server_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tenon/tenon/internal/chromium"
	"github.com/tenon/tenon/internal/server"
	"github.com/tenon/tenon/internal/toolchain"
)

const (
	axeFile = "../../web/node_modules/axe-core/axe.min.js"
	// stepPatience is for a loaded machine. No test that passes waits this long.
	stepPatience = 60 * time.Second
)

var studioFiles = sync.OnceValue(func() map[string][]byte { return must(toolchain.BundleStudio(context.Background(), nil)) })

// visitor is someone in the studio, who finds things by their words, and whose team can also be reached by the API.
type visitor struct {
	caller
	page   *chromium.Page
	origin string
	// mute has the server do what it is asked, and answer as a proxy that has lost it.
	mute *atomic.Bool
}

func newVisitor(t *testing.T) visitor {
	v := visitor{page: chromium.Start(t, 1280, 800), mute: new(atomic.Bool)}
	v.caller = newWorld(t, embeddedStore(t), 1).nobody()
	handler := must(server.New(v.library, server.Options{Log: slog.New(slog.DiscardHandler), Player: player(), Studio: studioFiles(), Demo: true}))
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if v.mute.Load() && r.Method == http.MethodPost {
			w.WriteHeader(http.StatusBadGateway)
			w = httptest.NewRecorder()
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	v.origin = front.URL
	return v
}

func signedInVisitor(t *testing.T) visitor {
	v := newVisitor(t)
	v.caller = v.newUser("mira", "")
	v.page.Open(server.DemoURL(v.origin, strings.TrimPrefix(v.header.Get("Authorization"), "Bearer ")))
	v.sees("No projects yet")
	return v
}

func js(text string) string { return string(must(json.Marshal(text))) }

// top is the innermost open dialog, or else the page.
const top = `([...document.querySelectorAll("dialog[open]")].pop() ?? document.body)`

func (v visitor) until(condition string) {
	v.Helper()
	for start := time.Now(); v.page.Eval("Boolean("+condition+")") != "true"; time.Sleep(25 * time.Millisecond) {
		if time.Since(start) > stepPatience {
			v.page.Screenshot()
			v.Fatalf("never true: %s\nthe page has: %s\nthe console has: %q", condition, v.page.Eval("document.body.innerText"), v.page.Complaints())
		}
	}
}

func (v visitor) sees(texts ...string) {
	v.Helper()
	for _, text := range texts {
		v.until(top + `.innerText.replace(/\s+/g, " ").includes(` + js(text) + `)`)
	}
}

func (v visitor) goTo(route string) { v.page.Eval("location.hash = " + js("/"+route)) }

// named finds a control by its label, or by a line of its text.
func named(name string) string {
	return `[...` + top + `.querySelectorAll("button, a, label, input, textarea, [role=treeitem]")].find((e) => e.checkVisibility() && !e.disabled && ` +
		`(e.ariaLabel ?? e.innerText).split("\n").some((line) => line.trim() === ` + js(name) + `))`
}

func (v visitor) middleOf(element string) (x, y float64) {
	v.Helper()
	// What is still loading could move it.
	v.until(`!document.body.innerText.includes("Loading…") && ` + element)
	var box struct{ X, Y, Width, Height float64 }
	v.page.Decode(`(e => (e.scrollIntoView({block: "nearest"}), e.getBoundingClientRect()))(`+element+`)`, &box)
	return box.X + box.Width/2, box.Y + box.Height/2
}

func (v visitor) press(names ...string) {
	v.Helper()
	for _, name := range names {
		v.page.Click(v.middleOf(named(name)))
	}
}

func (v visitor) fill(name, keys string) {
	v.Helper()
	v.press(name)
	v.page.Eval("document.activeElement.select()")
	v.page.Type(keys)
}

func (v visitor) holds(name, value string) {
	v.Helper()
	v.until(named(name) + "?.value === " + js(value))
}

func (v visitor) saved() {
	v.Helper()
	v.until(`document.querySelector(".saving").innerText === "Saved"`)
}

// review demands that a screen shows no markup of a user's, and that axe-core finds nothing serious in it.
func (v visitor) review(screen string) {
	v.Helper()
	v.until(`!document.querySelector(".thumbnail.waiting") && !document.body.innerText.includes("Loading…")`)
	v.equal("markup or broken thumbnails in "+screen, v.page.Eval(`document.querySelectorAll("img[onerror], .thumbnail.failed").length`), "0")
	if os.Getenv("TENON_SCREENSHOTS") != "" {
		for _, size := range [][2]int64{{1920, 1080}, {1280, 800}} {
			v.page.Resize(size[0], size[1])
			v.page.Eval(`new Promise((done) => setTimeout(done, 200))`)
			v.page.Screenshot()
		}
	}
	axe, err := os.ReadFile(axeFile)
	if err != nil && os.Getenv("CI") == "true" {
		v.Fatal(err)
	} else if err != nil {
		v.Log("skipping axe-core: run npm ci in web/")
		return
	}
	if v.page.Eval("typeof axe") == `"undefined"` {
		v.page.Eval("(function () {" + string(axe) + "\n}).call(window)")
	}
	v.equal("what axe-core finds in "+screen, v.page.Eval(`axe.run({iframes: false, preload: false, resultTypes: ["violations"]}).then((r) => r.violations
		.filter((v) => v.impact === "serious" || v.impact === "critical").map((v) => v.id + ": " + v.nodes[0].html + v.nodes[0].failureSummary))`), "[]")
}

func (v visitor) file(name, content string) string {
	path := filepath.Join(v.TempDir(), name)
	v.check(os.WriteFile(path, []byte(content), 0o644))
	return path
}

func (v visitor) zip(files map[string]string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range files {
		must(fmt.Fprint(must(archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, NonUTF8: true})), content))
	}
	v.check(archive.Close())
	return v.file("package.zip", out.String())
}

// claimingZip returns a zip whose list of contents says something of an entry that is not there.
func (v visitor) claimingZip(entry zip.FileHeader) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	must(archive.CreateRaw(&entry))
	v.check(archive.Close())
	return v.file("package.zip", out.String())
}

// compressed returns a package's files as macOS puts them into a zip.
func (p parcel) compressed() map[string]string {
	files := map[string]string{"component.json": p.manifest, p.script["fileName"]: p.script["source"], ".DS_Store": "?"}
	maps.Copy(files, p.files)
	inside := map[string]string{}
	for name, content := range files {
		inside["coin/"+name], inside["__MACOSX/coin/._"+name] = content, "?"
	}
	return inside
}

// openLamps opens a new project that has one copy of a lamp, selected, and returns its path in the API.
func (v visitor) openLamps() string {
	v.publish(lamp("Lamp", 255))
	id := read[struct{ ID string }](v.do("POST", "/api/projects", object{"name": "Lamps"})).ID
	v.goTo("projects/" + id)
	v.press("Add Lamp")
	v.holds("Id", "lamp")
	return "/api/projects/" + id
}
