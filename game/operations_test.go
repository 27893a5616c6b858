package game_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/pack"
)

func (p *project) order(id string) string {
	var ids []string
	for _, object := range pack.Objects(p.Object(id))[1:] {
		ids = append(ids, object.Get("id").Text())
	}
	return strings.Join(ids, " ")
}

func TestCopiesGetIdsFromTheirComponentsName(t *testing.T) {
	long := strings.Repeat("é", pack.MaxNameLength)
	for name, want := range map[string]string{
		"Gold Coin": "goldCoin goldCoin_2", "HUD bar": "hudBar hudBar_2", "v1.2 MenuItem": "v12MenuItem v12MenuItem_2", "金貨": "金貨 金貨_2",
		"<>": "component component_2", "Main": "main_2 main_3", long: long + " " + long[2*len("é"):] + "_2",
	} {
		p, place := blank(t), game.Place{Release: releaseOf(t, 1, manifest(`{"name": %q, "root": {"type": "container", "id": "r"}}`, name))}
		p.do(place, place)
		equal(t, p.order("main"), want)
	}
}

func TestLaterCopiesAreOfTheGamesVersionAndTheLastTakesThePin(t *testing.T) {
	p := blank(t)
	p.do(game.Place{Release: sign(t, 1, "")}, game.Place{Release: sign(t, 2, "")}, game.Remove{ID: "roadSign"})
	equal(t, fmt.Sprint(p.Pins()), "[Road Sign v1]")
	p.do(game.Remove{ID: "roadSign_2"})
	equal(t, len(p.Pins()), 0)
}

func TestAnOverrideStaysUntilItIsResetEvenIfItEqualsTheDefault(t *testing.T) {
	p := blank(t)
	p.do(game.Place{Release: sign(t, 1, wordsText)}, override("roadSign", "words.text", `"Stop"`), game.Update{To: sign(t, 2, wordsText)})
	equal(t, p.field("roadSign", "overrides"), `{"words.text": "Stop"}`)
	p.do(game.Override{ID: "roadSign", Key: "words.text"})
	equal(t, p.field("roadSign", "overrides"), "")
}

func TestAnUpdateKeepsRenamesAndDropsValues(t *testing.T) {
	const (
		second  = `{"objectId": "words_2", "field": "text"}`
		renamed = `{"objectId": "words_2", "field": "text", "was": "words.text"}`
		swapped = `{"objectId": "words", "field": "text", "was": "words_2.text"}`
	)
	for _, c := range []struct {
		name, from, to   string
		back             bool
		has, keeps, drop string
	}{
		{"a field that is gone", wordsText + "," + glowVisible, wordsText, false, `{"glow.visible": false, "words.text": "a"}`, `{"words.text": "a"}`, "glow.visible"},
		{"a rename", wordsText, renamed, false, `{"words.text": "a"}`, `{"words_2.text": "a"}`, ""},
		{"a rename, going back", renamed, wordsText, true, `{"words_2.text": "a"}`, `{"words.text": "a"}`, ""},
		{"two renames at once", wordsText, `{"objectId": "switch", "field": "text", "was": ["words_2.text", "words.text"]}`, false, `{"words.text": "a"}`, `{"switch.text": "a"}`, ""},
		{"a swap", wordsText + "," + second, renamed + "," + swapped, false, `{"words.text": "a", "words_2.text": "b"}`, `{"words.text": "b", "words_2.text": "a"}`, ""},
		{"a rename that was made before", wordsText + "," + renamed, wordsText + "," + renamed, false, `{"words.text": "a"}`, `{"words.text": "a"}`, ""},
		{"two fields that become one", wordsText + "," + second, renamed, false, `{"words.text": "a", "words_2.text": "b"}`, `{"words_2.text": "b"}`, "words.text"},
		{"a key that was taken over, going back", wordsText + "," + renamed, wordsText, true, `{"words.text": "a"}`, "", "words.text"},
		{"another type", wordsText, `{"objectId": "glow", "field": "alpha", "was": "words.text"}`, false, `{"words.text": "a"}`, "", "words.text"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := blank(t)
			p.do(game.Place{Release: sign(t, 2, c.from)}, add("", `{"type": "component", "id": "it", "component": "Road Sign", "version": 2, "overrides": `+c.has+`}`))
			var dropped []string
			for _, d := range p.do(game.Update{To: sign(t, map[bool]int{true: 1, false: 3}[c.back], c.to)}).Dropped {
				dropped = append(dropped, d.Key)
			}
			equal(t, p.field("it", "overrides"), c.keeps)
			equal(t, strings.Join(dropped, " "), c.drop)
			equal(t, len(p.Pins()), 1)
		})
	}
}

func TestAValueFollowsItsObjectToAnotherParent(t *testing.T) {
	p := blank(t)
	moved := releaseOf(t, 2, manifest(`{"name": "Road Sign", "exposed": [%s], "root": {"type": "container", "id": "sign", "children": [
		{"type": "container", "id": "board", "children": [{"type": "text", "id": "words"}]}]}}`, wordsText))
	place := game.Place{Release: sign(t, 1, wordsText)}
	p.do(place, place, override("roadSign", "words.text", `"Go"`), game.Update{To: moved, ID: "roadSign"}, game.Detach{ID: "roadSign"})
	equal(t, p.order("roadSign"), "board words")
	equal(t, p.field("words", "text"), `"Go"`)
	equal(t, p.field("roadSign_2", "version"), "1")
}

