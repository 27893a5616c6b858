package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The manual's examples are run. A page is read from the top, in an empty folder:
//
//   - a code block right after a line that ends in `some/file.ext`: is saved as that file;
//   - a console block's "$ " lines are run, and must print what follows them, where "..." is any lines;
//   - <!-- example --> begins again in an empty folder, and <!-- example: DIR --> in a copy of the repository's DIR.
var (
	exampleStep = regexp.MustCompile("(?ms)^<!-- example(?:: (\\S+))? -->$|(?:`([\\w./-]+\\.\\w+)`:\n\n)?^```(\\w*)\n(.*?)^```$")
	shownCode   = regexp.MustCompile(`(?m)^(?:error|warning|info)\[([a-z-]+)\]`)
	goCode      = regexp.MustCompile(`Code = "([a-z-]+)"`)
)

func readAll(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range patterns {
		names, _ := filepath.Glob(filepath.Join("../..", pattern))
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			texts[name] = string(text)
		}
	}
	return texts
}

func TestTheManualsExamplesPrintWhatTheyShow(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need a POSIX shell")
	}
	for name, page := range manual(t) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			if updated := runPage(t, page); updated != page {
				if err := os.WriteFile(name, []byte(updated), 0o666); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// runPage returns the page as it is, or with its output rewritten if UPDATE is set.
func runPage(t *testing.T, page string) string {
	dir := t.TempDir()
	return exampleStep.ReplaceAllStringFunc(page, func(text string) string {
		step := exampleStep.FindStringSubmatch(text)
		var err error
		switch copied, file, language, body := step[1], step[2], step[3], step[4]; {
		case strings.HasPrefix(text, "<!--"):
			if dir = t.TempDir(); copied != "" {
				err = os.CopyFS(dir, os.DirFS(filepath.Join("../..", copied)))
			}
		case language == "console":
			text = strings.Replace(text, body, runConsole(t, dir, body), 1)
		case file != "":
			if err = os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o777); err == nil {
				err = os.WriteFile(filepath.Join(dir, file), []byte(body), 0o666)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		return text
	})
}

func runConsole(t *testing.T, dir, block string) (updated string) {
	for _, exchange := range strings.Split("\n"+strings.TrimSuffix(block, "\n"), "\n$ ")[1:] {
		command, shown, _ := strings.Cut(exchange+"\n", "\n")
		shell := exec.Command("sh", "-c", command)
		// The examples must not reach a library that the developer is signed in to.
		shell.Dir, shell.Env = dir, append(os.Environ(), "TENON_CONFIG_DIR="+t.TempDir())
		printed, _ := shell.CombinedOutput() // Many examples are of errors.
		pattern := strings.ReplaceAll("\n"+regexp.QuoteMeta(shown), "\n\\.\\.\\.\n", "\n(?:.*\n)*")
		if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString("\n" + string(printed)) {
			if os.Getenv("UPDATE") == "" || strings.Contains("\n"+shown, "\n...\n") {
				t.Errorf("$ %s\nprints:\n%s\nbut the page shows:\n%s", command, printed, shown)
			} else {
				shown = string(printed)
			}
		}
		updated += "$ " + command + "\n" + shown
	}
	return updated
}

func TestEveryCodeHasAnExampleInTheManual(t *testing.T) {
	shown := map[string]bool{}
	for _, page := range readAll(t, "docs/*.md") {
		for _, step := range exampleStep.FindAllStringSubmatch(page, -1) {
			for _, match := range shownCode.FindAllStringSubmatch(step[4], -1) {
				shown[match[1]] = shown[match[1]] || step[3] == "console"
			}
		}
	}
	codes := 0
	for _, source := range readAll(t, "diag/*.go") {
		for _, match := range goCode.FindAllStringSubmatch(source, -1) {
			if codes++; !shown[match[1]] {
				t.Errorf("no example in docs/ gives the code %s", match[1])
			}
		}
	}
	if codes == 0 {
		t.Error("found no codes in diag/")
	}
}
