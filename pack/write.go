package pack

import (
	"archive/zip"
	"fmt"
	"io"
	"time"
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
	header := &zip.FileHeader{Name: file.Name(), Method: zip.Deflate, Modified: time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)}
	header.SetMode(0o644)
	if roleOf(file.Name()) == imageFile {
		header.Method = zip.Store
	}
	entry, err := archive.CreateHeader(header)
	if err != nil {
		return err
	}
	return file.CopyTo(entry)
}
