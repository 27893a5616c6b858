// Package preview serves a build to its author: it builds again when a file is saved, and has the page reload.
package preview

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"html"
	"net"
	"net/http"
	"strings"
	"sync"

	"github.com/tenon/tenon/game"
)

const (
	// ReportURL is where the builds that a Server shows should post their errors.
	ReportURL = "errors"

	reloadName   = "reload.js"
	reloadTag    = `<script src="` + reloadName + `" data-edition="%s"></script>`
	reloadScript = `const { edition } = document.currentScript.dataset;
new EventSource("editions").onmessage = ({ data }) => data !== edition && location.reload();
`
)

// Server shows the latest build, or why there is none. Use [NewServer].
type Server struct {
	handler http.Handler

	mutex   sync.Mutex
	current *edition
}

// edition is what is served between two saves.
type edition struct {
	id     string
	files  map[string][]byte
	policy game.Policy
	// replaced is closed when there is a newer one.
	replaced chan struct{}
}

// NewServer returns a server that gives each script error from a page to onError.
func NewServer(onError func(game.ErrorReport)) *Server {
	s := &Server{current: &edition{replaced: make(chan struct{})}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", s.serveFile)
	mux.HandleFunc("GET /editions", s.serveEditions)
	mux.HandleFunc("POST /"+ReportURL, func(w http.ResponseWriter, r *http.Request) {
		var report game.ErrorReport
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, game.MaxErrorReportSize)).Decode(&report); err != nil {
			http.Error(w, "this is not a report", http.StatusBadRequest)
			return
		}
		onError(report)
		w.WriteHeader(http.StatusNoContent)
	})
	s.handler = http.NewCrossOriginProtection().Handler(mux)
	return s
}

// Show serves a build from now on. It reads the files at once, so that later saves cannot mix with them.
func (s *Server) Show(build *game.Build) error {
	files := map[string][]byte{}
	for _, file := range build.Files {
		var content bytes.Buffer
		if err := file.CopyTo(&content); err != nil {
			return err
		}
		files[file.Path] = content.Bytes()
	}
	s.replace(files, build.Policy)
	return nil
}

// ShowProblem serves a text in place of the game.
func (s *Server) ShowProblem(text string) {
	page := `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="color-scheme" content="dark light"><title>Errors</title></head>` +
		"<body><h1>This cannot be played yet</h1><pre>" + html.EscapeString(text) + "</pre><p>The page reloads when you save.</p></body></html>"
	s.replace(map[string][]byte{game.PageName: []byte(page)}, game.Policy{})
}

func (s *Server) replace(files map[string][]byte, policy game.Policy) {
	next := &edition{rand.Text(), files, policy, make(chan struct{})}
	files[reloadName] = []byte(reloadScript)
	files[game.PageName] = bytes.Replace(files[game.PageName], []byte("</head>"), fmt.Appendf(nil, reloadTag+"</head>", next.id), 1)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	close(s.current.replaced)
	s.current = next
}

func (s *Server) latest() *edition {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.current
}

// ServeHTTP answers only under a loopback name, so that no site can read an unreleased game by pointing its own name here.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if host, _, _ := net.SplitHostPort(r.Host); cmp.Or(host, r.Host) != "localhost" && !net.ParseIP(cmp.Or(host, r.Host)).IsLoopback() {
		http.Error(w, "open this page as localhost", http.StatusForbidden)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	s.handler.ServeHTTP(w, r)
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	current, name := s.latest(), cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), game.PageName)
	content, ok := current.files[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", game.ContentType(name))
	w.Header().Set("Content-Security-Policy", current.policy.Header("'self'"))
	_, _ = w.Write(content) // The browser may have gone.
}

// serveEditions sends the id of the current edition, and then that of each new one.
func (s *Server) serveEditions(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		current := s.latest()
		fmt.Fprintf(w, "data: %s\n\n", current.id)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-current.replaced:
		case <-r.Context().Done():
			return
		}
	}
}
