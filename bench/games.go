package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
)

const (
	gameFile = "road.game.json"

	signManifest = `{"name": "Sign", "exposed": [%s], "root": {"type": "container", "id": "sign", "children": [{"type": "text", "id": "words", "text": "Way"}]}}`
	signScript   = `{ ms: 0, onUpdate(ctx, dtMs) { this.ms += dtMs; ctx.objects("words").setTransform({ rotationDeg: this.ms / 10 }); } }`
	signCopy     = `
        { "type": "component", "id": "sign_%d", "component": "Sign", "version": 1, "transform": { "position": { "x": %d, "y": %d } },
          "overrides": { "words.text": "mile %[1]d", "words.visible": true, "words.alpha": 0.5 } }`
)

// signGame returns a folder with a game of scripted copies. In an update from v1/ to v2/, each keeps one value, has one renamed and loses one.
func (b *bench) signGame(copies int) string {
	dir := b.folder("game", copies)
	write(dir, "v1/component.json", fmt.Sprintf(signManifest,
		`{"objectId": "words", "field": "text"}, {"objectId": "words", "field": "visible"}, {"objectId": "words", "field": "alpha"}`))
	write(dir, "v2/component.json", fmt.Sprintf(signManifest,
		`{"objectId": "words", "field": "text"}, {"objectId": "sign", "field": "visible", "was": "words.visible"}`))
	write(dir, "v1/script.ts", scriptOf(signScript))
	write(dir, "v2/script.ts", scriptOf(signScript))
	b.cli(dir, "game", "init", gameFile).once()
	b.cli(dir, "game", "place", gameFile, "v1").once()

	var placed strings.Builder
	for i := 1; i < copies; i++ {
		fmt.Fprintf(&placed, signCopy+",", i, (450+i%50*19)%900, (250+i/50*13)%500)
	}
	write(dir, gameFile, strings.Replace(read(dir, gameFile), `"children": [`, `"children": [`+placed.String(), 1))
	return dir
}

// panelPackage writes a package of so many sprites, each exposed and with a picture of its own.
func panelPackage(dir string, sprites int) {
	write(dir, "component.json", fmt.Sprintf(`{"name": "Panel", "root": {"type": "container", "id": "panel", "children": [%s]}, "exposed": [%s], "assets": [%s]}`,
		repeated(sprites, `{"type": "sprite", "id": "tile#", "texture": {"alias": "art#"}}`, ",\n"),
		repeated(sprites, `{"objectId": "tile#", "field": "visible"}`, ",\n"),
		repeated(sprites, `{"alias": "art#", "files": ["art#.png"]}`, ",\n")))
	for i := range sprites {
		picture := image.NewGray(image.Rect(0, 0, 8, 8))
		copy(picture.Pix, fmt.Sprint(i))
		var encoded bytes.Buffer
		check(png.Encode(&encoded, picture))
		write(dir, fmt.Sprintf("art%d.png", i), encoded.String())
	}
}
