package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const updateTarget = 11

const signManifest = `{"name": "Sign", "exposed": [%s], "root": {"type": "container", "id": "sign", "children": [{"type": "text", "id": "words"}]}}`

func games(b *bench) {
	times := b.time(b.updateOf(10_000), b.updateOf(1_000))
	costs("update 10,000 copies", times[0], "1,000 copies", times[1], updateTarget)
}

// updateOf returns an update in which each copy keeps one value, has one renamed and loses one.
func (b *bench) updateOf(copies int) command {
	const name = "road.game.json"
	dir := b.folder(fmt.Sprint("game-", copies))
	write(dir, "v1/component.json", fmt.Sprintf(signManifest,
		`{"objectId": "words", "field": "text"}, {"objectId": "words", "field": "visible"}, {"objectId": "words", "field": "alpha"}`))
	write(dir, "v2/component.json", fmt.Sprintf(signManifest,
		`{"objectId": "words", "field": "text"}, {"objectId": "sign", "field": "visible", "was": "words.visible"}`))
	check(os.RemoveAll(filepath.Join(dir, name)))
	run(dir, b.tenon, "game", "init", name).once()
	run(dir, b.tenon, "game", "place", name, "v1").once()

	var placed strings.Builder
	for i := range copies - 1 {
		fmt.Fprintf(&placed, `
        { "type": "component", "id": "sign_%d", "component": "Sign", "version": 1, "transform": { "position": { "x": %[1]d, "y": 0 } },
          "overrides": { "words.text": "mile %[1]d", "words.visible": false, "words.alpha": 0.5 } },`, i+2)
	}
	text := strings.Replace(string(must(os.ReadFile(filepath.Join(dir, name)))), `"children": [`, `"children": [`+placed.String(), 1)
	update := run(dir, b.tenon, "game", "update", name, "v2")
	update.before = func() { write(dir, name, text) }
	return update
}
