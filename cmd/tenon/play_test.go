package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tenon/tenon/internal/chromium"
)

// startPlay serves a name in a copy of the examples. It returns the page, a function that saves
// a file with one text in place of another, and one that waits for the command to print a text.
func startPlay(t *testing.T, name string) (page *chromium.Page, save func(file, old, replacement string), awaitLine func(string) string) {
	t.Helper()
	page, dir := chromium.Start(t, 960, 540), t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.CopyFS(dir, os.DirFS("../../examples")))
	command := exec.CommandContext(t.Context(), "tenon", "play", name, "--port", "0")
	output, err := command.StdoutPipe()
	command.Dir, command.Stderr = dir, command.Stdout
	must(err)
	must(command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // It has been killed.
	lines := bufio.NewScanner(output)
	awaitLine = func(text string) string {
		for lines.Scan() {
			if t.Log(lines.Text()); strings.Contains(lines.Text(), text) {
				return lines.Text()
			}
		}
		t.Fatalf("tenon play ended without printing %q", text)
		return ""
	}
	page.Open(regexp.MustCompile(`http://\S+`).FindString(awaitLine("playing")))
	return page, func(file, old, replacement string) {
		text, err := os.ReadFile(filepath.Join(dir, file))
		must(err)
		must(os.WriteFile(filepath.Join(dir, "saving"), []byte(strings.Replace(string(text), old, replacement, 1)), 0o666))
		must(os.Rename(filepath.Join(dir, "saving"), filepath.Join(dir, file)))
	}, awaitLine
}

func TestAGameReloadsWhenItIsSavedAndShowsItsErrors(t *testing.T) {
	page, save, _ := startPlay(t, "vault")
	page.Await(`tenon.frame > 0 && tenon.object("tagline").text.startsWith("Five")`)
	save("vault/vault.game.json", `"alias": "night"`, `"alias": "<b>"`)
	page.Await(`document.querySelector("pre").textContent.includes('"<b>" is not an alias')`)
	save("vault/vault.game.json", `Five coins`, `Six coins`)
	save("vault/vault.game.json", `"alias": "<b>"`, `"alias": "night"`)
	page.Await(`tenon.object("tagline").text.startsWith("Six")`)
}

func TestAComponentReloadsAndItsScriptErrorsReachTheTerminal(t *testing.T) {
	page, save, awaitLine := startPlay(t, "components/score-label")
	page.Await(`tenon.frame > 0`)
	save("components/score-label/score.ts", `show(0));`, `show(0)); show(77);`)
	page.Await(`tenon.object("total", "score").text === "77"`)
	page.Eval(`tenon.emit("score:add")`)
	awaitLine("score.ts:11:")
}
