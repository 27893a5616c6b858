package pack

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Hash identifies the package by the names and content of its Files, as 64 hex digits.
// A folder and the zip that [Package.WriteZip] makes of it have the same. Games store it, so it never changes.
func (p *Package) Hash() (string, error) {
	list := sha256.New()
	for _, file := range p.Files {
		digest := sha256.New()
		if err := file.CopyTo(digest); err != nil {
			return "", err
		}
		fmt.Fprintf(list, "%x %s\x00", digest.Sum(nil), file.Name())
	}
	return hex.EncodeToString(list.Sum(nil)), nil
}

// CopyTo writes the file as browsers read it: text as UTF-8 without a byte-order mark, and all else as it is.
func (f File) CopyTo(w io.Writer) error {
	opened, err := f.Open()
	if err != nil {
		return err
	}
	defer opened.Close()
	var content io.Reader = opened
	if role := roleOf(f.Name()); role != imageFile && role != binarySkeletonFile {
		content = transform.NewReader(opened, unicode.BOMOverride(transform.Nop))
	}
	_, err = io.Copy(w, content)
	return err
}
