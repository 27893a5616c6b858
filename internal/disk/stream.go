package disk

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tenon/tenon/internal/fspath"
)

// Who may read a file that [Stream] writes.
const (
	Shared  fs.FileMode = 0o666
	Private fs.FileMode = 0o600
)

// Stream puts what write gives in the place of a name, whole or not at all. It replaces
// a link, and does not write through it. An error of write's own comes back as it is.
func Stream(name string, mode fs.FileMode, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return cannotWrite(name, err)
	}
	file, err := createBeside(name, mode)
	if err != nil {
		return cannotWrite(name, err)
	}
	defer os.Remove(file.Name())
	buffered := bufio.NewWriter(file)
	failed := write(buffered)
	// If it was the disk that failed write, Flush gives that error again.
	if err = cmp.Or(buffered.Flush(), file.Sync(), file.Close()); err == nil && failed == nil {
		err = os.Rename(file.Name(), name)
	}
	if err != nil {
		return cannotWrite(name, err)
	}
	return failed
}

// createBeside makes a hidden file in a name's folder, from where a rename can put it in that name's place.
func createBeside(name string, mode fs.FileMode) (*os.File, error) {
	return os.OpenFile(filepath.Join(filepath.Dir(name), ".tenon-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

func cannotWrite(name string, err error) error {
	return fmt.Errorf("cannot write %s: %w", name, fspath.Cause(err))
}
