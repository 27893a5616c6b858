package game_test

import (
	"fmt"
	"testing"

	"github.com/tenon/tenon/game"
)

func TestGroupedFieldsAreCheckedOnlyAtTheEnd(t *testing.T) {
	p := blank(t)
	p.do(game.Group(
		game.Place{Release: sign(t, 1, glowVisible)},
		set("roadSign", "size.width", "30"), set("", "name", `"Road"`), override("roadSign", "glow.visible", "false"), set("roadSign", "size.height", "40"),
		set("roadSign", "id", `"post"`), set("post", "alpha", "0.5"),
	)...)
	equal(t, p.field("post", "size")+p.field("post", "overrides")+p.field("post", "alpha"), `{"width": 30, "height": 40}{"glow.visible": false}0.5`)
	equal(t, p.Root().Get("name").Text(), "Road")
	p.do(game.Group(set("post", "size.width", ""), set("post", "size.height", ""))...)
	equal(t, p.field("post", "size"), "")
}

func TestAGroupThatEndsWithErrorsIsRefused(t *testing.T) {
	p := blank(t)
	p.do(game.Place{Release: sign(t, 1, glowVisible)})
	for _, size := range []string{"3", "null", "[1]", `"wide"`, "{}"} {
		if _, err := p.Apply(t.Context(), game.Group(set("roadSign", "size", size), set("roadSign", "size.width", "30"))[0]); err == nil {
			t.Errorf("a size with no height was taken after %s", size)
		}
	}
}

func TestEveryCopyCanMoveToOtherFilesUnderTheSameNumber(t *testing.T) {
	p, published := blank(t), sign(t, 1, glowVisible)
	draft := game.Place{Release: sign(t, 1, glowVisible+","+wordsText)}
	p.do(draft, draft, override("roadSign", "glow.visible", "false"), override("roadSign", "words.text", `"Go"`))
	if _, err := p.Apply(t.Context(), game.Update{To: published, ID: "roadSign_2"}); err == nil {
		t.Error("one copy was moved, which gives one version two sets of files")
	}
	change := p.do(game.Update{To: published})
	equal(t, fmt.Sprint(change.IDs, len(change.Dropped)), "[roadSign roadSign_2] 1")
	equal(t, p.field("roadSign", "overrides"), `{"glow.visible": false}`)
	equal(t, len(p.Pins()), 1)
	equal(t, p.Pins()[0], published.Pin)
}
