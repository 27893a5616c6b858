package server_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/server"
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// store is an empty place to keep a library, which a test can look into behind the server's back.
type store struct {
	library.Options
	db      *sql.DB
	objects func() int
	// listTables is the query that gives the names of the tables.
	listTables string
}

func embeddedStore(t *testing.T) store {
	dir := filepath.Join(t.TempDir(), "données 100%")
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(dir) + "/tenon.db", RawQuery: "_pragma=busy_timeout(30000)"}
	db := must(sql.Open("sqlite", address.String()))
	t.Cleanup(func() { db.Close() })
	return store{library.Options{Dir: dir}, db, func() int {
		return len(must(fs.Glob(os.DirFS(dir), "blobs/*/*")))
	}, `SELECT name FROM sqlite_schema WHERE type = 'table'`}
}

// sharedStore is a schema and a prefix of their own on the servers that .ci/with-services starts.
func sharedStore(t *testing.T) store {
	database, blobs := os.Getenv("TENON_TEST_DATABASE"), os.Getenv("TENON_TEST_BLOBS")
	if database == "" || blobs == "" {
		if os.Getenv("CI") != "" {
			t.Fatal("CI must run this on PostgreSQL and S3: use .ci/with-services")
		}
		t.Skip("TENON_TEST_DATABASE and TENON_TEST_BLOBS are not set")
	}
	name := "t" + strings.ToLower(rand.Text())
	database += "&search_path=" + name
	db := must(sql.Open("pgx", database))
	t.Cleanup(func() { db.Close() })
	must(db.Exec("CREATE SCHEMA " + name))
	address := must(url.Parse(blobs))
	address.Path = name
	secret, _ := address.User.Password()
	bucket := s3.New(s3.Options{
		Region: "us-east-1", BaseEndpoint: new(address.Query().Get("endpoint")), UsePathStyle: true,
		Credentials: staticKey{AccessKeyID: address.User.Username(), SecretAccessKey: secret},
	})
	return store{library.Options{Database: database, Blobs: address.String()}, db, func() (count int) {
		for pages := s3.NewListObjectsV2Paginator(bucket, &s3.ListObjectsV2Input{Bucket: &address.Host, Prefix: new(name + "/")}); pages.HasMorePages(); {
			count += len(must(pages.NextPage(t.Context())).Contents)
		}
		return count
	}, `SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`}
}

type staticKey aws.Credentials

func (k staticKey) Retrieve(context.Context) (aws.Credentials, error) { return aws.Credentials(k), nil }

func (s store) rows(table string) (count int) {
	if err := s.db.QueryRow("SELECT COUNT(*) FROM " + table).Scan(&count); err != nil {
		panic(err)
	}
	return count
}

// contents returns every row of every table, and the number of objects.
func (s store) contents() map[string][]string {
	contents := map[string][]string{"objects": {strconv.Itoa(s.objects())}}
	for _, table := range s.query(s.listTables) {
		contents[table] = s.query("SELECT * FROM " + table)
	}
	return contents
}

// query returns each row as one text, in order.
func (s store) query(text string) (found []string) {
	rows := must(s.db.Query(text))
	defer rows.Close()
	cells := make([]string, len(must(rows.Columns())))
	targets := make([]any, len(cells))
	for i := range targets {
		targets[i] = new(sql.NullString)
	}
	for rows.Next() {
		must(0, rows.Scan(targets...))
		for i, target := range targets {
			cells[i] = target.(*sql.NullString).String
		}
		found = append(found, strings.Join(cells, "|"))
	}
	slices.Sort(found)
	return must(found, rows.Err())
}

// world is a library behind one replica or two, which take requests in turn.
type world struct {
	*testing.T
	store
	library *library.Library
	server  *server.Server
	hosts   []string
	turn    atomic.Int64
	// ahead is how far the servers' clock has been moved on.
	ahead atomic.Int64
}

var player = sync.OnceValue(func() *game.Player { return must(game.NewPlayer(context.Background(), nil)) })

const testQuota = 8 << 20

