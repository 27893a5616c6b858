package pack

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// AssetKind is the sort of thing that an asset is. Its files' names decide it.
type AssetKind string

// The kinds of asset. That of an asset whose files fit neither is "".
const (
	ImageAsset AssetKind = "image"
	SpineAsset AssetKind = "spine"
)

// Asset is one entry of a manifest's assets.
type Asset struct {
	Alias string
	Kind  AssetKind
	// Files are the names that the manifest lists, and Missing those of them that the package lacks.
	Files, Missing []string
	// Image or Spine, by Kind, says what the files hold. It is nil if they were not read, or could not be.
	Image *Image
	Spine *Spine

	entry value.Value
}

// Alias is a name by which objects and scripts use an asset. An image gives
// its own alias; a Spine asset "logo" gives "logoSkeleton" and "logoAtlas".
type Alias struct {
	Name string
	// Kind is "" if the asset's is.
	Kind  AliasKind
	Asset *Asset
}

const skeletonSuffix, atlasSuffix = "Skeleton", "Atlas"

// Aliases returns the aliases of a kind, by name.
func (p *Package) Aliases(kind AliasKind) []Alias {
	var aliases []Alias
	for _, name := range slices.Sorted(maps.Keys(p.aliases)) {
		if p.aliases[name].Kind == kind {
			aliases = append(aliases, p.aliases[name])
		}
	}
	return aliases
}

func (p *Package) namesOf(kind AliasKind) []string {
	var names []string
	for _, alias := range p.Aliases(kind) {
		names = append(names, alias.Name)
	}
	return names
}

func (a *Asset) aliases() []Alias {
	switch a.Kind {
	case ImageAsset:
		return []Alias{{a.Alias, TextureAlias, a}}
	case SpineAsset:
		return []Alias{{a.Alias + skeletonSuffix, SkeletonAlias, a}, {a.Alias + atlasSuffix, AtlasAlias, a}}
	default:
		// Whatever the asset was meant to be, its uses are not further faults.
		return []Alias{{a.Alias, "", a}, {a.Alias + skeletonSuffix, "", a}, {a.Alias + atlasSuffix, "", a}}
	}
}

// fileRole is the part that a file plays in an asset.
type fileRole int

const (
	otherFile fileRole = iota
	imageFile
	atlasFile
	jsonSkeletonFile
	binarySkeletonFile
)

func roleOf(name string) fileRole {
	switch {
	case slices.ContainsFunc(imageFormats(), func(f imageFormat) bool { return hasExtension(name, f.extensions...) }):
		return imageFile
	case hasExtension(name, ".atlas", ".atlas.txt"):
		return atlasFile
	case hasExtension(name, ".json") && name != ManifestName:
		return jsonSkeletonFile
	case hasExtension(name, ".skel", ".skel.bytes"):
		return binarySkeletonFile
	default:
		return otherFile
	}
}

