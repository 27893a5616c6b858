package pack

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/spine"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/value"
)

// Spine is what a Spine asset's files hold.
type Spine struct {
	// Version is that of the editor, such as "4.2.22".
	Version string
	// SkeletonFile and AtlasFile are among the asset's Files.
	SkeletonFile, AtlasFile string
	// Binary says that the skeleton is a .skel, whose animations, skins and slots are not known.
	Binary                   bool
	Animations, Skins, Slots []string
	Pages                    []Page
}

// Page is one image of an atlas.
type Page struct {
	// Name is as the atlas spells it. File is the asset's image for it, which may have another extension.
	Name, File string
	// Premultiplied pages must be drawn as such.
	Premultiplied bool
}

// contentReader reads each file once, however many assets list it.
type contentReader struct {
	*checker
	images    map[string]*Image
	atlases   map[string]*spine.Atlas
	skeletons map[string]*spine.Skeleton
}

func (c *checker) readAssets(ctx context.Context) {
	r := contentReader{c, map[string]*Image{}, map[string]*spine.Atlas{}, map[string]*spine.Skeleton{}}
	for _, file := range c.pkg.Files {
		if ctx.Err() == nil {
			r.readFile(file)
		}
	}
	for _, asset := range c.pkg.Assets {
		switch asset.Kind {
		case ImageAsset:
			asset.Image = r.images[asset.Files[0]]
		case SpineAsset:
			r.assemble(asset)
		}
	}
}

func (r contentReader) readFile(file File) {
	var found diag.List
	switch name := file.Name(); roleOf(name) {
	case imageFile:
		r.images[name], found = readImage(file)
	case atlasFile:
		if source := r.readText(file); source != nil {
			r.atlases[name], found = spine.ReadAtlas(source)
		}
	case jsonSkeletonFile:
		if source := r.readText(file); source != nil {
			r.skeletons[name], found = spine.ReadJSON(source)
		}
	case binarySkeletonFile:
		if header, err := readStart(file, spine.BinaryHeaderSize); err != nil {
			found.Add(syntax.Unreadable(file.Path, err))
		} else {
			r.skeletons[name], found = spine.ReadBinary(file.Path, header)
		}
	case otherFile:
	}
	r.found = append(r.found, found...)
}

// assemble checks that a Spine asset's files belong together.
func (r contentReader) assemble(asset *Asset) {
	skeletons, atlases := asset.filesFor(jsonSkeletonFile, binarySkeletonFile), asset.filesFor(atlasFile)
	if len(skeletons) != 1 || len(atlases) != 1 {
		return
	}
	skeleton, atlas := r.skeletons[skeletons[0]], r.atlases[atlases[0]]
	var pages []Page
	if images := asset.filesFor(imageFile); atlas != nil && len(images) > 0 {
		before := len(r.found)
		pages = r.matchPages(asset, atlas, images)
		// Where the pages are not understood, neither are the regions.
		if skeleton != nil && !r.found[before:].HasErrors() {
			r.found = append(r.found, atlas.CheckRegions(skeleton)...)
		}
	}
	if skeleton != nil {
		asset.Spine = &Spine{
			Version: string(skeleton.Version), SkeletonFile: skeletons[0], AtlasFile: atlases[0], Binary: skeleton.Binary,
			Animations: skeleton.Animations, Skins: skeleton.Skins, Slots: skeleton.Slots, Pages: pages,
		}
	}
}

func (r contentReader) matchPages(asset *Asset, atlas *spine.Atlas, images []string) []Page {
	byStem, unused := map[string][]string{}, map[string]bool{}
	for _, image := range images {
		byStem[stem(image)], unused[image] = append(byStem[stem(image)], image), true
	}
	names := diag.NewNames(images)
	var pages []Page
	for _, page := range atlas.Pages {
		at, file := atlas.Locate(page.Label), baseName(page.Name)
		switch alike := byStem[stem(file)]; {
		case slices.Contains(alike, file):
		case len(alike) == 1 && page.Width > 0:
			file = alike[0]
			r.found.Add(diag.Errorf(diag.BadAsset, at, "the atlas names %s, so %s is used in its place", value.Quote(page.Name), value.Quote(file)).
				WithHint("change this line to match").As(diag.Warning))
		default:
			r.found.Add(missingPage(at, page, asset, names))
			continue
		}
		delete(unused, file)
		r.checkPageSize(at, page, file)
		pages = append(pages, Page{page.Name, file, page.Premultiplied})
	}
	if len(pages) == len(atlas.Pages) {
		r.reportUnused(asset, atlas, unused)
	}
	return pages
}

func missingPage(at diag.Location, page spine.Page, asset *Asset, images *diag.Names) diag.Diagnostic {
	d := diag.Errorf(diag.MissingFile, at, "the atlas needs the image %s, which the asset %s does not list", value.Quote(page.Name), value.Quote(asset.Alias)).
		WithRelated(asset.entry.Get("files").KeyLocation(), "its files").WithNote("its images: %s", images)
	switch meant := images.Nearest(baseName(page.Name), 0); {
	case meant != "":
		return d.WithHint("letter case matters: %s", value.DidYouMean(meant))
	case !strings.Contains(page.Name, "."):
		return d.WithHint("a blank line starts a new page; if this is a region, remove the one above it")
	default:
		return d.WithHint("add it to the asset's files")
	}
}

func (r contentReader) checkPageSize(at diag.Location, page spine.Page, file string) {
	image := r.images[file]
	if page.Width <= 0 || page.Height <= 0 {
		r.found.Add(diag.Errorf(diag.BadAsset, at, "this page has no size, without which nothing on it can be drawn").
			WithHint(`add the line "size: width, height" below it`))
		return
	}
	if image == nil || (image.Width == page.Width && image.Height == page.Height) {
		return
	}
	d := diag.Errorf(diag.BadAsset, at, "the atlas says that this page is %d×%d, but %s is %d×%d", page.Width, page.Height, value.Quote(file), image.Width, image.Height)
	// Scaling rounds each side to a whole pixel.
	width, height := float64(page.Width), float64(page.Height)
	if math.Abs(float64(image.Width)/width-float64(image.Height)/height) < 0.5/width+0.5/height {
		r.found.Add(d.WithNote("the proportions are the same, so it is drawn scaled").As(diag.Warning))
	} else {
		r.found.Add(d.WithHint("export the atlas and its images together"))
	}
}

func (r contentReader) reportUnused(asset *Asset, atlas *spine.Atlas, unused map[string]bool) {
	for _, page := range atlas.Pages {
		for _, region := range page.Regions {
			if name := strings.TrimSpace(region.Name); unused[name] {
				delete(unused, name)
				r.found.Add(diag.Errorf(diag.BadAsset, atlas.Locate(region), "%s is read as a region of the page above", value.Quote(name)).
					WithHint("put a blank line before it, to start a new page"))
			}
		}
	}
	for listed := range asset.entry.Get("files").Members() {
		if unused[baseName(listed.Text())] {
			r.found.Add(listed.Errorf(diag.BadAsset, "the atlas does not use %s", listed.Brief()).
				WithHint("take it off this list, or give it an alias of its own").As(diag.Warning))
		}
	}
}
