package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tenon/tenon/internal/conformance"
)

func save(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestNeovimGetsAFindingAppliesItsFixAndCompletesAField(t *testing.T) {
	conformance.Need(t, "nvim")
	dir := t.TempDir()
	scene := filepath.Join(dir, "hall.scene.toml")
	save(t, scene, "[entities.gate]\ndoor.\"style\" = \"hindged\" # 門\n")
	save(t, filepath.Join(dir, "drive.lua"), string(conformance.Read(t, "testdata/neovim.lua")))
	nvim := exec.CommandContext(t.Context(), "nvim", "--headless", "--clean", "-n", "-c", "luafile drive.lua")
	nvim.Dir, nvim.Env = dir, append(os.Environ(), "XDG_CACHE_HOME="+dir, "XDG_STATE_HOME="+dir)
	output, err := nvim.CombinedOutput()
	if err != nil || !strings.Contains(string(output), `1 15 "hindged" is not a valid door.style; did you mean "hinged"?`) {
		t.Fatalf("%v\n%s", err, output)
	}
	if got := string(conformance.Read(t, scene)); got != "[entities.gate]\ndoor.\"style\" = \"hinged\" # 門\ndoor.locked = true\n" {
		t.Errorf("the scene is now\n%s", got)
	}
}

func TestWatchCopesWithSavesByRenameNewFoldersAndBrokenSettings(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot interrupt another process")
	}
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	save(t, in("a.scene.toml"), "[scene]")
	watcher := exec.CommandContext(t.Context(), "tenon", "check", "--watch", "--format", "github")
	watcher.Dir = dir
	output, err := watcher.StdoutPipe()
	if err != nil || watcher.Start() != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(output)
	await := func(text string) {
		for lines.Scan() && !strings.Contains(lines.Text(), text) {
			t.Log(lines.Text())
		}
	}
	await("checked 1 file: no problems")
	for _, name := range []string{"first", "second"} {
		save(t, in(".a.tmp"), "entities.a.parent = '"+name+"'")
		if err := os.Rename(in(".a.tmp"), in("a.scene.toml")); err != nil {
			t.Fatal(err)
		}
		await(name)
	}
	save(t, in("new/deeper/b.scene.toml"), "entities.b.lamp = {}")
	await("checked 2 files: 2 errors")
	save(t, in("tenon.toml"), "[project")
	await("file=tenon.toml")
	save(t, in("tenon.toml"), "")
	save(t, in("schemas/components/a.toml"), "[component.lamp]")
	await("checked 3 files: 1 error")
	if err := watcher.Process.Signal(os.Interrupt); err != nil || watcher.Wait() != nil {
		t.Errorf("it did not stop cleanly: %v", err)
	}
}
