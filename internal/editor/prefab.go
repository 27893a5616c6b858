package editor

import (
	"path"
	"slices"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
)

// templateField returns the field by which a scene names a prefab. It is nil in other files.
func templateField(d *tenon.Document) *schema.Field {
	if prefabs := d.Format.Field("prefabs"); d.Scene != nil && prefabs != nil {
		return prefabs.Type.Elem.Field("template")
	}
	return nil
}

func templateName(file string) string {
	return path.Base(file[:len(file)-len(scene.PrefabSuffix)])
}

func templateNames(d *tenon.Document) (names []string) {
	for _, file := range d.Prefabs() {
		names = append(names, templateName(file))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// templateFiles returns the start of each prefab file that has a name.
func templateFiles(d *tenon.Document, name string) (places []diag.Location) {
	for _, file := range d.Prefabs() {
		if templateName(file) == name {
			places = append(places, diag.Location{File: file, Line: 1, Column: 1, EndLine: 1, EndColumn: 1})
		}
	}
	return places
}
