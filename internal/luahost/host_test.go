package luahost_test

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/link"
	"github.com/tenon/tenon/internal/luahost"
)

// files maps names to texts.
type files map[string]string

func (f files) fs() fs.FS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

type outcome struct {
	*luahost.Host
	t       *testing.T
	found   diag.List
	printed string
}

func runWith(t *testing.T, options luahost.Options) outcome {
	t.Helper()
	var printed strings.Builder
	if options.Output = &printed; options.Root == "" {
		options.Root = "."
	}
	host, err := luahost.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	host.Link(new(link.Records), func(string) bool { return false })
	return outcome{host, t, host.Findings().Sorted(), printed.String()}
}

// runPack runs every file on the PalForge preset.
func runPack(t *testing.T, pack files) outcome {
	t.Helper()
	return runWith(t, luahost.Options{FS: pack.fs(), Files: slices.Sorted(maps.Keys(pack)), Preset: "palforge"})
}

func runPalForge(t *testing.T, program string) outcome {
	t.Helper()
	return runPack(t, files{"a.lua": program})
}

// runPlain runs a program with no preset. Its first line is line 2, after the one that gives it schema.
func runPlain(t *testing.T, program string) outcome {
	t.Helper()
	return runWith(t, luahost.Options{FS: files{"a.lua": "local schema = require('tenon.schema')\n" + program}.fs(), Files: []string{"a.lua"}})
}

func (o outcome) expectEach(describe func(diag.Diagnostic) string, want []string) outcome {
	o.t.Helper()
	var got []string
	for _, d := range o.found {
		got = append(got, describe(d))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		o.t.Errorf("(-want +got):\n%s\n%v", diff, o.found)
	}
	return o
}

// finds expects each finding as "file:line:column code", with any hint after it.
func (o outcome) finds(want ...string) outcome {
	o.t.Helper()
	return o.expectEach(func(d diag.Diagnostic) string {
		return strings.TrimSpace(fmt.Sprintf("%s %s %s", d.Location, d.Code, d.Hint))
	}, want)
}

func (o outcome) says(want ...string) outcome {
	o.t.Helper()
	return o.expectEach(func(d diag.Diagnostic) string { return d.Message }, want)
}

func (o outcome) prints(lines ...string) outcome {
	o.t.Helper()
	if diff := cmp.Diff(strings.Join(append(lines, ""), "\n"), o.printed); diff != "" {
		o.t.Errorf("printed (-want +got):\n%s\n%v", diff, o.found)
	}
	return o
}
