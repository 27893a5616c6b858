package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// folder returns an empty folder for the current workload's inputs.
func (b *bench) folder(name ...any) string {
	dir := filepath.Join(b.work, b.inputs, fmt.Sprint(name...))
	check(os.RemoveAll(dir))
	check(os.MkdirAll(dir, 0o777))
	return dir
}

// example returns a copy of one of the repository's examples.
func (b *bench) example(name string) string {
	dir := b.folder(filepath.Base(name))
	check(os.CopyFS(dir, os.DirFS(filepath.Join(b.source, "examples", name))))
	return dir
}

func read(dir, name string) string { return string(must(os.ReadFile(filepath.Join(dir, name)))) }

func write(dir, name, text string) {
	name = filepath.Join(dir, name)
	check(os.MkdirAll(filepath.Dir(name), 0o777))
	check(os.WriteFile(name, []byte(text), 0o666))
}

// restorer returns a function that gives the files that match a pattern the text that they have now.
func restorer(dir, pattern string) func() {
	texts := map[string]string{}
	for _, name := range must(filepath.Glob(filepath.Join(dir, pattern))) {
		texts[name] = read("", name)
	}
	return func() {
		for name, text := range texts {
			write("", name, text)
		}
	}
}

func remover(dir, name string) func() {
	return func() { check(os.RemoveAll(filepath.Join(dir, name))) }
}

// repeated joins count copies of a text, in which # stands for the copy's number and ^ for the next one's, which for the last is 0.
func repeated(count int, text, separator string) string {
	copies := make([]string, count)
	for i := range copies {
		copies[i] = numbered(text, i, count)
	}
	return strings.Join(copies, separator)
}

func numbered(text string, i, count int) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "#", fmt.Sprint(i)), "^", fmt.Sprint((i+1)%count))
}

// writeEach writes count files, whose names and texts are numbered as in repeated.
func writeEach(dir string, count int, name, text string) {
	for i := range count {
		write(dir, numbered(name, i, count), numbered(text, i, count))
	}
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

// proveCheckers spoils one file for a moment, and demands that every command notices.
func proveCheckers(dir, name, good, bad string, commands ...command) {
	defer restorer(dir, name)()
	write(dir, name, strings.Replace(read(dir, name), good, bad, 1))
	for _, c := range commands {
		c.failing().once()
	}
}
