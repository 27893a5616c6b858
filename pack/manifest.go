package pack

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// ManifestName is the name of the file that describes a package.
const ManifestName = "component.json"

// scriptAlias is the alias under which a library keeps a component's script.
const scriptAlias = "script"

// Format returns the declaration of component.json. It must not be changed.
func Format() *schema.Type { return manifestType() }

var manifestType = sync.OnceValue(func() *schema.Type {
	componentName := schema.Required("name", name()).Describe("an upload of the same name becomes the next version")
	componentName.Check = func(v value.Value) error {
		if v.Text() != strings.TrimSpace(v.Text()) {
			return errors.New("a name cannot begin or end with a space")
		}
		return nil
	}
	exposed := schema.Record("exposed",
		schema.Required("objectId", schema.Ref(schema.ToEntity, "").NonEmpty()),
		schema.Required("field", name()).Describe(`such as "visible", or a path such as "style.color"`),
		schema.Optional("label", schema.String()).Describe("shown in the editor"),
		schema.Optional("was", schema.Union(schema.String(), schema.List(schema.String()))).
			Describe(`its "objectId.field" in earlier versions, so that copies keep their values`),
	)
	object := NewObjectFormat()
	return schema.Record("component",
		schema.Optional("$schema", schema.String()),
		componentName,
		schema.Required("root", object).Describe("a container that holds the component's objects"),
		schema.Optional("exposed", schema.List(exposed)).Describe("what each copy may change"),
		schema.Optional("assets", schema.List(NewAssetFormat())),
	).WithRules(func(c *schema.Validator, manifest value.Value) { checkRoot(c, manifest.Get("root"), object) })
})

// NewAssetFormat declares one entry of the assets of a component or a game.
func NewAssetFormat() *schema.Type {
	return schema.Record("asset",
		aliasField(),
		schema.Required("files", schema.List(schema.String().NonEmpty()).NonEmpty().Distinct("")).
			Describe("one image, or a Spine skeleton with its atlas and pages"),
	)
}

func objectType() *schema.Type { return manifestType().Field("root").Type }

func aliasField() *schema.Field {
	word := regexp.MustCompile(`^[\pL\pM\pN_-]+$`)
	alias := schema.Required("alias", name()).Describe("what objects and the script call the asset")
	alias.Check = func(v value.Value) error {
		switch {
		case v.Text() == scriptAlias:
			return errors.New(`the alias "script" is kept for the script; choose another`)
		case !word.MatchString(v.Text()):
			return errors.New(v.Brief() + " is not an alias: use letters, digits, _ and -")
		}
		return nil
	}
	return alias
}

func checkRoot(c *schema.Validator, root value.Value, object *schema.Type) {
	if kind := root.Get("type"); object.For(root) != object && kind.Text() != "container" {
		c.Add(kind.Errorf(diag.BadValue, "root must be a container, not a %s", kind.Text()).
			WithHint(`wrap it: { "type": "container", "id": …, "children": [ … ] }`))
	}
}

// word puts a violation into words, and knows the mistakes that are particular to packages.
func word(v schema.Violation) diag.Diagnostic {
	d := v.Diagnostic()
	switch {
	case v.Rule == schema.NotAllowed && v.Value.Key() == "type" && v.Value.Text() == "component":
		return v.Value.Errorf(diag.NestedComponent, "a component cannot contain other components").
			WithHint("put that component's objects and assets into this package")
	case v.Rule == schema.NotDeclared && v.Record.ID != "" && (v.Value.Key() == "children" || v.Value.Key() == "slots"):
		// Passing over these would silently lose objects.
		d.Notes, d.Fix = nil, nil
		return d.As(diag.Error).WithHint(`a container has "children", and a spine object has "slots": { "slot name": [ … ] }`)
	}
	return d
}
