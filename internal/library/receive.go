package library

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"
	"time"

	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
)

// writeGrace keeps an unfinished object past the moment that its writer gives up, for replicas whose clocks differ.
const writeGrace = 10 * time.Minute

var errClosed = refusal.Conflict.Errorf("this upload takes no more files: it has been finalized, refused or cancelled")

// Slot is the signed permission to send one file of an upload. Whoever has it needs no account.
type Slot struct {
	UploadID string
	Position int
	Size     int64
	// Expires is in Unix seconds.
	Expires   int64
	Signature string
}

func (l *Library) sign(slot Slot) string {
	mac := hmac.New(sha256.New, l.signingKey)
	fmt.Fprintf(mac, "upload %q %d %d %d", slot.UploadID, slot.Position, slot.Size, slot.Expires)
	return hex.EncodeToString(mac.Sum(nil))
}

// Receive streams a file into its slot, in place of any that came before. It must have exactly the declared size.
func (l *Library) Receive(ctx context.Context, slot Slot, content io.Reader) error {
	expires := time.Unix(slot.Expires, 0)
	if !hmac.Equal([]byte(slot.Signature), []byte(l.sign(slot))) {
		return refusal.Forbidden.Errorf("this upload URL is not as the server gave it")
	} else if !l.now().Before(expires) {
		return refusal.Forbidden.Errorf("this upload URL has expired: begin the upload again")
	}
	ctx, cancel := context.WithTimeout(ctx, expires.Sub(l.now()))
	defer cancel()
	team, err := openUploadTeam(ctx, l.db, slot.UploadID)
	if err != nil {
		return err
	}
	object, err := l.newObject(ctx, expires)
	if err != nil {
		return err
	}
	sum, err := l.write(ctx, object, content, slot.Size)
	if err != nil {
		l.tidy(ctx, []string{object})
		return err
	}
	var replaced []string
	err = l.change(ctx, team, func(tx database.Tx) (err error) {
		replaced, err = l.fillSlot(ctx, tx, slot, object, sum)
		return err
	})
	// After any other error it is not known whether the change was committed, so the object is left for a sweep.
	if err == nil {
		l.tidy(ctx, replaced)
	} else if errors.Is(err, errClosed) {
		l.tidy(ctx, []string{object})
	}
	return err
}

// newObject returns a key to write to. The object is loose, and is swept unless it has been given a use by the time that it expires.
func (l *Library) newObject(ctx context.Context, expires time.Time) (string, error) {
	object := strings.ToLower(rand.Text())
	_, err := l.db.Exec(ctx, `INSERT INTO loose_objects (object_key, remove_at) VALUES ($1, $2)`, object, expires.Add(writeGrace).UnixMilli())
	return object, err
}

func openUploadTeam(ctx context.Context, from database.Reader, id string) (string, error) {
	return database.One(ctx, from, database.Scalar[string], errClosed, `SELECT team_id FROM uploads WHERE id = $1 AND NOT sealed`, id)
}

// fillSlot gives an object to an upload, and returns the one that it replaces, if any.
func (l *Library) fillSlot(ctx context.Context, tx database.Tx, slot Slot, object, sum string) ([]string, error) {
	if _, err := openUploadTeam(ctx, tx, slot.UploadID); err != nil {
		return nil, err
	}
	if kept, err := tx.Exec(ctx, `DELETE FROM loose_objects WHERE object_key = $1 AND remove_at > $2`, object, l.now().UnixMilli()); err != nil {
		return nil, err
	} else if !kept {
		return nil, errClosed
	}
	replaced, err := database.All(ctx, tx, database.Scalar[string],
		`SELECT object_key FROM upload_files WHERE upload_id = $1 AND position = $2 AND object_key <> ''`, slot.UploadID, slot.Position)
	if err != nil {
		return nil, err
	}
	_, err = tx.Exec(ctx, `UPDATE upload_files SET object_key = $3, sha256 = $4 WHERE upload_id = $1 AND position = $2`, slot.UploadID, slot.Position, object, sum)
	if err != nil {
		return nil, err
	}
	return replaced, loosen(ctx, tx, replaced...)
}

// write stores content that must have a size, and returns its hash.
func (l *Library) write(ctx context.Context, object string, content io.Reader, size int64) (string, error) {
	body := &measuredReader{content: io.LimitReader(content, size), sum: sha256.New()}
	err := l.store.Put(ctx, object, body, size)
	if body.ended && body.count < size {
		return "", refusal.Invalid.Errorf("the file ended after %d of the %d bytes that were declared", body.count, size)
	} else if err != nil {
		return "", err
	}
	if extra, _ := io.CopyN(io.Discard, content, 1); extra > 0 {
		return "", refusal.Invalid.Errorf("the file has more than the %d bytes that were declared", size)
	}
	return hex.EncodeToString(body.sum.Sum(nil)), nil
}

// measuredReader hashes and counts what is read, and tells the sender's failure from the store's.
type measuredReader struct {
	content io.Reader
	sum     hash.Hash
	count   int64
	ended   bool
}

func (r *measuredReader) Read(p []byte) (int, error) {
	n, err := r.content.Read(p)
	r.sum.Write(p[:n])
	r.count, r.ended = r.count+int64(n), err != nil
	return n, err
}
