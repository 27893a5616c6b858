package main

import (
	"fmt"
	"os"
	"path/filepath"
)

const profileFile = "cmd/tenon/default.pgo"

// profile writes what the compiler optimises the binary by. It runs inputs of its own, not quite those that are timed.
func profile(b *bench) {
	profiles := b.folder("profiles")
	check(os.Setenv("TENON_PROFILES", profiles))
	b.tenon = b.build(".", "./bench/profiled")
	for _, dir := range []string{b.sceneProject("scenes", 3000, 150, "entity"), b.itemProject(20_000), b.effectProject(20_000), b.luaProject(200, "", plainPair)} {
		for range b.runs {
			b.cli(dir, "check").once()
		}
		b.cli(dir, "export").once()
	}
	for _, s := range append(sceneShapes(), otherShapes()...) {
		checking := b.cli(b.project(5*s.usual, s.fill), "check", "--strict")
		if s.wrong {
			checking = checking.failing()
		}
		checking.once()
	}
	merge := append([]string{"go", "tool", "pprof", "-proto", "-output", profileFile}, must(filepath.Glob(filepath.Join(profiles, "*")))...)
	run(b.source, merge...).once()
	fmt.Println("wrote", profileFile)
}
