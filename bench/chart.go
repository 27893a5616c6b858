package main

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"
	"time"
)

const chartFile = "docs/speed.svg"

// bar is one program's time.
type bar struct {
	name string
	time time.Duration
}

// The chart has its own background, since a page's colours do not reach into an image.
const chartHead = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 %[1]d" width="720" height="%[1]d" role="img" font-family="system-ui, sans-serif" font-size="14">
<title>%[2]s</title>
<rect width="720" height="%[1]d" rx="8" fill="#141a2e"/>
<text x="20" y="30" fill="#e8ecf8" font-weight="600">%[2]s</text>
`

const chartBar = `<g transform="translate(180 %d)" fill="%s"><text x="-10" y="15" text-anchor="end">%s</text><rect width="%.1f" height="20" rx="2"/><text x="%.1f" y="15">%s</text></g>
`

// chart draws times to scale, quickest first. The first that is given is Tenon's.
func chart(bars []bar) string {
	const top, pitch, longest = 48, 30, 400
	own := bars[0]
	bars = slices.SortedFunc(slices.Values(bars), func(a, b bar) int { return cmp.Compare(a.time, b.time) })
	var out strings.Builder
	fmt.Fprintf(&out, chartHead, top+pitch*len(bars)+8, "Time to check 200 scenes with 50,000 entities, on two cores")
	for i, b := range bars {
		color, label := "#ffc857", duration(b.time)
		if b != own {
			color, label = "#9aa5c4", fmt.Sprintf("%s, %.0f×", label, b.time.Seconds()/own.time.Seconds())
		}
		width := longest * b.time.Seconds() / bars[len(bars)-1].time.Seconds()
		fmt.Fprintf(&out, chartBar, top+pitch*i, color, html.EscapeString(b.name), width, width+8, label)
	}
	return out.String() + "</svg>\n"
}
