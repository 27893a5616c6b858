package toolchain

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-json-experiment/json"

	"github.com/tenon/tenon/web"
)

// keptBundle is a bundle in the cache folder.
type keptBundle struct {
	Identity string
	Files    []api.OutputFile
	Metafile string
}

// remembered returns the bundle in a file if it was made in the same way, or else builds it and leaves it there.
// A cache that cannot be read or written only costs time.
func remembered(file string, options api.BuildOptions) api.BuildResult {
	wanted, err := identity(options)
	if err != nil {
		return api.Build(options)
	}
	var kept keptBundle
	if text, err := os.ReadFile(file); err == nil && json.Unmarshal(text, &kept) == nil && kept.Identity == wanted {
		return api.BuildResult{OutputFiles: kept.Files, Metafile: kept.Metafile}
	}
	result := api.Build(options)
	if len(result.Errors) == 0 {
		_ = keptBundle{wanted, result.OutputFiles, result.Metafile}.save(file)
	}
	return result
}

// identity digests the sources and the options, with the versions of all that the program is built from, the bundler among them.
func identity(options api.BuildOptions) (string, error) {
	digest := sha256.New()
	info, _ := debug.ReadBuildInfo()
	options.Plugins = nil // They would print as addresses.
	fmt.Fprint(digest, info, options)
	err := fs.WalkDir(web.Sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := web.Sources.ReadFile(name)
		fmt.Fprintf(digest, "%s %d %s", name, len(text), text)
		return err
	})
	return fmt.Sprintf("%x", digest.Sum(nil)), err
}

func (b keptBundle) save(file string) error {
	staged, err := os.CreateTemp(filepath.Dir(file), "bundle-*.partial")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	if err := errors.Join(json.MarshalWrite(staged, b), staged.Close()); err != nil {
		return err
	}
	return os.Rename(staged.Name(), file)
}
