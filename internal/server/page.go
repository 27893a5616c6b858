package server

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"time"

	"github.com/tenon/tenon/game"
)

const studioPage = "index.html"

// JoinURL returns the link at which the code of an invitation, or of the first set-up, is used.
func JoinURL(origin, code string) string { return origin + "/join?code=" + code }

func (s *Server) addPages() {
	tags := map[string]string{}
	for name, content := range s.options.Studio {
		tags[name] = fmt.Sprintf(`"%.12x"`, sha256.Sum256(content))
	}
	send := func(w http.ResponseWriter, r *http.Request, name string) error {
		if tags[name] == "" {
			return errNoRoute
		}
		header := w.Header()
		header.Set("Content-Type", game.ContentType(name))
		header.Set("Content-Security-Policy", studioPolicy(name))
		header.Set("Cache-Control", "no-cache")
		header.Set("ETag", tags[name])
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(s.options.Studio[name]))
		return nil
	}
	s.rawRoute(homePattern, "Open the studio", func(w http.ResponseWriter, r *http.Request) error {
		if r.URL.Path != "/" {
			s.routes.refuse(w, r)
			return nil
		}
		return send(w, r, studioPage)
	}, public)
	s.rawRoute("GET /join", "Open the studio at the form that a set-up link or an invitation leads to", func(w http.ResponseWriter, r *http.Request) error {
		return send(w, r, studioPage)
	}, public)
	s.rawRoute("GET /studio/{studioFile}", "Get one of the studio's own files", func(w http.ResponseWriter, r *http.Request) error {
		return send(w, r, r.PathValue("studioFile"))
	}, public)
	s.addStudio()
}

// studioPolicy gives the studio's page neither workers nor WebAssembly, so no component's script can run in it.
// Play is a frame, with the policy of a build.
func studioPolicy(name string) string {
	if name == studioPage {
		return "default-src 'self'; worker-src 'none'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	}
	return game.Policy{Scripts: true}.Header("'self'") + "; frame-ancestors 'self'"
}
