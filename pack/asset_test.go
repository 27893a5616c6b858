package pack_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/pack"
)

func jpegOf(width, height int) string {
	var out bytes.Buffer
	if err := jpeg.Encode(&out, image.NewGray(image.Rect(0, 0, width, height)), nil); err != nil {
		panic(err)
	}
	return out.String()
}

// webpOf returns a lossless image of one colour, which takes no bits for its pixels.
func webpOf(width, height int) string {
	size := binary.LittleEndian.AppendUint32(nil, uint32(width-1)|uint32(height-1)<<14)
	return "RIFF\x14\x00\x00\x00WEBPVP8L\x08\x00\x00\x00\x2f" + string(size) + "\x88\x88\x08"
}

func utf16Of(text string) string {
	encoded, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
	return string(encoded)
}

func TestFilesAreMatchedByName(t *testing.T) {
	cases{
		"in a folder":            {lamp().without("glow.png").with("art/glow.png", pngOf(1, 1)), ""},
		"with accents apart":     {lamp().manifest("glow.png", "caf\u00e9.png").without("glow.png").with("cafe\u0301.png", pngOf(1, 1)), ""},
		"with a loud extension":  {lamp().rename("glow.png", "GLOW.PNG").rename("logo.atlas", "LOGO.ATLAS"), ""},
		"missing":                {lamp().without("glow.png"), `missing-file component.json:8:40 … "glow.png"`},
		"in another case":        {lamp().manifest("glow.png", "Glow.png"), `missing-file … did you mean "glow.png"?`},
		"unlisted":               {lamp().with("notes.txt", ""), "unlisted-file notes.txt:1:1: warning"},
		"twice":                  {lamp().with("old/glow.png", ""), `duplicate-file … two files are named "glow.png"`},
		"outside":                {lamp().without("glow.png").manifest("glow.png", "../glow.png"), "unsafe-path"},
		"of no kind of asset":    {lamp().rename("glow.png", "glow.gif"), `"glow.gif" is not a kind of file`},
		"two images in an asset": {lamp().manifest(`"glow.png"`, `"glow.png", "logo.png"`), "one file, not 2"},
		"Spine without an atlas": {lamp().without("logo.atlas").manifest(`"logo.atlas", `, ""), "skeletons: 1, atlases: 0, images: 1"},
	}.run(t)
}

