package pack

import (
	"archive/zip"
	"compress/flate"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

const (
	encryptedFlag    = 1
	unicodePathField = 0x7075
)

// ReadZip lists the package in a zip, whose files stay readable for as long as
// content is. It unpacks every entry once, keeping nothing, to see how large it
// really is. If it finds errors, there is nothing to [Check]. The only error is ctx's.
func ReadZip(ctx context.Context, name string, content io.ReaderAt, size int64) ([]File, diag.List, error) {
	at := diag.InFile(name)
	archive, err := zip.NewReader(content, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, diag.List{diag.Errorf(diag.BadZip, at, "this is not a zip file, or only part of one").
			WithHint("make it with `tenon pack`, or your system's Compress")}, nil
	}
	entries := make([]Entry, len(archive.File))
	for i, file := range archive.File {
		entries[i] = Entry{Path: entryPath(file), Method: file.Method, Encrypted: file.Flags&encryptedFlag != 0, Link: file.Mode().Type()&^fs.ModeDir != 0}
		if file.Mode().IsDir() {
			entries[i].Path = strings.TrimSuffix(entries[i].Path, "/") + "/"
		}
	}
	indexes, found := CheckEntries(name, entries)
	if len(found) > 0 {
		return nil, found, nil
	}
	if found = measureAll(ctx, at, archive, size, entries); len(found) > 0 || ctx.Err() != nil {
		return nil, found, ctx.Err()
	}
	files := make([]File, len(indexes))
	for i, index := range indexes {
		files[i] = File{path.Join(name, slashed(entries[index].Path)), entries[index].Size, archive.File[index].Open}
	}
	return files, nil, nil
}

// measureAll fills in the entries' sizes.
func measureAll(ctx context.Context, at diag.Location, archive *zip.Reader, size int64, entries []Entry) diag.List {
	room, unread := int64(MaxUnpackedSize), uint64(size)
	for i := 0; i < len(entries) && ctx.Err() == nil; i++ {
		file, err := archive.File[i], zip.ErrFormat
		// Entries that overlap could have the same bytes read thousands of times.
		if file.CompressedSize64 <= unread {
			unread -= file.CompressedSize64
			entries[i].Size, err = measure(file, room)
		}
		if room -= entries[i].Size; room < 0 {
			return diag.List{tooLarge(at)}
		} else if err != nil {
			return diag.List{cannotUnpack(at, entries[i], err)}
		}
	}
	return nil
}

// measure unpacks an entry until it ends or passes room. The zip package would stop at the size that the header claims.
func measure(file *zip.File, room int64) (int64, error) {
	if file.Mode().IsDir() && file.UncompressedSize64 == 0 {
		return 0, nil
	}
	content, err := file.OpenRaw()
	switch {
	case err != nil:
		return 0, err
	case file.Method == zip.Deflate:
		content = flate.NewReader(content)
	case file.Method != zip.Store:
		return 0, zip.ErrAlgorithm
	}
	sum := crc32.NewIEEE()
	size, err := io.Copy(sum, io.LimitReader(content, room+1))
	if err == nil && (uint64(size) != file.UncompressedSize64 || sum.Sum32() != file.CRC32) {
		err = zip.ErrChecksum
	}
	return size, err
}

func cannotUnpack(at diag.Location, entry Entry, err error) diag.Diagnostic {
	if errors.Is(err, zip.ErrAlgorithm) {
		return unknownMethod(at, entry)
	}
	return diag.Errorf(diag.BadZip, at, "this zip is damaged: %s does not unpack to what its header says", value.Quote(entry.Path)).
		WithHint("make it again")
}

// entryPath returns an entry's name as Unicode. Windows tools write it in the
// system's code page, with stand-ins for what that lacks, and some add the Unicode in an extra field.
func entryPath(file *zip.File) string {
	if pointsOutside(file.Name) { // Tools that ignore the field would go by this.
		return file.Name
	}
	const fieldHeader, versionAndChecksum = 4, 5
	for extra := file.Extra; len(extra) >= fieldHeader; {
		end := min(fieldHeader+int(binary.LittleEndian.Uint16(extra[2:])), len(extra))
		// The checksum is of the plain name, so it shows a field that a renaming has left behind.
		if binary.LittleEndian.Uint16(extra) == unicodePathField && end > fieldHeader+versionAndChecksum &&
			binary.LittleEndian.Uint32(extra[fieldHeader+1:]) == crc32.ChecksumIEEE([]byte(file.Name)) {
			return string(extra[fieldHeader+versionAndChecksum : end])
		}
		extra = extra[end:]
	}
	if utf8.ValidString(file.Name) {
		return file.Name
	}
	name, _ := charmap.CodePage437.NewDecoder().String(file.Name) // Every byte has a meaning.
	return name
}
