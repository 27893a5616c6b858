package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"regexp"
	"strings"
)

const password = "a long pass phrase"

// server is a running HTTP server, and the token to call it with.
type server struct {
	daemon
	url, token string
}

func (b *bench) serve(c command) *server {
	d := c.start()
	b.stopLater(d.stop)
	return &server{daemon: d, url: d.url()}
}

func (b *bench) startFileServer(dir string) *server {
	return b.serve(run(dir, b.peer("fileserver"), "."))
}

// stream makes a request such as "GET /healthz", which must succeed. A body that is not bytes is sent as JSON.
func (s *server) stream(route string, body any, answer io.Writer) int64 {
	method, path, _ := strings.Cut(route, " ")
	sent, raw := body.([]byte)
	if body != nil && !raw {
		sent = must(json.Marshal(body))
	}
	request := must(http.NewRequest(method, s.url+strings.TrimPrefix(path, s.url), bytes.NewReader(sent)))
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		log.Panicf("%s gives %s: %.1000s", route, response.Status, must(io.ReadAll(response.Body)))
	}
	return must(io.Copy(answer, response.Body))
}

func (s *server) do(route string, body any) []byte {
	var answer bytes.Buffer
	s.stream(route, body, &answer)
	return answer.Bytes()
}

// field returns the first value in some JSON that has a key, at any depth.
func field(answer []byte, key string) (text string) {
	found := regexp.MustCompile(`"` + key + `":\s*("[^"]*"|\d+)`).FindSubmatch(answer)
	if found == nil {
		log.Panicf("there is no %s in %.500s", key, answer)
	}
	_ = json.Unmarshal(found[1], &text) // A number stays as it is spelt.
	return cmp.Or(text, string(found[1]))
}

// library is tenon serve, with one user.
type library struct {
	*server
	bench *bench
	dir   string
}

func (b *bench) startLibrary(name any) *library {
	l := &library{bench: b, dir: b.folder("library-", name)}
	token := b.cli(l.dir, "user", "add", "bench", "--data", ".").output()
	l.server = b.serve(b.cli(l.dir, "serve", "--data", ".", "--listen", "127.0.0.1:0"))
	l.token = token
	return l
}

func (l *library) signedIn(c command) command {
	c.env = []string{"TENON_SERVER=" + l.url, "TENON_TOKEN=" + l.token}
	return c
}

func (l *library) publish(dir string) { l.signedIn(l.bench.cli(dir, "publish", "--yes")).once() }

// component returns the path of the component with a name.
func (l *library) component(name string) string {
	return "/api/components/" + field(l.do("GET /api/components?name="+name, nil), "componentId")
}

// begin starts the upload of a package without files, and returns its path.
func (l *library) begin(manifest string) string {
	return "/api/components/uploads/" + field(l.do("POST /api/components/uploads", object{"package": manifest}), "versionId")
}

func (l *library) fill(components int) {
	for i := range components {
		l.do("POST "+l.begin(fmt.Sprintf(`{"name": "Part %d", "root": {"type": "container", "id": "root"}}`, i))+"/finalize", nil)
	}
}

// signProject returns the path of a project that is the signGame, and that game's folder.
func (l *library) signProject(copies int) (path, dir string) {
	dir = l.bench.signGame(copies)
	l.publish(dir + "/v1")
	l.publish(dir + "/v2")
	return "/api/projects/" + field(l.do("POST /api/projects", object{"game": read(dir, gameFile)}), "id"), dir
}
