package game_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/property"
	"github.com/tenon/tenon/pack"
)

// anyOperation draws an operation that may or may not make sense for the game.
func anyOperation(t *rapid.T, g *game.Game, releases []game.Release) game.Operation {
	pick := func(label string, from ...string) string { return rapid.SampledFrom(from).Draw(t, label) }
	var ids []string
	copies := []string{"nothing"}
	for scene := range g.Root().Get("scenes").Members() {
		for _, object := range pack.Objects(scene) {
			if ids = append(ids, object.Get("id").Text()); object.Get("component").Exists() {
				copies = append(copies, object.Get("id").Text(), object.Get("id").Text())
			}
		}
	}
	id, placed, fresh := pick("id", ids...), pick("copy", copies...), pick("fresh", "glow", "a", "b", "c", `d"\é`, "no.dots")
	release := releases[rapid.IntRange(0, len(releases)-1).Draw(t, "release")]
	into := game.Target{Parent: pick("parent", "", "", pick("any", ids...)), Index: rapid.Ptr(rapid.IntRange(0, 1), true).Draw(t, "index")}
	if g.Object(into.Parent).Get("skeleton").Exists() {
		into.Slot = "face"
	}
	key, text := pick("key", "glow.visible", "words.text", "words_2.text", "halo.visible"), pick("value", "", "false", `"x"`, "0.50")
	operations := []game.Operation{
		game.Place{Release: release, Into: into}, override(placed, key, text), game.Update{To: release, ID: pick("one", "", placed)},
		game.Detach{ID: placed}, game.Move{ID: id, Into: into}, game.Remove{ID: id}, game.AddScene{ID: fresh},
		set(id, pick("field", "visible", "name", "transform.scale.x"), text), set(id, "id", fmt.Sprintf("%q", fresh)),
		game.Add{Object: fmt.Appendf(nil, `{"type": "container", "id": %q}`, fresh), Into: into},
	}
	return operations[rapid.IntRange(0, len(operations)-1).Draw(t, "operation")]
}

func TestAnyOperationsKeepAGameValidAndUndoingThemRestoresIt(t *testing.T) {
	releases := []game.Release{
		sign(t, 1, wordsText+","+glowVisible), sign(t, 2, `{"objectId": "words_2", "field": "text", "was": "words.text"}`), sign(t, 3, glowVisible), example(t, "coin"),
	}
	starts := [][]byte{game.Blank("Test"), bytes.ReplaceAll(game.Blank("Test"), []byte("\n"), []byte("\r\n")), []byte(`{"scenes":[{"id":"s"}],"name":"n","format":1}`)}
	applied := map[string]bool{}
	property.Check(t, func(r *rapid.T) {
		p := newProject(t, rapid.SampledFrom(starts).Draw(r, "start"))
		var texts, undos [][]byte
		for range 40 {
			operation, before := anyOperation(r, p.Game, releases), bytes.Clone(p.Text())
			change, err := p.Apply(t.Context(), operation)
			equal(t, string(p.Text()), string(before))
			if err != nil {
				if !errors.As(err, new(*game.Refusal)) && !errors.As(err, new(*diag.Failure)) {
					r.Fatal(err)
				}
				continue
			}
			p.save(change) // This checks the text afresh.
			stored, _ := json.Marshal(change.Undo)
			texts, undos, applied[fmt.Sprintf("%T", operation)] = append(texts, before), append(undos, stored), true
		}
		for i, stored := range slices.Backward(undos) {
			var undo game.Patch
			must(t, json.Unmarshal(stored, &undo))
			undone, err := p.Revert(t.Context(), undo)
			must(t, err)
			redone, err := undone.Game.Revert(t.Context(), undone.Undo)
			must(t, err)
			if !bytes.Equal(undone.Game.Text(), texts[i]) || !bytes.Equal(redone.Game.Text(), p.Text()) {
				r.Fatalf("step %d is not undone and redone:\n%s", i, undone.Game.Text())
			}
			p.Game = undone.Game
		}
	})
	equal(t, len(applied), 9)
}

func TestAGameWithAnyOneValueWrongIsReportedOrElseBuilds(t *testing.T) {
	text, written := vault(t).Text(), vault(t).Root().Doc()
	folder := game.NewFolder(os.DirFS("../examples/vault"), ".")
	defer folder.Close()
	property.Check(t, func(r *rapid.T) {
		span := written.Value(rapid.IntRange(0, written.Len()-1).Draw(r, "value")).Span()
		wrong := rapid.SampledFrom([]string{"null", "[]", "{}", "[{}]", "[null]", `""`, `"."`, `"vault"`, `"component"`, "-1", "1.0", "1e99", "true"}).Draw(r, "wrong")
		g, found, err := game.Open(t.Context(), "v.game.json", slices.Concat(text[:span.Start], []byte(wrong), text[span.End:]), folder)
		if err != nil || (g == nil) != found.HasErrors() {
			r.Fatal(err, found)
		}
		if g != nil {
			if _, err := g.Data(t.Context()); err != nil {
				r.Fatal(err)
			}
		}
	})
}
