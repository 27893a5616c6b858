package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan    = regexp.MustCompile("`([^`]+)`")
	linkTarget  = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
	goExample   = regexp.MustCompile(`(?ms)^func Example.*?^}$`)
	commandLine = regexp.MustCompile(`(?m)(?:^|[^\w/.-])tenon ([a-z][a-z-]*)( [a-z][a-z-]*)?([^|#&\n]*)`)
	longFlag    = regexp.MustCompile(` --[a-z-]+`)
)

func manual(t *testing.T) map[string]string { return readAll(t, "*.md", "docs/*.md") }

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for name, page := range pages {
		for _, link := range linkTarget.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose(page), ""), -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := name
			if file != "" {
				target = filepath.Join(filepath.Dir(name), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", name, link[1], err)
			} else if anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s links to %s, which has no such heading", name, link[1])
			}
		}
	}
}

func prose(page string) string { return codeBlock.ReplaceAllString(page, "") }

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page string) (names []string) {
	for _, title := range heading.FindAllStringSubmatch(prose(page), -1) {
		names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
	}
	return names
}

// A Go block is lines of an Example function that go test runs, in their order, perhaps without its error handling.
func TestTheManualsGoComesFromExamples(t *testing.T) {
	var examples []string
	for _, source := range readAll(t, "*_test.go", "*/*_test.go") {
		examples = append(examples, goExample.FindAllString(source, -1)...)
	}
	for name, page := range manual(t) {
		for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
			isSource := func(example string) bool {
				return strings.Contains(example, "// Output:") && hasLines(example, block[2])
			}
			if block[1] == "go" && !slices.ContainsFunc(examples, isSource) {
				t.Errorf("no Example function has these lines of %s:\n%s", name, block[2])
			}
		}
	}
}

func hasLines(text, excerpt string) (found bool) {
	for line := range strings.Lines(excerpt) {
		if _, text, found = strings.Cut(text, strings.TrimLeft(line, "\t")); !found {
			break
		}
	}
	return found
}

// This covers what a console block cannot run: servers, recipes for CI, and commands within a sentence.
func TestTheManualsCommandsAndFlagsExist(t *testing.T) {
	helps := map[string]string{}
	for name, page := range manual(t) {
		for _, use := range commandLine.FindAllStringSubmatch(codeNotRun(page), -1) {
			command := use[1] + use[2]
			if helps[command] == "" {
				help, err := exec.Command("tenon", append(strings.Fields(command), "--help")...).CombinedOutput()
				if helps[command] = string(help); err != nil {
					t.Errorf("%s: tenon %s: %s", name, command, help)
				}
			}
			for _, flag := range longFlag.FindAllString(use[3], -1) {
				if !strings.Contains(helps[command], flag+" ") {
					t.Errorf("%s: tenon %s has no flag%s", name, command, flag)
				}
			}
		}
	}
	if len(helps) == 0 {
		t.Error("found no commands")
	}
}

func codeNotRun(page string) (code string) {
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		if slices.Contains([]string{"sh", "yaml", "ini"}, block[1]) {
			code += block[2]
		}
	}
	for _, span := range codeSpan.FindAllStringSubmatch(prose(page), -1) {
		code += span[1] + "\n"
	}
	return code
}
