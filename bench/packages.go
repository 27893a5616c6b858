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
  const objects = { label: {
    position: { x: 0, y: 0 }, scale: { x: 1, y: 1 }, rotationDeg: 0,
    setAlpha(a) { this.alpha = a; }, setText(t) { this.text = t; }, setTransform(t) { Object.assign(this, t); },
    getTransform() { return { position: { x: this.position.x, y: this.position.y }, scale: { x: this.scale.x, y: this.scale.y }, rotationDeg: this.rotationDeg }; },
  } };
  copies.push({ hooks: %s, ctx: { objects: (id) => objects[id] } });
}
function frame(dtMs) {
  for (let i = 0; i < copies.length; i++) copies[i].hooks.onUpdate(copies[i].ctx, dtMs);
}`

func packages(b *bench) {
	compiler := must(filepath.Glob(filepath.Join(os.Getenv("TENON_CACHE_DIR"), "*", "node_modules", "@typescript", "*", "lib", "tsc")))[0]
	b.checkAgainstCompiler("check the example coin", b.example("components/coin"), compiler)
	b.checkAgainstCompiler("check a package with a 90 KB script", b.scripted("large", largeDefinition(90)), compiler)

	bare := b.peer("quickjs")
	for _, update := range [][2]string{
		{"count", `this.ms += dtMs;`},
		{"fade", `this.ms += dtMs; ctx.objects("label").setAlpha(0.5 + Math.cos(this.ms / 300) / 2);`},
		{"move", `this.ms += dtMs; ctx.objects("label").setTransform({ position: { x: this.ms, y: 0 }, rotationDeg: this.ms / 10 });`},
		{"drift", `const label = ctx.objects("label"), at = label.getTransform(); at.position.x += dtMs; label.setTransform(at);`},
		{"write", `this.ms += dtMs; ctx.objects("label").setText("t" + Math.floor(this.ms));`},
	} {
		b.frameAgainstBareLoop(update[0], "{ ms: 0, onUpdate(ctx, dtMs) { "+update[1]+" } }", bare)
	}
}

func (b *bench) scripted(name, definition string) string {
	dir := b.folder(name)
	write(dir, "component.json", scriptedManifest)
	write(dir, "script.ts", scriptOf(definition))
	return dir
}

func scriptOf(definition string) string {
	return "import { defineComponent } from \"tenon/component-api\";\nexport default defineComponent(" + definition + ");\n"
}

func largeDefinition(kiB int) string {
	var body strings.Builder
	for i := 0; body.Len() < kiB<<10; i++ {
		fmt.Fprintf(&body, "ctx.on(\"e%d\", (n: number) => { for (let i = 0; i < n; i++) ctx.objects(\"label\").setText(`${this.ms + i * %d}`); });\n", i, i)
	}
	return "{ ms: 0, onCreate(ctx) {\n" + body.String() + "} }"
}

func gameUpdate(b *bench) {
	update := func(copies int) command {
		dir := b.signGame(copies)
		return b.cli(dir, "game", "update", gameFile, "v2").after(restorer(dir, gameFile))
	}
	took := b.time(update(10_000), update(1000))
	b.costs("update 10,000 copies", took[0], "1,000 copies", took[1], mostGrowth)
}

// checkAgainstCompiler runs the native compiler itself, not npm's slower launcher, on the same types and settings.
func (b *bench) checkAgainstCompiler(work, dir, compiler string) {
	b.cli(dir, "pack", "--types").once()
	took := b.time(b.cli(dir, "check", "."), run(dir, compiler, "--project", "."))
	b.costs(work, took[0], "tsc alone", took[1], packageTarget)
}

// frameAgainstBareLoop takes a run of no frames from a run of many, which leaves out checking and starting.
func (b *bench) frameAgainstBareLoop(name, definition, bare string) {
	dir, peer := b.scripted(name, definition), b.folder(name+"-bare")
	write(peer, "loop.js", fmt.Sprintf(bareLoop, benchCopies, definition))
	var commands []command
	for _, frames := range []string{strconv.Itoa(benchFrames), "0"} {
		commands = append(commands,
			b.cli(dir, "play", "--headless", "--copies", strconv.Itoa(benchCopies), "--frames", frames), run(peer, bare, "loop.js", frames))
	}
	took := b.timeCommands(commands)
	work := fmt.Sprintf("%d frames of %s copies that %s", benchFrames, thousands(benchCopies), name)
	b.costs(work, took[0]-took[2], "a bare QuickJS loop", took[1]-took[3], packageTarget)
}
