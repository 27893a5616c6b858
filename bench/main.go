// Command bench generates inputs, times Tenon on them through each of its interfaces, and prints Markdown tables.
// Run it from the repository's root:
//
//	go run ./bench [WORKLOAD...]
//
// A workload is named by any start of its name, as in "targets" or "shapes/lua".
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// workload is a set of measurements on inputs of its own.
type workload struct {
	name string
	run  func(*bench)
}

func workloads() []workload {
	return slices.Concat([]workload{
		{"targets/scenes", scenes},
		{"targets/start", startUp},
		{"targets/scaling", scaling},
		{"targets/authoring", authoring},
		{"targets/evolution", evolution},
		{"targets/editor", keystrokes},
		{"targets/vfx", effects},
		{"targets/data", items},
		{"targets/lua", definitions},
		{"targets/packages", packages},
		{"targets/games", gameUpdate},
		{"targets/library", libraryTargets},
		{"targets/studio", studioTargets},
	}, shapes(), commands(), []workload{
		{"api", api},
		{"lsp", languageRequests},
		{"http", routes},
		{"browser/studio", studio},
		{"browser/player", player},
	})
}

type bench struct {
	runs int
	// rows picks the rows of a survey.
	rows *regexp.Regexp
	// source is the repository, work holds the inputs, and tenon is the binary.
	source, work, tenon string
	// inputs is the current workload's folder in work, and stops end its servers.
	inputs string
	stops  []func()
	// keep leaves each workload's inputs.
	keep bool
	// used are the commands that have been timed.
	used []string
	// emptyStart is the time of a Go program that does nothing.
	emptyStart time.Duration
	results
}

func main() {
	log.SetFlags(0)
	runs := flag.Int("runs", 5, "how often each thing is timed, at least; the median counts")
	rows := flag.String("rows", "", "a `regexp` for the rows to time, outside the targets")
	keep := flag.String("keep", "", "a `folder` to generate the inputs in, and leave them")
	binary := flag.String("tenon", "", "the `binary` to time, in place of a fresh build")
	publish := flag.Bool("write", false, "put the tables into "+page+", and draw "+chartFile)
	profiling := flag.Bool("profile", false, "time nothing, and write "+profileFile)
	flag.Parse()
	whole := flag.NArg() == 0 && *rows == ""
	if *publish && !whole {
		log.Fatal("-write needs every workload and row")
	}
	b := &bench{runs: *runs, rows: regexp.MustCompile(*rows), source: must(filepath.Abs(".")), work: *keep, keep: *keep != "", tenon: *binary}
	if !b.keep {
		b.work = must(os.MkdirTemp("", "tenon-bench"))
		defer os.RemoveAll(b.work)
	}
	check(os.MkdirAll(b.work, 0o777))
	check(os.Setenv("TENON_CACHE_DIR", filepath.Join(b.work, "cache")))
	check(os.Setenv("TENON_CONFIG_DIR", filepath.Join(b.work, "config")))
	if *profiling {
		b.run(workload{"profile", profile})
		return
	}
	if b.tenon == "" {
		b.tenon = b.build(".", "./cmd/tenon")
	}
	run(b.work, b.tenon, "setup").once()
	for _, w := range workloads() {
		if flag.NArg() == 0 || slices.ContainsFunc(flag.Args(), func(start string) bool { return strings.HasPrefix(w.name, start) }) {
			b.run(w)
		}
	}
	fmt.Print(b.tables())
	if whole {
		b.demandEveryCommand()
	}
	if *publish {
		b.publishResults()
	}
}

func (b *bench) run(w workload) {
	b.section, _, _ = strings.Cut(w.name, "/")
	b.inputs, b.stops = strings.ReplaceAll(w.name, "/", "-"), nil
	check(os.RemoveAll(filepath.Join(b.work, b.inputs)))
	defer func() {
		for _, stop := range b.stops {
			stop()
		}
		if !b.keep {
			check(os.RemoveAll(filepath.Join(b.work, b.inputs)))
		}
	}()
	w.run(b)
}

// stopLater ends a process with the current workload.
func (b *bench) stopLater(stop func()) { b.stops = append(b.stops, stop) }

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}
