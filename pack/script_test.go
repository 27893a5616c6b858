package pack_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon/tenon/pack"
)

const importLine = "import { defineComponent } from \"tenon/component-api\";\n"

// scripted returns the lamp with a script whose definition begins on line 3.
func scripted(hooks string) files {
	return lamp().with("lamp.ts", importLine+"export default defineComponent({\n"+hooks+"\n});\n")
}

// creating returns the lamp with a script whose onCreate begins on line 4.
func creating(code string) files { return scripted("onCreate(ctx) {\n" + code + "\n}") }

// beginning returns the lamp with a script that begins with the code.
func beginning(name, code string) files {
	return lamp().with(name, code+"\n"+importLine+"export default defineComponent({});\n")
}

func (f files) asJavaScript() files { return f.with("lamp.js", f["lamp.ts"]).without("lamp.ts") }

func TestAScriptIsCheckedAgainstItsOwnPackage(t *testing.T) {
	cases{
		"all of ctx": {creating(`const on: boolean = ctx.props["glow.visible"];
			ctx.objects("glow").setTexture("glow"); ctx.objects("ok").setText(ctx.id); ctx.objects("label").setVisible(on);
			ctx.objects("logo").playAnimation("spin", true); ctx.objects("logo").setSkin("gold");
			ctx.objects("lamp").setTransform({ ...ctx.objects("lamp").getTransform(), rotationDeg: ctx.random() });
			ctx.on("a", (payload) => ctx.emit("b", payload.x)); ctx.runAction("c", { d: 1 });
			ctx.clearTimeout(ctx.setTimeout(() => {}, 1)); ctx.clearInterval(ctx.setInterval(() => {}, 1));`), ""},
		"the other spelling":        {creating("").edit("lamp.ts", "tenon/", "@oxinator/engine/"), ""},
		"an unknown object":         {creating(`ctx.objects("glw");`), `bad-script lamp.ts:4:13 … did you mean "glow"?`},
		"an unknown animation":      {creating(`ctx.objects("logo").playAnimation("spn");`), `lamp.ts:4:35 … parameter of type '"spin"'. … did you mean "spin"?`},
		"an unknown skin":           {creating(`ctx.objects("logo").setSkin("silver");`), "lamp.ts:4:29 … the package has: gold"},
		"a foreign alias":           {creating(`ctx.objects("glow").setTexture("logoAtlas");`), "lamp.ts:4:32 … the package has: glow"},
		"text on a sprite":          {creating(`ctx.objects("glow").setText("a");`), "lamp.ts:4:21 … 'setText' does not exist"},
		"a wrong key of props":      {creating(`ctx.props["glow.visble"];`), `lamp.ts:4: … did you mean "glow.visible"?`},
		"a number for a string":     {creating(`ctx.emit(5);`), "lamp.ts:4:10: error: Argument of type 'number' is not assignable to parameter of type 'string'"},
		"state that is not there":   {creating(`this.count++;`), "lamp.ts:4:6 … 'count' does not exist"},
		"a hook that is a number":   {scripted("onUpdate: 5"), "lamp.ts:3:1"},
		"a mistyped hook":           {scripted("onUpdte() {}"), `lamp.ts:3:1: warning … did you mean "onUpdate"?`},
		"broken syntax":             {creating(`const é = ;`), "bad-script lamp.ts:4:11"},
		"await at the top":          {beginning("lamp.ts", "await 1;"), "cannot await outside a function"},
		"no default export":         {lamp().with("lamp.ts", "export const a = 1;"), "default export must be defineComponent"},
		"an empty script":           {lamp().with("lamp.ts", ""), "default export must be defineComponent"},
		"a bare default export":     {lamp().with("lamp.ts", "\nexport default { onCreate() {} };"), "lamp.ts:2:1 … default export must be"},
		"the document":              {creating(`document.title;`), "Cannot find name 'document'. (a script runs in a sandbox"},
		"a timer of the browser":    {creating(`setTimeout(() => {}, 1);`), "use ctx.setTimeout"},
		"Math.random":               {creating(`ctx.emit("Math.random", Math.random());`), "not-in-sandbox lamp.ts:4:25: warning … ctx.random()"},
		"the clock":                 {creating(`Date.now();`), "not-in-sandbox lamp.ts:4:1"},
		"a local named Date":        {creating(`const Date = 1; const f: Function = () => Date; f();`), ""},
		"two scripts":               {creating("").with("other.js", ""), `other.js … also has "lamp.ts"`},
		"Latin-1":                   {creating("// caf\xe9"), "lamp.ts:4:7 … not UTF-8"},
		"a faulty manifest":         {creating(`ctx.objects("glow").setTexture("glow");`).manifest(`"sprite"`, `"sprit"`), "bad-enum-value"},
		"a binary skeleton":         {creating(`ctx.objects("logo").playAnimation("any");`).rename("logo.json", "a.skel").with("a.skel", "12345678\x074.2.43"), ""},
		"names that look like code": {creating(`ctx.objects("\"}; */ é\\");`).manifest(`"id": "ok"`, `"id": "\"}; */ é\\"`), ""},
		"using":                     {creating(`using a = null;`), "bad-script lamp.ts:1:1 … 'Disposable' … ES2023"},
		"a method of ES2024":        {creating(`Object.groupBy([], String);`), "'ObjectConstructor'. (scripts are ES2023"},
		"a CommonJS export":         {lamp().with("lamp.js", `module.exports = require("tenon/component-api").defineComponent({});`), "default export must be"},
		"a default among others":    {lamp().with("lamp.ts", importLine+"export const a = defineComponent({}), z = 1; export { a as default };"), ""},

		"plain JavaScript": {scripted(`seen: [], add(n) { this.seen.push(n); }, onCreate(ctx) { const counts = {}; counts[ctx.id] = 1;
			this.later = ctx.props["glow.visible"]; ctx.on("a", (payload) => this.add(payload.points)); }`).asJavaScript(), ""},
		"JavaScript with an unknown object": {creating(`ctx.objects("glw");`).asJavaScript(), `lamp.js:4:13 … did you mean "glow"?`},
		"JavaScript with a wrong key":       {creating(`ctx.props["other"];`).asJavaScript(), `lamp.js:4: … ctx.props has no "other"`},
	}.run(t)
}

