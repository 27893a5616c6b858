package pack_test

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/pack"
)

// zipOf returns the files, each under a prefix, and then entries that are written as they are given.
func zipOf(t testing.TB, f files, prefix string, raw ...rawEntry) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	write := func(entry interface{ Write([]byte) (int, error) }, err error, content string) {
		if err == nil && content != "" {
			_, err = entry.Write([]byte(content))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, content := range f {
		entry, err := archive.Create(prefix + name)
		write(entry, err, content)
	}
	for _, r := range raw {
		r.header.CompressedSize64 = uint64(len(r.content))
		entry, err := archive.CreateRaw(&r.header)
		write(entry, err, r.content)
	}
	write(nil, archive.Close(), "")
	return out.Bytes()
}

type rawEntry struct {
	header  zip.FileHeader
	content string
}

func named(name string) rawEntry { return rawEntry{header: zip.FileHeader{Name: name}} }

func checkZip(t *testing.T, content []byte) diag.List {
	t.Helper()
	list, found, err := pack.ReadZip(t.Context(), "a.zip", bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	if !found.HasErrors() {
		_, found = check(t, list)
	}
	return found
}

// unicodeField returns the extra field that gives the real name of an entry.
func unicodeField(plain, name string) string {
	content := append(binary.LittleEndian.AppendUint32([]byte{1}, crc32.ChecksumIEEE([]byte(plain))), name...)
	return "up" + string(binary.LittleEndian.AppendUint16(nil, uint16(len(content)))) + string(content)
}

func TestZipsAsSystemsMakeThemAreRead(t *testing.T) {
	accented := func(name, extra string) []byte {
		f := lamp().without("glow.png").manifest("glow.png", "é.png")
		entry := zipOf(t, files{"?": pngOf(1, 1)}, "")
		archive, _ := zip.NewReader(bytes.NewReader(entry), int64(len(entry)))
		start, _ := archive.File[0].DataOffset()
		header := archive.File[0].FileHeader
		header.Name, header.Extra = name, []byte(extra)
		return zipOf(t, f, "", rawEntry{header, string(entry[start:][:header.CompressedSize64])})
	}
	for name, content := range map[string][]byte{
		"flat":          zipOf(t, lamp(), ""),
		"tar style":     zipOf(t, lamp(), "./", named("./")),
		"Finder":        zipOf(t, lamp(), "Lamp/", named("Lamp/"), named("Lamp/.DS_Store"), named("Lamp/Icon\r"), named("__MACOSX/Lamp/._glow.png"), named("__MACOSX/glow.png")),
		"PowerShell":    zipOf(t, lamp(), `Lamp\art\`, named(`Lamp\art\`), named(`Lamp\Thumbs.db`)),
		"Explorer":      accented("\x82.png", ""),
		"7-Zip":         accented("\xe9.png", unicodeField("\xe9.png", "é.png")),
		"a stand-in":    accented("_.png", unicodeField("_.png", "é.png")),
		"a stale field": accented("é.png", unicodeField("_.png", "è.png")),
		"with types":    zipOf(t, creating(""), "", named("tenon.d.ts"), named("tsconfig.json")),
	} {
		t.Run(name, func(t *testing.T) { expect(t, checkZip(t, content)) })
	}
}

func TestAZipThatCannotBeUsedSaysWhy(t *testing.T) {
	link := named("link.png")
	link.header.SetMode(fs.ModeSymlink)
	whole := zipOf(t, lamp(), "")
	for want, content := range map[string][]byte{
		`"../a" points outside`:                  zipOf(t, lamp(), "", named("../a")),
		`"b\\..\\..\\a" points outside`:          zipOf(t, lamp(), "", named(`b\..\..\a`)),
		`"/a" points outside`:                    zipOf(t, lamp(), "", named("/a")),
		`"C:a" points outside`:                   zipOf(t, lamp(), "", named("C:a")),
		`"__MACOSX/../../a/" points outside`:     zipOf(t, lamp(), "", named("__MACOSX/../../a/")),
		"unsafe-path … is a link":                zipOf(t, lamp(), "", link),
		"bad-zip … password-protected":           zipOf(t, lamp(), "", rawEntry{zip.FileHeader{Name: "a", Flags: 1}, "secret"}),
		`two files are named "glow.png"`:         zipOf(t, lamp(), "", named("old/glow.png")),
		"a.zip:1:1 … has no component.json":      zipOf(t, lamp().without("component.json"), ""),
		"one script":                             zipOf(t, creating("").with("more/b.ts", "").with("more/c.d.ts", ""), ""),
		"method Deflate":                         zipOf(t, lamp(), "", rawEntry{zip.FileHeader{Name: "a", Method: 14}, "lzma"}),
		"bad-zip … damaged":                      zipOf(t, lamp(), "", rawEntry{zip.FileHeader{Name: "a", UncompressedSize64: 1 << 40}, "short"}),
		"not a zip file, or only part":           whole[:len(whole)/2],
		"a.zip/Lamp/component.json:3:55 … alias": zipOf(t, lamp().manifest(`{"alias": "glow"}`, `{"alias": "x"}`), "Lamp/"),
	} {
		t.Run(want, func(t *testing.T) { expect(t, checkZip(t, content), want) })
	}
}

func TestTheBytesThatComeOutCountAndNotTheHeader(t *testing.T) {
	var megabyte bytes.Buffer
	compressor, _ := flate.NewWriter(&megabyte, flate.BestCompression)
	if _, err := compressor.Write(make([]byte, 1<<20)); err != nil || compressor.Flush() != nil {
		t.Fatal(err)
	}
	header := zip.FileHeader{Name: "__MACOSX/small", Method: zip.Deflate, UncompressedSize64: 10}
	expect(t, checkZip(t, zipOf(t, lamp(), "", rawEntry{header, strings.Repeat(megabyte.String(), 4096)})), "limit a.zip … more than 512 MB")
}

func TestTheRulesForAZipApplyToAListAlone(t *testing.T) {
	entries := []pack.Entry{{Path: "a/"}, {Path: "a/component.json", Size: 1}, {Path: ".DS_Store"}, {Path: "b.png", Size: pack.MaxUnpackedSize - 1}}
	indexes, found := pack.CheckEntries("a.zip", entries)
	if expect(t, found); !slices.Equal(indexes, []int{1, 3}) {
		t.Errorf("the files are %v", indexes)
	}
	_, found = pack.CheckEntries("a.zip", append(entries, pack.Entry{Path: "c.png", Size: 1}))
	expect(t, found, "more than 512 MB")
	for i := range pack.MaxEntries {
		entries = append(entries, pack.Entry{Path: fmt.Sprint(i)})
	}
	_, found = pack.CheckEntries("a.zip", entries)
	expect(t, found, "at most 10000")
}

func TestAPackageOfSeparateFilesHasTheSameSizeLimit(t *testing.T) {
	list := lamp().list()
	list[1].Size = pack.MaxUnpackedSize
	_, found := check(t, list)
	expect(t, found, "limit glow.png … 512 MB")
}

func TestPackingGivesTheSameBytesWhereverAndHoweverTheFilesWereSaved(t *testing.T) {
	packed := func(list []pack.File) []byte {
		var out bytes.Buffer
		if pkg, _ := check(t, list); pkg.WriteZip(&out) != nil {
			t.Fatal("cannot pack")
		}
		return out.Bytes()
	}
	moved := lamp().without("logo.png").with("art/logo.png", pngOf(8, 4)).with("logo.atlas", utf16Of(atlas)).with("notes.txt", "").list()
	slices.Reverse(moved)
	plain := packed(lamp().list())
	if !bytes.Equal(plain, packed(moved)) {
		t.Error("the zips differ")
	}
	expect(t, checkZip(t, plain))
}

func TestAFolderIsReadAsItsZipWouldBe(t *testing.T) {
	folder := fstest.MapFS{}
	for name, content := range lamp().with("old.zip", "").with(".git/glow.png", "").with("node_modules/a/index.js", "").with("tenon.d.ts", "") {
		folder["parts/lamp/"+name] = &fstest.MapFile{Data: []byte(content)}
	}
	list, found := pack.ReadDir(folder, "parts/lamp")
	expect(t, found)
	_, found = check(t, list)
	expect(t, found)
	folder["parts/lamp/old/glow.png"] = &fstest.MapFile{}
	_, found = pack.ReadDir(folder, "parts/lamp")
	expect(t, found, `duplicate-file parts/lamp/component.json … "old/glow.png"`)
}

func TestALinkInAFolderIsNotFollowed(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink(t.TempDir(), filepath.Join(dir, "art")); err != nil {
		t.Skipf("cannot make a link here: %v", err)
	}
	list, found := pack.ReadDir(os.DirFS(dir), ".")
	if expect(t, found, `unsafe-path … "art" is a link`); len(list) > 0 {
		t.Errorf("listed %v", list)
	}
}

func TestAPackageLoadsByItsFolderItsManifestOrItsZip(t *testing.T) {
	folder := fstest.MapFS{"lamp.ZIP": {Data: zipOf(t, lamp(), "")}}
	for name, content := range lamp() {
		folder["lamp/"+name] = &fstest.MapFile{Data: []byte(content)}
	}
	for name, loads := range map[string]bool{"lamp": true, "lamp/component.json": true, "lamp.ZIP": true, ".": false, "lamp/glow.png": false, "none": false} {
		pkg, found, err := pack.Load(t.Context(), folder, name, pack.Options{})
		if expect(t, found); (err == nil) != loads || (loads && pkg.WriteZip(new(bytes.Buffer)) != nil) || pkg.Close() != nil {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
