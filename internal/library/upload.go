package library

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/google/uuid"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
	"github.com/tenon/tenon/pack"
)

// UploadLifetime is how long an upload has, from its start, to be finalized.
const UploadLifetime = 2 * time.Hour

const maxPathLength = 255

var errNoUpload = refusal.NotFound.Errorf("there is no such upload: it may have been refused, cancelled or left to expire")

// Declaration is what an upload begins with.
type Declaration struct {
	Package json.RawMessage `json:"package" doc:"component.json: the object, or the file's text as a string, which keeps its lines and columns."`
	Files   []DeclaredFile  `json:"files,omitempty"`
	Script  *DeclaredScript `json:"script,omitempty"`
}

// DeclaredFile is a file that will be sent.
type DeclaredFile struct {
	Name        string `json:"fileName" minLength:"1"`
	ContentType string `json:"contentType,omitempty" doc:"Not trusted: files are checked by content."`
	Size        int64  `json:"sizeBytes" minimum:"0"`
}

// DeclaredScript is a component's script.
type DeclaredScript struct {
	Name   string `json:"fileName" minLength:"1"`
	Source string `json:"source"`
}

// files returns the declared files in order, which cannot be opened yet, and then those that came with the declaration.
func (d Declaration) files() []pack.File {
	var files []pack.File
	for _, file := range d.Files {
		files = append(files, pack.File{Path: file.Name, Size: file.Size})
	}
	manifest, text := bytes.Clone(d.Package), ""
	if json.Unmarshal(manifest, &text) == nil {
		manifest = []byte(text)
	}
	files = append(files, pack.FileOf(pack.ManifestName, manifest))
	if d.Script != nil {
		files = append(files, pack.FileOf(d.Script.Name, []byte(d.Script.Source)))
	}
	return files
}

// refuse returns the error for a package that the library does not take.
func refuse(found ...diag.Diagnostic) error {
	return &diag.Failure{Reason: "the library refused the package", Found: found}
}

// Begin checks what a declaration can show, and reserves room. It returns the id of
// the version to be, and a Slot for each declared file. A refusal is a *diag.Failure.
func (l *Library) Begin(ctx context.Context, team string, declared Declaration) (string, []Slot, error) {
	files := declared.files()
	l.checking <- struct{}{}
	found := outline(declared, files)
	<-l.checking
	if found.HasErrors() {
		return "", nil, refuse(found...)
	}
	id, expires := uuid.NewString(), l.now().Add(UploadLifetime)
	if err := l.change(ctx, team, func(tx database.Tx) error { return l.reserve(ctx, tx, team, id, expires, files) }); err != nil {
		return "", nil, err
	}
	slots := make([]Slot, len(files))
	for i, file := range files {
		slots[i] = Slot{UploadID: id, Position: i, Size: file.Size, Expires: expires.Unix()}
		slots[i].Signature = l.sign(slots[i])
	}
	for i := len(declared.Files); i < len(files); i++ {
		if err := l.receiveInline(ctx, slots[i], files[i]); err != nil {
			_ = l.Cancel(context.WithoutCancel(ctx), team, id) // Or else it expires.
			return "", nil, err
		}
	}
	return id, slots[:len(declared.Files)], nil
}

func (l *Library) receiveInline(ctx context.Context, slot Slot, file pack.File) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return l.Receive(ctx, slot, content)
}

// packageFiles applies the rules for a zip's entries, which leave out what systems put beside an author's files.
func packageFiles(files []pack.File) ([]pack.File, diag.List) {
	entries := make([]pack.Entry, len(files))
	for i, file := range files {
		entries[i].Path = file.Path
	}
	indexes, found := pack.CheckEntries(pack.ManifestName, entries)
	kept := make([]pack.File, len(indexes))
	for i, index := range indexes {
		kept[i] = files[index]
	}
	return kept, found
}

