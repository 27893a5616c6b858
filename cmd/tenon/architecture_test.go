package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layersOfThePage returns the layers of docs/architecture.md from the top, each as its name and then its packages.
func layersOfThePage(t *testing.T) (layers [][]string) {
	_, table, _ := strings.Cut(readAll(t, "docs/architecture.md")["../../docs/architecture.md"], "| layer | package | owns |")
	table, _, _ = strings.Cut(table, "\n\n")
	for _, row := range regexp.MustCompile("(?m)^\\| ?(\\w*) \\| (`.*?`) \\|").FindAllStringSubmatch(table, -1) {
		if row[1] != "" {
			layers = append(layers, []string{row[1]})
		}
		layers[len(layers)-1] = append(layers[len(layers)-1], strings.Split(strings.ReplaceAll(row[2], "`", ""), ", ")...)
	}
	return layers
}

func TestTheArchitecturePageListsEveryPackageOnce(t *testing.T) {
	var listed, found []string
	for _, layer := range layersOfThePage(t) {
		listed = append(listed, layer[1:]...)
	}
	err := fs.WalkDir(os.DirFS("../.."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err == nil && entry.IsDir() && name != "." && (name == "bench" || base == "testdata" || base == "node_modules" || base[0] == '.'):
			return fs.SkipDir
		case path.Ext(name) == ".go" && !slices.Contains(found, path.Dir(name)):
			found = append(found, path.Dir(name))
		}
		return err
	})
	slices.Sort(listed)
	if slices.Sort(found); err != nil || !slices.Equal(listed, found) {
		t.Errorf("the page lists\n%q\nbut the packages are\n%q (%v)", listed, found, err)
	}
}

func TestTheLintRulesHoldTheLayersOfTheArchitecturePage(t *testing.T) {
	config := readAll(t, ".golangci.yml")["../../.golangci.yml"]
	layers := layersOfThePage(t)
	rules := regexp.MustCompile(`(?s)below-(\w+):.*?&\w+ "!\$\{base-path\}/\{?(.*?)\}?\*\.go".*?deny:\n((?: +- pkg: \S+\n)+)`).FindAllStringSubmatch(strings.ReplaceAll(config, "\r", ""), -1)
	if len(rules) != len(layers)-1 {
		t.Fatalf("there are %d rules for %d layers, of which all but the lowest need one", len(rules), len(layers))
	}
	for i, rule := range rules {
		files, denied := []string{rule[1]}, []string{rule[1]}
		for folder := range strings.SplitSeq(rule[2], ",") {
			files = append(files, path.Clean(folder))
		}
		for _, match := range regexp.MustCompile(`/tenon/?(\S*)\$`).FindAllStringSubmatch(rule[3], -1) {
			denied = append(denied, path.Clean(match[1]))
		}
		if !slices.Equal(files, layers[i]) || !slices.Equal(denied, layers[i]) {
			t.Errorf("the page has the layer\n%q\nbut its rule names the files of\n%q\nand denies\n%q", layers[i], files, denied)
		}
	}
}
