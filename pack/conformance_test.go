package pack_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func readShared(t *testing.T, path ...string) string {
	t.Helper()
	data := os.Getenv("TENON_CONFORMANCE_DIR")
	if data == "" {
		t.Skip("TENON_CONFORMANCE_DIR is not set")
	}
	content, err := os.ReadFile(filepath.Join(append([]string{data}, path...)...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestRealSpineExportsPassAsPackages(t *testing.T) {
	var expected struct {
		Exports []struct {
			Dir, JSON, Skel string
			Atlases         []struct {
				File  string
				Pages []struct{ Name string }
			}
		}
	}
	if err := json.Unmarshal([]byte(readShared(t, "spine", "expected.json")), &expected); err != nil || len(expected.Exports) == 0 {
		t.Fatalf("no exports: %v", err)
	}
	all := cases{}
	for _, export := range expected.Exports {
		want := "spine-version … warning"
		if strings.HasPrefix(export.Dir, "4.2") {
			want = ""
		}
		for _, atlas := range export.Atlases {
			names := []string{atlas.File}
			for _, page := range atlas.Pages {
				names = append(names, page.Name)
			}
			for _, skeleton := range []string{export.JSON, export.Skel} {
				all[export.Dir+" "+skeleton+" "+atlas.File] = testCase{spinePackage(t, export.Dir, append(names, skeleton)), want}
			}
		}
	}
	all.run(t)
}

func spinePackage(t *testing.T, dir string, names []string) files {
	f := files{"component.json": fmt.Sprintf(`{"name": "Real", "assets": [{"alias": "a", "files": ["%s"]}], "root": {"type": "container", "id": "root",
		"children": [{"type": "spine", "id": "a", "skeleton": {"alias": "aSkeleton"}, "atlas": {"alias": "aAtlas"}}]}}`, strings.Join(names, `", "`))}
	for _, name := range names {
		f[name] = readShared(t, "spine", dir, name)
	}
	return f
}

func TestTheFormatsOwnExamplePassesAsWritten(t *testing.T) {
	document := readShared(t, "..", "seeds", "component-packages.txt")
	cases{"coin": {files{
		"component.json": regexp.MustCompile(`(?ms)^\{$.*?^\}$`).FindString(document),
		"coin.ts":        regexp.MustCompile(`(?ms)^import .*?^\}\);$`).FindString(document),
		"LOGO.json":      skeleton,
		"LOGO.atlas":     strings.Replace(atlas, "logo.png", "LOGO.webp", 1),
		"LOGO.webp":      webpOf(8, 4),
		"glow.png":       pngOf(1, 1),
	}, ""}}.run(t)
}
