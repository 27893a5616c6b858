// Package studio owns what the pages in web/browser/studio ask of Go's rules, in the
// shapes that they show: an upload's outline and the editor's forms.
package studio

import (
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/pack"
)

// Archive is a zip that a browser is unpacking.
type Archive struct {
	Name    string       `json:"fileName"`
	Entries []pack.Entry `json:"entries"`
}

// ArchiveVerdict says which entries to unpack, or why none should be.
type ArchiveVerdict struct {
	Files       []int     `json:"files" doc:"Indexes of entries."`
	MaxSize     int64     `json:"maxBytes" doc:"Stop unpacking after this many."`
	Diagnostics diag.List `json:"diagnostics"`
}

// Check applies the rules for a zip.
func (a Archive) Check() ArchiveVerdict {
	files, found := pack.CheckEntries(a.Name, a.Entries)
	return ArchiveVerdict{append([]int{}, files...), pack.MaxUnpackedSize, append(diag.List{}, found...)}
}

// Chosen is the files that have been picked for an upload so far.
type Chosen struct {
	Files []ChosenFile `json:"files"`
}

// ChosenFile is one of them.
type ChosenFile struct {
	Name    string `json:"fileName"`
	Size    int64  `json:"sizeBytes" minimum:"0"`
	Content []byte `json:"content,omitempty" doc:"Only that of component.json is needed."`
}

// Outline is what the names of the chosen files show. Except in Assets, they are spelled as they were given.
type Outline struct {
	Name        string         `json:"name"`
	Assets      []OutlineAsset `json:"assets"`
	Script      string         `json:"script,omitempty"`
	Send        []string       `json:"send" doc:"The files to declare and upload."`
	Unlisted    []string       `json:"unlisted"`
	Diagnostics diag.List      `json:"diagnostics" doc:"What is wrong, beyond missing and unlisted files."`
}

// OutlineAsset is an asset with the files that it lists, and those of them that have not been chosen.
type OutlineAsset struct {
	Alias   string         `json:"alias"`
	Kind    pack.AssetKind `json:"kind"`
	Files   []string       `json:"files"`
	Missing []string       `json:"missing"`
}

// PackFiles returns the files, which are empty where no content was sent.
func (c Chosen) PackFiles() []pack.File {
	files := make([]pack.File, len(c.Files))
	for i, chosen := range c.Files {
		files[i] = pack.FileOf(chosen.Name, chosen.Content)
		files[i].Size = chosen.Size
	}
	return files
}

// Outline matches the files with their manifest.
func (c Chosen) Outline() Outline {
	pkg, found := pack.Outline(c.PackFiles())
	outline := Outline{Assets: []OutlineAsset{}, Send: []string{}, Unlisted: []string{}, Diagnostics: append(diag.List{}, found...)}
	if pkg == nil {
		return outline
	}
	if outline.Name = pkg.Name; pkg.Script != nil {
		outline.Script = pkg.Script.File.Path
	}
	for _, asset := range pkg.Assets {
		outline.Assets = append(outline.Assets, OutlineAsset{asset.Alias, asset.Kind, append([]string{}, asset.Files...), append([]string{}, asset.Missing...)})
	}
	for _, file := range pkg.Files {
		if file.Name() != pack.ManifestName && file.Path != outline.Script {
			outline.Send = append(outline.Send, file.Path)
		}
	}
	for _, file := range pkg.Unlisted {
		outline.Unlisted = append(outline.Unlisted, file.Path)
	}
	outline.Diagnostics = slices.DeleteFunc(outline.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == diag.MissingFile || d.Code == diag.UnlistedFile })
	return outline
}
