// Package syntax turns files into value trees: it reads a file within the size
// limit, decodes its text, and hands it to the parser for its format.
package syntax

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/large"
	"github.com/tenon/tenon/internal/syntax/json"
	"github.com/tenon/tenon/internal/syntax/toml"
	"github.com/tenon/tenon/value"
)

// MaxFileSize is the size of the largest text file that is read.
const MaxFileSize = 256 << 20

// Format is a language that files are written in.
type Format int

// The formats.
const (
	TOML Format = iota
	JSON
	// CommentedJSON may have comments and trailing commas.
	CommentedJSON
)

// Parse fills doc from source. ok is false if the text is not well formed, and doc is then incomplete.
func (f Format) Parse(doc *value.Doc, source *diag.Source) (found diag.List, ok bool) {
	switch f {
	case TOML:
		found = toml.Read(doc, source)
	case JSON:
		found = json.Read(doc, source)
	case CommentedJSON:
		found = json.ReadCommented(doc, source)
	}
	return found, !slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Code != diag.DuplicateID })
}

// Reader reads files one after another into the same memory, so each read ends
// the life of the last one's values. Use a new Reader for a file that is kept.
type Reader struct {
	raw  bytes.Buffer
	text []byte
	doc  value.Doc
}

// Read reads and parses a file. ok is false if the root is absent or incomplete; found then says why.
func (r *Reader) Read(fsys fs.FS, name string, format Format) (root value.Value, found diag.List, ok bool) {
	source, err := r.Source(fsys, name)
	if err != nil {
		return value.Value{}, diag.List{Unreadable(name, err)}, false
	}
	return r.Parse(source, format)
}

// Parse is Read for text that is already in memory.
func (r *Reader) Parse(source *diag.Source, format Format) (root value.Value, found diag.List, ok bool) {
	found, ok = format.Parse(&r.doc, source)
	return r.doc.Root(), found, ok
}

// ParseBytes is Read for a file's bytes.
func (r *Reader) ParseBytes(name string, raw []byte, format Format) (root value.Value, found diag.List, ok bool) {
	source, err := r.Decode(name, raw)
	if err != nil {
		return value.Value{}, diag.List{Unreadable(name, err)}, false
	}
	return r.Parse(source, format)
}

// Raw returns the last file that was read, as it is stored.
func (r *Reader) Raw() []byte { return r.raw.Bytes() }

var errTooLarge = errors.New("file too large")

// Source reads a file as UTF-8, or as the encoding that its byte-order mark names.
func (r *Reader) Source(fsys fs.FS, name string) (*diag.Source, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxFileSize {
		return nil, errTooLarge
	}
	r.raw = *bytes.NewBuffer(withRoom(r.raw.Bytes(), int(info.Size())+bytes.MinRead))
	// Where the size is known, it spares the system call that would only find the end.
	if _, err := r.raw.ReadFrom(io.LimitReader(file, cmp.Or(info.Size(), MaxFileSize+1))); err != nil {
		return nil, err
	}
	return r.Decode(name, r.raw.Bytes())
}

// Decode is Source for bytes that are already in memory.
func (r *Reader) Decode(name string, raw []byte) (_ *diag.Source, err error) {
	if len(raw) > MaxFileSize {
		return nil, errTooLarge
	}
	r.text, _, err = transform.Append(unicode.BOMOverride(transform.Nop), withRoom(r.text, len(raw)+1), raw)
	return &diag.Source{Name: name, Text: r.text}, err
}

// withRoom returns an empty buffer of at least that capacity. Unlike slices.Grow, it does not clear what is about to be filled.
func withRoom(buffer []byte, size int) []byte {
	if size > cap(buffer) {
		return large.Make[byte](0, size+size/4)
	}
	return buffer[:0]
}

// Encode returns text as it is to be saved over raw: with the same byte-order mark, and in the same encoding.
func Encode(text, raw []byte) ([]byte, error) {
	// An encoder would replace the bytes that are not UTF-8, which a Lua string may hold.
	if mark := []byte("\uFEFF"); bytes.HasPrefix(raw, mark) {
		return append(mark, text...), nil
	}
	for mark, encoding := range map[string]encoding.Encoding{
		"\xFF\xFE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"\xFE\xFF": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if bytes.HasPrefix(raw, []byte(mark)) {
			return encoding.NewEncoder().Bytes(text)
		}
	}
	return text, nil
}

// FormatOf returns the format of a data file, by its name.
func FormatOf(name string) Format {
	if strings.EqualFold(path.Ext(name), ".toml") {
		return TOML
	}
	return CommentedJSON
}

// Unreadable reports a file or folder that could not be read.
func Unreadable(name string, err error) diag.Diagnostic {
	if errors.Is(err, errTooLarge) {
		return diag.Errorf(diag.Limit, diag.InFile(name), "this file is larger than %d MiB", MaxFileSize>>20).
			WithHint("split it into several files")
	}
	if errors.Is(err, fspath.ErrOutside) {
		return diag.Errorf(diag.UnsafePath, diag.InFile(name), "%v, and is not followed", fspath.ErrOutside).WithHint("put a copy in its place")
	}
	return diag.Errorf(diag.Unreadable, diag.InFile(name), "cannot read this: %v", fspath.Cause(err))
}
