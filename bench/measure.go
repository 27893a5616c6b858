package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"time"
)

const (
	// Quick work is repeated until it has taken leastTime, since one short sample is mostly noise.
	leastTime  = 400 * time.Millisecond
	mostRounds = 100
)

// trial is one piece of work on one input.
type trial interface {
	// once does the work, and returns the time that counts.
	once() time.Duration
	// peakMiB does the work, and returns the largest resident size of the process that did it.
	peakMiB() float64
}

// time returns each trial's median. They take turns, so that a busy moment falls on all alike, and the first round is dropped.
func (b *bench) time(trials ...trial) []time.Duration {
	for _, t := range trials {
		t.once()
	}
	samples := make([][]time.Duration, len(trials))
	for round, start := 0, time.Now(); round < b.runs || (round < mostRounds && time.Since(start) < leastTime); round++ {
		for i, t := range trials {
			samples[i] = append(samples[i], t.once())
		}
	}
	medians := make([]time.Duration, len(trials))
	for i, taken := range samples {
		medians[i] = slices.Sorted(slices.Values(taken))[len(taken)/2]
	}
	return medians
}

// measurement is a trial that takes its own time and memory.
type measurement func() (took time.Duration, peakMiB float64)

func (m measurement) once() time.Duration {
	took, _ := m()
	return took
}

func (m measurement) peakMiB() float64 {
	_, peak := m()
	return peak
}

// call is work that a running process does: a server, or this one.
type call struct {
	// pid is 0 for this process.
	pid int
	// before, if set, runs ahead of each call and is not timed.
	before, do func()
}

func (c call) once() time.Duration {
	if c.before != nil {
		c.before()
	}
	start := time.Now()
	c.do()
	return time.Since(start)
}

func (c call) peakMiB() float64 {
	if c.pid == 0 {
		c.pid = os.Getpid()
		debug.FreeOSMemory()
	}
	forgetPeak(c.pid)
	c.once()
	return peakOf(c.pid)
}

// forgetPeak makes a process's peak its present size, so that its past hides nothing.
func forgetPeak(pid int) {
	check(os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", pid), []byte("5"), 0))
}

func peakOf(pid int) float64 {
	kiB := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(read("/proc", fmt.Sprint(pid, "/status")))[1]
	return must(strconv.ParseFloat(kiB, 64)) / 1024
}

// job is a row of a survey, at one size.
type job struct {
	name  string
	trial trial
	// floor, if set, returns the least time that any program would need.
	floor func() time.Duration
}

// survey times the same jobs on a small input, a usual one, and one of ten times that. unit says what the sizes count.
func (b *bench) survey(unit string, small, usual int, jobsAt func(size int) []job) {
	sizes := [...]int{small, usual, 10 * usual}
	smallJobs, usualJobs, largeJobs := jobsAt(sizes[0]), jobsAt(sizes[1]), jobsAt(sizes[2])
	for i, large := range largeJobs {
		if !b.rows.MatchString(large.name) {
			continue
		}
		row := surveyed{work: large.name, unit: unit, sizes: sizes, times: b.time(smallJobs[i].trial, usualJobs[i].trial, large.trial), peak: large.trial.peakMiB()}
		if floor := usualJobs[i].floor; floor != nil {
			row.floor = floor()
		}
		b.addSurveyed(row)
	}
}
