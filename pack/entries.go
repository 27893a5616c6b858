package pack

import (
	"archive/zip"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// The limits of a package.
const (
	MaxUnpackedSize = 512 << 20
	MaxEntries      = 10_000
)

// Entry is one line of a zip's list of contents.
type Entry struct {
	// Path is as the zip spells it. That of a folder ends in a slash.
	Path string `json:"path"`
	// Size is the number of bytes that came out, or 0 if it has not been unpacked.
	Size      int64 `json:"size"`
	Encrypted bool  `json:"encrypted,omitempty"`
	// Method is the zip format's number for how the entry is compressed.
	Method uint16 `json:"method,omitempty"`
	// Link says that the entry is a symbolic link, or anything else that is no plain file or folder.
	Link bool `json:"link,omitempty"`
}

// CheckEntries applies the rules for a zip to its list of contents, and returns
// the indexes of the entries that are the package's files. Diagnostics are
// placed on the archive. Someone who unpacks a zip elsewhere, as a browser
// does, calls it in place of [ReadZip].
func CheckEntries(archive string, entries []Entry) (files []int, found diag.List) {
	at := diag.InFile(archive)
	if len(entries) > MaxEntries {
		return nil, diag.List{tooManyEntries(at)}
	}
	if slices.ContainsFunc(entries, func(entry Entry) bool { return entry.Encrypted }) {
		return nil, diag.List{diag.Errorf(diag.BadZip, at, "this zip is password-protected").WithHint("make it again without a password")}
	}
	var total int64
	var names []string
	paths := map[string]string{}
	for i, entry := range entries {
		total += min(max(entry.Size, 0), MaxUnpackedSize+1)
		name := baseName(entry.Path)
		switch first, repeated := paths[name]; {
		case pointsOutside(entry.Path):
			found.Add(outsidePath(at, entry.Path))
		case isExtra(entry.Path) || strings.HasSuffix(slashed(entry.Path), "/"):
		case entry.Link:
			found.Add(diag.Errorf(diag.UnsafePath, at, "%s is a link or a device, not a plain file", value.Quote(entry.Path)).
				WithHint("put a copy of the file into the package"))
		case entry.Method != zip.Store && entry.Method != zip.Deflate:
			return nil, diag.List{unknownMethod(at, entry)}
		case repeated:
			found.Add(sharedName(at, first, entry.Path))
		default:
			paths[name], names, files = entry.Path, append(names, name), append(files, i)
		}
	}
	if total > MaxUnpackedSize {
		found.Add(tooLarge(at))
	}
	if _, ok := paths[ManifestName]; !ok && len(found) == 0 {
		found.Add(noManifest(at, names))
	}
	return files, found
}

func unknownMethod(at diag.Location, entry Entry) diag.Diagnostic {
	names := map[uint16]string{9: "Deflate64", 12: "BZip2", 14: "LZMA", 93: "Zstandard", 95: "XZ", 98: "PPMd"}
	return diag.Errorf(diag.BadZip, at, "%s is compressed by %s, which browsers cannot unpack", value.Quote(entry.Path), cmp.Or(names[entry.Method], "a method")).
		WithHint("make the zip again with the method Deflate")
}

func tooManyEntries(at diag.Location) diag.Diagnostic {
	return diag.Errorf(diag.Limit, at, "a package can hold at most %d files and folders", MaxEntries)
}

func tooLarge(at diag.Location) diag.Diagnostic {
	return diag.Errorf(diag.Limit, at, "this zip unpacks to more than %d MB", MaxUnpackedSize>>20)
}

func outsidePath(at diag.Location, name string) diag.Diagnostic {
	return diag.Errorf(diag.UnsafePath, at, "the path %s points outside the package", value.Quote(name))
}

// pointsOutside reports whether a path could leave its folder on any system.
func pointsOutside(name string) bool {
	name = slashed(name)
	hasDrive := len(name) > 1 && name[1] == ':'
	return hasDrive || path.IsAbs(name) || slices.Contains(strings.Split(name, "/"), "..") || strings.ContainsRune(name, 0)
}

// isExtra reports whether a path is, or is within, something that systems and editors leave beside an author's files.
func isExtra(name string) bool {
	for part := range strings.SplitSeq(strings.ToLower(slashed(name)), "/") {
		switch part {
		case ".":
		case "__macosx", "icon\r", "thumbs.db", "desktop.ini", "node_modules", "tsconfig.json":
			return true
		default:
			if strings.HasPrefix(part, ".") || strings.HasSuffix(part, ".d.ts") {
				return true
			}
		}
	}
	return false
}
