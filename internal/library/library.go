// Package library owns what teams keep: uploads, the versions that they become, the projects
// that use those, builds, and the files of them all. Every method that takes a team sees only that team's.
//
// The database is the only truth. Bytes are streamed to an object with a new
// random key, which is never written again, and a transaction then files that
// object under its content's hash. So a crash leaves at worst a loose object for
// [Library.Sweep], and removing an object cannot harm an upload of the same content.
package library

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/blob"
	"github.com/tenon/tenon/internal/database"
)

// DefaultQuota is the number of bytes that a team can store.
const DefaultQuota = 10 << 30

// How many checked versions, checked games and small files are kept in memory, and how large the last two can be.
const (
	cachedReleases    = 256
	cachedGames       = 32
	cachedFiles       = 256
	maxCachedGameSize = 2 << 20
	maxSmallSize      = 128 << 10
)

// What a data folder holds.
const (
	databaseFile = "tenon.db"
	blobsFolder  = "blobs"
)

// Options say where a library is kept.
type Options struct {
	// Dir holds the database unless Database is set, and the files unless Blobs is.
	Dir string
	// Database is a postgres:// URL, and Blobs an s3:// one.
	Database, Blobs string
	// Quota is DefaultQuota if it is 0.
	Quota int64
	// Now is time.Now if it is nil.
	Now func() time.Time
}

// Library is every team's components. It is safe for concurrent use, also by several processes.
type Library struct {
	// Accounts are the users and teams, which the same database holds.
	Accounts *account.Service

	db         *database.DB
	store      blob.Store
	quota      int64
	now        func() time.Time
	signingKey []byte
	// checking bounds the memory and the compilers that checks take.
	checking chan struct{}
	// These hold only what never changes, so replicas need not tell each other anything.
	releases *lru.Cache[string, game.Release]
	games    *lru.Cache[revisionKey, checkedGame]
	small    *lru.Cache[string, []byte]
}

// Open opens a library, and makes or upgrades its tables.
func Open(ctx context.Context, options Options) (*Library, error) {
	l := &Library{quota: cmp.Or(options.Quota, DefaultQuota), now: options.Now, checking: make(chan struct{}, runtime.GOMAXPROCS(0))}
	if l.now == nil {
		l.now = time.Now
	}
	l.releases, _ = lru.New[string, game.Release](cachedReleases) // It refuses only a size below 1.
	l.games, _ = lru.New[revisionKey, checkedGame](cachedGames)
	l.small, _ = lru.New[string, []byte](cachedFiles)
	var err error
	if l.store, err = openStore(ctx, options); err != nil {
		return nil, fmt.Errorf("cannot open the file store: %w", err)
	}
	if l.db, err = OpenDatabase(ctx, options); err != nil {
		return nil, err
	}
	if l.signingKey, err = l.loadSigningKey(ctx); err != nil {
		l.Close()
		return nil, err
	}
	l.Accounts = account.New(l.db, l.now)
	return l, nil
}

// OpenDatabase opens a library's database alone, which is enough for its accounts.
func OpenDatabase(ctx context.Context, options Options) (db *database.DB, err error) {
	if options.Database != "" {
		db, err = database.OpenPostgres(ctx, options.Database)
	} else if err = os.MkdirAll(options.Dir, 0o700); err == nil {
		db, err = database.OpenSQLite(ctx, filepath.Join(options.Dir, databaseFile))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the database: %w", err)
	}
	return db, nil
}

func openStore(ctx context.Context, options Options) (blob.Store, error) {
	if options.Blobs != "" {
		return blob.OpenS3(ctx, options.Blobs)
	}
	return blob.OpenFolder(filepath.Join(options.Dir, blobsFolder))
}

// Exists reports whether a folder holds a library's database.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, databaseFile))
	return err == nil
}

// loadSigningKey returns the key that all replicas sign with. The first to start makes it.
func (l *Library) loadSigningKey(ctx context.Context) ([]byte, error) {
	if _, err := l.db.Exec(ctx, `INSERT INTO settings (name, value) VALUES ('signing key', $1) ON CONFLICT DO NOTHING`, rand.Text()+rand.Text()); err != nil {
		return nil, err
	}
	return database.One(ctx, l.db, database.Scalar[[]byte], errors.New("the signing key is missing"), `SELECT value FROM settings WHERE name = 'signing key'`)
}

// Ping reports whether the database and the file store answer.
func (l *Library) Ping(ctx context.Context) error {
	return errors.Join(l.db.Ping(ctx), l.store.Ping(ctx))
}

// Close closes the database.
func (l *Library) Close() error { return l.db.Close() }

// change runs a transaction while no other change to the team's library runs, on any replica.
// So what it reads stays true until it commits. It must not wait for a client or the file store.
func (l *Library) change(ctx context.Context, team string, do func(database.Tx) error) error {
	return l.db.Write(ctx, func(tx database.Tx) error {
		if _, err := tx.Exec(ctx, `UPDATE teams SET used_bytes = used_bytes WHERE id = $1`, team); err != nil {
			return err
		}
		return do(tx)
	})
}

// changeAndTidy is a change that returns the objects that it has loosened, which are removed once it commits.
func (l *Library) changeAndTidy(ctx context.Context, team string, do func(database.Tx) ([]string, error)) error {
	var loose []string
	err := l.change(ctx, team, func(tx database.Tx) (err error) {
		loose, err = do(tx)
		return err
	})
	if err == nil {
		l.tidy(ctx, loose)
	}
	return err
}