func outline(declared Declaration, files []pack.File) diag.List {
	if found := checkDeclaredTwice(declared); found.HasErrors() {
		return found
	}
	kept, found := packageFiles(files)
	if found = append(found, checkDeclaredLimits(files)...); found.HasErrors() {
		return found
	}
	pkg, found := pack.Outline(kept)
	if found.HasErrors() {
		return found
	}
	if script := declared.Script; script != nil && (pkg.Script == nil || pkg.Script.File.Path != script.Name) {
		found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return d.File == script.Name })
		found.Add(diag.Errorf(diag.BadScript, diag.InFile(script.Name), "this is not the name of a script").WithHint("end it in .ts or .js"))
	}
	if strings.ContainsRune(pkg.Name, 0) {
		found.Add(pkg.Manifest.Get("name").Errorf(diag.BadValue, "a name cannot hold the character U+0000"))
	}
	return found
}

// checkDeclaredTwice finds the listed files that the declaration holds itself.
func checkDeclaredTwice(declared Declaration) (found diag.List) {
	fields := map[string]string{pack.ManifestName: "package"}
	if declared.Script != nil {
		fields[declared.Script.Name] = "script"
	}
	for _, file := range declared.Files {
		if field, ok := fields[file.Name]; ok {
			found.Add(diag.Errorf(diag.DuplicateFile, diag.InFile(file.Name), "this file is in the request already, as %q", field).
				WithHint(`take it off "files", which lists only the assets' files`))
		}
	}
	return found
}

// checkDeclaredLimits counts the files that the package does not use too, since they are stored until it is finalized.
func checkDeclaredLimits(files []pack.File) diag.List {
	room := int64(pack.MaxUnpackedSize)
	for _, file := range files {
		switch at := diag.InFile(file.Path); {
		case utf8.RuneCountInString(file.Path) > maxPathLength:
			return diag.List{diag.Errorf(diag.Limit, at, "a file's name can have at most %d characters", maxPathLength)}
		case file.Size < 0 || file.Size > room:
			return diag.List{diag.Errorf(diag.Limit, at, "with this file, the upload is larger than %d MB", pack.MaxUnpackedSize>>20)}
		}
		room -= file.Size
	}
	return nil
}

func (l *Library) reserve(ctx context.Context, tx database.Tx, team, id string, expires time.Time, files []pack.File) error {
	var size int64
	for _, file := range files {
		size += file.Size
	}
	storage, err := l.storage(ctx, tx, team)
	if err != nil {
		return err
	}
	if free := max(storage.Quota-storage.Used-storage.Reserved, 0); size > free {
		return refuse(diag.Errorf(diag.Limit, diag.InFile(pack.ManifestName), "this package needs %s, and your library has %s free", Bytes(size), Bytes(free)).
			WithHint("delete a component, or ask for a larger quota").
			WithNote("of its %s, stored files use %s and unfinished uploads %s", Bytes(storage.Quota), Bytes(storage.Used), Bytes(storage.Reserved)))
	}
	_, err = tx.Exec(ctx, `INSERT INTO uploads (id, team_id, size_bytes, sealed, expires_at) VALUES ($1, $2, $3, FALSE, $4)`, id, team, size, expires.UnixMilli())
	for i := 0; err == nil && i < len(files); i++ {
		_, err = tx.Exec(ctx, `INSERT INTO upload_files (upload_id, position, path, size_bytes) VALUES ($1, $2, $3, $4)`, id, i, files[i].Path, files[i].Size)
	}
	return err
}

// Bytes words a size for people.
func Bytes(size int64) string { return humanize.IBytes(uint64(size)) }

// Cancel discards an upload that is not finalized, with its files.
func (l *Library) Cancel(ctx context.Context, team, id string) error {
	return l.changeAndTidy(ctx, team, func(tx database.Tx) ([]string, error) { return endUpload(ctx, tx, team, id) })
}

// endUpload deletes an upload, and loosens those of its objects that the team has not adopted.
func endUpload(ctx context.Context, tx database.Tx, team, id string) ([]string, error) {
	loose, err := database.All(ctx, tx, database.Scalar[string], `SELECT object_key FROM upload_files u
		WHERE upload_id = $1 AND object_key <> '' AND NOT EXISTS (SELECT 1 FROM blobs b WHERE b.object_key = u.object_key)`, id)
	if err != nil {
		return nil, err
	}
	if ended, err := tx.Exec(ctx, `DELETE FROM uploads WHERE id = $1 AND team_id = $2`, id, team); !ended {
		return nil, cmp.Or(err, errNoUpload)
	}
	return loose, loosen(ctx, tx, loose...)
}
