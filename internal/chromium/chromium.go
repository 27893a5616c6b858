// Package chromium drives, for tests and the benchmark, the Chromium that is on the PATH.
package chromium

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
)

const (
	// patience is for a loaded machine. No test that passes waits this long.
	patience = 3 * time.Minute
	pollTime = 50 * time.Millisecond
)

// Test is the part of testing.TB that a browser needs.
type Test interface {
	Helper()
	Name() string
	Cleanup(func())
	Skip(args ...any)
	Fatalf(format string, args ...any)
}

// Find returns the browser. Without one it skips the test or, if CI is set, fails it.
func Find(t Test) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if found, err := exec.LookPath(name); err == nil {
			return found
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("chromium is not on the PATH")
	}
	t.Skip("chromium is not on the PATH: skipping the browser test")
	return ""
}

// Page is the one tab of a browser that ends with its test. Its methods fail the test if they cannot work.
type Page struct {
	t   Test
	ctx context.Context

	mutex      sync.Mutex
	complaints []string
}

// Start opens a browser whose window has a size.
func Start(t Test, width, height int64) *Page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(Find(t)), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, endTime := context.WithTimeout(context.Background(), patience)
	ctx, endBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, endTab := chromedp.NewContext(ctx)
	t.Cleanup(func() {
		endTab()
		endBrowser()
		endTime()
	})
	p := &Page{t: t, ctx: ctx}
	p.must(chromedp.Do(ctx, chromedp.EmulateViewport(width, height)))
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if p.mutex.Lock(); err == nil && (message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleException) {
				p.complaints = append(p.complaints, message.Text)
			}
			p.mutex.Unlock()
		}
	}()
	return p
}

func (p *Page) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("%v\nthe console has: %q", err, p.Complaints())
	}
}

// Complaints returns the errors in the console, which include violations of the page's policy.
func (p *Page) Complaints() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.complaints)
}

// Open goes to a URL.
func (p *Page) Open(url string) {
	p.t.Helper()
	p.must(chromedp.Do(p.ctx, chromedp.Navigate(url)))
}

// Eval awaits a JavaScript expression, and returns its value as JSON.
func (p *Page) Eval(expression string) string {
	p.t.Helper()
	text, err := p.eval(expression)
	p.must(err)
	return text
}

func (p *Page) eval(expression string) (string, error) {
	return chromedp.Run(p.ctx, chromedp.Evaluate[string]("(async () => JSON.stringify(await ("+expression+") ?? null))()", chromedp.EvalAwaitPromise))
}

// Decode is Eval into a Go value.
func (p *Page) Decode(expression string, into any) {
	p.t.Helper()
	p.must(json.Unmarshal([]byte(p.Eval(expression)), into))
}

// Await returns once an expression is true, even if the page reloads meanwhile.
func (p *Page) Await(expression string) {
	p.t.Helper()
	for ; ; time.Sleep(pollTime) {
		if text, _ := p.eval("Boolean(" + expression + ")"); text == "true" {
			return
		}
		p.must(p.ctx.Err())
	}
}

// Click presses the mouse at a point of the window.
func (p *Page) Click(x, y float64) {
	p.t.Helper()
	p.must(chromedp.Do(p.ctx, chromedp.MouseClickXY(x, y)))
}

// Screenshot returns what the window shows. If TENON_SCREENSHOTS names a folder, it is also saved there.
func (p *Page) Screenshot() *image.RGBA {
	p.t.Helper()
	encoded, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	p.must(err)
	if dir := os.Getenv("TENON_SCREENSHOTS"); dir != "" {
		p.must(os.WriteFile(dir+"/"+path.Base(p.t.Name())+time.Now().Format("-150405.000.png"), encoded, 0o644))
	}
	decoded, err := png.Decode(bytes.NewReader(encoded))
	p.must(err)
	pixels := image.NewRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	return pixels
}
