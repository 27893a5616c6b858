package pack

import (
	"errors"
	"regexp"
	"strings"
	"unicode"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// AliasKind is the sort of thing that an alias names. In an object's type it is the Target of a [schema.Link].
type AliasKind string

// The kinds of alias.
const (
	TextureAlias  AliasKind = "image"
	SkeletonAlias AliasKind = "Spine skeleton"
	AtlasAlias    AliasKind = "Spine atlas"
)

// MaxNameLength is the most characters that an id, an alias or a name can have.
const MaxNameLength = 128

// NewObjectFormat declares the objects that components and games are made of,
// as a tagged union on "type". Each of extra is one more variant, such as a
// game's copy of a component: a record of the fields beyond the shared ones.
//
// A string that names an object has a [schema.ToEntity] link, and one that
// names an asset a [schema.ToRecord] link to its [AliasKind].
func NewObjectFormat(extra ...*schema.Type) *schema.Type {
	object := schema.Record("object", sharedFields()...)
	object.ID = "id"
	children := schema.List(object)
	texture := aliasOf("texture", TextureAlias)
	anchor := schema.Optional("anchor", point("anchor", 0)).Defaults(value.NewTable()).
		Describe("the point that sits at the position, from 0, 0 (top left) to 1, 1")
	style := schema.Optional("style", textStyle()).Defaults(value.NewTable())
	return object.Tagged("type", append([]*schema.Type{
		schema.Record("container", schema.Optional("children", children).Describe("drawn in order")),
		schema.Record("sprite", schema.Required("texture", texture).Describe(`an image, as { "alias": … }`), anchor),
		schema.Record("spine",
			schema.Required("skeleton", aliasOf("skeleton", SkeletonAlias)).Describe(`as { "alias": "logoSkeleton" } for the asset logo`),
			schema.Required("atlas", aliasOf("atlas", AtlasAlias)).Describe(`as { "alias": "logoAtlas" } for the asset logo`),
			schema.Optional("skin", schema.String()).Describe(`the skeleton's first skin if it has no "default"`),
			schema.Optional("animation", schema.String()).Describe("played from the start"),
			schema.Optional("loop", schema.Bool()).Defaults(true),
			schema.Optional("slots", schema.Map(children)).Describe("for a slot's name, the objects that follow it"),
		),
		schema.Record("text", schema.Optional("text", schema.String()).Defaults(""), style, anchor),
		schema.Record("button",
			schema.Optional("text", schema.String()).Defaults(""), style,
			schema.Optional("texture", texture).Describe("the background"), anchor,
			schema.Optional("enabled", schema.Bool()).Defaults(true),
			schema.Required("onClick", click()).Describe(`{ "action": … } or { "event": … }`),
		),
	}, extra...)...)
}

func sharedFields() []*schema.Field {
	id := schema.Required("id", name()).Describe("unique among the objects")
	id.Check = checkID
	transform := schema.Record("transform",
		schema.Optional("position", point("position", 0)).Defaults(value.NewTable()).Describe("in pixels"),
		schema.Optional("rotationDeg", schema.Float()).Defaults(0).Describe("clockwise"),
		schema.Optional("scale", point("scale", 1)).Defaults(value.NewTable()),
	)
	size := schema.Record("size", schema.Required("width", schema.Float().AtLeast(0)), schema.Required("height", schema.Float().AtLeast(0)))
	align := schema.Enum("top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom", "bottom-right")
	return []*schema.Field{
		schema.Required("type", schema.String()),
		id,
		schema.Optional("name", schema.String()).Describe("shown in the editor"),
		schema.Optional("visible", schema.Bool()).Defaults(true),
		schema.Optional("alpha", schema.Float().Between(0, 1)).Defaults(1),
		schema.Optional("transform", transform).Defaults(value.NewTable()),
		schema.Optional("size", size).Describe("in pixels; that of the content if left out"),
		schema.Optional("align", align).Describe("the point of the parent from which the position is measured; its origin if left out"),
	}
}

func name() *schema.Type { return schema.String().Length(1, MaxNameLength) }

func checkID(id value.Value) error {
	if strings.ContainsFunc(id.Text(), func(r rune) bool { return r == '.' || unicode.IsControl(r) }) {
		return errors.New(`an id cannot hold a dot or a control character, since exposed fields are keyed "id.field"`)
	}
	return nil
}

func point(name string, fallback int) *schema.Type {
	return schema.Record(name, schema.Optional("x", schema.Float()).Defaults(fallback), schema.Optional("y", schema.Float()).Defaults(fallback))
}

func aliasOf(name string, kind AliasKind) *schema.Type {
	return schema.Record(name, schema.Required("alias", schema.Ref(schema.ToRecord, string(kind)).NonEmpty()))
}

// ColorField declares an optional colour, written as in CSS with a #.
func ColorField(name, fallback string) *schema.Field {
	hex := regexp.MustCompile(`^#(?:[[:xdigit:]]{3,4}|[[:xdigit:]]{6}|[[:xdigit:]]{8})$`)
	color := schema.Optional(name, schema.String()).Defaults(fallback)
	color.Check = func(v value.Value) error {
		if !hex.MatchString(v.Text()) {
			return errors.New(v.Brief() + ` is not a colour such as "#ffcc00"`)
		}
		return nil
	}
	return color
}

func textStyle() *schema.Type {
	return schema.Record("style",
		schema.Optional("fontFamily", name()).Defaults("sans-serif"),
		schema.Optional("fontSize", schema.Float().Above(0)).Defaults(24).Describe("in pixels"),
		schema.Optional("fontWeight", schema.Enum("normal", "bold")).Defaults("normal"),
		ColorField("color", "#ffffff"),
		schema.Optional("align", schema.Enum("left", "center", "right")).Defaults("left").Describe("of the lines"),
	)
}

func click() *schema.Type {
	return schema.Record("onClick",
		schema.Optional("action", name()).Describe("the game's action to run"),
		schema.Optional("params", schema.Any()).Describe("given to the action"),
		schema.Optional("targets", schema.List(schema.Ref(schema.ToEntity, "").NonEmpty()).Distinct("")).Describe("the ids of the objects that it is about"),
		schema.Optional("event", name()).Describe("the event to emit"),
		schema.Optional("payload", schema.Any()).Describe("carried by the event"),
	).WithRules(func(c *schema.Validator, v value.Value) {
		if !v.Get("action").Exists() && !v.Get("event").Exists() {
			c.Add(v.KeyErrorf(diag.MissingField, `onClick needs an "action" to run or an "event" to emit`))
		}
		for _, pair := range [][2]string{{"params", "action"}, {"targets", "action"}, {"payload", "event"}} {
			if part := v.Get(pair[0]); part.Exists() && !v.Get(pair[1]).Exists() {
				c.Add(part.KeyErrorf(diag.BadValue, "%q has no effect without an %q", pair[0], pair[1]).As(diag.Warning))
			}
		}
	})
}

// Objects returns an object and all that are within it, children and those in
// Spine slots alike, each before its own.
func Objects(root value.Value) []value.Value { return appendObjects(nil, root) }

func appendObjects(objects []value.Value, object value.Value) []value.Value {
	if object.Kind() != value.Table {
		return objects
	}
	objects = append(objects, object)
	for child := range object.Get("children").Members() {
		objects = appendObjects(objects, child)
	}
	for slot := range object.Get("slots").Members() {
		for child := range slot.Members() {
			objects = appendObjects(objects, child)
		}
	}
	return objects
}
