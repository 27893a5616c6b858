package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	packageTarget = 3
	benchCopies   = 1000
	benchFrames   = 300
)

const scriptedManifest = `{"name": "Bench", "root": {"type": "container", "id": "root", "children": [{"type": "text", "id": "label"}]}}`

// bareLoop gives each copy the least that its update needs: no checks, no isolation and no budget.
const bareLoop = `const copies = [];
for (let i = 0; i < %d; i++) {
  const objects = { label: { setAlpha(a) { this.alpha = a; }, setText(t) { this.text = t; }, setTransform(t) { Object.assign(this, t); } } };
  copies.push({ hooks: %s, ctx: { objects: (id) => objects[id] } });
}
function frame(dtMs) {
  for (let i = 0; i < copies.length; i++) copies[i].hooks.onUpdate(copies[i].ctx, dtMs);
}`

func packages(b *bench) {
	tools := b.folder("tools")
	check(os.Setenv("TENON_CACHE_DIR", tools))
	run(tools, b.tenon, "setup").once()
	compiler := must(filepath.Glob(filepath.Join(tools, "*", "node_modules", "@typescript", "*", "lib", "tsc")))[0]

	coin := b.folder("coin")
	check(os.CopyFS(coin, os.DirFS(filepath.Join(b.source, "..", "examples", "components", "coin"))))
	b.checkAgainstCompiler("check the example coin", coin, compiler)
	b.checkAgainstCompiler("check a package with a 90 KB script", b.scripted("large", largeDefinition()), compiler)

	bare := b.build(".", "./peers/quickjs")
	for _, update := range [][2]string{
		{"count", `this.ms += dtMs;`},
		{"fade", `this.ms += dtMs; ctx.objects("label").setAlpha(0.5 + Math.cos(this.ms / 300) / 2);`},
		{"move", `this.ms += dtMs; ctx.objects("label").setTransform({ position: { x: this.ms, y: 0 }, rotationDeg: this.ms / 10 });`},
		{"write", `this.ms += dtMs; ctx.objects("label").setText("t" + Math.floor(this.ms));`},
	} {
		b.frameAgainstBareLoop(update[0], "{ ms: 0, onUpdate(ctx, dtMs) { "+update[1]+" } }", bare)
	}
}

func (b *bench) scripted(name, definition string) string {
	dir := b.folder(name)
	write(dir, "component.json", scriptedManifest)
	write(dir, "script.ts", "import { defineComponent } from \"tenon/component-api\";\nexport default defineComponent("+definition+");\n")
	return dir
}

func largeDefinition() string {
	var body strings.Builder
	for i := 0; body.Len() < 90<<10; i++ {
		fmt.Fprintf(&body, "ctx.on(\"e%d\", (n: number) => { for (let i = 0; i < n; i++) ctx.objects(\"label\").setText(`${this.ms + i * %d}`); });\n", i, i)
	}
	return "{ ms: 0, onCreate(ctx) {\n" + body.String() + "} }"
}

// checkAgainstCompiler runs the native compiler itself, not npm's slower launcher, on the same types and settings.
func (b *bench) checkAgainstCompiler(work, dir, compiler string) {
	run(dir, b.tenon, "pack", "--types").once()
	times := b.time(run(dir, b.tenon, "check", "."), run(dir, compiler, "--project", "."))
	costs(work, times[0], "tsc alone", times[1], packageTarget)
}

// frameAgainstBareLoop takes a run of no frames from a run of many, which leaves out checking and starting.
func (b *bench) frameAgainstBareLoop(name, definition, bare string) {
	dir, peer := b.scripted(name, definition), b.folder(name+"-bare")
	write(peer, "loop.js", fmt.Sprintf(bareLoop, benchCopies, definition))
	var commands []command
	for _, frames := range []string{strconv.Itoa(benchFrames), "0"} {
		commands = append(commands,
			run(dir, b.tenon, "play", "--headless", "--copies", strconv.Itoa(benchCopies), "--frames", frames), run(peer, bare, "loop.js", frames))
	}
	times := b.time(commands...)
	work := fmt.Sprintf("%d frames of %d copies that %s", benchFrames, benchCopies, name)
	costs(work, times[0]-times[2], "a bare QuickJS loop", times[1]-times[3], packageTarget)
}
