// Command bench generates inputs, times whole processes of Tenon and its peers
// on them, and prints the ratios as a Markdown table.
//
//	go run . [WORKLOAD...]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
)

// workload is a set of comparisons on inputs of its own.
type workload struct {
	name string
	run  func(*bench)
}

func workloads() []workload {
	return []workload{
		{"scenes", scenes},
		{"scaling", scaling},
		{"authoring", authoring},
		{"evolution", evolution},
		{"editor", keystrokes},
		{"vfx", effects},
		{"data", items},
		{"lua", definitions},
		{"packages", packages},
		{"games", games},
		{"library", library},
		{"studio", studio},
	}
}

func main() {
	log.SetFlags(0)
	runs := flag.Int("runs", 9, "how often each command is timed; the median counts")
	keep := flag.String("keep", "", "a `folder` to generate the inputs in, and leave them")
	flag.Parse()
	b := &bench{runs: *runs, source: must(filepath.Abs(".")), work: *keep}
	if b.work == "" {
		b.work = must(os.MkdirTemp("", "tenon-bench"))
		defer os.RemoveAll(b.work)
	}
	b.tenon = b.build("..", "./cmd/tenon")
	fmt.Println("| work | Tenon | against | its time | ratio | target | |\n|---|--:|---|--:|--:|--:|---|")
	for _, w := range workloads() {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), w.name) {
			w.run(b)
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}
