// Command profiled is tenon, and leaves a CPU profile of each run in the folder that TENON_PROFILES names.
package main

import (
	"log"
	"os"
	"runtime/pprof"

	"github.com/tenon/tenon/internal/cli"
)

func main() {
	file, err := os.CreateTemp(os.Getenv("TENON_PROFILES"), "*.prof")
	if err == nil {
		err = pprof.StartCPUProfile(file)
	}
	if err != nil {
		log.Fatal(err)
	}
	code := cli.Main()
	pprof.StopCPUProfile()
	os.Exit(code)
}