func TestNamesCanBeComputedWhileThoseWrittenOutAreChecked(t *testing.T) {
	const computed = `for (const id of ["glow", "ok"]) ctx.objects(id).setTexture(ctx.id);
		const next = { animation: "spin", skin: "gold" }, logo = ctx.objects("logo");
		logo.playAnimation(next.animation, true); logo.setSkin(next.skin); ctx.objects("star" + 1).setText("a");
		ctx.on("a", (payload) => { ctx.objects(payload.id).playAnimation(payload.name); logo.playAnimation(payload.name); });` +
		"ctx.objects(`star${ctx.random()}`).setAlpha(1); ctx.objects('ok').setTexture(`frame${ctx.random()}`);"
	const types = `import type { Context, Objects, SpriteObject, TextureAlias } from "tenon/component-api";`
	cases{
		"in TypeScript":         {creating(computed), ""},
		"in JavaScript":         {creating(computed).asJavaScript(), ""},
		"a choice":              {creating(`ctx.objects(ctx.id ? "ok" : "label").setText("a");`), ""},
		"a choice with a typo":  {creating(`ctx.objects(ctx.id ? "ok" : "lable");`), `lamp.ts:4:13 … "lable"`},
		"a choice of two types": {creating(`ctx.objects(ctx.id ? "glow" : "label").setText("a");`), "'setText' does not exist"},
		"a constant's typo":     {creating(`const id = "glw"; ctx.objects(id);`), `'"glw"' is not assignable`},
		"a button's alias":      {creating(`ctx.objects("ok").setTexture("glw");`), `did you mean "glow"?`},
		"a typo that is used":   {creating(`ctx.objects("glw").setAlpha(1);`), `did you mean "glow"?`},
		"a number":              {creating(`ctx.objects(1);`), "lamp.ts:4:13"},
		"helpers": {beginning("lamp.ts", types+`const hide = <Id extends keyof Objects>(ctx: Context, id: Id) => ctx.objects(id).setVisible(false);
			const glow = (ctx: Context): SpriteObject<TextureAlias> => ctx.objects("glow");`), ""},
	}.run(t)
}

