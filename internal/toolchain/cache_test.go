package toolchain

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

func TestABundleIsMadeAgainOnlyIfItsOptionsChangeOrItIsDamaged(t *testing.T) {
	file, builds := filepath.Join(t.TempDir(), "bundle"), 0
	counter := api.Plugin{Name: "count", Setup: func(api.PluginBuild) { builds++ }}
	expect := func(banner string, want int) {
		t.Helper()
		result := remembered(file, api.BuildOptions{
			EntryPoints: []string{"sandbox/random.ts"}, Bundle: true, Banner: map[string]string{"js": banner}, Plugins: []api.Plugin{counter, embedded("")},
		})
		if builds != want || len(result.OutputFiles) != 1 || !strings.HasPrefix(string(result.OutputFiles[0].Contents), banner) {
			t.Fatalf("for %s there are %d builds, not %d, or the bundle is another: %v", banner, builds, want, result.Errors)
		}
	}
	expect("// one", 1)
	expect("// one", 1)
	expect("// two", 2)
	if err := os.Truncate(file, 20); err != nil {
		t.Fatal(err)
	}
	expect("// two", 3)
}
