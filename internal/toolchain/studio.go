package toolchain

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/tenon/tenon/web"
)

// BundleStudio returns the studio's files by name, having installed its libraries if need be.
func BundleStudio(ctx context.Context, progress io.Writer) (map[string][]byte, error) {
	dir, result, err := bundleForBrowser(ctx, progress, "studio",
		"browser/studio/main.tsx", "browser/studio/style.css", "browser/studio/play.ts", "browser/player/worker.ts")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, file := range result.OutputFiles {
		files[filepath.Base(file.Path)] = file.Contents
	}
	files["quickjs.wasm"], err = os.ReadFile(filepath.Join(dir, engineFile))
	for _, name := range []string{"studio/index.html", "studio/play.html", "studio/icon.svg", "player/page.css"} {
		content, readErr := web.Sources.ReadFile("browser/" + name)
		files[path.Base(name)], err = content, errors.Join(err, readErr)
	}
	return files, err
}
