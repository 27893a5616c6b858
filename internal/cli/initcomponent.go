package cli

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

var (
	//go:embed component/component.json
	starterManifest []byte
	//go:embed component/script.ts
	starterScript []byte
)

// initComponent starts a package in dir, named after it.
func (a *app) initComponent(dir string) error {
	manifest := path.Join(dir, pack.ManifestName)
	if _, err := os.Lstat(manifest); err == nil {
		return fmt.Errorf("%s is a package already; run `tenon check`", dir)
	}
	name, err := value.Of(folderName(dir)).MarshalJSON()
	if err != nil {
		return err
	}
	text := bytes.Replace(starterManifest, []byte(`"Counter"`), name, 1)
	pkg, found := pack.Outline([]pack.File{pack.FileOf(manifest, text)})
	if found.HasErrors() {
		return &diag.Failure{Reason: "the folder's name cannot be a component's", Found: found}
	}
	return a.create(dir, []disk.Change{
		{Name: manifest, After: text},
		{Name: path.Join(dir, "script.ts"), After: starterScript},
		{Name: path.Join(dir, pack.DeclarationsName), After: []byte(pkg.Declarations())},
		{Name: path.Join(dir, pack.EditorConfigName), After: []byte(pkg.EditorConfig())},
	})
}

// folderName returns a folder's own name, even if it is called ".".
func folderName(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return strings.TrimSpace(filepath.Base(dir))
}