func TestBracketsCanNest256Deep(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) + ";" }
	open := strings.Repeat("([{", 300)
	cases{
		"at the limit": {beginning("lamp.ts", nested(256)), ""},
		"far past it":  {beginning("lamp.ts", nested(20_000)), "limit lamp.ts:1:257 … 256 deep"},
		"no brackets":  {beginning("lamp.ts", strings.Repeat("!", 100_000)+"1;"), "limit lamp.ts:1:1 … MiB of"},
		"in text":      {beginning("lamp.ts", fmt.Sprintf("'%[1]s'; \"\\\"%[1]s\"; `\n%[1]s`; /*\n%[1]s */ // %[1]s", open)), ""},
		"in patterns":  {beginning("lamp.ts", strings.Repeat(`/\(/;`, 300)), ""},
	}.run(t)
}

func TestAScriptCanBeUpTo100KB(t *testing.T) {
	ofSize := func(size int) files {
		f := creating("")
		return f.with("lamp.ts", f["lamp.ts"]+strings.Repeat("/", size-len(f["lamp.ts"])))
	}
	cases{
		"at the limit": {ofSize(pack.MaxScriptSize), ""},
		"past it":      {ofSize(pack.MaxScriptSize + 1), "limit lamp.ts … 100 KB"},
	}.run(t)
}

func TestAScriptReachesNoOtherFile(t *testing.T) {
	outside := filepath.ToSlash(filepath.Join(t.TempDir(), "outside.ts"))
	if err := os.WriteFile(outside, []byte(`export type Secret = "hidden"; export const secret = 1;`), 0o600); err != nil {
		t.Fatal(err)
	}
	all := cases{}
	for _, form := range []string{
		`import { secret } from %q;`, `import %q;`, `import type { Secret } from %q;`, `import * as all from/* */%q;`,
		`export * from %q;`, `export type { Secret } from %q;`, `import all = require(%q);`, `require(%q);`,
		`import(%q);`, `import("" + %q);`, `const o = { import(a: string) {}, b: import(String(%q)) };`, `let a: import(%q).Secret;`, `let a: [...import(/**/%q).Secret];`, `let a: typeof import(%q);`,
		`const f = <T extends import(%q).Secret>(a: T) => a;`, `declare module %q {}`, `"import /*"; import type a from %q; "*/ '";`,
		`/// <reference path=%q />`, `/* a */ ///<REFERENCE types=%q />`, `/// <reference lib="dom" /> %q`,
	} {
		all[form] = testCase{beginning("lamp.ts", fmt.Sprintf(form, outside)), "bad-import lamp.ts:1:"}
	}
	for _, form := range []string{`/** @type {import(%q).Secret} */ let a;`, `/** @import { Secret } from %q */`, `/** @jsxImportSource %s */`} {
		all[form] = testCase{beginning("lamp.js", fmt.Sprintf(form, outside)), "bad-import lamp.js:1:"}
	}
	for _, harmless := range []string{
		`// import a from "b";`, `"taken from 'b'".concat("import('b')");`, "`\n/// <reference path='b' />`;", `Array.from("ab"); /from "b"/;`,
		`/** Ideas from "b". */`, "#!/usr/bin/env node", `const from = 2; from * "ab".length;`, `class Save { import(data) {} }`,
	} {
		all[harmless] = testCase{beginning("lamp.js", harmless), ""}
	}
	all["over lines of JSDoc"] = testCase{beginning("lamp.js", "/** @import { a } from\n * 'b' */"), "bad-import lamp.js:2:4"}
	all["a near miss"] = testCase{creating("").edit("lamp.ts", "component-api", "components-api"), `did you mean "tenon/component-api"?`}
	all.run(t)
}

func TestEveryForeignImportIsReported(t *testing.T) {
	_, found := check(t, beginning("lamp.ts", "import a from 'a';\n// import b from 'b';\nimport type c from 'c';").list())
	expect(t, found, "lamp.ts:1:15", "lamp.ts:3:20")
}
