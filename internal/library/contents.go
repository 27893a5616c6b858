package library

import (
	"encoding/json"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// The types of this file are stored as JSON, so their fields can be added to, but not renamed.

// Contents is what the check of a version found it to hold.
type Contents struct {
	Package  json.RawMessage `json:"package" doc:"component.json."`
	Exposed  []Exposed       `json:"exposed"`
	Assets   []Asset         `json:"assets"`
	Warnings diag.List       `json:"warnings"`
}

// Exposed is a field that each copy may change.
type Exposed struct {
	ObjectID string          `json:"objectId"`
	Field    string          `json:"field"`
	Label    string          `json:"label,omitempty"`
	Default  json.RawMessage `json:"default,omitempty"`
}

// Asset is an image or a Spine export.
type Asset struct {
	Alias string         `json:"alias"`
	Kind  pack.AssetKind `json:"kind"`
	Files []string       `json:"files"`
	Gives []string       `json:"gives" doc:"The aliases by which the package's objects use it."`
}

// Script is a component's script.
type Script struct {
	Name       string `json:"fileName"`
	Source     string `json:"source"`
	JavaScript string `json:"javaScript" doc:"What games run."`
	SourceMap  string `json:"sourceMap"`
}

func contentsOf(pkg *pack.Package, warnings diag.List) Contents {
	contents := Contents{jsonOf(pkg.Manifest), []Exposed{}, []Asset{}, append(diag.List{}, warnings...)}
	for _, exposed := range pkg.Exposed {
		contents.Exposed = append(contents.Exposed, Exposed{exposed.ObjectID, exposed.Field, exposed.Label, jsonOf(exposed.Default)})
	}
	gives := map[*pack.Asset][]string{}
	for _, kind := range []pack.AliasKind{pack.TextureAlias, pack.SkeletonAlias, pack.AtlasAlias} {
		for _, alias := range pkg.Aliases(kind) {
			gives[alias.Asset] = append(gives[alias.Asset], alias.Name)
		}
	}
	for _, asset := range pkg.Assets {
		contents.Assets = append(contents.Assets, Asset{asset.Alias, asset.Kind, asset.Files, gives[asset]})
	}
	return contents
}

func jsonOf(v value.Value) json.RawMessage {
	if !v.Exists() {
		return nil
	}
	text, _ := v.MarshalJSON() // It was read from JSON.
	return text
}

func scriptOf(pkg *pack.Package) *Script {
	if script := pkg.Script; script != nil {
		return &Script{script.File.Name(), string(script.Source.Text), script.JavaScript, string(script.SourceMap)}
	}
	return nil
}