func TestImagesAreCheckedByContent(t *testing.T) {
	image := func(name, content string) files {
		return lamp().without("glow.png").manifest("glow.png", name).with(name, content)
	}
	cut := func(content string) string { return content[:len(content)-2] }
	flipped := []byte(pngOf(9, 9))
	flipped[45]++
	cases{
		"JPEG":              {image("a.jpeg", jpegOf(9, 9)), ""},
		"WebP":              {image("a.webp", webpOf(9, 9)), ""},
		"the widest":        {image("a.png", pngOf(pack.MaxImageSide, 1)), ""},
		"too wide":          {image("a.png", pngOf(pack.MaxImageSide+1, 1)), "limit a.png … 16385×1"},
		"misnamed":          {image("a.png", jpegOf(9, 9)), "warning: this is a JPEG image"},
		"text":              {image("a.png", "hello"), "error: this is not a PNG, JPEG or WebP image"},
		"empty":             {image("a.png", ""), "is empty"},
		"a Git LFS pointer": {image("a.png", "version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"},
		"a short PNG":       {image("a.png", cut(pngOf(9, 9))), "damaged or cut short"},
		"a changed PNG":     {image("a.png", string(flipped)), "damaged or cut short"},
		"a short JPEG":      {image("a.jpg", cut(jpegOf(9, 9))), "damaged or cut short"},
		"a hollow WebP":     {image("a.webp", "RIFF\x16\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00"+strings.Repeat("\x00", 10)), "damaged or cut short"},
		"a JPEG of 12 bits": {image("a.jpg", "\xff\xd8\xff\xc1\x00\x0b\x0c\x00\x01\x00\x01\x01\x01\x11\x00"), "rare encoding"},
		"a short WebP":      {image("a.webp", cut(webpOf(9, 9))), "damaged or cut short"},
	}.run(t)
}

func TestSpineExportsAreCheckedByContent(t *testing.T) {
	secondPage := func(gap string) files {
		return lamp().manifest(`"logo.png"`, `"logo.png", "more.png"`).with("more.png", pngOf(2, 2)).with("logo.atlas", atlas+gap+"more.png\nsize: 2, 2\n")
	}
	binary := func(content string) files { return lamp().rename("logo.json", "logo.skel").with("logo.skel", content) }
	cases{
		"4.3":                      {lamp().edit("logo.json", "4.2.43", "4.3.02-beta"), ""},
		"3.8":                      {lamp().edit("logo.json", "4.2.43", "3.8.99"), "spine-version logo.json:1:24: warning … Spine 3.8.99 and will not play … 4.2 and 4.3"},
		"4.20":                     {lamp().edit("logo.json", "4.2.43", "4.20.1"), "spine-version"},
		"no version":               {lamp().edit("logo.json", `"spine": "4.2.43"`, ""), "does not name its Spine version"},
		"binary":                   {binary("12345678\x074.2.43"), ""},
		"binary and old":           {binary("12345678\x074.1.24"), "spine-version logo.skel"},
		"binary and damaged":       {binary(skeleton), "not a binary Spine skeleton"},
		"other JSON":               {lamp().with("logo.json", `{"frames": {}}`), "not a Spine skeleton"},
		"a slot without a bone":    {lamp().edit("logo.json", `"bone": "root"`, `"bone": "rot"`), `no bone "rot" … did you mean "root"?`},
		"a region in another case": {lamp().edit("logo.atlas", "left hand", "Left hand"), `missing-region logo.json:2:53 … "gold" needs the region "left hand" … "Left hand"`},
		"a region with a space":    {lamp().edit("logo.atlas", "left hand", "left hand "), `missing-region … "left hand "; spaces`},
		"a renamed region":         {lamp().edit("logo.atlas", "left hand", "left-hand"), `missing-region … logo.atlas together … "left-hand"`},
		"an endless sequence":      {lamp().edit("logo.json", `"left hand": {}`, `"left hand": {"sequence": {"count": 2000000000}}`), `"left hand1"`},
		"an empty atlas":           {lamp().with("logo.atlas", "\n"), "has no pages"},
		"an image for an atlas":    {lamp().with("logo.atlas", pngOf(1, 1)), "not UTF-8 text"},
		"a bad number":             {lamp().edit("logo.atlas", "0, 0, 4, 4", "0, 0, 4"), `logo.atlas:4:1 … "bounds" takes 4`},
		"a page without a size":    {lamp().edit("logo.atlas", "size: 8, 4\n", ""), "has no size"},
		"two pages":                {secondPage("\n"), ""},
		"a missing blank line":     {secondPage(""), "logo.atlas:5:1: error … put a blank line"},
		"a stray blank line":       {lamp().edit("logo.atlas", "left hand", "\nleft hand"), "logo.atlas:4:1 … remove the one above"},
		"an unused image":          {secondPage("").with("logo.atlas", atlas), `warning: the atlas does not use "more.png"`},
		"a page in another case":   {lamp().rename("logo.png", "Logo.png"), `error … did you mean "Logo.png"?`},
		"a converted page":         {lamp().rename("logo.png", "logo.webp").with("logo.webp", webpOf(8, 4)), `warning … "logo.webp" is used in its place`},
		"a scaled page":            {lamp().with("logo.png", pngOf(4, 2)), "warning … 8×4 … 4×2"},
		"a stretched page":         {lamp().with("logo.png", pngOf(8, 8)), "error … 8×4 … 8×8"},
	}.run(t)
}

func TestASpineObjectTakesItsSkeletonsOwnAtlas(t *testing.T) {
	other := lamp().with("other.atlas", atlas).manifest(`"assets": [`, `"assets": [{"alias": "other", "files": ["logo.json", "other.atlas", "logo.png"]}, `)
	_, found := check(t, other.manifest(`"logoAtlas"`, `"otherAtlas"`).list())
	expect(t, found, `"otherAtlas" is not the atlas of "logoSkeleton"`)
}

func TestAPackageSaysWhatItsAssetsHold(t *testing.T) {
	pkg, _ := check(t, lamp().edit("logo.atlas", "size", "pma: true\nsize").list())
	want := &pack.Spine{
		Version: "4.2.43", SkeletonFile: "logo.json", AtlasFile: "logo.atlas", Animations: []string{"spin"}, Skins: []string{"gold"},
		Slots: []string{"hand"}, Pages: []pack.Page{{Name: "logo.png", File: "logo.png", Premultiplied: true}},
	}
	if diff := cmp.Diff(want, pkg.Assets[1].Spine) + cmp.Diff(&pack.Image{MediaType: "image/png", Width: 2, Height: 2}, pkg.Assets[0].Image); diff != "" {
		t.Error(diff)
	}
}

func TestTextAsWindowsSavesItGivesTheSameFindings(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"BOM":    func(text string) string { return "\ufeff" + text },
		"CRLF":   func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16": utf16Of,
	} {
		t.Run(name, func(t *testing.T) {
			saved := scripted(`onCreate(ctx) { ctx.emit("é😀", ctx.objects("glw")); }`).manifest(`"spin"`, `"spn"`)
			for _, name := range []string{"component.json", "logo.json", "logo.atlas", "lamp.ts"} {
				saved[name] = save(saved[name])
			}
			_, found := check(t, saved.list())
			expect(t, found, "component.json:4:118", "lamp.ts:3:44")
		})
	}
}
