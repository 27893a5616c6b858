package spine

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tenon/tenon/diag"
)

// Version is that of the editor that made an export, such as "4.2.22" or "4.3.44-beta".
type Version string

var versionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+\.\d+)(\.[\w.-]+|-[\w.-]+)?$`) })

// Series returns the major and minor numbers, which an export and its runtime
// must share. It returns "" if v is no version.
func (v Version) Series() string {
	if match := versionPattern().FindStringSubmatch(string(v)); match != nil {
		return match[1]
	}
	return ""
}

func supportedSeries() []string { return []string{"4.2", "4.3"} }

// Supported reports whether games have a runtime for v.
func (v Version) Supported() bool { return slices.Contains(supportedSeries(), v.Series()) }

func (v Version) check(at diag.Location) diag.List {
	if v.Supported() {
		return nil
	}
	series := supportedSeries()
	d := diag.Errorf(diag.SpineVersion, at, "this export is for Spine %s and will not play: games run Spine %s", v, strings.Join(series, " and "))
	if v.Series() == "" {
		d.Message = "this export does not name its Spine version, and may not play: games run Spine " + strings.Join(series, " and ")
	}
	return diag.List{d.WithHint("export it again from Spine %s", strings.Join(series, " or ")).As(diag.Warning)}
}

// BinaryHeaderSize is how much of a .skel file ReadBinary needs.
const BinaryHeaderSize = 256

// ReadBinary reads the version from the start of a .skel file. The rest has
// another layout in each version, so the skeleton's names stay unknown.
// It returns nil if the bytes are no skeleton.
func ReadBinary(name string, header []byte) (*Skeleton, diag.List) {
	// There is no magic number. The hash is eight bytes from 4.0, and a string before.
	const hashSize = 8
	_, afterHashString := binaryString(header)
	for _, rest := range [][]byte{header[min(hashSize, len(header)):], afterHashString} {
		if text, _ := binaryString(rest); Version(text).Series() != "" {
			return &Skeleton{Version: Version(text), Binary: true}, Version(text).check(diag.InFile(name))
		}
	}
	return nil, diag.List{diag.Errorf(diag.BadAsset, diag.InFile(name), "this is not a binary Spine skeleton: it names no version").
		WithHint("export it again; a JSON export must end in .json")}
}

// binaryString cuts a string, which begins with its length plus one, off the front of data.
func binaryString(data []byte) (text string, rest []byte) {
	length, size := binary.Uvarint(data)
	length = max(length, 1) - 1
	if size <= 0 || length > uint64(len(data)-size) {
		return "", nil
	}
	return string(data[size:][:length]), data[size:][length:]
}
