package gen

import (
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/config"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/vfx"
)

// Format is one of Tenon's own kinds of file.
type Format struct {
	// Name is what tenon schema calls it, and Stem begins the name of its JSON Schema.
	Name, Stem string
	Type       *schema.Type
}

// Formats returns the kinds of file that are the same in every project.
func Formats() []Format {
	return []Format{
		{config.TenonFile, "tenon", config.Format()},
		{"schemas", "schemas", scene.SchemaFormat()},
		{config.VFXSpec, config.VFXSpec, vfx.Format()},
		{pack.ManifestName, "component", pack.Format()},
		{"game", "game", game.Format()},
	}
}
