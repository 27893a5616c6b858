package pack_test

import (
	"bytes"
	"image"
	"slices"
	"testing"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/property"
	"github.com/tenon/tenon/pack"
)

// FuzzPackage changes a package's manifest, skeleton, atlas or image, or the bytes of its zip.
// An image that decodes must pass, and a package that passes must be the same once it is zipped and read again.
func FuzzPackage(f *testing.F) {
	const zipName = "lamp.zip"
	names := []string{"component.json", "logo.json", "logo.atlas", "glow.png", zipName}
	for i, name := range names[:4] {
		f.Add(uint8(i), []byte(lamp()[name]))
	}
	f.Add(uint8(1), []byte(`{"skeleton": {"spine": "3.8.9"}, "skins": {"a": {"hand": {"left": {"path": "x", "sequence": {"count": 2, "digits": 1}}}}}}`))
	f.Add(uint8(3), []byte(jpegOf(2, 2)))
	f.Add(uint8(3), []byte(webpOf(2, 2)))
	f.Add(uint8(4), zipOf(f, files{"component.json": `{"name": "a", "root": {"type": "container", "id": "a"}}`, ".DS_Store": ""}, "Lamp/"))
	whole := lamp().list()
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		name := names[int(which)%len(names)]
		list := append(slices.DeleteFunc(slices.Clone(whole), func(file pack.File) bool { return file.Path == name }), pack.FileOf(name, content))
		if name == zipName {
			var found diag.List
			if list, found, _ = pack.ReadZip(t.Context(), name, bytes.NewReader(content), int64(len(content))); found.HasErrors() {
				return
			}
		}
		pkg, found, err := pack.Check(t.Context(), list, pack.Options{SkipScript: true})
		if err != nil {
			t.Fatal(err)
		}
		property.Placed(t, found, func(file string) []byte {
			if file == name {
				return bytes.TrimPrefix(content, []byte("\ufeff"))
			}
			return nil
		})
		if !found.HasErrors() {
			requireSameOnceZipped(t, pkg)
		} else if name == "glow.png" && decodes(content) {
			t.Fatalf("an image that decodes is refused: %v", found)
		}
	})
}

// decodes leaves out what Go takes and browsers do not: a WebP that is cut short, and a JPEG that begins with no marker.
func decodes(content []byte) bool {
	size, format, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil || format == "webp" || (format == "jpeg" && content[2] != 0xff) || min(size.Width, size.Height) == 0 || max(size.Width, size.Height) > 256 {
		return false
	}
	_, _, err = image.Decode(bytes.NewReader(content))
	return err == nil
}

func requireSameOnceZipped(t *testing.T, pkg *pack.Package) {
	var zipped bytes.Buffer
	if err := pkg.WriteZip(&zipped); err != nil {
		t.Fatal(err)
	}
	list, unpacking, _ := pack.ReadZip(t.Context(), "again.zip", bytes.NewReader(zipped.Bytes()), int64(zipped.Len()))
	again, found, err := pack.Check(t.Context(), list, pack.Options{SkipScript: true})
	if err != nil || found.HasErrors() {
		t.Fatal(err, unpacking, found)
	}
	want, _ := pkg.Hash()
	if got, err := again.Hash(); err != nil || got != want {
		t.Fatalf("the hash was %s, and is %s: %v", want, got, err)
	}
}
