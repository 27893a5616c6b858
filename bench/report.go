package main

import (
	"cmp"
	"fmt"
	"log"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	page = "docs/performance.md"
	// mostGrowth is what ten times the input may cost.
	mostGrowth = 11
	// mostRanked is how many of the rows that are furthest from their floor are listed.
	mostRanked = 10
)

// results is what has been measured.
type results struct {
	// section is the start of the current workload's name.
	section  string
	targets  []string
	surveyed []surveyed
	headline []bar
}

// surveyed is one job at three sizes.
type surveyed struct {
	section, work, unit string
	sizes               [3]int
	times               []time.Duration
	// floor is that of the usual size, and peak that of the largest.
	floor time.Duration
	peak  float64
}

func (s surveyed) growth() float64 { return s.times[2].Seconds() / s.times[1].Seconds() }

func (s surveyed) distance() float64 {
	if s.floor == 0 {
		return 0
	}
	return s.times[1].Seconds() / s.floor.Seconds()
}

func (s surveyed) String() string {
	growth, distance := times(s.growth()), ""
	if s.growth() > mostGrowth {
		growth = "**" + growth + " missed**"
	}
	if s.floor > 0 {
		distance = times(s.distance())
	}
	return row(s.work, thousands(s.sizes[0])+", "+thousands(s.sizes[1])+" "+s.unit,
		duration(s.times[0]), duration(s.times[1]), duration(s.times[2]), growth, mebibytes(s.peak), distance)
}

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func thousands(n int) string { return humanize.Comma(int64(n)) }

func mebibytes(size float64) string { return fmt.Sprintf("%.0f MiB", size) }

// figure gives about three digits.
func figure(n float64) string {
	switch {
	case n < 10:
		return fmt.Sprintf("%.2f", n)
	case n < 100:
		return fmt.Sprintf("%.1f", n)
	default:
		return humanize.Comma(int64(n + 0.5))
	}
}

func times(ratio float64) string { return figure(ratio) + "×" }

func duration(d time.Duration) string { return figure(d.Seconds()*1000) + " ms" }

func (r *results) addSurveyed(s surveyed) {
	s.section = r.section
	r.surveyed = append(r.surveyed, s)
	log.Print(s)
}

func (r *results) addTarget(met bool, cells ...string) {
	verdict := "**missed**"
	if met {
		verdict = "met"
	}
	r.targets = append(r.targets, row(append(cells, verdict)...))
	log.Print(r.targets[len(r.targets)-1])
}

// faster reports how many times faster Tenon is than a peer.
func (r *results) faster(work string, tenon time.Duration, peer string, its time.Duration, target float64) {
	ratio := its.Seconds() / tenon.Seconds()
	r.addTarget(ratio >= target, work, duration(tenon), peer, duration(its), times(ratio)+" as fast", fmt.Sprintf("≥ %g×", target))
}

// costs reports Tenon's time as a multiple of a baseline's.
func (r *results) costs(work string, tenon time.Duration, baseline string, its time.Duration, target float64) {
	ratio := tenon.Seconds() / its.Seconds()
	r.addTarget(ratio <= target, work, duration(tenon), baseline, duration(its), times(ratio), fmt.Sprintf("≤ %g×", target))
}

func (r *results) tables() string {
	var out strings.Builder
	table := func(title, head string, rows []string) {
		if len(rows) > 0 {
			fmt.Fprintf(&out, "\n### %s\n\n%s\n%s", title, head, strings.Join(rows, ""))
		}
	}
	table("Targets", "| work | Tenon | against | its figure | ratio | target | |\n|---|--:|---|--:|--:|--:|---|", r.targets)

	var ranked []string
	for _, s := range slices.SortedFunc(slices.Values(r.surveyed), func(a, b surveyed) int { return cmp.Compare(b.distance(), a.distance()) }) {
		if len(ranked) < mostRanked && s.floor > 0 {
			ranked = append(ranked, row(s.work, thousands(s.sizes[1])+" "+s.unit, duration(s.times[1]), duration(s.floor), times(s.distance())))
		}
	}
	table("Furthest from the floor", "| work | input | time | floor | ratio |\n|---|---|--:|--:|--:|", ranked)

	for _, section := range [][2]string{
		{"shapes", "Checking content of every shape"}, {"commands", "Commands"}, {"api", "The Go API"},
		{"lsp", "The language server"}, {"http", "HTTP"}, {"browser", "The studio and the player"},
	} {
		var rows []string
		for _, s := range r.surveyed {
			if s.section == section[0] {
				rows = append(rows, s.String())
			}
		}
		table(section[1], "| work | small, usual | small | usual | ten times | growth | memory | over floor |\n|---|---|--:|--:|--:|--:|--:|--:|", rows)
	}
	return out.String()
}

func (b *bench) publishResults() {
	between := regexp.MustCompile(`(?s)<!-- tables -->.*<!-- end -->`)
	write(b.source, page, between.ReplaceAllLiteralString(read(b.source, page), "<!-- tables -->\n"+b.tables()+"\n<!-- end -->"))
	write(b.source, chartFile, chart(b.headline))
}
