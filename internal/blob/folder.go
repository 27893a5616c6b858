package blob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// shardLength is how much of a key names its subfolder.
const shardLength = 2

type folder string

// OpenFolder returns the store in a folder, which it makes if there is none.
func OpenFolder(dir string) (Store, error) { return folder(dir), os.MkdirAll(dir, 0o700) }

func (f folder) path(key string) string { return filepath.Join(string(f), key[:shardLength], key) }

func (f folder) Put(_ context.Context, key string, content io.Reader, size int64) error {
	if len(key) <= shardLength || strings.ContainsAny(key, `./\:`) {
		return fmt.Errorf("%q is not the key of an object", key)
	}
	shard := filepath.Dir(f.path(key))
	if err := os.MkdirAll(shard, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path(key), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(file, content, size)
	return errors.Join(err, file.Sync(), file.Close(), syncFolder(shard), syncFolder(string(f)))
}

// syncFolder makes a folder's new entries survive a power cut. Windows has no such call.
func syncFolder(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	opened, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(opened.Sync(), opened.Close())
}

func (f folder) Open(_ context.Context, key string) (io.ReadSeekCloser, error) {
	return os.Open(f.path(key))
}

func (f folder) Delete(_ context.Context, key string) error {
	if err := os.Remove(f.path(key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (f folder) Ping(context.Context) error {
	_, err := os.Stat(string(f))
	return err
}
