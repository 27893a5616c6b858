package main

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	_ "modernc.org/sqlite" // The driver.
)

const (
	pageTarget     = 1.5
	downloadTarget = 0.8
	uploadSize     = 500 << 20
	memoryTargetMB = 100
	versionsEach   = 5
)

func libraryTargets(b *bench) {
	b.listPages()
	l := b.startLibrary("files")

	forgetPeak(l.pid())
	before := peakOf(l.pid())
	l.publish(b.picturePackage("huge", uploadSize))
	added := peakOf(l.pid()) - before
	b.addTarget(added < memoryTargetMB, "memory that a 500 MB upload adds", mebibytes(added), "the idle server", mebibytes(before), "", fmt.Sprintf("< %d MB", memoryTargetMB))

	for _, size := range []int64{16 << 20, 1 << 20, 64 << 10} {
		b.download(l, size)
	}
}

func (b *bench) listPages() {
	var pages []trial
	for _, versions := range []int{50_000, 5_000} {
		l := b.startLibrary(versions)
		l.insertRows(versions)
		middle := "/api/components?cursor=" + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "Part %06d", versions/versionsEach/2))
		if bytes.Count(l.do("GET "+middle, nil), []byte("componentId")) != 50 {
			log.Panic("the page is not full")
		}
		pages = append(pages, call{do: func() { l.stream("GET "+middle, nil, io.Discard) }})
	}
	took := b.time(pages...)
	b.costs("a page from the middle of the list, at 50,000 versions", took[0], "5,000 versions", took[1], pageTarget)
}

// insertRows writes the rows that a list reads, since uploading so many versions would take minutes.
func (l *library) insertRows(versions int) {
	db := must(sql.Open("sqlite", filepath.Join(l.dir, "tenon.db")+"?_pragma=busy_timeout(30000)"))
	defer db.Close()
	const upTo = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1) `
	must(db.Exec(upTo+`INSERT INTO components (id, team_id, name, folded_name, newest)
		SELECT hex(randomblob(18)), teams.id, printf('Part %06d', i), printf('part %06d', i), $2 FROM n, teams`, versions/versionsEach, versionsEach))
	must(db.Exec(upTo+`INSERT INTO versions (id, component_id, number, alias_prefix, has_script, size_bytes, created_by, created_at)
		SELECT hex(randomblob(18)), c.id, i, printf('c_%06x%02x_', c.rowid, i), i % 2, 1000, 'bench', 0 FROM n, components c`, versionsEach))
}

func (b *bench) download(l *library, size int64) {
	name := fmt.Sprint("picture-", size)
	dir := b.picturePackage(name, size)
	l.publish(dir)
	peer := b.startFileServer(dir)
	fetch := func(from *server, path string) call {
		return call{do: func() {
			// One request is too short to time well.
			for range max(1, (4<<20)/size) {
				if from.stream("GET "+path, nil, io.Discard) != size {
					log.Panicf("%s has the wrong size", path)
				}
			}
		}}
	}
	took := b.time(fetch(l.server, l.component(name)+"/versions/1/files/picture.png"), fetch(peer, "/picture.png"))
	share, each := took[1].Seconds()/took[0].Seconds(), time.Duration(max(1, (4<<20)/size))
	b.addTarget(share >= downloadTarget, "download a file of "+humanize.IBytes(uint64(size)), duration(took[0]/each), "http.FileServer", duration(took[1]/each),
		fmt.Sprintf("%.0f%% of its speed", 100*share), fmt.Sprintf("≥ %g%%", 100*downloadTarget))
}

// picturePackage writes a package whose one PNG is padded to a size by a private chunk.
func (b *bench) picturePackage(name string, size int64) string {
	dir := b.folder(name)
	write(dir, "component.json", `{"name": "`+name+`", "root": {"type": "container", "id": "root"}, "assets": [{"alias": "picture", "files": ["picture.png"]}]}`)
	var small bytes.Buffer
	check(png.Encode(&small, image.NewGray(image.Rect(0, 0, 1, 1))))
	const chunkFrame = 12
	padding := size - int64(small.Len()) - chunkFrame
	file, sum := must(os.Create(filepath.Join(dir, "picture.png"))), crc32.NewIEEE()
	must(file.Write(small.Next(small.Len() - chunkFrame)))
	check(binary.Write(file, binary.BigEndian, uint32(padding)))
	must(io.CopyN(io.MultiWriter(file, sum), io.MultiReader(strings.NewReader("paDd"), rand.Reader), 4+padding))
	must(file.Write(append(sum.Sum(nil), small.Bytes()...)))
	check(file.Close())
	return dir
}
