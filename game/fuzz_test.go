package game_test

import (
	"bytes"
	"errors"
	"os"
	"testing"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/property"
)

// FuzzGame applies an operation to a game. Unless it is refused, the game must still open and build, and undo must restore its bytes.
func FuzzGame(f *testing.F) {
	folder := game.NewFolder(os.DirFS("../examples/vault"), ".")
	defer folder.Close()
	start, _, _ := game.Open(f.Context(), "a.game.json", game.Blank("Test"), folder)
	coin, err := folder.Release(f.Context(), "Gold Coin", 1)
	if err != nil {
		f.Fatal(err)
	}
	placed, err := start.Apply(f.Context(), game.Place{Release: coin})
	if err != nil {
		f.Fatal(err)
	}
	const small = `{"format":1,"name":"n","scenes":[{"id":"s","children":[{"type":"container","id":"a"},{"type":"text","id":"b"}]}]}`
	f.Add([]byte(small), uint8(0), "b", "transform.position.x", []byte("0.50"))
	f.Add([]byte(small), uint8(0), "a", "id", []byte(`"c"`))
	f.Add([]byte(small), uint8(1), "a", "", []byte(`{"type": "button", "id": "c", "onClick": {"action": "toggle", "targets": ["b"]}}`))
	f.Add([]byte(small), uint8(2), "b", "a", []byte{})
	for kind := range uint8(8) {
		f.Add(placed.Game.Text(), kind, "goldCoin", "glow.visible", []byte("false"))
	}
	f.Fuzz(func(t *testing.T, text []byte, kind uint8, id, field string, data []byte) {
		g, found, err := game.Open(t.Context(), "a.game.json", text, folder)
		if err != nil || (g == nil) != found.HasErrors() {
			t.Fatal(err, found)
		}
		if property.Placed(t, found, func(string) []byte { return nil }); g == nil {
			return
		}
		operations := []game.Operation{
			game.Set{ID: id, Field: field, Value: data}, game.Add{Object: data, Into: game.Target{Parent: id, Slot: field}},
			game.Move{ID: id, Into: game.Target{Parent: field, Index: new(len(data))}}, game.Override{ID: id, Key: field, Value: data},
			game.Remove{ID: id}, game.Detach{ID: id}, game.AddScene{ID: id}, game.Place{Release: coin, Into: game.Target{Parent: field}},
		}
		operation := operations[int(kind)%len(operations)]
		change, err := g.Apply(t.Context(), operation)
		if errors.As(err, new(*game.Refusal)) || errors.As(err, new(*diag.Failure)) {
			return
		}
		must(t, err)
		_, err = change.Game.Data(t.Context())
		must(t, err)
		// What a detach copies is not in the folder.
		if again, found, err := game.Open(t.Context(), "a.game.json", change.Game.Text(), folder); again == nil && len(change.Files) == 0 {
			t.Fatalf("%v %v in\n%s", err, found, change.Game.Text())
		}
		undone, err := change.Game.Revert(t.Context(), change.Undo)
		must(t, err)
		if !bytes.Equal(undone.Game.Text(), g.Text()) {
			t.Fatalf("undo gives\n%s", undone.Game.Text())
		}
	})
}
