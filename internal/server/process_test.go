package server_test

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tenon/tenon/internal/cli"
	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/server"
)

// TestMain lets the test binary stand in for tenon.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "serve" {
		os.Exit(cli.Main())
	}
	m.Run()
}

// serve starts a real server on the world's store, and sends all requests to it.
func (w *world) serve() *exec.Cmd {
	process := exec.CommandContext(w.Context(), must(os.Executable()), "serve", "--listen", "127.0.0.1:0")
	process.Env = append(os.Environ(), "TENON_DATA="+w.Dir, "TENON_DATABASE="+w.Database, "TENON_BLOBS="+w.Blobs, "TENON_PUBLIC_URL=")
	var log strings.Builder
	process.Stderr = &log
	printed := bufio.NewReader(must(process.StdoutPipe()))
	w.check(process.Start())
	line, err := printed.ReadString('\n')
	if err != nil {
		w.Fatalf("the server did not start: %v: %s", process.Wait(), &log)
	}
	_, host, _ := strings.Cut(strings.TrimSpace(line), "http://")
	w.hosts = []string{host}
	return process
}

// churner uploads and deletes one component, and remembers what the server acknowledged.
type churner struct {
	caller
	name   string
	random *rand.Rand
	// versions holds the shade of each version that must exist, and id their component.
	versions []int
	id       string
	// At most one request was in flight when the server died: the delete, or the finalize of this shade.
	deleting   bool
	finalizing *int
}

// sharedShades is few, so that the churners' files are shared.
const sharedShades = 6

func (c *churner) step() error {
	if c.deleting = len(c.versions) > c.random.IntN(4); c.deleting {
		deleted, err := c.try("DELETE", "/api/components/"+c.id, nil)
		if err == nil {
			deleted.is(204)
			c.versions, c.deleting = nil, false
		}
		return err
	}
	shade := c.random.IntN(sharedShades)
	begun, err := c.try("POST", uploads, lamp(c.name, shade).declaration())
	if err != nil {
		return err
	}
	upload := read[server.Upload](begun)
	if _, err := c.try("PUT", upload.Files[0].URL, picture(shade)); err != nil {
		return err
	}
	c.finalizing = &shade
	finalized, err := c.try("POST", uploads+"/"+upload.VersionID+"/finalize", nil)
	if err == nil {
		made := read[server.Finalized](finalized)
		c.versions, c.id, c.finalizing = append(c.versions, shade), made.ComponentID, nil
		c.equal("the version's number", int(made.Version), len(c.versions))
	}
	return err
}

// verify allows the request that was in flight to have happened wholly or not at all.
func (c *churner) verify() {
	var newest library.Summary
	if found := read[library.ComponentPage](c.get("/api/components?name=" + c.name)).Components; len(found) > 0 {
		newest = found[0]
	}
	if c.deleting && newest.Number == 0 {
		c.versions = nil
	} else if c.finalizing != nil && int(newest.Number) > len(c.versions) {
		c.versions = append(c.versions, *c.finalizing)
	}
	c.id, c.deleting, c.finalizing = newest.ComponentID, false, nil
	c.equal("versions of "+c.name, int(newest.Number), len(c.versions))
	for i, shade := range c.versions {
		sent, version := lamp(c.name, shade), server.Finalized{ComponentID: c.id, Version: int64(i + 1)}
		c.get(versionURL(version)).is(200)
		c.hasWhole(version, sent.withFile("component.json", sent.manifest))
	}
}

// killDuring lets the churners take some steps, and kills the server a moment later.
// Counting steps, and not only time, keeps the kill among real work on a slow machine.
func (w *world) killDuring(process *exec.Cmd, churners []*churner, steps int, moment time.Duration) {
	var taken atomic.Int64
	kill := sync.OnceFunc(func() {
		time.AfterFunc(moment, func() { _ = process.Process.Kill() }) // Wait tells if it ended otherwise.
	})
	var churning sync.WaitGroup
	for _, c := range churners {
		churning.Go(func() {
			defer kill()
			for c.step() == nil {
				if taken.Add(1) >= int64(steps) {
					kill()
				}
			}
		})
	}
	churning.Wait()
	if err := process.Wait(); process.ProcessState.Exited() && runtime.GOOS != "windows" {
		w.Errorf("the server ended by itself: %v: %s", err, process.Stderr)
	}
	// PostgreSQL may still be working on a commit that it was sent. This waits for its lock.
	must(w.db.Exec(`UPDATE teams SET used_bytes = used_bytes`))
}

func TestAKilledServerComesBackWithEveryAcknowledgedVersionWhole(t *testing.T) {
	const kills, mostSteps, longestMoment = 100, 8, 10 * time.Millisecond
	onEachStore(t, func(w *world) {
		mira, random := w.newUser("mira", ""), rand.New(rand.NewPCG(1, 1))
		churners := make([]*churner, 3)
		for i := range churners {
			churners[i] = &churner{caller: mira, name: fmt.Sprint("Lamp", i), random: rand.New(rand.NewPCG(2, uint64(i)))}
		}
		inProcess := w.hosts
		for i := 0; i < kills && !w.Failed(); i++ {
			process := w.serve()
			for _, c := range churners {
				c.verify()
			}
			w.killDuring(process, churners, random.IntN(mostSteps), time.Duration(random.Int64N(int64(longestMoment))))
		}
		w.hosts = inProcess
		w.sweepAfter(2 * library.UploadLifetime)
		for _, c := range churners {
			if c.verify(); c.id != "" {
				c.do("DELETE", "/api/components/"+c.id, nil).is(204)
			}
		}
		w.keepsNothing()
	})
}

func TestAServerThatIsToldToStopFinishesItsRequests(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	w := newWorld(t, embeddedStore(t), 1)
	mira, inProcess := w.newUser("mira", ""), w.hosts
	process := w.serve()
	upload := mira.begin(lamp("Lamp", 1))
	body, sending := io.Pipe()
	var slow sync.WaitGroup
	slow.Go(func() { w.nobody().do("PUT", upload.Files[0].URL, body).is(200) })
	must(io.WriteString(sending, picture(1)[:20]))
	for w.rows("loose_objects") == 0 {
		time.Sleep(time.Millisecond)
	}
	w.check(process.Process.Signal(syscall.SIGTERM))
	for err := error(nil); err == nil; {
		_, err = mira.try("GET", "/healthz", nil)
	}
	must(io.WriteString(sending, picture(1)[20:]))
	sending.Close()
	slow.Wait()
	w.check(process.Wait())
	w.hosts = inProcess
	mira.finalize(upload).is(200)
}
