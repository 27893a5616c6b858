package pack_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tenon/tenon/internal/conformance"
)

func readExport(t *testing.T, dir, name string) string {
	t.Helper()
	return string(conformance.Read(t, conformance.Dir(t, "spine"), dir, name))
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
	if err := json.Unmarshal([]byte(readExport(t, ".", "expected.json")), &expected); err != nil || len(expected.Exports) == 0 {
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
		f[name] = readExport(t, dir, name)
	}
	return f
}

func TestTheFormatsOwnExamplePassesAsWritten(t *testing.T) {
	document := string(conformance.Read(t, conformance.Dir(t, ".."), "seeds", "component-packages.txt"))
	cases{"coin": {files{
		"component.json": regexp.MustCompile(`(?ms)^\{$.*?^\}$`).FindString(document),
		"coin.ts":        regexp.MustCompile(`(?ms)^import .*?^\}\);$`).FindString(document),
		"LOGO.json":      skeleton,
		"LOGO.atlas":     strings.Replace(atlas, "logo.png", "LOGO.webp", 1),
		"LOGO.webp":      webpOf(8, 4),
		"glow.png":       pngOf(1, 1),
	}, ""}}.run(t)
}
