package preview

import (
	"context"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quietTime is how long files must rest before a save counts as done, since editors write in several steps.
const quietTime = 100 * time.Millisecond

// Watch calls build, and again after each change to what it returned: files, and folders with all
// that they hold. Those need not exist yet. It returns when ctx ends.
func Watch(ctx context.Context, build func() (inputs []string)) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	var inputs []string
	for rested := time.NewTimer(0); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-watcher.Errors: // Events were lost.
			rested.Reset(quietTime)
		case event := <-watcher.Events:
			if event.Op != fsnotify.Chmod && concerns(event.Name, inputs) {
				rested.Reset(quietTime)
			}
		case <-rested.C:
			inputs = build()
			for i := range inputs {
				inputs[i], _ = filepath.Abs(inputs[i]) // It fails only without a working directory, and then so did the build.
				watch(watcher, inputs[i])
			}
		}
	}
}

func isIgnored(name string) bool {
	base := filepath.Base(name)
	return strings.HasPrefix(base, ".") || strings.HasSuffix(base, "~") || base == "node_modules"
}

func concerns(changed string, inputs []string) bool {
	within := func(inner, outer string) bool { return strings.HasPrefix(inner, outer+string(filepath.Separator)) }
	for _, input := range inputs {
		if changed == input || within(input, changed) || (within(changed, input) && !isIgnored(changed)) {
			return true
		}
	}
	return false
}

// watch watches folders, not files, since an editor may save by putting a new file in an old one's place.
func watch(watcher *fsnotify.Watcher, input string) {
	for dir := filepath.Dir(input); watcher.Add(dir) != nil && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
	}
	// What cannot be watched cannot be read either, and the build says so.
	_ = filepath.WalkDir(input+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if filepath.Clean(name) != input && isIgnored(name) {
			return fs.SkipDir
		}
		return watcher.Add(name)
	})
}
