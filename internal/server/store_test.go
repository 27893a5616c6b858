package server_test

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tenon/tenon/internal/library"
)

func TestReplicasCanStartTogetherButNotOnANewerFormat(t *testing.T) {
	for name, newStore := range map[string]func(*testing.T) store{"embedded": embeddedStore, "shared": sharedStore} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			var starting sync.WaitGroup
			for range 3 {
				starting.Go(func() { must(library.Open(t.Context(), s.Options)).Close() })
			}
			starting.Wait()
			must(s.db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, TRUE)`))
			if _, err := library.Open(t.Context(), s.Options); err == nil || !strings.Contains(err.Error(), "upgrade Tenon") {
				t.Errorf("opening a newer format gives %v", err)
			}
		})
	}
}

// interrupted calls a function before its first write.
type interrupted struct {
	bytes.Buffer
	first func()
}

func (w *interrupted) Write(p []byte) (int, error) {
	if w.Len() == 0 {
		w.first()
	}
	return w.Buffer.Write(p)
}

func TestABackupIsWholeThoughAComponentIsDeletedWhileItRuns(t *testing.T) {
	w := newWorld(t, embeddedStore(t), 1)
	mira, coin := w.newUser("mira", ""), exampleCoin()
	made, open := mira.publish(coin), mira.stage(lamp("Lamp", 1))
	backup := &interrupted{first: func() {
		mira.do("DELETE", componentURL(made), nil).is(204)
		w.sweepAfter(0)
	}}
	w.check(library.Backup(t.Context(), w.Dir, backup))
	w.sweepAfter(library.UploadLifetime)
	w.keepsNothing()

	file, restored := filepath.Join(t.TempDir(), "backup.zip"), embeddedStore(t)
	for _, damaged := range [][]byte{backup.Bytes()[:backup.Len()/2], bytes.Replace(backup.Bytes(), []byte("IDAT"), []byte("idat"), 1)} {
		w.check(os.WriteFile(file, damaged, 0o600))
		w.equal("a damaged backup is restored", library.Restore(t.Context(), file, restored.Dir) == nil || library.Exists(restored.Dir), false)
	}
	w.check(os.WriteFile(file, backup.Bytes(), 0o600))
	w.check(library.Restore(t.Context(), file, restored.Dir))
	mira.world = newWorld(t, restored, 1)
	mira.hasWhole(made, coin)
	mira.finalize(open).is(404)
	w.equal("the next version", mira.publish(coin).Version, int64(2))
}

// Safari unpacks the zips that it downloads.
func TestABackupIsRestoredAfterFinderHasZippedItAgain(t *testing.T) {
	w := newWorld(t, embeddedStore(t), 1)
	mira := w.newUser("mira", "")
	made := mira.publish(lamp("Lamp", 1))
	var backup, again bytes.Buffer
	w.check(library.Backup(t.Context(), w.Dir, &backup))
	archive := zip.NewWriter(&again)
	for _, file := range must(zip.NewReader(bytes.NewReader(backup.Bytes()), int64(backup.Len()))).File {
		must(io.Copy(must(archive.Create("cafe\u0301 copy/"+file.Name)), must(file.Open())))
	}
	must(archive.Create("__MACOSX/cafe\u0301 copy/._tenon.db"))
	w.check(archive.Close())
	file, restored := filepath.Join(t.TempDir(), "BACKUP 2.ZIP"), embeddedStore(t)
	w.check(os.WriteFile(file, again.Bytes(), 0o600))
	w.check(library.Restore(t.Context(), file, restored.Dir))
	mira.world = newWorld(t, restored, 1)
	mira.hasWhole(made, lamp("Lamp", 1))
}
