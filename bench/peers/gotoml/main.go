// Command gotoml checks the TOML files of a folder against a JSON Schema, as a Go team would without Tenon.
package main

import (
	"log"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

func main() {
	schema := jsonschema.NewCompiler().MustCompile(os.Args[1])
	entries, err := os.ReadDir(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	names := make(chan string)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for name := range names {
				if err := validate(schema, name); err != nil {
					log.Fatal(name, ": ", err)
				}
			}
		})
	}
	for _, entry := range entries {
		names <- filepath.Join(os.Args[2], entry.Name())
	}
	close(names)
	workers.Wait()
}

func validate(schema *jsonschema.Schema, name string) error {
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	var data any
	if err := toml.Unmarshal(text, &data); err != nil {
		return err
	}
	return schema.Validate(data)
}
