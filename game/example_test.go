package game_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tenon/tenon/game"
)

func ExampleGame_Apply() {
	ctx, folder := context.Background(), os.DirFS("../examples/vault")
	text, err := os.ReadFile("../examples/vault/vault.game.json")
	if err != nil {
		log.Fatal(err)
	}
	g, found, err := game.Open(ctx, "vault.game.json", text, game.NewFolder(folder, "."))
	if err != nil || found.HasErrors() {
		log.Fatal(err, found)
	}
	change, err := g.Apply(ctx, game.Detach{ID: "goldCoin"})
	if err != nil {
		log.Fatal(err)
	}
	undone, err := change.Game.Revert(ctx, change.Undo)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(change.Game.Object("goldCoin").Get("type"), len(change.Files), bytes.Equal(undone.Game.Text(), text))
	// Output: "container" 4 true
}
