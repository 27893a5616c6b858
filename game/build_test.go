package game_test

import (
	"path"
	"strings"
	"testing"

	"github.com/tenon/tenon/game"
)

func contents(t *testing.T, built *game.Build) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, file := range built.Files {
		var content strings.Builder
		must(t, file.CopyTo(&content))
		files[path.Base(file.Path)] = content.String()
	}
	return files
}

func TestABuildHasOnlyThePartsOfThePlayerThatItUses(t *testing.T) {
	for name, uses := range map[string]struct{ scripts, spine bool }{"button": {}, "score-label": {scripts: true}, "coin": {true, true}} {
		built := build(t, showcase(t, example(t, name)))
		files, all := contents(t, built), ""
		for _, content := range files {
			all += content
		}
		equal(t, files["quickjs.wasm"] != "", uses.scripts)
		equal(t, strings.Contains(files[game.PageName], "wasm-unsafe-eval"), uses.scripts)
		equal(t, strings.Contains(built.Policy.Header("'self'"), "'unsafe-"), false)
		equal(t, strings.Contains(all, "Region not found in atlas"), uses.spine)
		equal(t, strings.Contains(files["licenses.txt"], "Spine Runtimes License"), uses.spine)
		equal(t, files["spine-4.3.js"], "")
	}
}

func TestAGamesNameStaysText(t *testing.T) {
	page := contents(t, build(t, newProject(t, game.Blank(`"></title><img src=x>`)).Game))[game.PageName]
	equal(t, strings.Contains(page, "<img"), false)
}

func TestAReportURLAddsOnlyItselfToThePolicy(t *testing.T) {
	p, err := player()
	must(t, err)
	for address, want := range map[string]string{
		"https://example.com/a;b c?d=1": "connect-src 'self' https://example.com/a%3Bb%20c;", "../errors": "connect-src 'self';",
		"https://a;b/": "", "ftp://example.com": "", "//example.com": "",
	} {
		built, err := p.Build(t.Context(), blank(t).Game, game.BuildOptions{ReportURL: address})
		if (err != nil) != (want == "") || (err == nil && !strings.Contains(built.Policy.Header("'self'"), want)) {
			t.Errorf("%s gives %+v, %v", address, built, err)
		}
	}
}
