// Package watch reports changes on disk, in batches.
package watch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/tenon/tenon/internal/fspath"
)

const (
	// A save is often several steps, such as a write, a rename and a delete. A batch ends after this much quiet,
	settle = 30 * time.Millisecond
	// or this long after it began, if something never stops writing.
	longestBatch = time.Second
)

// Watcher watches folders, and not files, since many editors save by renaming a new file over the old.
type Watcher struct {
	fsys    fs.FS
	watcher *fsnotify.Watcher

	mu sync.Mutex
	// failure is why a folder could not be watched, until Next has told it.
	failure error
	// names has, for each folder on disk, all that links make it go by. The system reports a change under only one.
	names map[string][]string
}

// New returns a Watcher for a [fspath.Relative] file system.
func New(fsys fs.FS) (*Watcher, error) {
	watcher, err := fsnotify.NewWatcher()
	return &Watcher{fsys: fsys, watcher: watcher, names: map[string][]string{}}, err
}

// Add watches a folder, if there is one.
func (w *Watcher) Add(dir string) {
	actual, err := filepath.EvalSymlinks(fspath.Absolute(w.fsys, dir))
	if err != nil || !fspath.IsDir(w.fsys, dir) {
		return
	}
	w.mu.Lock()
	if !slices.Contains(w.names[actual], dir) {
		w.names[actual] = append(w.names[actual], dir)
	}
	w.mu.Unlock()
	if err := w.watcher.Add(actual); err != nil && fspath.IsDir(w.fsys, dir) && !errors.Is(err, fs.ErrPermission) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.failure = &fs.PathError{Op: "watch", Path: dir, Err: err}
	}
}

// note adds each name of what an event is about to a set.
func (w *Watcher) note(changed map[string]bool, event fsnotify.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	actual := event.Name
	for _, dir := range w.names[filepath.Dir(actual)] {
		changed[fspath.Join(w.fsys, dir, filepath.Base(actual))] = true
	}
	for _, dir := range w.names[actual] {
		changed[dir] = true
	}
	if !event.Has(fsnotify.Rename) || w.names[actual] == nil {
		return
	}
	// The folders inside one that has moved would go on reporting under their old names.
	for inner, names := range w.names {
		if strings.HasPrefix(inner, actual+string(filepath.Separator)) {
			_ = w.watcher.Remove(inner) // It fails if the folder is gone, and its watch with it.
			for _, dir := range names {
				changed[dir] = true
			}
		}
	}
}

// ErrMissed says that changes came too fast to tell which they were.
var ErrMissed = fsnotify.ErrEventOverflow

// Next waits for changes, and returns the names of what changed.
func (w *Watcher) Next(ctx context.Context) ([]string, error) {
	w.mu.Lock()
	failure := w.failure
	w.failure = nil
	w.mu.Unlock()
	if failure != nil {
		return nil, failure
	}
	changed := map[string]bool{}
	var quiet, overdue <-chan time.Time
	for {
		select {
		case event, open := <-w.watcher.Events:
			if !open {
				return nil, fs.ErrClosed
			}
			w.note(changed, event)
			if quiet = time.After(settle); overdue == nil {
				overdue = time.After(longestBatch)
			}
			continue
		case err := <-w.watcher.Errors:
			return nil, cmp.Or(err, fs.ErrClosed)
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-quiet:
		case <-overdue:
		}
		return slices.Sorted(maps.Keys(changed)), nil
	}
}

// Close stops watching.
func (w *Watcher) Close() error { return w.watcher.Close() }
