package main

import (
	"bufio"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// command is a whole process to time. What it prints is dropped.
type command struct {
	dir   string
	args  []string
	env   []string
	input string
	// exit is the exit code that it must have, or else it did not do the work.
	exit int
	// before, if set, runs ahead of each run and is not timed.
	before func()
}

func run(dir string, args ...string) command { return command{dir: dir, args: args} }

// cli returns a command of Tenon's.
func (b *bench) cli(dir string, args ...string) command {
	b.used = append(b.used, strings.Join(args, " "))
	return run(dir, append([]string{b.tenon}, args...)...)
}

func (c command) failing() command {
	c.exit = 1
	return c
}

func (c command) after(before func()) command {
	c.before = before
	return c
}

func (c command) process() *exec.Cmd {
	process := exec.Command(c.args[0], c.args[1:]...)
	process.Dir, process.Env = c.dir, append(os.Environ(), c.env...)
	if c.input != "" {
		process.Stdin = strings.NewReader(c.input)
	}
	return process
}

func (c command) once() time.Duration {
	if c.before != nil {
		c.before()
	}
	process, start := c.process(), time.Now()
	err := process.Run()
	took := time.Since(start)
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		check(err)
	}
	if code := process.ProcessState.ExitCode(); code != c.exit {
		output, _ := c.process().CombinedOutput()
		log.Panicf("%.300s in %s exits with %d, not %d:\n%.2000s", strings.Join(c.args, " "), c.dir, code, c.exit, output)
	}
	return took
}

func (c command) output() string { return strings.TrimSpace(string(must(c.process().Output()))) }

// peakMiB asks GNU time, since the figure that Go gets for a child includes its parent's own memory.
func (c command) peakMiB() float64 {
	file := must(os.CreateTemp("", "tenon-peak"))
	defer os.Remove(file.Name())
	check(file.Close())
	if c.before != nil {
		c.before()
	}
	c.before, c.args = nil, append([]string{"time", "--quiet", "--format=%M", "--output=" + file.Name()}, c.args...)
	c.once()
	return must(strconv.ParseFloat(strings.TrimSpace(read("", file.Name())), 64)) / 1024
}

func (b *bench) timeCommands(commands []command) []time.Duration {
	trials := make([]trial, len(commands))
	for i, c := range commands {
		trials[i] = c
	}
	return b.time(trials...)
}

// daemon is a process that runs until it is stopped.
type daemon struct {
	process *exec.Cmd
	printed *bufio.Reader
}

func (c command) start() daemon {
	d := daemon{process: c.process()}
	d.printed = bufio.NewReader(must(d.process.StdoutPipe()))
	check(d.process.Start())
	return d
}

// await returns the next line that holds a text.
func (d daemon) await(text string) string {
	for {
		if line := must(d.printed.ReadString('\n')); strings.Contains(line, text) {
			return line
		}
	}
}

// url returns the next URL that the process prints.
func (d daemon) url() string {
	_, rest, _ := strings.Cut(d.await("http://"), "http://")
	return "http://" + strings.Fields(rest)[0]
}

func (d daemon) pid() int { return d.process.Process.Pid }

func (d daemon) stop() {
	check(d.process.Process.Kill())
	_ = d.process.Wait() // It reports the kill.
}

// serving returns the start of a server, until it prints its URL.
func (c command) serving() trial {
	return measurement(func() (time.Duration, float64) {
		start := time.Now()
		d := c.start()
		defer d.stop()
		d.url()
		return time.Since(start), peakOf(d.pid())
	})
}

// watching returns the time from saving a file to a watcher's verdict.
func (c command) watching(file string) trial {
	return measurement(func() (time.Duration, float64) {
		d, text := c.start(), read("", file)
		defer d.stop()
		d.await("checked")
		start := time.Now()
		write("", file, text)
		d.await("checked")
		return time.Since(start), peakOf(d.pid())
	})
}

// build compiles a Go command of the module in dir, and returns the binary.
func (b *bench) build(dir, pkg string) string {
	binary := filepath.Join(b.work, "bin", filepath.Base(pkg))
	run(filepath.Join(b.source, dir), "env", "CGO_ENABLED=0", "go", "build", "-trimpath", "-o", binary, pkg).once()
	return binary
}

func (b *bench) peer(name string) string { return b.build("bench/peers", "./"+name) }
