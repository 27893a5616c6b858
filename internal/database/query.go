package database

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"time"

	"github.com/pressly/goose/v3"
)

// Reader is a [DB] or a [Tx]. A query must be one of a fixed set of texts, since each is prepared once and kept.
type Reader interface {
	query(ctx context.Context, query string, args []any) (*sql.Rows, error)
}

// Tx is a transaction. Within one, read through it and not through the [DB].
type Tx struct{ tx *sql.Tx }

// Write runs change in a transaction, which it commits unless change returns an error.
func (db *DB) Write(ctx context.Context, change func(Tx) error) error {
	tx, err := db.writers.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It does nothing after a commit, and otherwise there is an error already.
	if err := change(Tx{tx}); err != nil {
		return err
	}
	return tx.Commit()
}

// Exec runs one statement by itself, and reports whether it touched any row.
func (db *DB) Exec(ctx context.Context, statement string, args ...any) (bool, error) {
	return touched(db.writers.ExecContext(ctx, statement, args...))
}

// Exec runs a statement, and reports whether it touched any row.
func (t Tx) Exec(ctx context.Context, statement string, args ...any) (bool, error) {
	return touched(t.tx.ExecContext(ctx, statement, args...))
}

func touched(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	count, err := result.RowsAffected()
	return count > 0, err
}

func (t Tx) query(ctx context.Context, query string, args []any) (*sql.Rows, error) {
	return t.tx.QueryContext(ctx, query, args...)
}

func (db *DB) query(ctx context.Context, query string, args []any) (*sql.Rows, error) {
	statement, ok := db.statements.Load(query)
	if !ok {
		prepared, err := db.readers.PrepareContext(ctx, db.stable(query))
		if err != nil {
			return nil, err
		}
		if statement, ok = db.statements.LoadOrStore(query, prepared); ok {
			prepared.Close()
		}
	}
	if db.dialect == goose.DialectSQLite3 {
		ctx = context.WithoutCancel(ctx) // Its reads wait for nothing, and watching a context takes two goroutines.
	}
	return statement.(*sql.Stmt).QueryContext(ctx, args...)
}

// stable keeps SQLite from planning a query anew for each value of a parameter, which
// costs twice what running it does. It does so only where the parameter stands bare.
func (db *DB) stable(query string) string {
	if db.dialect != goose.DialectSQLite3 {
		return query
	}
	return regexp.MustCompile(`\$\d`).ReplaceAllString(query, "+$0")
}

// All returns a query's rows, never as nil. columns says where in a T each column goes.
func All[T any](ctx context.Context, from Reader, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := from.query(ctx, query, args)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// One returns a query's first row. If there is none, it returns the zero T and the error missing, which may be nil.
func One[T any](ctx context.Context, from Reader, columns func(*T) []any, missing error, query string, args ...any) (row T, err error) {
	all, err := All(ctx, from, columns, query, args...)
	switch {
	case err != nil:
		return row, err
	case len(all) == 0:
		return row, missing
	}
	return all[0], nil
}

// Scalar is the columns of a query that selects one.
func Scalar[T any](into *T) []any { return []any{into} }

// Time reads a column of Unix milliseconds.
func Time(into *time.Time) sql.Scanner { return timeColumn{into} }

type timeColumn struct{ into *time.Time }

func (c timeColumn) Scan(column any) error {
	milliseconds, ok := column.(int64)
	if !ok {
		return fmt.Errorf("a time is stored as %T", column)
	}
	*c.into = time.UnixMilli(milliseconds).UTC()
	return nil
}
