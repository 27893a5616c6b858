package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"testing"

	"github.com/tenon/tenon/internal/chromium"
)

func TestTheDemoSignsInToTheExamplesAndLeavesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be interrupted on Windows")
	}
	page, dir := chromium.Start(t, 1280, 800), t.TempDir()
	command := exec.CommandContext(t.Context(), "tenon", "serve", "--demo", "--listen", "127.0.0.1:0")
	command.Env, command.Stderr = append(os.Environ(), "TMPDIR="+dir), t.Output()
	output, err := command.StdoutPipe()
	if err = errors.Join(err, command.Start()); err != nil {
		t.Fatal(err)
	}
	link := ""
	for lines := bufio.NewScanner(output); link == "" && lines.Scan(); {
		link = regexp.MustCompile(`http://\S+#code=\S+`).FindString(lines.Text())
	}
	page.Open(link)
	for _, text := range []string{"Moonlit Vault", "vault", "goldCoin_3"} {
		found := `[...document.querySelectorAll("a, .tree .clip")].find((e) => e.innerText === "` + text + `")`
		page.Await(found)
		page.Eval(found + ".click()")
	}
	page.Await(`document.querySelectorAll(".thumbnail.drawn").length === 3 && document.querySelector("[aria-label=Halo]")`)
	page.Screenshot() // This is docs/studio.png.
	if complaints := page.Complaints(); len(complaints) > 0 {
		t.Errorf("the console has %q", complaints)
	}
	if err := errors.Join(command.Process.Signal(os.Interrupt), command.Wait()); err != nil {
		t.Fatal(err)
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("the demo left %v (%v)", left, err)
	}
}
