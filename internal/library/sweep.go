package library

import (
	"context"
	"errors"
	"time"

	"github.com/tenon/tenon/internal/database"
)

// removalTime is how long a request waits for the objects that it loosened to be removed.
const removalTime = 10 * time.Second

// Sweep discards the uploads that have expired, and removes the objects that
// a crash or a failing store left behind. Any number of replicas may sweep at once.
func (l *Library) Sweep(ctx context.Context) error {
	type abandoned struct{ team, id string }
	uploads, err := database.All(ctx, l.db, func(u *abandoned) []any { return []any{&u.team, &u.id} },
		`SELECT team_id, id FROM uploads WHERE expires_at <= $1`, l.now().UnixMilli())
	if err != nil {
		return err
	}
	for _, upload := range uploads {
		if err := l.Cancel(ctx, upload.team, upload.id); err != nil && !errors.Is(err, errNoUpload) {
			return err
		}
	}
	due, err := database.All(ctx, l.db, database.Scalar[string], `SELECT object_key FROM loose_objects WHERE remove_at <= $1`, l.now().UnixMilli())
	if err != nil {
		return err
	}
	return errors.Join(l.remove(ctx, due), l.Accounts.Sweep(ctx))
}

// loosen records that nothing refers to some objects any longer.
func loosen(ctx context.Context, tx database.Tx, objects ...string) error {
	for _, object := range objects {
		if _, err := tx.Exec(ctx, `INSERT INTO loose_objects (object_key, remove_at) VALUES ($1, 0)`, object); err != nil {
			return err
		}
	}
	return nil
}

// tidy removes objects that a committed change has loosened. The change stands whatever happens here.
func (l *Library) tidy(ctx context.Context, objects []string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removalTime)
	defer cancel()
	_ = l.remove(ctx, objects) // The next sweep tries again, and reports.
}

// remove takes loose objects out of the store, unless a backup may be reading them.
func (l *Library) remove(ctx context.Context, objects []string) error {
	if len(objects) == 0 {
		return nil
	}
	backup, err := database.One(ctx, l.db, database.Scalar[string], nil, `SELECT id FROM backups WHERE expires_at > $1`, l.now().UnixMilli())
	if err != nil || backup != "" {
		return err
	}
	var failed error
	for _, object := range objects {
		// One object that cannot be removed must not keep the others.
		if err := l.store.Delete(ctx, object); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			failed = err
		} else if _, err := l.db.Exec(ctx, `DELETE FROM loose_objects WHERE object_key = $1`, object); err != nil {
			return err
		}
	}
	return failed
}
