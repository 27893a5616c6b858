package library

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"time"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
)

// stashTime is how long the server has to store files that it makes itself, and give them a holder.
const stashTime = time.Hour

var errMeanwhile = refusal.Conflict.Errorf("something that this needs was deleted meanwhile: try again")

// stashed are files that have no holder yet. fresh are those of them whose content the team lacked, which are loose objects.
type stashed struct {
	files, fresh []File
	expires      time.Time
}

// stash stores the content that a team lacks of some files, for a change to keep. Otherwise, discard it.
func (l *Library) stash(ctx context.Context, team string, files []game.File) (s stashed, err error) {
	ctx, cancel := context.WithTimeout(ctx, stashTime)
	defer cancel()
	seen := map[string]bool{}
	s.expires = l.now().Add(stashTime)
	for _, source := range files {
		file, err := measure(source)
		if err != nil {
			return s, err
		}
		stored, err := findContent(ctx, l.db, team, file.SHA256, nil)
		if err == nil && stored.object == "" && !seen[file.SHA256] {
			if file.object, err = l.newObject(ctx, s.expires); err == nil {
				s.fresh = append(s.fresh, file)
				err = l.put(ctx, file, source)
			}
		}
		if err != nil {
			return s, err
		}
		seen[file.SHA256], s.files = true, append(s.files, file)
	}
	return s, nil
}

type byteCount int64

func (c *byteCount) Write(p []byte) (int, error) {
	*c += byteCount(len(p))
	return len(p), nil
}

func measure(source game.File) (File, error) {
	sum, size := sha256.New(), new(byteCount)
	err := source.CopyTo(io.MultiWriter(sum, size))
	return File{Name: source.Path, Size: int64(*size), SHA256: hex.EncodeToString(sum.Sum(nil))}, err
}

func (l *Library) put(ctx context.Context, file File, source game.File) error {
	content, w := io.Pipe()
	defer content.Close()
	go func() { w.CloseWithError(source.CopyTo(w)) }()
	return file.verify(content, func(content io.Reader) error { return l.store.Put(ctx, file.object, content, file.Size) })
}

// keep gives stashed files to a holder, if the quota has room.
func (l *Library) keep(ctx context.Context, tx database.Tx, team, holder string, s stashed) error {
	if !l.now().Before(s.expires) {
		return errMeanwhile // A sweep may have begun on the objects.
	}
	if err := adopt(ctx, tx, team, s.fresh); err != nil {
		return err
	}
	for _, file := range s.fresh {
		// An object stays loose if another change brought the same content first.
		if _, err := tx.Exec(ctx, `DELETE FROM loose_objects WHERE object_key = $1 AND EXISTS (SELECT 1 FROM blobs WHERE object_key = $1)`, file.object); err != nil {
			return err
		}
	}
	if err := holdExisting(ctx, tx, team, holder, s.files); err != nil || len(s.fresh) == 0 {
		return err
	}
	return l.checkQuota(ctx, tx, team)
}

// discard removes the stashed objects that were not kept. It takes its turn as a change, so it sees whether one with an unknown outcome kept them.
func (l *Library) discard(ctx context.Context, team string, s stashed) {
	if len(s.fresh) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removalTime)
	defer cancel()
	// If this fails, the objects expire and are swept.
	_ = l.changeAndTidy(ctx, team, func(tx database.Tx) (loose []string, err error) {
		for _, file := range s.fresh {
			if unkept, err := tx.Exec(ctx, `UPDATE loose_objects SET remove_at = 0 WHERE object_key = $1`, file.object); err != nil {
				return nil, err
			} else if unkept {
				loose = append(loose, file.object)
			}
		}
		return loose, nil
	})
}

// holdExisting is hold for content that the team had before the change began, and a holder that may have the files already.
func holdExisting(ctx context.Context, tx database.Tx, team, holder string, files []File) error {
	for _, file := range files {
		if _, err := findContent(ctx, tx, team, file.SHA256, errMeanwhile); err != nil {
			return err
		}
		held, err := database.One(ctx, tx, database.Scalar[string], nil, `SELECT sha256 FROM files WHERE holder_id = $1 AND name = $2`, holder, file.Name)
		if err == nil && held == "" {
			err = hold(ctx, tx, team, holder, []File{file})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkQuota refuses a change that has taken a team past its quota.
func (l *Library) checkQuota(ctx context.Context, tx database.Tx, team string) error {
	storage, err := l.storage(ctx, tx, team)
	if over := storage.Used + storage.Reserved - storage.Quota; over > 0 {
		return cmp.Or(err, refusal.Conflict.Errorf("this needs %s more than your library has free of its %s: delete a build, a project or a component, or ask for a larger quota",
			Bytes(over), Bytes(storage.Quota)))
	}
	return err
}
