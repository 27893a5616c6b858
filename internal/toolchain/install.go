// Package toolchain owns the JavaScript tools: it installs the npm packages
// that web/ names, checks scripts with the TypeScript compiler, and compiles
// and bundles with esbuild.
package toolchain

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/tenon/tenon/web"
)

// CacheVariable names the environment variable that moves the cache folder.
const CacheVariable = "TENON_CACHE_DIR"

const lockRetry = 100 * time.Millisecond

// Install returns the folder that holds node_modules. The first call for a
// lockfile runs npm, and says so on progress, which may be nil. Any number of
// processes may call it at once.
func Install(ctx context.Context, progress io.Writer) (string, error) {
	return toolset{".", "web", "the TypeScript compiler", "scripts are checked by", installed}.ensure(ctx, progress)
}

// InstallBrowser is Install for the packages that pages are bundled with. They
// have a lockfile of their own, so that checking a script never waits for them.
func InstallBrowser(ctx context.Context, progress io.Writer) (string, error) {
	return toolset{"browser", "browser", "the player's set of libraries", "games are drawn by", hasLibraries}.ensure(ctx, progress)
}

// toolset is the packages of one lockfile.
type toolset struct {
	// source is its folder in web/, and prefix begins the name of its folder in the cache.
	source, prefix string
	// what and purpose are for messages.
	what, purpose string
	installed     func(dir string) bool
}

func (t toolset) ensure(ctx context.Context, progress io.Writer) (string, error) {
	dir, err := t.dir()
	if err != nil {
		return "", err
	}
	if t.installed(dir) {
		return dir, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", fmt.Errorf("make the cache folder (set %s to use another): %w", CacheVariable, err)
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return "", fmt.Errorf("lock the cache folder (set %s to use another): %w", CacheVariable, err)
	}
	defer lock.Close()
	if t.installed(dir) {
		return dir, nil
	}
	return dir, t.install(ctx, dir, cmp.Or(progress, io.Discard))
}

func (t toolset) dir() (string, error) {
	cache := os.Getenv(CacheVariable)
	if cache == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("find the cache folder (set %s to name one): %w", CacheVariable, err)
		}
		cache = filepath.Join(userCache, "tenon")
	}
	lockfile, err := web.Sources.ReadFile(path.Join(t.source, "package-lock.json"))
	if err != nil {
		return "", err
	}
	hash := sha256.Sum256(lockfile)
	return filepath.Abs(filepath.Join(cache, fmt.Sprintf("%s-%s-%s-%x", t.prefix, runtime.GOOS, runtime.GOARCH, hash[:8])))
}

func installed(dir string) bool {
	_, err := Compiler(dir)
	return err == nil
}

func hasLibraries(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "node_modules", "pixi.js", "package.json"))
	return err == nil
}

// install works beside dir and then renames, so that an interrupted run leaves nothing that looks installed.
func (t toolset) install(ctx context.Context, dir string, progress io.Writer) error {
	npm, err := exec.LookPath("npm")
	if err != nil {
		return fmt.Errorf("%s %s, and installing it takes npm, which is not on the PATH: install Node.js, then run `tenon setup`", t.purpose, t.what)
	}
	fmt.Fprintf(progress, "Installing %s into %s (first use only)…\n", t.what, dir)
	staging := dir + ".partial"
	defer os.RemoveAll(staging)
	if err := errors.Join(os.RemoveAll(staging), os.RemoveAll(dir), os.Mkdir(staging, 0o755)); err != nil {
		return err
	}
	for _, name := range []string{"package.json", "package-lock.json"} {
		text, err := web.Sources.ReadFile(path.Join(t.source, name))
		if err = errors.Join(err, os.WriteFile(filepath.Join(staging, name), text, 0o644)); err != nil {
			return err
		}
	}
	command := exec.CommandContext(ctx, npm, "ci", "--ignore-scripts", "--omit=dev", "--include=optional", "--no-audit", "--no-fund")
	command.Dir = staging
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("npm could not install %s (%w); run `tenon setup` when it can reach its registry:\n%s",
			t.what, cmp.Or(ctx.Err(), err), strings.TrimSpace(string(output)))
	}
	if !t.installed(staging) {
		return fmt.Errorf("npm did not install %s for %s/%s", t.what, runtime.GOOS, runtime.GOARCH)
	}
	return os.Rename(staging, dir)
}

// Compiler returns the native TypeScript compiler in a folder from Install.
// npm's own launcher would start Node.js first, which takes longer than a check.
func Compiler(dir string) (string, error) {
	name := "tsc"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	scope := filepath.Join(dir, "node_modules", "@typescript")
	platforms, _ := os.ReadDir(scope) // npm installs only the one that fits. None is reported below.
	for _, platform := range platforms {
		compiler := filepath.Join(scope, platform.Name(), "lib", name)
		if _, err := os.Stat(compiler); err == nil {
			return compiler, nil
		}
	}
	return "", fmt.Errorf("npm installed no TypeScript compiler for %s/%s", runtime.GOOS, runtime.GOARCH)
}
