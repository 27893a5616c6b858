package library

import (
	"bytes"
	"context"
	"io"
	"path"
	"strings"

	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
	"github.com/tenon/tenon/value"
)

// File is a name for some content. It belongs to a holder, such as a version, and content is kept while any holder has it.
type File struct {
	Name   string `json:"fileName"`
	Size   int64  `json:"sizeBytes"`
	SHA256 string `json:"sha256"`

	object string
}

const (
	fileColumns = `f.name, b.size_bytes, b.sha256, b.object_key`
	fileTables  = `files f JOIN blobs b ON b.team_id = f.team_id AND b.sha256 = f.sha256`
)

func (f *File) columns() []any { return []any{&f.Name, &f.Size, &f.SHA256, &f.object} }

// MediaType is never one that a browser would run, whatever the upload declared.
func (f File) MediaType() string {
	switch extension := strings.ToLower(path.Ext(f.Name)); extension {
	case ".png", ".webp", ".jpeg":
		return "image/" + extension[1:]
	case ".jpg":
		return "image/jpeg"
	case ".json":
		return "application/json"
	case ".atlas", ".txt", ".ts", ".js":
		return "text/plain; charset=utf-8"
	default:
		return "application/octet-stream"
	}
}

// Storage is how much a team keeps. Content that several files share counts once.
type Storage struct {
	Used     int64 `json:"usedBytes"`
	Reserved int64 `json:"reservedBytes" doc:"Declared by uploads that are not finalized."`
	Quota    int64 `json:"quotaBytes"`
}

// Storage returns how much a team keeps.
func (l *Library) Storage(ctx context.Context, team string) (Storage, error) {
	return l.storage(ctx, l.db, team)
}

func (l *Library) storage(ctx context.Context, from database.Reader, team string) (Storage, error) {
	storage, err := database.One(ctx, from, func(s *Storage) []any { return []any{&s.Used, &s.Reserved} }, nil,
		`SELECT used_bytes, (SELECT CAST(COALESCE(SUM(size_bytes), 0) AS BIGINT) FROM uploads WHERE team_id = $1) FROM teams WHERE id = $1`, team)
	storage.Quota = l.quota
	return storage, err
}

// OpenFile opens one file of a version.
func (l *Library) OpenFile(ctx context.Context, team, componentID string, number int64, name string) (File, io.ReadSeekCloser, error) {
	file, err := database.One(ctx, l.db, (*File).columns, refusal.NotFound.Errorf("your library has no such version with a file %s", value.Quote(name)),
		`SELECT `+fileColumns+` FROM `+fileTables+` JOIN versions v ON v.id = f.holder_id
		WHERE f.team_id = $1 AND v.component_id = $2 AND v.number = $3 AND f.name = $4`, team, componentID, number, name)
	if err != nil {
		return File{}, nil, err
	}
	content, err := l.download(ctx, file)
	return file, content, err
}

// InMemory is content that needs no closing, and can be written in one piece.
type InMemory struct{ *bytes.Reader }

// Close does nothing.
func (InMemory) Close() error { return nil }

// download opens a file that the database has just vouched for. For a small one, the way to the store is most of the cost.
func (l *Library) download(ctx context.Context, file File) (io.ReadSeekCloser, error) {
	if content, ok := l.small.Get(file.object); ok {
		return InMemory{bytes.NewReader(content)}, nil
	}
	stored, err := l.store.Open(ctx, file.object)
	if err != nil || file.Size > maxSmallSize {
		return stored, err
	}
	defer stored.Close()
	content := make([]byte, file.Size)
	if _, err := io.ReadFull(stored, content); err != nil {
		return nil, err
	}
	l.small.Add(file.object, content)
	return InMemory{bytes.NewReader(content)}, nil
}

func heldFile(ctx context.Context, from database.Reader, holder, name string, missing error) (File, error) {
	return database.One(ctx, from, (*File).columns, missing, `SELECT `+fileColumns+` FROM `+fileTables+` WHERE f.holder_id = $1 AND f.name = $2`, holder, name)
}

func heldFiles(ctx context.Context, from database.Reader, holder string) ([]File, error) {
	return database.All(ctx, from, (*File).columns, `SELECT `+fileColumns+` FROM `+fileTables+` WHERE f.holder_id = $1`, holder)
}

// hold gives a holder files whose content the team has. Like adopt and release, it runs within a change.
func hold(ctx context.Context, tx database.Tx, team, holder string, files []File) error {
	for _, file := range files {
		if _, err := tx.Exec(ctx, `INSERT INTO files (holder_id, name, team_id, sha256) VALUES ($1, $2, $3, $4)`, holder, file.Name, team, file.SHA256); err != nil {
			return err
		}
	}
	return nil
}

// adopt makes new files' objects the team's, where it lacks their content.
func adopt(ctx context.Context, tx database.Tx, team string, files []File) error {
	var grown int64
	for _, file := range files {
		added, err := tx.Exec(ctx, `INSERT INTO blobs (team_id, sha256, size_bytes, object_key) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
			team, file.SHA256, file.Size, file.object)
		if err != nil {
			return err
		} else if added {
			grown += file.Size
		}
	}
	return addUsage(ctx, tx, team, grown)
}

// release takes away a holder's files, and returns the objects that nothing else holds, which are now loose.
func release(ctx context.Context, tx database.Tx, team, holder string) (loose []string, err error) {
	files, err := heldFiles(ctx, tx, holder)
	if err != nil {
		return nil, err
	}
	if _, err := tx.Exec(ctx, `DELETE FROM files WHERE holder_id = $1`, holder); err != nil {
		return nil, err
	}
	var freed int64
	for _, file := range files {
		last, err := tx.Exec(ctx, `DELETE FROM blobs WHERE team_id = $1 AND sha256 = $2
			AND NOT EXISTS (SELECT 1 FROM files WHERE team_id = $1 AND sha256 = $2)`, team, file.SHA256)
		if err != nil {
			return nil, err
		} else if last {
			loose, freed = append(loose, file.object), freed+file.Size
		}
	}
	if err := addUsage(ctx, tx, team, -freed); err != nil {
		return nil, err
	}
	return loose, loosen(ctx, tx, loose...)
}

func releaseAll(ctx context.Context, tx database.Tx, team string, holders []string) (loose []string, err error) {
	for _, holder := range holders {
		freed, err := release(ctx, tx, team, holder)
		if err != nil {
			return nil, err
		}
		loose = append(loose, freed...)
	}
	return loose, nil
}

func addUsage(ctx context.Context, tx database.Tx, team string, bytes int64) error {
	_, err := tx.Exec(ctx, `UPDATE teams SET used_bytes = used_bytes + $2 WHERE id = $1`, team, bytes)
	return err
}