func (a *Asset) filesFor(roles ...fileRole) []string {
	return slices.DeleteFunc(slices.Clone(a.Files), func(name string) bool { return !slices.Contains(roles, roleOf(name)) })
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// listAssets works out each asset's kind and aliases from the names of its files.
func (c *checker) listAssets() {
	p := c.pkg
	p.aliases = map[string]Alias{}
	declared := map[string]*Asset{}
	var missing []value.Value
	for entry := range p.Manifest.Get("assets").Members() {
		asset := &Asset{Alias: entry.Get("alias").Text(), entry: entry}
		missing = append(missing, c.takeFiles(asset)...)
		c.classify(asset)
		p.Assets = append(p.Assets, asset)
		if first := declared[asset.Alias]; first != nil {
			c.found.Add(aliasClash(asset.Alias, asset, first))
		} else if asset.Alias != "" {
			declared[asset.Alias] = asset
			c.addAliases(asset)
		}
	}
	spare := c.files.spare()
	for _, listed := range missing {
		c.found.Add(c.missingFile(listed, spare))
	}
	p.indexAliases()
}

func (p *Package) indexAliases() {
	p.aliasNames = map[AliasKind]*diag.Names{}
	for _, kind := range []AliasKind{TextureAlias, SkeletonAlias, AtlasAlias} {
		p.aliasNames[kind] = diag.NewNames(p.namesOf(kind))
	}
}

// takeFiles fills the asset's Files and Missing, and returns where the missing ones are listed.
func (c *checker) takeFiles(asset *Asset) (missing []value.Value) {
	seen := map[string]bool{}
	for listed := range asset.entry.Get("files").Members() {
		name := baseName(listed.Text())
		if listed.Text() == "" || seen[name] {
			continue
		}
		seen[name], asset.Files = true, append(asset.Files, name)
		if pointsOutside(listed.Text()) {
			d := outsidePath(listed.Location(), listed.Text()).WithHint("put the file into the package, and list it by name")
			d.Path, asset.Missing = listed.Path(), append(asset.Missing, name)
			c.found.Add(d)
		} else if _, ok := c.files.take(name); !ok {
			asset.Missing, missing = append(asset.Missing, name), append(missing, listed)
		}
	}
	return missing
}

func (c *checker) missingFile(listed value.Value, spare *diag.Names) diag.Diagnostic {
	d := listed.SuggestText(listed.Errorf(diag.MissingFile, "the package has no file %s", listed.Brief()), spare)
	if !isASCII(listed.Text()) && slices.ContainsFunc(c.files.names, func(name string) bool { return !isASCII(name) && !c.files.taken[name] }) {
		d = d.WithNote("a zip from Windows may garble letters that are not ASCII; `tenon pack` does not")
	}
	if meant := spare.Suggest(listed.Text()); meant != "" {
		c.files.suggested[meant] = true
		return d
	}
	return d.WithHint("add the file, or take it off this list")
}

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

func (c *checker) classify(asset *Asset) {
	files := asset.entry.Get("files")
	images, atlases := asset.filesFor(imageFile), asset.filesFor(atlasFile)
	skeletons := asset.filesFor(jsonSkeletonFile, binarySkeletonFile)
	switch {
	case len(asset.Files) == 0:
	case len(asset.filesFor(otherFile)) > 0:
		for listed := range files.Members() {
			if name := baseName(listed.Text()); listed.Text() != "" && roleOf(name) == otherFile {
				c.found.Add(unusableFile(listed))
			}
		}
	case len(atlases)+len(skeletons) > 0:
		asset.Kind = SpineAsset
		if len(skeletons) != 1 || len(atlases) != 1 || len(images) == 0 {
			c.found.Add(files.KeyErrorf(diag.BadAsset, "a Spine asset has one skeleton (.json or .skel), one .atlas, and the atlas's images").
				WithNote("this one lists skeletons: %d, atlases: %d, images: %d", len(skeletons), len(atlases), len(images)))
		}
	case len(images) == 1:
		asset.Kind = ImageAsset
	default:
		c.found.Add(files.KeyErrorf(diag.BadAsset, "an image asset has one file, not %d", len(images)).
			WithHint("give each image an alias of its own, or add the Spine skeleton and atlas"))
	}
}

func unusableFile(listed value.Value) diag.Diagnostic {
	d := listed.Errorf(diag.BadAsset, "%s is not a kind of file that an asset can have", listed.Brief())
	if isScript(listed.Text()) {
		return d.WithHint("take it off this list: the package's one .ts or .js file is its script")
	}
	return d.WithHint("an asset is a .png, .jpg or .webp image, or a Spine export")
}

func (c *checker) addAliases(asset *Asset) {
	for _, alias := range asset.aliases() {
		first, taken := c.pkg.aliases[alias.Name]
		if !taken || first.Kind == "" {
			c.pkg.aliases[alias.Name] = alias
		} else if alias.Kind != "" {
			c.found.Add(aliasClash(alias.Name, asset, first.Asset))
		}
	}
}

func aliasClash(name string, asset, first *Asset) diag.Diagnostic {
	return asset.entry.Get("alias").Errorf(diag.DuplicateID, "two assets give the alias %s", value.Quote(name)).
		WithRelated(first.entry.Get("alias").Location(), "the other is here")
}
