package library

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/pack"
)

// Finalize checks an upload and makes it its name's next version. Called again, it returns the same version.
// A refusal is a *diag.Failure, and discards the upload. After any other error it can be tried again.
func (l *Library) Finalize(ctx context.Context, user account.User, id string) (Version, error) {
	failed := l.finalize(ctx, user, id)
	// Whichever of several calls made the version, all return it.
	summary, err := database.One(ctx, l.db, (*Summary).columns, cmp.Or(failed, errNoUpload), selectVersions+` AND v.id = $2`, user.TeamID, id)
	if err != nil {
		return Version{}, err
	}
	return l.describe(ctx, summary)
}

func (l *Library) finalize(ctx context.Context, user account.User, id string) error {
	received, err := l.seal(ctx, user.TeamID, id)
	if err != nil {
		return err
	}
	pkg, found, err := l.check(ctx, received)
	if err != nil {
		return err
	}
	if found.HasErrors() {
		return cmp.Or(l.Cancel(ctx, user.TeamID, id), refuse(found...))
	}
	return l.changeAndTidy(ctx, user.TeamID, func(tx database.Tx) ([]string, error) {
		files := usedFiles(pkg, received)
		if err := adopt(ctx, tx, user.TeamID, files); err != nil {
			return nil, err
		}
		loose, err := endUpload(ctx, tx, user.TeamID, id)
		if err != nil {
			return nil, err
		}
		if err := l.insertVersion(ctx, tx, user, id, pkg, found); err != nil {
			return nil, err
		}
		return loose, hold(ctx, tx, user.TeamID, id, files)
	})
}

// seal closes an upload to further bytes, so that what is checked is what is kept. It returns the files, named by their paths.
func (l *Library) seal(ctx context.Context, team, id string) (files []File, err error) {
	err = l.change(ctx, team, func(tx database.Tx) error {
		sealed, err := tx.Exec(ctx, `UPDATE uploads SET sealed = TRUE WHERE id = $1 AND team_id = $2 AND expires_at > $3`, id, team, l.now().UnixMilli())
		if !sealed {
			return cmp.Or(err, errNoUpload)
		}
		files, err = database.All(ctx, tx, (*File).columns, `SELECT path, size_bytes, sha256, object_key FROM upload_files WHERE upload_id = $1 ORDER BY position`, id)
		return err
	})
	return files, err
}

func (l *Library) check(ctx context.Context, received []File) (*pack.Package, diag.List, error) {
	var unread error
	files, arrived := make([]pack.File, len(received)), map[string]bool{}
	for i, file := range received {
		arrived[file.Name] = file.object != ""
		files[i] = pack.File{Path: file.Name, Size: file.Size, Open: func() (io.ReadCloser, error) {
			content, err := l.store.Open(ctx, file.object)
			unread = cmp.Or(unread, err)
			return &watchedReader{content, &unread}, err
		}}
	}
	files, found := packageFiles(files)
	for _, file := range files {
		if !arrived[file.Path] {
			found.Add(diag.Errorf(diag.MissingFile, diag.InFile(file.Path), "this file was declared, but not sent").
				WithHint("begin again, and PUT each file to its uploadUrl before you finalize"))
		}
	}
	if found.HasErrors() {
		return nil, found, nil
	}
	l.checking <- struct{}{}
	defer func() { <-l.checking }()
	pkg, found, err := pack.Check(ctx, files, pack.Options{})
	return pkg, found, cmp.Or(unread, err)
}

// watchedReader notes a failure of the store, which a check would blame on the file.
type watchedReader struct {
	io.ReadCloser
	failure *error
}

func (r *watchedReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		*r.failure = err
	}
	return n, err
}

// usedFiles returns the received files that a package uses, under the names that it knows them by.
func usedFiles(pkg *pack.Package, received []File) []File {
	byPath := map[string]File{}
	for _, file := range received {
		byPath[file.Name] = file
	}
	files := make([]File, len(pkg.Files))
	for i, file := range pkg.Files {
		files[i] = byPath[file.Path]
		files[i].Name = file.Name()
	}
	return files
}

func (l *Library) insertVersion(ctx context.Context, tx database.Tx, user account.User, id string, pkg *pack.Package, warnings diag.List) error {
	name := norm.NFC.String(pkg.Name)
	next, err := database.One(ctx, tx, func(s *Summary) []any { return []any{&s.ComponentID, &s.Number} }, errors.New("the component was not saved"),
		`INSERT INTO components AS c (id, team_id, name, folded_name, newest) VALUES ($1, $2, $3, $4, 1)
		ON CONFLICT (team_id, name) DO UPDATE SET newest = c.newest + 1 RETURNING id, newest`, uuid.NewString(), user.TeamID, name, fold(name))
	if err != nil {
		return err
	}
	var size int64
	for _, file := range pkg.Files {
		size += file.Size
	}
	// Among 50,000 versions, two are likely to draw the same prefix.
	for added := false; !added; {
		added, err = tx.Exec(ctx, `INSERT INTO versions (id, component_id, number, alias_prefix, has_script, size_bytes, created_by, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (alias_prefix) DO NOTHING`,
			id, next.ComponentID, next.Number, newAliasPrefix(), pkg.Script != nil, size, user.Name, l.now().UnixMilli())
		if err != nil {
			return err
		}
	}
	contents, err := json.Marshal(contentsOf(pkg, warnings))
	if err != nil {
		return err
	}
	script, err := json.Marshal(scriptOf(pkg))
	if err == nil {
		_, err = tx.Exec(ctx, `INSERT INTO version_contents (version_id, contents, script) VALUES ($1, $2, $3)`, id, string(contents), string(script))
	}
	return err
}

func newAliasPrefix() string {
	var random [4]byte
	rand.Read(random[:])
	return fmt.Sprintf("c_%x_", random)
}
