package game

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// Place adds a copy of a component. The first brings the Release into the game.
// Later ones are of the newest version that the game has, until an [Update].
type Place struct {
	Release Release `json:"-"`
	Into    Target  `json:"into"`
	// ID is made from the component's name if it is "": goldCoin, goldCoin_2 and so on.
	ID string `json:"id,omitempty"`
	// X and Y are the position within the parent.
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

func (op Place) apply(d *draft) error {
	release, present := d.before.Newest(op.Release.Name)
	if !present {
		release = op.Release
	}
	if err := d.pin(release); err != nil {
		return err
	}
	d.IDs = []string{cmp.Or(op.ID, d.freeID(idFrom(release.Name), nil))}
	placed := value.NewTable()
	placed.Add("type").SetString(copyType)
	placed.Add("id").SetString(d.IDs[0])
	placed.Add("component").SetString(release.Name)
	placed.Add("version").SetInt(int64(release.Version))
	if op.X != 0 || op.Y != 0 {
		position := placed.Add("transform").SetKind(value.Table).Add("position").SetKind(value.Table)
		if !position.Add("x").SetNumber(op.X).IsFinite() || !position.Add("y").SetNumber(op.Y).IsFinite() {
			return refuse("a position must be finite")
		}
	}
	return d.put(placed, op.Into)
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) })
}

// idFrom turns "Gold Coin" into goldCoin, and "HUD bar" into hudBar.
func idFrom(name string) (id string) {
	for i, word := range wordsOf(name) {
		switch letters := []rune(word); {
		case i > 0:
			id += string(unicode.ToUpper(letters[0])) + string(letters[1:])
		case word == strings.ToUpper(word):
			id = strings.ToLower(word)
		default:
			id = string(unicode.ToLower(letters[0])) + string(letters[1:])
		}
	}
	return cmp.Or(id, copyType)
}

// Override gives one copy its own value for an exposed field. The value stays until it is reset,
// even if it equals the component's.
type Override struct {
	ID string `json:"id"`
	// Key is the field's "objectId.field".
	Key string `json:"key"`
	// Value is JSON. Without one, the field is reset to the component's value.
	Value json.RawMessage `json:"value,omitempty"`
}

func (op Override) apply(d *draft) error {
	placed, release, err := d.needCopy(op.ID)
	if err != nil {
		return err
	}
	if !exposes(release.Package, op.Key) {
		_, found := release.Package.Overrides(value.Of(map[string]bool{op.Key: true}))
		return refuse("%s", strings.Join(append([]string{found[0].Summary()}, found[0].Notes...), "; "))
	}
	d.IDs = []string{op.ID}
	return d.assign(placed, []string{"overrides", op.Key}, op.Value)
}

func exposes(pkg *pack.Package, key string) bool {
	return slices.ContainsFunc(pkg.Exposed, func(e pack.Exposed) bool { return e.Key() == key })
}