// onEachStore runs a test on SQLite with a folder, and on PostgreSQL with S3 across two replicas.
func onEachStore(t *testing.T, test func(*world), adjust ...func(*server.Options)) {
	t.Run("embedded", func(t *testing.T) { test(newWorld(t, embeddedStore(t), 1, adjust...)) })
	t.Run("shared", func(t *testing.T) { test(newWorld(t, sharedStore(t), 2, adjust...)) })
}

func newWorld(t *testing.T, s store, replicas int, adjust ...func(*server.Options)) *world {
	w := &world{T: t, store: s}
	w.Quota, w.Now = testQuota, func() time.Time { return time.Now().Add(time.Duration(w.ahead.Load())) }
	for range replicas {
		w.library = must(library.Open(t.Context(), w.Options))
		lib := w.library
		t.Cleanup(func() { lib.Close() })
		log := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelError}))
		options := server.Options{Log: log, Player: player(), Studio: studioFiles()}
		for _, apply := range adjust {
			apply(&options)
		}
		w.server = must(server.New(lib, options))
		replica := httptest.NewServer(w.server)
		t.Cleanup(replica.Close)
		w.hosts = append(w.hosts, replica.Listener.Addr().String())
	}
	return w
}

func (w *world) sweepAfter(wait time.Duration) {
	w.ahead.Add(int64(wait))
	w.check(w.library.Sweep(w.Context()))
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) equal(what string, got, want any) {
	w.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		w.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// keepsNothing demands that no component or project has left a row, a file or a used byte.
func (w *world) keepsNothing() {
	w.Helper()
	for _, table := range []string{
		"components", "versions", "version_contents", "files", "blobs", "uploads", "upload_files", "loose_objects", "teams WHERE used_bytes <> 0",
		"projects", "project_games", "project_pins", "revisions", "builds", "build_pins", "script_errors",
	} {
		w.equal("rows in "+table, w.rows(table), 0)
	}
	w.equal("stored objects", w.objects(), 0)
}

// caller makes requests with some headers.
type caller struct {
	*world
	user   account.User
	header http.Header
}

func (w *world) nobody() caller { return caller{world: w, header: http.Header{}} }

func (w *world) newUser(name, team string) caller {
	user := must(w.library.Accounts.Add(w.Context(), name, team))
	c := w.nobody().with("Authorization", "Bearer "+must(w.library.Accounts.NewToken(w.Context(), user, "test")).Secret)
	c.user = user
	return c
}

func (c caller) with(name, value string) caller {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

type reply struct {
	*world
	request string
	status  int
	header  http.Header
	body    []byte
}

// try sends a request to the next replica. The body is a reader, a string, or else data to send as JSON.
func (c caller) try(method, target string, body any) (reply, error) {
	address := must(url.Parse(target))
	address.Scheme, address.Host = "http", c.hosts[c.turn.Add(1)%int64(len(c.hosts))]
	var content io.Reader
	switch body := body.(type) {
	case nil:
	case io.Reader:
		content = body
	case string:
		content = strings.NewReader(body)
	default:
		content = bytes.NewReader(must(json.Marshal(body)))
	}
	request := must(http.NewRequest(method, address.String(), content))
	request.Header = c.header.Clone()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return reply{c.world, method + " " + target, response.StatusCode, response.Header, text}, err
}

func (c caller) do(method, target string, body any) reply { return must(c.try(method, target, body)) }

func (c caller) get(target string) reply { return c.do("GET", target, nil) }

// is demands a status, and that the body mentions some texts.
func (r reply) is(status int, mentions ...string) reply {
	r.Helper()
	if r.status != status {
		r.Errorf("%s gives %d, not %d: %.500s", r.request, r.status, status, r.body)
	}
	for _, text := range mentions {
		if !bytes.Contains(r.body, []byte(text)) {
			r.Errorf("%s does not mention %s: %.500s", r.request, text, r.body)
		}
	}
	return r
}

// read demands success, and returns the body.
func read[T any](r reply) (result T) {
	r.Helper()
	if err := json.Unmarshal(r.is(http.StatusOK).body, &result); err != nil {
		r.Errorf("%s: %v", r.request, err)
	}
	return result
}
