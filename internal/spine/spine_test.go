package spine_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/conformance"
	"github.com/tenon/tenon/internal/spine"
)

func source(text string) *diag.Source { return &diag.Source{Name: "file", Text: []byte(text)} }

func TestAnAtlasReadsAlikeHoweverItsLinesEnd(t *testing.T) {
	const text = "a.png\nsize: 8,4\npma: true\nleft arm\n  size: 1, 1\n\n\n b.png \n\tsize:2,2\nfx/glow\nbounds:0,0,1,1\n"
	for _, variant := range []string{text, "\n" + text, strings.TrimSpace(text), strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r")} {
		atlas, found := spine.ReadAtlas(source(variant))
		if len(found) > 0 {
			t.Fatalf("%q: %v", variant, found)
		}
		var got strings.Builder
		for _, page := range atlas.Pages {
			fmt.Fprintf(&got, "%s %dx%d %v %s; ", page.Name, page.Width, page.Height, page.Premultiplied, page.Regions[0].Name)
		}
		if want := "a.png 8x4 true left arm; b.png 2x2 false fx/glow; "; got.String() != want {
			t.Errorf("%q reads as %s", variant, &got)
		}
	}
}

func TestAnAttachmentNeedsTheRegionThatTheRuntimeLooksUp(t *testing.T) {
	skeleton, found := spine.ReadJSON(source(`{"skeleton": {"spine": "4.3.1-beta"}, "bones": [{"name": "root"}],
		"slots": [{"name": "s", "bone": "root"}], "skins": [{"name": "only", "attachments": {"s": {
			"key": {}, "a": {"name": "named"}, "b": {"name": "x", "path": "dir/path", "type": "mesh"}, "linked": {"type": "linkedmesh"},
			"box": {"type": "boundingbox"}, "clip": {"type": "clipping"}, "dot": {"type": "point"}, "line": {"type": "path"},
			"wing": {"sequence": {"count": 2, "digits": 2}}, "f": {"sequence": {"count": 2, "start": 9}}}}}]}`))
	if len(found) > 0 {
		t.Fatal(found)
	}
	if diff := cmp.Diff([]string{"dir/path", "f10", "f9", "key", "linked", "named", "wing01", "wing02"}, regionsOf(skeleton)); diff != "" {
		t.Error(diff)
	}
}

func regionsOf(skeleton *spine.Skeleton) []string {
	var regions []string
	for _, need := range skeleton.Needs {
		regions = slices.AppendSeq(regions, need.Regions())
	}
	slices.Sort(regions)
	return slices.Compact(regions)
}

func TestABinarySkeletonGivesItsVersionUnderEitherHeader(t *testing.T) {
	for header, want := range map[string]spine.Version{
		"\x01\x02\x03\x04\x05\x06\x07\x08\x074.2.22rest":  "4.2.22",
		"\xff\xff\xff\xff\xff\xff\xff\xff\x0c4.3.44-beta": "4.3.44-beta",
		"\x05hash\x073.8.99rest":                          "3.8.99",
		"":                                                "",
		`{"skeleton": {"spine": "4.2.22"}}`:               "",
	} {
		var got spine.Version
		if skeleton, _ := spine.ReadBinary("a.skel", []byte(header)); skeleton != nil {
			got = skeleton.Version
		}
		if got != want {
			t.Errorf("%q has the version %q, want %q", header, got, want)
		}
	}
}

type expectedPage struct {
	Name                       string
	PMA                        bool
	RegionCount, Width, Height int
}

type expectedExport struct {
	Dir, JSON, Skel, Version, SkelVersion string
	Animations, Skins, Slots              []string
	RequiredRegionCount                   int
	Atlases                               []expectedAtlas
}

type expectedAtlas struct {
	File           string
	Pages          []expectedPage
	MissingRegions []string
}

func TestRealExportsReadAsExpected(t *testing.T) {
	data := conformance.Dir(t, "spine")
	read := func(dir, name string) []byte { return conformance.Read(t, data, dir, name) }
	var expected struct{ Exports []expectedExport }
	if err := json.Unmarshal(read(".", "expected.json"), &expected); err != nil || len(expected.Exports) == 0 {
		t.Fatalf("no exports: %v", err)
	}
	for _, want := range expected.Exports {
		skeleton, found := spine.ReadJSON(source(string(read(want.Dir, want.JSON))))
		binary, _ := spine.ReadBinary(want.Skel, read(want.Dir, want.Skel)[:spine.BinaryHeaderSize])
		if found.HasErrors() || binary == nil {
			t.Fatalf("%s: %v, binary: %v", want.Dir, found, binary)
		}
		got := expectedExport{want.Dir, want.JSON, want.Skel, string(skeleton.Version), string(binary.Version),
			skeleton.Animations, skeleton.Skins, skeleton.Slots, len(regionsOf(skeleton)), nil}
		for _, atlas := range want.Atlases {
			got.Atlases = append(got.Atlases, describeAtlas(atlas.File, read(want.Dir, atlas.File), skeleton))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s/%s (-want +got):\n%s", want.Dir, want.JSON, diff)
		}
	}
}

func describeAtlas(name string, text []byte, skeleton *spine.Skeleton) expectedAtlas {
	described := expectedAtlas{File: name, MissingRegions: []string{}}
	atlas, _ := spine.ReadAtlas(source(string(text)))
	for _, page := range atlas.Pages {
		described.Pages = append(described.Pages, expectedPage{page.Name, page.Premultiplied, len(page.Regions), page.Width, page.Height})
	}
	for _, missing := range atlas.CheckRegions(skeleton) {
		described.MissingRegions = append(described.MissingRegions, missing.Message)
	}
	return described
}
