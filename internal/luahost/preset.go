package luahost

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/lua"
	"github.com/tenon/tenon/value"
)

// Each preset is a folder of files, which run in the order of their names.
//
//go:embed presets
var presets embed.FS

// Presets returns the names of the presets.
func Presets() (names []string) {
	folders, _ := presets.ReadDir("presets") // It is embedded, so it is there.
	for _, folder := range folders {
		names = append(names, folder.Name())
	}
	return names
}

// parsePreset leaves its sources without names, which keeps findings out of them.
func parsePreset(name string) (chunks []*lua.Chunk, err error) {
	if name == "" {
		return nil, nil
	}
	if !slices.Contains(Presets(), name) {
		return nil, fmt.Errorf("there is no preset %s; the presets are: %s", value.Quote(name), strings.Join(Presets(), ", "))
	}
	files, err := fs.Glob(presets, path.Join("presets", name, "*.lua"))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		text, err := presets.ReadFile(file)
		if err != nil {
			return nil, err
		}
		chunk, found := lua.Parse(&diag.Source{Text: text})
		if chunk == nil {
			return nil, fmt.Errorf("%s: %s", file, found[0].Message)
		}
		chunks = append(chunks, chunk)
	}
	return chunks, nil
}

// declaresConstructor reports whether a preset has a spec named for a constructor, without running it.
func declaresConstructor(preset, name string) bool {
	chunks, _ := parsePreset(preset)
	return slices.ContainsFunc(chunks, func(chunk *lua.Chunk) bool {
		return strings.Contains(string(chunk.Source.Text), `"`+name+`.Spec"`)
	})
}
