// Command quickjs evaluates a file in a bare QuickJS VM, and calls its frame function so many times.
package main

import (
	"log"
	"os"
	"strconv"

	"modernc.org/quickjs"
)

func main() {
	vm := must(quickjs.NewVM())
	must(vm.Eval(string(must(os.ReadFile(os.Args[1]))), quickjs.EvalGlobal))
	for range must(strconv.Atoi(os.Args[2])) {
		must(vm.Call("frame", 1000.0/60))
	}
}

func must[T any](result T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return result
}
