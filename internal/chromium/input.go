package chromium

import (
	"github.com/chromedp/chromedp"
)

// Resize gives the window another size.
func (p *Page) Resize(width, height int64) {
	p.t.Helper()
	p.must(chromedp.Do(p.ctx, chromedp.EmulateViewport(width, height)))
}

// Type presses the key of each character, where the focus is.
func (p *Page) Type(keys string) {
	p.t.Helper()
	p.must(chromedp.Do(p.ctx, chromedp.KeyEvent(keys)))
}

// Drag presses the mouse at a point of the window, moves it by an offset in a few steps, and lets go.
func (p *Page) Drag(x, y, right, down float64) {
	p.t.Helper()
	const steps = 4
	p.must(chromedp.Do(p.ctx, chromedp.MouseEvent("mousePressed", x, y, chromedp.ButtonLeft)))
	for step := 1.0; step <= steps; step++ {
		p.must(chromedp.Do(p.ctx, chromedp.MouseEvent("mouseMoved", x+right*step/steps, y+down*step/steps, chromedp.ButtonLeft)))
	}
	p.must(chromedp.Do(p.ctx, chromedp.MouseEvent("mouseReleased", x+right, y+down, chromedp.ButtonLeft)))
}

// Choose picks some files in the page's file input.
func (p *Page) Choose(files ...string) {
	p.t.Helper()
	p.must(chromedp.Do(p.ctx, chromedp.SetUploadFiles("input[type=file]", files)))
}
