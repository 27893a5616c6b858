// Package database owns the server's tables and the way to them. One set of
// migrations and queries serves both SQLite and PostgreSQL, so both keep to what
// the two share: $1 for parameters, and times as milliseconds in a BIGINT.
package database

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	_ "modernc.org/sqlite" // The driver.
)

//go:embed migrations/*.sql
var migrations embed.FS

const (
	maxConnections = 10
	// A replica waits this long for another one's migrations.
	migrationWaitSeconds = 600
	sqliteOptions        = "_pragma=busy_timeout(30000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)&_txlock=immediate"
)

// DB is a database whose tables are up to date. As a [Reader] it sees what is committed. It is safe for concurrent use.
type DB struct {
	dialect goose.Dialect
	// SQLite allows one writer, so its writers queue for one connection. For PostgreSQL the two pools are one.
	readers, writers *sql.DB
	// statements holds a *sql.Stmt for each query that has been read with.
	statements sync.Map
}

// OpenSQLite opens the database in a file, which it makes if there is none.
func OpenSQLite(ctx context.Context, file string) (*DB, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	migrating := flock.New(file + ".lock")
	if err := migrating.Lock(); err != nil {
		return nil, err
	}
	defer migrating.Close()
	// SQLite would let everyone read the file that it makes.
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			return nil, err
		}
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/"), RawQuery: sqliteOptions}
	db := &DB{dialect: goose.DialectSQLite3}
	if db.readers, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, err
	}
	if db.writers, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, err
	}
	db.writers.SetMaxOpenConns(1)
	return db.start(ctx)
}

// OpenPostgres opens the database at a postgres:// URL.
func OpenPostgres(ctx context.Context, address string) (*DB, error) {
	if !strings.HasPrefix(address, "postgres://") && !strings.HasPrefix(address, "postgresql://") {
		return nil, errors.New("its address must look like postgres://USER:PASSWORD@HOST/NAME")
	}
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, err
	}
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, migrationWaitSeconds))
	if err != nil {
		return nil, err
	}
	pool := stdlib.OpenDB(*config)
	return (&DB{dialect: goose.DialectPostgres, readers: pool, writers: pool}).start(ctx, goose.WithSessionLocker(locker))
}

func (db *DB) start(ctx context.Context, options ...goose.ProviderOption) (*DB, error) {
	db.readers.SetMaxOpenConns(maxConnections)
	db.readers.SetMaxIdleConns(maxConnections)
	err := db.Ping(ctx)
	if err == nil {
		err = db.migrate(ctx, options)
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

func (db *DB) migrate(ctx context.Context, options []goose.ProviderOption) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(db.dialect, db.writers, files, options...)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err == nil && stored > known {
		return fmt.Errorf("a newer Tenon has written it (its format is %d, and this one knows %d): upgrade Tenon", stored, known)
	}
	return err
}

// Ping reports whether the database answers.
func (db *DB) Ping(ctx context.Context) error { return db.readers.PingContext(ctx) }

// Snapshot writes a SQLite database, as it is at one moment, to a new file.
func (db *DB) Snapshot(ctx context.Context, file string) error {
	_, err := db.readers.ExecContext(ctx, `VACUUM INTO $1`, file)
	return err
}

// Close closes the connections.
func (db *DB) Close() error { return errors.Join(db.readers.Close(), db.writers.Close()) }
