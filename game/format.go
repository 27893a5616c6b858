package game

import (
	"errors"
	"regexp"
	"sync"

	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

const (
	// Suffix ends the name of a game's file.
	Suffix = ".game.json"
	// FormatVersion is the version of the format that this release writes, and the newest that it reads.
	FormatVersion = 1
	// MaxSide is the most pixels that a game's stage can be wide or high.
	MaxSide = 16_384

	copyType = "component"
)

// Format returns the declaration of a game's file. It must not be changed.
func Format() *schema.Type { return gameType() }

// ObjectFormat returns the declaration of a game's objects, copies included. It must not be changed.
func ObjectFormat() *schema.Type { return sceneType().Field("children").Type.Elem }

func sceneType() *schema.Type { return gameType().Field("scenes").Type.Elem }

var gameType = sync.OnceValue(func() *schema.Type {
	object := pack.NewObjectFormat(schema.Record(copyType,
		schema.Required("component", name()).Describe("the component's name"),
		schema.Required("version", schema.Int32().AtLeast(1)).Describe("one that the game pins"),
		schema.Optional("overrides", schema.Table()).Describe(`this copy's values for exposed fields, by "objectId.field"`),
	))
	scene := schema.Record("scene", object.Field("id"), object.Field("name"), schema.Optional("children", schema.List(object)).Describe("drawn in order"))
	side := schema.Int().Between(1, MaxSide)
	size := schema.Record("size", schema.Optional("width", side).Defaults(960), schema.Optional("height", side).Defaults(540))
	return schema.Record("game",
		schema.Optional("$schema", schema.String()),
		schema.Required("format", schema.Int().Between(1, FormatVersion)).Describe("the version of this file's format"),
		schema.Required("name", name()).Describe("the title of the page"),
		schema.Optional("size", size).Defaults(value.NewTable()).Describe("of the stage, which is scaled to fit the window"),
		pack.ColorField("background", "#141a2e"),
		schema.Optional("components", schema.List(pinType())).Describe("the versions that copies use"),
		schema.Optional("assets", schema.List(pack.NewAssetFormat())).Describe("for the game's own objects, with paths from this file's folder"),
		schema.Optional("actions", schema.Map(schema.List(stepType()))).Describe("for an action's name, its steps"),
		schema.Required("scenes", schema.List(scene).NonEmpty()).Describe("the game starts in the first"),
	)
})

func name() *schema.Type { return schema.String().Length(1, pack.MaxNameLength) }

func pinType() *schema.Type {
	digest := regexp.MustCompile(`^[0-9a-f]{64}$`)
	hash := schema.Required("hash", schema.String()).Describe("of the version's files")
	hash.Check = func(v value.Value) error {
		if !digest.MatchString(v.Text()) {
			return errors.New("a hash is 64 hex digits, which `tenon game place` writes")
		}
		return nil
	}
	return schema.Record("pin", schema.Required("name", name()), schema.Required("version", schema.Int32().AtLeast(1)), hash)
}

func stepType() *schema.Type {
	id := schema.Ref(schema.ToEntity, "").NonEmpty()
	targets := schema.Optional("targets", schema.List(id).Distinct("")).Describe("the ids of objects; those that the button names if left out")
	return schema.Record("step").Tagged("do",
		schema.Record("emit", schema.Required("event", name()), schema.Optional("payload", schema.Any()).Describe("the action's params if left out")),
		schema.Record("show", targets), schema.Record("hide", targets), schema.Record("toggle", targets),
		schema.Record("goTo", schema.Required("scene", id)),
	)
}

func isCopy(object value.Value) bool { return object.Get("type").Text() == copyType }

func isScene(object value.Value) bool { return object.Parent() == object.Doc().Root().Get("scenes") }
