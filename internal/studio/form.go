package studio

import (
	"encoding/json"
	"strings"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Control is a field of the schema model, as the editor shows it.
type Control struct {
	Name     string          `json:"name"`
	Kind     string          `json:"kind" enum:"switch,number,text,color,choice,alias,group,json"`
	Doc      string          `json:"doc,omitempty"`
	Required bool            `json:"required,omitempty"`
	Default  json.RawMessage `json:"default,omitempty"`
	Min      json.RawMessage `json:"min,omitempty"`
	Max      json.RawMessage `json:"max,omitempty"`
	Choices  []string        `json:"choices,omitempty"`
	Target   string          `json:"target,omitempty" doc:"The kind of asset that an alias names."`
	Fields   []Control       `json:"fields,omitempty"`
}

// Forms returns the controls of "game", "scene" and each type of object.
func Forms() map[string][]Control {
	object := game.ObjectFormat()
	forms := map[string][]Control{"game": controlsOf(game.Format()), "scene": controlsOf(game.Format().Field("scenes").Type.Elem)}
	for i, name := range object.Field(object.Tag).Type.Values {
		forms[name.Text()] = controlsOf(object.Variants[i])
	}
	return forms
}

func controlsOf(record *schema.Type) (controls []Control) {
	for _, field := range record.Fields {
		if !game.IsStructure(field.Name) && field.Name != "$schema" && field.Name != "assets" {
			controls = append(controls, controlOf(field))
		}
	}
	return controls
}

func controlOf(field *schema.Field) Control {
	t := field.Type
	c := Control{Name: field.Name, Kind: "json", Doc: field.Doc, Required: field.Required, Default: jsonOf(field.Default)}
	switch {
	case t.Kind == schema.KindBool:
		c.Kind = "switch"
	case t.Kind == schema.KindInt || t.Kind == schema.KindFloat:
		c.Kind, c.Min, c.Max = "number", jsonOf(t.Min), jsonOf(t.Max)
	case t.Kind == schema.KindRecord && len(t.Fields) > 0:
		c.Kind, c.Fields = "group", controlsOf(t)
	case t.Kind != schema.KindString:
	case len(t.Values) > 0:
		c.Kind = "choice"
		for _, allowed := range t.Values {
			c.Choices = append(c.Choices, allowed.Text())
		}
	case t.Link != nil && t.Link.Kind == schema.ToRecord:
		c.Kind, c.Target = "alias", t.Link.Target
	case strings.HasPrefix(field.Default.Text(), "#"):
		c.Kind = "color"
	default:
		c.Kind = "text"
	}
	return c
}

func jsonOf(v value.Value) json.RawMessage {
	if !v.Exists() {
		return nil
	}
	text, _ := v.MarshalJSON() // A declaration's defaults and bounds are finite.
	return text
}
