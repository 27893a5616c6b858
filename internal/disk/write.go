package disk

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
)

// MostAtOnce is how many files are written at once. Each mostly waits for the disk.
const MostAtOnce = 16

// Change is a file's bytes before and after. Before is nil for a file that is new.
type Change struct {
	Name          string
	Before, After []byte
}

// Write makes the changes, or none of them: every new text is safely on disk
// before any takes an old one's place. Permissions and links are kept.
func Write(changes ...Change) error { return write(changes, os.Rename) }

func write(changes []Change, rename func(from, to string) error) error {
	staged := make([]stagedFile, len(changes))
	defer discard(staged)
	err := forEach(changes, func(i int) (err error) {
		staged[i], err = stage(changes[i])
		return err
	})
	if err == nil {
		// Syncing only once all are written lets the file system commit them together, which is several times faster.
		err = forEach(changes, func(i int) error { return staged[i].settle() })
	}
	if err != nil {
		return err
	}
	made := make([]bool, len(changes))
	err = forEach(changes, func(i int) error {
		err := rename(staged[i].temporary, staged[i].target)
		if made[i] = err == nil; made[i] {
			staged[i].temporary = ""
		}
		return err
	})
	if err != nil {
		// The room that the new texts take may be needed for the old ones.
		discard(staged)
		err = errors.Join(err, undo(changes, made))
	}
	return err
}

// forEach takes a step for each change, several at once, and returns the first change's error.
func forEach(changes []Change, step func(i int) error) error {
	failures := make([]error, len(changes))
	var steps errgroup.Group
	steps.SetLimit(MostAtOnce)
	for i := range changes {
		steps.Go(func() error {
			failures[i] = step(i)
			return failures[i]
		})
	}
	if steps.Wait() == nil {
		return nil
	}
	first := slices.IndexFunc(failures, func(err error) bool { return err != nil })
	return cannotWrite(changes[first].Name, failures[first])
}

// settle gives a staged file the old one's permissions, and waits until it is on disk.
func (s stagedFile) settle() error {
	file, err := os.OpenFile(s.temporary, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if s.old != nil && s.old.Mode()&ownerWrites == 0 {
		err = file.Chmod(s.old.Mode().Perm())
	}
	return errors.Join(err, file.Sync(), file.Close())
}

func discard(staged []stagedFile) {
	for _, s := range staged {
		if s.temporary != "" {
			os.Remove(s.temporary)
		}
	}
}

// undo puts back the files that were already replaced when another could not be, as one that is open in a Windows program cannot.
func undo(changes []Change, made []bool) (err error) {
	for i, change := range changes {
		switch {
		case !made[i]:
		case change.Before == nil:
			err = errors.Join(err, os.Remove(change.Name))
		default:
			err = errors.Join(err, Write(Change{change.Name, change.After, change.Before}))
		}
	}
	return err
}

type stagedFile struct {
	temporary, target string
	// old is nil for a file that is new.
	old fs.FileInfo
}

// ownerWrites lets a staged file be opened again, though the old one was writable only through its group.
const ownerWrites = 0o200

func stage(change Change) (s stagedFile, err error) {
	if s.target = change.Name; change.Before == nil {
		err = prepareNew(change.Name)
	} else {
		s.target, s.old, err = inspect(change)
	}
	if err != nil {
		return s, err
	}
	file, err := createBeside(s.target, Shared)
	if err != nil {
		return s, err
	}
	s.temporary = file.Name()
	if s.old != nil {
		err = file.Chmod(s.old.Mode().Perm() | ownerWrites)
	}
	if err == nil {
		_, err = file.Write(change.After)
	}
	return s, errors.Join(err, file.Close())
}

func prepareNew(name string) error {
	if _, err := os.Lstat(name); err == nil {
		return errors.New("it already exists")
	}
	return os.MkdirAll(filepath.Dir(name), 0o777)
}

// inspect makes sure that a file may be written, and is still as it was read.
func inspect(change Change) (target string, info fs.FileInfo, err error) {
	file, err := os.OpenFile(change.Name, os.O_RDWR, 0)
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	now := bytes.NewBuffer(make([]byte, 0, len(change.Before)+bytes.MinRead))
	if _, err := now.ReadFrom(file); err != nil {
		return "", nil, err
	}
	if !bytes.Equal(now.Bytes(), change.Before) {
		return "", nil, errors.New("something else has just changed it; try again")
	}
	if info, err = file.Stat(); err != nil {
		return "", nil, err
	}
	target, err = filepath.EvalSymlinks(change.Name)
	return target, info, err
}

// Replace writes a file that Tenon makes, over any that is there.
func Replace(name string, content []byte) error {
	before, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return cannotWrite(name, err)
	}
	return Write(Change{name, before, content})
}

// Lock waits until no other tenon is editing a file, so that edits made at the same time all survive.
func Lock(name string) (unlock func(), err error) {
	if name, err = filepath.EvalSymlinks(name); err != nil {
		return nil, err
	}
	if name, err = filepath.Abs(name); err != nil {
		return nil, err
	}
	// The file itself cannot hold the lock, since each write replaces it.
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("tenon-%d-%.8x.lock", os.Getuid(), sha256.Sum256([]byte(name)))))
	return func() { lock.Close() }, lock.Lock()
}
