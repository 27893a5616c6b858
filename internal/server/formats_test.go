package server_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/server"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/script"
)

// fixture is a folder of testdata/formats: what an earlier Tenon stored, and in expected.json what that one read back.
type fixture struct {
	dir   string
	Users map[string]struct {
		Token, Password string
		// Answers are JSON and Files are hashes, by the path that gives them.
		Answers map[string]any
		Files   map[string]string
	}
	// Project is the id of the artist's project, and Revisions its game at each.
	Project     string
	Revisions   []any
	PackageHash string
}

func onEachFixture(t *testing.T, test func(*testing.T, fixture)) {
	for _, entry := range must(os.ReadDir("testdata/formats")) {
		f := fixture{dir: filepath.Join("testdata/formats", entry.Name())}
		must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(f.dir, "expected.json"))), &f))
		t.Run(entry.Name(), func(t *testing.T) { test(t, f) })
	}
}

// unpack puts the fixture's data folder in a store.
func (f fixture) unpack(s store) error {
	archive := must(zip.OpenReader(filepath.Join(f.dir, "library.zip")))
	defer archive.Close()
	return os.CopyFS(s.Dir, archive)
}

// known drops from got the fields that want lacks, since a later Tenon may add to an answer.
func known(got, want any) any {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name := range fields {
			if _, wanted := want[name]; wanted {
				fields[name] = known(fields[name], want[name])
			} else {
				delete(fields, name)
			}
		}
	case []any:
		members, _ := got.([]any)
		for i := range min(len(members), len(want)) {
			members[i] = known(members[i], want[i])
		}
	}
	return got
}

func TestEveryEarlierLibraryIsReadWholeAndCanBeWorkedOn(t *testing.T) {
	onEachFixture(t, func(t *testing.T, f fixture) {
		for name, open := range map[string]func(store) error{
			"folder": f.unpack,
			"backup": func(s store) error { return library.Restore(t.Context(), filepath.Join(f.dir, "backup.zip"), s.Dir) },
		} {
			t.Run(name, func(t *testing.T) {
				s := embeddedStore(t)
				must(0, open(s))
				w := newWorld(t, s, 1)
				w.sweepAfter(library.UploadLifetime)
				f.readBack(w)
				f.workOn(w.nobody().with("Authorization", "Bearer "+f.Users["artist"].Token))
			})
		}
	})
}

func (f fixture) readBack(w *world) {
	for name, user := range f.Users {
		c := w.nobody().with("Authorization", "Bearer "+user.Token)
		for path, want := range user.Answers {
			w.equal(name+" at "+path, known(read[any](c.get(path)), want), want)
		}
		for path, want := range user.Files {
			w.equal(path, fmt.Sprintf("%x", sha256.Sum256(c.get((&url.URL{Path: path}).String()).is(200).body)), want)
		}
		if user.Password != "" {
			w.nobody().do("POST", "/api/session", object{"name": name, "password": user.Password}).is(200)
		}
	}
}

// workOn uses what only a change reads: the revisions' patches, the order of releases, and the compiled scripts.
func (f fixture) workOn(artist caller) {
	p := &editor{caller: artist, url: "/api/projects/" + f.Project}
	p.Project = read[library.Project](p.get(p.url))
	p.step("/redo")
	p.equal("the game after a redo", known(read[object](p.get(p.url))["game"], f.Revisions[len(f.Revisions)-2]), f.Revisions[len(f.Revisions)-2])
	for i, want := range f.Revisions {
		p.Project = read[library.Project](p.do("POST", p.url+"/restore", object{"revision": p.Revision, "to": i + 1}))
		p.equal(fmt.Sprint("revision ", i+1), known(read[object](p.get(p.url))["game"], want), want)
	}
	builds := read[library.Builds](p.post("/rollback")).Builds
	p.equal("the first build is live again", builds[len(builds)-1].Live, true)
	p.get(p.build().URL+"game.json").is(200, "onCreate")
	made := read[server.Finalized](p.finalize(p.stage(lamp("Button", 1))))
	p.equal("the next version", made.Version, int64(2))
}

func TestEveryEarlierGameAndPackageOpens(t *testing.T) {
	onEachFixture(t, func(t *testing.T, f fixture) {
		report := must(tenon.Check(t.Context(), os.DirFS(f.dir), tenon.Options{}, "game", "package.zip"))
		if report.Files != 2 || report.Diagnostics.HasErrors() {
			t.Fatalf("%d files give %v", report.Files, report.Diagnostics)
		}
		pkg, _, err := pack.Load(t.Context(), os.DirFS(f.dir), "package.zip", pack.Options{})
		defer must(pkg, err).Close()
		if hash := must(pkg.Hash()); hash != f.PackageHash {
			t.Errorf("the package's hash is %s, and games pin it as %s", hash, f.PackageHash)
		}
		if played := must(script.Play(t.Context(), pkg, script.Plan{Frames: 3})); len(played.Errors) > 0 {
			t.Errorf("the script gives %v", played.Errors)
		}
		folder := game.NewFolder(os.DirFS(f.dir), "game")
		defer folder.Close()
		g, _, err := game.Open(t.Context(), "treasure.game.json", must(os.ReadFile(filepath.Join(f.dir, "game/treasure.game.json"))), folder)
		for _, file := range must(player().Build(t.Context(), must(g, err), game.BuildOptions{})).Files {
			must(0, file.CopyTo(new(bytes.Buffer)))
		}
	})
}

func TestWhatANewerTenonStoredIsRefused(t *testing.T) {
	_, found, err := game.Open(t.Context(), "a.game.json", []byte(`{"format": 999, "worlds": []}`), nil)
	if len(must(found, err)) != 1 || !strings.Contains(found[0].Summary(), "this Tenon reads up to") {
		t.Errorf("a newer game gives %v", found)
	}
	newer := newWorld(t, embeddedStore(t), 1)
	snapshot := filepath.Join(t.TempDir(), "tenon.db")
	must(newer.db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, TRUE); VACUUM INTO $1`, snapshot))
	var backup bytes.Buffer
	archive := zip.NewWriter(&backup)
	newer.check(archive.AddFS(os.DirFS(filepath.Dir(snapshot))))
	newer.check(archive.Close())
	newer.check(os.WriteFile(snapshot+".zip", backup.Bytes(), 0o600))
	restored := embeddedStore(t)
	if err := library.Restore(t.Context(), snapshot+".zip", restored.Dir); err == nil || !strings.Contains(err.Error(), "upgrade Tenon") || library.Exists(restored.Dir) {
		t.Errorf("a newer backup gives %v", err)
	}
}
