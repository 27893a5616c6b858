package main

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"database/sql"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	_ "modernc.org/sqlite" // The driver.
)

const (
	pageTarget     = 1.5
	downloadTarget = 0.8
	uploadSize     = 500 << 20
	memoryTargetMB = 100
	versionsEach   = 5
)

// endpoint is a running server.
type endpoint struct {
	process    *exec.Cmd
	url, token string
}

// startServer runs a command whose first line of output ends in its URL. It dies with the benchmark.
func startServer(args ...string) endpoint {
	process := exec.Command("setpriv", append([]string{"--pdeathsig", "KILL"}, args...)...)
	printed := bufio.NewReader(must(process.StdoutPipe()))
	check(process.Start())
	words := strings.Fields(must(printed.ReadString('\n')))
	return endpoint{process: process, url: words[len(words)-1]}
}

func (b *bench) startLibrary(dir string) endpoint {
	token := must(exec.Command(b.tenon, "user", "add", "bench", "--data", dir).Output())
	e := startServer(b.tenon, "serve", "--data", dir, "--listen", "127.0.0.1:0")
	e.token = strings.TrimSpace(string(token))
	return e
}

func (e endpoint) stop() {
	check(e.process.Process.Kill())
	_ = e.process.Wait() // It reports the kill.
}

func (e endpoint) get(path string, into io.Writer) int64 {
	request := must(http.NewRequest(http.MethodGet, e.url+path, nil))
	request.Header.Set("Authorization", "Bearer "+e.token)
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		log.Panicf("%s gives %s", path, response.Status)
	}
	return must(io.Copy(into, response.Body))
}

func (e endpoint) componentIDs(query string) (ids []string) {
	var text bytes.Buffer
	var page struct {
		Components []struct{ ComponentID string }
	}
	e.get("/api/components?"+query, &text)
	check(json.Unmarshal(text.Bytes(), &page))
	for _, component := range page.Components {
		ids = append(ids, component.ComponentID)
	}
	return ids
}

// forgetPeak makes the server's peak its present size, so that what its start took hides nothing.
func (e endpoint) forgetPeak() {
	check(os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", e.process.Process.Pid), []byte("5"), 0))
}

// peakMB reads the most memory that the server has had. It needs Linux.
func (e endpoint) peakMB() float64 {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", e.process.Process.Pid)))
	return must(strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)) / 1024
}

// timeCalls returns each call's median. They take turns, so that a busy moment falls on all alike.
func (b *bench) timeCalls(repeats int, calls ...func()) []time.Duration {
	samples := make([][]time.Duration, len(calls))
	for range b.runs * repeats {
		for i, call := range calls {
			start := time.Now()
			call()
			samples[i] = append(samples[i], time.Since(start))
		}
	}
	medians := make([]time.Duration, len(calls))
	for i, taken := range samples {
		medians[i] = slices.Sorted(slices.Values(taken))[len(taken)/2]
	}
	return medians
}

func library(b *bench) {
	b.listPages()
	e := b.startLibrary(b.folder("library"))
	defer e.stop()

	e.forgetPeak()
	before := e.peakMB()
	b.publish(e, b.picturePackage("huge", uploadSize))
	added := e.peakMB() - before
	row("memory that a 500 MB upload adds", fmt.Sprintf("%.1f MB", added), "the idle server", fmt.Sprintf("%.1f MB", before), "",
		fmt.Sprintf("< %d MB", memoryTargetMB), added < memoryTargetMB)

	fileServer := b.build(".", "./peers/fileserver")
	for _, size := range []int64{16 << 20, 1 << 20, 64 << 10} {
		b.download(e, fileServer, size)
	}
}

func (b *bench) listPages() {
	var calls []func()
	for _, versions := range []int{50_000, 5_000} {
		dir := b.folder(fmt.Sprint("library-", versions))
		e := b.startLibrary(dir)
		defer e.stop()
		fillLibrary(dir, versions)
		middle := "cursor=" + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "Part %06d", versions/versionsEach/2))
		if len(e.componentIDs(middle)) != 50 {
			log.Panic("the page is not full")
		}
		calls = append(calls, func() { e.get("/api/components?"+middle, io.Discard) })
	}
	times := b.timeCalls(50, calls...)
	costs("a page from the middle of the list, at 50,000 versions", times[0], "5,000 versions", times[1], pageTarget)
}

// fillLibrary writes the rows that a list reads, since uploading so many versions would take minutes.
func fillLibrary(dir string, versions int) {
	db := must(sql.Open("sqlite", filepath.Join(dir, "tenon.db")+"?_pragma=busy_timeout(30000)"))
	defer db.Close()
	const upTo = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1) `
	must(db.Exec(upTo+`INSERT INTO components (id, team_id, name, folded_name, newest)
		SELECT hex(randomblob(18)), teams.id, printf('Part %06d', i), printf('part %06d', i), $2 FROM n, teams`, versions/versionsEach, versionsEach))
	must(db.Exec(upTo+`INSERT INTO versions (id, component_id, number, alias_prefix, has_script, size_bytes, created_by, created_at)
		SELECT hex(randomblob(18)), c.id, i, printf('c_%06x%02x_', c.rowid, i), i % 2, 1000, 'bench', 0 FROM n, components c`, versionsEach))
}

func (b *bench) download(e endpoint, fileServer string, size int64) {
	name := fmt.Sprint("picture-", size)
	dir := b.picturePackage(name, size)
	b.publish(e, dir)
	peer := startServer(fileServer, dir)
	defer peer.stop()
	fetch := func(from endpoint, path string) func() {
		return func() {
			if from.get(path, io.Discard) != size {
				log.Fatalf("%s has the wrong size", path)
			}
		}
	}
	times := b.timeCalls(30, fetch(e, "/api/components/"+e.componentIDs("name=" + name)[0]+"/versions/1/files/picture.png"), fetch(peer, "/picture.png"))
	share := times[1].Seconds() / times[0].Seconds()
	row(fmt.Sprintf("download a file of %d KiB", size>>10), times[0].Round(time.Microsecond).String(), "http.FileServer", times[1].Round(time.Microsecond).String(),
		fmt.Sprintf("%.0f%% of its speed", 100*share), fmt.Sprintf("≥ %g%%", 100*downloadTarget), share >= downloadTarget)
}

func (b *bench) publish(e endpoint, dir string) {
	run(dir, "env", "TENON_SERVER="+e.url, "TENON_TOKEN="+e.token, b.tenon, "publish", "--yes").once()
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
