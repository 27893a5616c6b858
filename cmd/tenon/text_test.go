package main

import (
	"encoding/json"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// hostile would clear a terminal in two ways, turn its text round, and give GitHub's runner commands in both its forms.
const hostile = "MARK\x1b[2J\u009b2J\u202e\r##[stop]\n::stop::"

func hostileProject() tree {
	spelt := string(must(json.Marshal(hostile)))
	files := tree{
		"tenon.toml":          "lua.files = ['*.lua']\nproject.exclude = ['old']",
		"schemas/a.toml":      "[component.sign]\ndescription = @\nfields.text = { type = 'string', default = @, description = @ }\nfields.kind = { type = 'enum', values = ['a', @], default = 'a' }",
		"old/schemas/a.toml":  "[component.sign]\nfields.text = { type = 'string', default = 'old' }\nfields.@ = { type = 'bool', default = true }",
		"a.scene.toml":        "scene = { name = @, description = @ }\nentities.'::stop::'.sign.text = @\nentities.b.sign = {}\nentities.@.sign = {}",
		"a.lua":               `print("MARK\27[2J\u{9b}2J\r##[stop]\n::stop::") print("", "::stop::")`,
		"pets.json":           `[{ @: @ }]`,
		"bad/tenon.toml":      "lua.files = ['*.lua']",
		"bad/a.lua":           "-- MARK\x1b[2J\nerror('MARK\x1b[2J\\n::stop::') -- ##[stop]",
		"bad/b.scene.toml":    "entities.a.door.style = 'Hinged' # MARK\u009b2J\nentities.a.@ = @",
		"part/component.json": `{"name": "Part", "root": {"type": "container", "id": "a", "children": [{"type": "text", "id": "b", "text": @}]}}`,
		"part/a.ts": `import { defineComponent } from "tenon/component-api";
			export default defineComponent({ onCreate() { throw new Error(@); } });`,
		"a.game.json": `{"format": 1, "name": @, "scenes": [{"id": "a", "children": [{"type": "text", "id": "b", "text": @}]}]}`,
	}
	if runtime.GOOS != "windows" {
		files["bad/"+hostile+".scene.toml"] = "entities.a.door.style = 'Hinged'"
	}
	for name, text := range files {
		files[name] = strings.ReplaceAll(text, "@", spelt)
	}
	return files
}

func TestNoCommandLetsUsersTextActOnATerminalOrOnGitHub(t *testing.T) {
	ours := regexp.MustCompile(`(?m)^::(error|warning|notice) file=[^\p{Cc}\x{202e}]*$`)
	obeyed := regexp.MustCompile(`(?m)[^\P{Cc}\n\t]|\x{202e}|##\[|^\s*::\w`)
	for _, command := range []string{
		"check", "check --format json", "check --format sarif", "check --format github", "check bad --fix", "check bad --fix --dry-run", "check " + hostile,
		"export a.scene.toml", "schema sign", "schema --format json", "schema infer pets.json", "diff --against old",
		"gen go", "gen ts", "gen csharp", "gen lua", "gen docs",
		"scene list", "scene info a.scene.toml", "scene info a.scene.toml --format json",
		"query entities", "query entities --format json", "query entities --format toml",
		"entity list", "entity show b", "entity show b --format json", "entity set b sign.text " + hostile + " --dry-run",
		"explain b.sign.text", "explain b.sign.text --format json",
		"play part --headless", "game set a.game.json b text=2" + hostile + " --dry-run", "build a.game.json -o dist",
	} {
		t.Run(strings.ReplaceAll(command, hostile, "TEXT"), func(t *testing.T) {
			t.Parallel()
			got, _ := hostileProject().run(t, ".", strings.Split(command, " ")...)
			if !strings.Contains(got, "MARK") {
				t.Fatalf("it does not print the text:\n%s", got)
			}
			if found := obeyed.FindString(ours.ReplaceAllString(got, "")); found != "" {
				t.Errorf("it prints %q in %q", found, got)
			}
		})
	}
}

func TestJSONThatIsKeptFromATerminalStillHoldsTheText(t *testing.T) {
	got, _ := hostileProject().run(t, ".", "scene", "info", "a.scene.toml", "--format", "json")
	var scene struct{ Name string }
	if err := json.Unmarshal([]byte(got), &scene); err != nil || scene.Name != hostile {
		t.Errorf("the name is %q (%v)", scene.Name, err)
	}
}
