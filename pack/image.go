package pack

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"strings"

	"golang.org/x/image/webp"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
)

// MaxImageSide is the most pixels that an image can be wide or high.
const MaxImageSide = 16_384

// Image is what an image file turned out to hold.
type Image struct {
	// MediaType comes from the content, not from the name.
	MediaType     string
	Width, Height int
}

// imageFormat is a kind of image that browsers draw.
type imageFormat struct {
	name       string
	extensions []string
	begins     func(start string) bool
	readSize   func(io.Reader) (image.Config, error)
	// readToEnd finds a file that is cut short or damaged, at far less cost than decoding it.
	readToEnd func(*bufio.Reader) error
}

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	// riffHeader is "RIFF" and the number of bytes that follow.
	riffHeader = 8
	sniffSize  = 32
)

func imageFormats() []imageFormat {
	return []imageFormat{
		{"PNG", []string{".png"}, func(s string) bool { return strings.HasPrefix(s, pngSignature) }, png.DecodeConfig, readPNG},
		{"JPEG", []string{".jpg", ".jpeg"}, func(s string) bool { return strings.HasPrefix(s, "\xff\xd8\xff") }, jpeg.DecodeConfig, readJPEG},
		{"WebP", []string{".webp"}, func(s string) bool { return strings.HasPrefix(s, "RIFF") && strings.Index(s, "WEBP") == riffHeader }, webp.DecodeConfig, readWebP},
	}
}

// readImage returns nil for a file that is no usable image.
func readImage(file File) (*Image, diag.List) {
	start, err := readStart(file, sniffSize)
	if err != nil {
		return nil, diag.List{syntax.Unreadable(file.Path, err)}
	}
	for _, format := range imageFormats() {
		if format.begins(string(start)) {
			return format.read(file)
		}
	}
	d := diag.Errorf(diag.BadAsset, diag.InFile(file.Path), "this is not a PNG, JPEG or WebP image").
		WithHint("save it as one of those; renaming a file does not convert it")
	if len(start) == 0 {
		d.Message, d.Hint = "this image file is empty", ""
	} else if bytes.HasPrefix(start, []byte("version https://git-lfs")) {
		d.Message, d.Hint = "this is a Git LFS pointer, not the image", "run `git lfs pull`"
	}
	return nil, diag.List{d}
}

func (f imageFormat) read(file File) (*Image, diag.List) {
	at := diag.InFile(file.Path)
	var size image.Config
	err := file.read(func(content *bufio.Reader) (err error) {
		size, err = f.readSize(content)
		return err
	})
	if max(size.Width, size.Height) > MaxImageSide {
		return nil, diag.List{diag.Errorf(diag.Limit, at, "this image is %d×%d pixels, and a side can be at most %d", size.Width, size.Height, MaxImageSide)}
	}
	if _, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		return nil, diag.List{diag.Errorf(diag.BadAsset, at, "this JPEG image has a rare encoding (%v)", err).WithHint("save it as a baseline or progressive JPEG")}
	}
	if err != nil || min(size.Width, size.Height) == 0 || file.read(f.readToEnd) != nil {
		return nil, diag.List{diag.Errorf(diag.BadAsset, at, "this %s image is damaged or cut short", f.name).WithHint("export it again")}
	}
	var found diag.List
	if !hasExtension(file.Path, f.extensions...) {
		found.Add(diag.Errorf(diag.BadAsset, at, "this is a %s image, although its name says otherwise", f.name).
			WithHint("end its name in %s", f.extensions[0]).As(diag.Warning))
	}
	return &Image{"image/" + strings.ToLower(f.name), size.Width, size.Height}, found
}

func (f File) read(use func(*bufio.Reader) error) error {
	content, err := f.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return use(bufio.NewReader(content))
}

// readStart returns the first bytes of a file, or all of a shorter one.
func readStart(file File, size int64) (start []byte, err error) {
	err = file.read(func(content *bufio.Reader) (err error) {
		start, err = io.ReadAll(io.LimitReader(content, size))
		return err
	})
	return start, err
}

var errDamaged = errors.New("damaged image")

// readPNG checks the sum of each chunk that drawing needs.
func readPNG(content *bufio.Reader) error {
	if _, err := content.Discard(len(pngSignature)); err != nil {
		return err
	}
	buffer := make([]byte, content.Size())
	for hasPixels := false; ; {
		var chunk struct {
			Length uint32
			Kind   [4]byte
		}
		var written uint32
		sum := crc32.NewIEEE()
		err := binary.Read(content, binary.BigEndian, &chunk)
		sum.Write(chunk.Kind[:])
		_, copyErr := io.CopyBuffer(sum, io.LimitReader(content, int64(chunk.Length)), buffer)
		if err := errors.Join(err, copyErr, binary.Read(content, binary.BigEndian, &written)); err != nil {
			return err
		}
		switch kind := string(chunk.Kind[:]); {
		case kind[0] <= 'Z' && written != sum.Sum32(), kind == "IEND" && !hasPixels:
			return errDamaged
		case kind == "IEND":
			return nil
		case kind == "IDAT":
			hasPixels = true
		}
	}
}

// readJPEG steps over the segments, since a thumbnail in one has an end marker of its own, and then looks for the image's.
func readJPEG(content *bufio.Reader) error {
	const startOfImage, startOfScan, endOfImage = 0xd8, 0xda, 0xd9
	for inScan, previous := false, byte(0); ; {
		marker, err := content.ReadByte()
		switch {
		case err != nil:
			return err
		case previous != 0xff || marker == 0xff || marker == 0 || marker == startOfImage:
		case marker == endOfImage && inScan:
			return nil
		case marker == startOfScan:
			inScan = true
		case !inScan:
			var length uint16
			if err := binary.Read(content, binary.BigEndian, &length); err != nil {
				return err
			}
			if _, err := content.Discard(int(length) - binary.Size(length)); err != nil {
				return err
			}
		}
		previous = marker
	}
}

// readWebP steps over the chunks, one of which must hold pixels.
func readWebP(content *bufio.Reader) error {
	var file struct{ Magic, Length, Format uint32 }
	if err := binary.Read(content, binary.LittleEndian, &file); err != nil {
		return err
	}
	hasPixels := false
	for left := int64(file.Length) - int64(binary.Size(file.Format)); left > 0; {
		var chunk struct {
			Kind   [4]byte
			Length uint32
		}
		if err := binary.Read(content, binary.LittleEndian, &chunk); err != nil {
			return err
		}
		left -= int64(binary.Size(chunk)) + int64(chunk.Length)
		padding := min(int64(chunk.Length%2), max(left, 0))
		if _, err := io.CopyN(io.Discard, content, int64(chunk.Length)+padding); err != nil {
			return err
		}
		left -= padding
		hasPixels = hasPixels || slices.Contains([]string{"VP8 ", "VP8L", "ANMF"}, string(chunk.Kind[:]))
	}
	if !hasPixels {
		return errDamaged
	}
	return nil
}
