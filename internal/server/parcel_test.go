package server_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/server"
)

const uploads = "/api/components/uploads"

// parcel is a package to upload.
type parcel struct {
	manifest string
	files    map[string]string
	script   map[string]string
}

// picture returns a PNG whose size is the same for every shade.
func picture(shade int) string {
	drawn := image.NewGray(image.Rect(0, 0, 4, 4))
	drawn.Pix[0], drawn.Pix[1], drawn.Pix[2] = byte(shade), byte(shade>>8), byte(shade>>16)
	var out bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&out, drawn); err != nil {
		panic(err)
	}
	return out.String()
}

func lamp(name string, shade int) parcel {
	return parcel{manifest: fmt.Sprintf(`{"name":%s,"root":{"type":"container","id":"lamp","children":[`+
		`{"type":"sprite","id":"bulb","texture":{"alias":"light"}}]},"exposed":[{"objectId":"bulb","field":"visible"}],`+
		`"assets":[{"alias":"light","files":["light.png"]}]}`, must(json.Marshal(name))), files: map[string]string{"light.png": picture(shade)}}
}

func exampleCoin() parcel {
	text := func(name string) string {
		return string(must(os.ReadFile(filepath.Join("../../examples/components/coin", name))))
	}
	coin := parcel{text("component.json"), map[string]string{}, map[string]string{"fileName": "coin.ts", "source": text("coin.ts")}}
	for _, name := range []string{"coin.json", "coin.atlas", "coin.png", "glow.png"} {
		coin.files[name] = text(name)
	}
	return coin
}

func (p parcel) edited(old, replacement string) parcel {
	p.manifest = strings.Replace(p.manifest, old, replacement, 1)
	return p
}

func (p parcel) withFile(name, content string) parcel {
	p.files = maps.Clone(p.files)
	p.files[name] = content
	return p
}

func (p parcel) withScript(name, source string) parcel {
	p.script = map[string]string{"fileName": name, "source": source}
	return p
}

// declaration is spelt out, so that it does not follow a change to the server's types.
func (p parcel) declaration() map[string]any {
	files := []map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		files = append(files, map[string]any{"fileName": name, "contentType": "text/html", "sizeBytes": len(p.files[name])})
	}
	declared := map[string]any{"package": json.RawMessage(p.manifest), "files": files}
	if p.script != nil {
		declared["script"] = p.script
	}
	return declared
}

func (c caller) begin(p parcel) server.Upload {
	return read[server.Upload](c.do("POST", uploads, p.declaration()))
}

// stage does all of an upload but finalize it.
func (c caller) stage(p parcel) server.Upload {
	upload := c.begin(p)
	for _, file := range upload.Files {
		c.nobody().do("PUT", file.URL, p.files[file.Name]).is(200)
	}
	return upload
}

func (c caller) finalize(upload server.Upload) reply {
	return c.do("POST", uploads+"/"+upload.VersionID+"/finalize", nil)
}

func (c caller) publish(p parcel) server.Finalized {
	return read[server.Finalized](c.finalize(c.stage(p)))
}

func componentURL(f server.Finalized) string { return "/api/components/" + f.ComponentID }

func versionURL(f server.Finalized) string {
	return fmt.Sprintf("%s/versions/%d", componentURL(f), f.Version)
}

func fileURL(f server.Finalized, name string) string {
	return versionURL(f) + "/files/" + url.PathEscape(name)
}

// hasWhole demands that a version has a package's files, byte for byte.
func (c caller) hasWhole(f server.Finalized, p parcel) {
	c.Helper()
	for name, content := range p.files {
		c.equal(name, string(c.get(fileURL(f, name)).is(200).body), content)
	}
}

func (c caller) names(query string) (names []string) {
	for _, component := range read[library.ComponentPage](c.get("/api/components?" + query)).Components {
		names = append(names, component.Name)
	}
	return names
}
