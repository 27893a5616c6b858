package pack

import (
	"archive/zip"
	"fmt"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// WriteZip writes the package's Files as a zip. The same content gives the same
// bytes, whatever the files' folders, times and permissions. Text is written as
// UTF-8 without a byte-order mark, which is what browsers read; images are not touched.
func (p *Package) WriteZip(w io.Writer) error {
	archive := zip.NewWriter(w)
	for _, file := range p.Files {
		if err := writeEntry(archive, file); err != nil {
			return fmt.Errorf("pack %s: %w", file.Path, err)
		}
	}
	return archive.Close()
}

func writeEntry(archive *zip.Writer, file File) error {
	opened, err := file.Open()
	if err != nil {
		return err
	}
	defer opened.Close()
	header := &zip.FileHeader{Name: file.Name(), Method: zip.Deflate, Modified: time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)}
	header.SetMode(0o644)
	var content io.Reader = opened
	switch roleOf(file.Name()) {
	case imageFile:
		header.Method = zip.Store
	case binarySkeletonFile:
	default:
		content = transform.NewReader(opened, unicode.BOMOverride(transform.Nop))
	}
	entry, err := archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(entry, content)
	}
	return err
}