func TestADetachedCopyKeepsItsPlaceAndSharesNothing(t *testing.T) {
	p := blank(t)
	place := game.Place{Release: sign(t, 1, wordsText), X: 3}
	p.do(place, place, add("", `{"type": "text", "id": "words"}`), set("roadSign", "name", `"North"`), override("roadSign", "words.text", `"Go"`))
	equal(t, p.do(game.Detach{ID: "roadSign"}).StopsScript, false)
	p.do(game.Detach{ID: "roadSign_2"}, set("glow", "alpha", "0.5"))
	p.forgetComponents()

	equal(t, p.order("main"), "roadSign glow words_3 words_2 switch roadSign_2 glow_2 words_4 words_2_2 switch_2 words")
	equal(t, p.field("roadSign", "type")+p.field("roadSign", "name")+p.field("roadSign", "transform", "position", "x"), `"container""North"3`)
	equal(t, p.field("words_3", "text")+p.field("words_4", "text"), `"Go""Stop"`)
	equal(t, p.field("switch_2", "onClick", "targets"), `["glow_2"]`)
	equal(t, p.field("glow_2", "alpha"), "")
	equal(t, p.Root().Get("assets").Len(), 1)
}

func TestObjectsAndScenesAreMovedAndRenamed(t *testing.T) {
	p := blank(t)
	p.do(add("", `{"type": "container", "id": "box"}`), add("", `{"type": "text", "id": "a"}`),
		add("", `{"type": "button", "id": "b", "onClick": {"action": "go", "targets": ["a"]}}`), game.AddScene{ID: "end"},
		set("", "actions.go", `[{"do": "goTo", "scene": "end"}]`), game.Move{ID: "b", Into: game.Target{Index: new(0)}},
		game.Move{ID: "a", Into: game.Target{Parent: "box"}}, set("a", "id", `"c"`), set("end", "id", `"start"`), game.Move{ID: "start", Into: game.Target{Index: new(0)}})
	equal(t, p.order("main"), "b box c")
	equal(t, p.field("b", "onClick", "targets"), `["c"]`)
	equal(t, p.Root().Get("actions").Get("go").First().Get("scene").Text(), "start")
	equal(t, p.Root().Get("scenes").First(), p.Object("start"))
}

func TestWhatMakesNoSenseIsRefusedWithItsReason(t *testing.T) {
	p := blank(t)
	release := sign(t, 1, glowVisible)
	p.do(game.Place{Release: release}, game.Place{Release: example(t, "coin")}, game.Detach{ID: "goldCoin"},
		add("", `{"type": "button", "id": "b", "onClick": {"action": "go", "targets": ["halo"]}}`))
	for reason, operation := range map[string]game.Operation{
		`did you mean "roadSign"?`:                  game.Remove{ID: "roadSing"},
		`nothing with the id "halo"`:                game.Remove{ID: "goldCoin"},
		"nothing inside a copy can be changed":      add("roadSign", `{"type": "text", "id": "t"}`),
		`does not expose "words.text"`:              override("roadSign", "words.text", `"x"`),
		"leave the game with errors":                override("roadSign", "glow.visible", `"no"`),
		"part of the game's structure":              set("roadSign", "version", "2"),
		`did you mean "alpha"?`:                     set("b", "alpah", "1"),
		"is not JSON":                               set("b", "alpha", "{"),
		"two objects have the id":                   set("b", "id", `"halo"`),
		"into itself":                               game.Move{ID: "goldCoin", Into: game.Target{Parent: "disc", Slot: "face"}},
		`no slot "hand"`:                            game.Place{Release: release, Into: game.Target{Parent: "disc", Slot: "hand"}},
		"holds no objects":                          game.Place{Release: release, Into: game.Target{Parent: "halo"}},
		"the index must be from 0 to 3":             game.Place{Release: release, Into: game.Target{Index: new(4)}},
		"is not a copy":                             game.Detach{ID: "b"},
		"already has a Road Sign v1, with other fi": game.Update{To: sign(t, 1, ""), ID: "roadSign"},
	} {
		if _, err := p.Apply(t.Context(), operation); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%+v gives %v, not %q", operation, err, reason)
		}
	}
}

func TestAnEditLeavesTheRestOfAFileAsItWasWritten(t *testing.T) {
	text := "{\r\n\t\"format\": 1, \"name\": \"\\u0041\",\r\n\t\"scenes\": [{\"id\": \"s\", \"children\": [\r\n\t\t{\"type\":\"text\",\"id\":\"t\",\"alpha\":0.570710678118000}\r\n\t]}]\r\n}"
	p := newProject(t, []byte(text))
	p.do(add("", `{"type": "text", "id": "u"}`))
	equal(t, string(p.Text()), strings.Replace(text, "000}", "000},\r\n\t\t{ \"type\": \"text\", \"id\": \"u\" }", 1))
	p.do(game.Place{Release: sign(t, 1, "")}, game.Detach{ID: "roadSign"}, game.Move{ID: "t", Into: game.Target{Parent: "roadSign"}})
	equal(t, bytes.Count(p.Text(), []byte("\n")), bytes.Count(p.Text(), []byte("\r\n")))
	equal(t, bytes.Contains(p.Text(), []byte("0.570710678118000")), true)
}

func TestAnUndoIsOnlyForTheGameThatItCameWith(t *testing.T) {
	p := blank(t)
	undo := p.do(set("", "name", `"One"`)).Undo
	p.do(set("", "name", `"Two"`))
	_, err := p.Revert(t.Context(), undo)
	equal(t, errors.Is(err, game.ErrStale), true)
}

func TestTheExampleGamePinsTheExampleComponentsAsTheyAre(t *testing.T) {
	pins := vault(t).Pins()
	for _, name := range []string{"coin", "button", "score-label"} {
		if hash := example(t, name).Hash; !slices.ContainsFunc(pins, func(pin game.Pin) bool { return pin.Hash == hash }) {
			t.Errorf("run tenon game update examples/vault/vault.game.json examples/components/%s", name)
		}
	}
}
