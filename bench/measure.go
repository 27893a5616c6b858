package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

type bench struct {
	runs int
	// source is this folder, work holds the inputs, and tenon is the binary.
	source, work, tenon string
}

// command is a process to time.
type command struct {
	dir  string
	args []string
	// exit is the exit code that it must have, or else it did not do the work.
	exit int
	// before, if set, runs ahead of each run and is not timed.
	before func()
}

func run(dir string, args ...string) command { return command{dir: dir, args: args} }

func (c command) failing() command {
	c.exit = 1
	return c
}

func (c command) once() time.Duration {
	if c.before != nil {
		c.before()
	}
	process := exec.Command(c.args[0], c.args[1:]...)
	process.Dir = c.dir
	start := time.Now()
	err := process.Run()
	took := time.Since(start)
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		log.Fatal(err)
	}
	if code := process.ProcessState.ExitCode(); code != c.exit {
		again := exec.Command(c.args[0], c.args[1:]...)
		again.Dir = c.dir
		output, _ := again.CombinedOutput()
		log.Fatalf("%s in %s exits with %d, not %d:\n%.2000s", strings.Join(c.args, " "), c.dir, code, c.exit, output)
	}
	return took
}

// time returns each command's median. They take turns, so that a busy moment falls on all alike.
func (b *bench) time(commands ...command) []time.Duration {
	samples := make([][]time.Duration, len(commands))
	for range 1 + b.runs {
		for i, c := range commands {
			samples[i] = append(samples[i], c.once())
		}
	}
	medians := make([]time.Duration, len(commands))
	for i, taken := range samples {
		medians[i] = slices.Sorted(slices.Values(taken[1:]))[b.runs/2]
	}
	return medians
}

// peakMemory returns a command's largest resident size in KiB. GNU time reads it,
// since the figure that Go gets for a child includes its parent's own memory.
func (b *bench) peakMemory(c command) float64 {
	file := filepath.Join(b.work, "peak")
	c.args = append([]string{"time", "--quiet", "--format=%M", "--output=" + file}, c.args...)
	c.once()
	return must(strconv.ParseFloat(strings.TrimSpace(string(must(os.ReadFile(file)))), 64))
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

// faster reports how many times faster Tenon is than a peer.
func faster(work string, tenon time.Duration, peer string, its time.Duration, target float64) {
	ratio := its.Seconds() / tenon.Seconds()
	row(work, milliseconds(tenon), peer, milliseconds(its), fmt.Sprintf("%.1f× faster", ratio), fmt.Sprintf("≥ %g×", target), ratio >= target)
}

// costs reports Tenon's time as a multiple of a baseline's.
func costs(work string, tenon time.Duration, baseline string, its time.Duration, target float64) {
	ratio := tenon.Seconds() / its.Seconds()
	row(work, milliseconds(tenon), baseline, milliseconds(its), fmt.Sprintf("%.2f×", ratio), fmt.Sprintf("≤ %g×", target), ratio <= target)
}

func row(work, tenon, against, its, ratio, target string, met bool) {
	verdict := "**missed**"
	if met {
		verdict = "met"
	}
	fmt.Printf("| %s | %s | %s | %s | %s | %s | %s |\n", work, tenon, against, its, ratio, target, verdict)
}

// build compiles a Go command of the module in dir, and returns the binary.
func (b *bench) build(dir, pkg string) string {
	binary := filepath.Join(b.work, "bin", filepath.Base(pkg))
	run(filepath.Join(b.source, dir), "env", "CGO_ENABLED=0", "go", "build", "-o", binary, pkg).once()
	return binary
}

// folder returns an empty folder for inputs.
func (b *bench) folder(name string) string {
	dir := filepath.Join(b.work, name)
	check(os.RemoveAll(dir))
	check(os.MkdirAll(dir, 0o777))
	return dir
}

func write(dir, name, text string) {
	name = filepath.Join(dir, name)
	check(os.MkdirAll(filepath.Dir(name), 0o777))
	check(os.WriteFile(name, []byte(text), 0o666))
}

// ajv returns the command that checks the files of a folder with Node and Ajv.
func (b *bench) ajv(dir, schema, folder string) command {
	peers := filepath.Join(b.source, "peers")
	if _, err := os.Stat(filepath.Join(peers, "node_modules")); err != nil {
		run(peers, "npm", "ci", "--ignore-scripts").once()
	}
	return run(dir, "node", filepath.Join(peers, "ajv.mjs"), filepath.Join(peers, schema), folder)
}

// proveCheckers spoils one file for a moment, and demands that every command notices.
func proveCheckers(dir, name, good, bad string, commands ...command) {
	text := string(must(os.ReadFile(filepath.Join(dir, name))))
	write(dir, name, strings.Replace(text, good, bad, 1))
	for _, c := range commands {
		c.failing().once()
	}
	write(dir, name, text)
}
