package library

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/google/uuid"

	"golang.org/x/sync/errgroup"

	"github.com/tenon/tenon/internal/blob"
	"github.com/tenon/tenon/internal/database"
)

// maxBackupTime is how long a backup that was killed goes on keeping objects from being removed.
const maxBackupTime = 12 * time.Hour

// Backup writes the library in a data folder as a zip, as it is at one moment. Its server may be running.
func Backup(ctx context.Context, dir string, w io.Writer) error {
	l, err := Open(ctx, Options{Dir: dir})
	if err != nil {
		return err
	}
	defer l.Close()
	id := uuid.NewString()
	if _, err := l.db.Exec(ctx, `INSERT INTO backups (id, expires_at) VALUES ($1, $2)`, id, l.now().Add(maxBackupTime).UnixMilli()); err != nil {
		return err
	}
	err = l.backup(ctx, dir, zip.NewWriter(w))
	_, ended := l.db.Exec(context.WithoutCancel(ctx), `DELETE FROM backups WHERE id = $1`, id)
	return errors.Join(err, ended)
}

func (l *Library) backup(ctx context.Context, dir string, archive *zip.Writer) error {
	scratch, err := os.MkdirTemp(dir, "snapshot")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	snapshot := filepath.Join(scratch, databaseFile)
	if err := l.db.Snapshot(ctx, snapshot); err != nil {
		return err
	}
	blobs, err := settle(ctx, snapshot)
	if err != nil {
		return err
	}
	for _, file := range blobs {
		if err := l.backupBlob(ctx, archive, file); err != nil {
			return err
		}
	}
	tables, err := os.Open(snapshot)
	if err != nil {
		return err
	}
	defer tables.Close()
	entry, err := archive.Create(databaseFile)
	if err == nil {
		_, err = io.Copy(entry, tables)
	}
	return errors.Join(err, archive.Close())
}

// settle drops the work in progress from a snapshot, and returns the content that it needs, named as in a backup.
func settle(ctx context.Context, snapshot string) ([]File, error) {
	db, err := database.OpenSQLite(ctx, snapshot)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	if _, err := db.Exec(ctx, `DELETE FROM uploads; DELETE FROM loose_objects; DELETE FROM backups`); err != nil {
		return nil, err
	}
	return database.All(ctx, db, (*File).columns, `SELECT '`+blobsFolder+`/' || object_key, size_bytes, sha256, object_key FROM blobs`)
}

func (l *Library) backupBlob(ctx context.Context, archive *zip.Writer, file File) error {
	content, err := l.store.Open(ctx, file.object)
	if err != nil {
		return err
	}
	defer content.Close()
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: file.Name, Method: zip.Store})
	if err != nil {
		return err
	}
	return file.verify(content, func(content io.Reader) error {
		_, err := io.Copy(entry, content)
		return errors.Join(err, ctx.Err())
	})
}

// verify lets use read some content, and fails if that was not the file's.
func (f File) verify(content io.Reader, use func(io.Reader) error) error {
	sum := sha256.New()
	if err := use(io.TeeReader(content, sum)); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != f.SHA256 {
		return fmt.Errorf("%s is damaged", f.Name)
	}
	return nil
}

// Restore makes a data folder from a backup, whole or not at all. The folder must be new or empty.
func Restore(ctx context.Context, backup, dir string) error {
	archive, err := zip.OpenReader(backup)
	if errors.Is(err, zip.ErrFormat) {
		return errors.New("it is not a backup, or only part of one")
	} else if err != nil {
		return err
	}
	defer archive.Close()
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty: name a new folder, or move that one away", dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// The folder may be a mount point, so the work is done inside it.
	scratch, err := os.MkdirTemp(dir, "restoring")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := unpack(ctx, unwrapped(archive), scratch); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(scratch, blobsFolder), filepath.Join(dir, blobsFolder)); err != nil {
		return err
	}
	return os.Rename(filepath.Join(scratch, databaseFile), filepath.Join(dir, databaseFile))
}

// unwrapped enters the folder that Finder and Explorer put around a backup that was unpacked, and zipped again.
func unwrapped(archive fs.FS) fs.FS {
	if found, _ := fs.Glob(archive, "*/"+databaseFile); len(found) == 1 {
		if inner, err := fs.Sub(archive, path.Dir(found[0])); err == nil {
			return inner
		}
	}
	return archive
}

func unpack(ctx context.Context, archive fs.FS, dir string) error {
	tables, err := archive.Open(databaseFile)
	if err != nil {
		return fmt.Errorf("it is not a backup: it has no %s", databaseFile)
	}
	defer tables.Close()
	snapshot, err := os.OpenFile(filepath.Join(dir, databaseFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(snapshot, tables)
	if err := errors.Join(err, snapshot.Sync(), snapshot.Close()); err != nil {
		return err
	}
	blobs, err := settle(ctx, snapshot.Name())
	if err != nil {
		return err
	}
	store, err := blob.OpenFolder(filepath.Join(dir, blobsFolder))
	if err != nil {
		return err
	}
	writes, ctx := errgroup.WithContext(ctx)
	writes.SetLimit(mostRestoring)
	for _, file := range blobs {
		writes.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return restoreBlob(ctx, archive, store, file)
		})
	}
	return writes.Wait()
}

// mostRestoring is how many files are written at once. Each mostly waits for the disk.
const mostRestoring = 32

func restoreBlob(ctx context.Context, archive fs.FS, store blob.Store, file File) error {
	content, err := archive.Open(file.Name)
	if err != nil {
		return err
	}
	defer content.Close()
	return file.verify(content, func(content io.Reader) error { return store.Put(ctx, file.object, content, file.Size) })
}
