package server

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/refusal"
)

const (
	stagePath = "/play/"
	livePath  = "/games/"

	maxReportTime = 10 * time.Second

	// confinement takes away windows, forms, downloads and the navigation of a page around the game. Workers need the page's origin.
	confinement = "; sandbox allow-scripts allow-same-origin"
)

func gamePath(link library.Link) string {
	if link.Live {
		return livePath + link.ID + "/"
	}
	return stagePath + link.ID + "/"
}

func gameURL(ctx context.Context, link library.Link) string {
	return visitOf(ctx).origin + gamePath(link)
}

// addGames adds the routes of players, who need no account.
func (s *Server) addGames() {
	for _, live := range []bool{false, true} {
		parameter, what := "buildId", "a build"
		if live {
			parameter, what = "projectId", "a live game"
		}
		base := gamePath(library.Link{ID: "{" + parameter + "}", Live: live})
		follow := func(handle func(http.ResponseWriter, *http.Request, library.Link, library.Site) error) func(http.ResponseWriter, *http.Request) error {
			return func(w http.ResponseWriter, r *http.Request) error {
				link := library.Link{ID: r.PathValue(parameter), Live: live}
				site, err := s.library.Site(r.Context(), link)
				if refusal.NotFound.Is(err) && strings.Contains(r.Header.Get("Accept"), "text/html") {
					http.Error(w, "There is no game at this link. It may have been unpublished or deleted.", http.StatusNotFound)
					return nil
				} else if err != nil {
					return err
				}
				return handle(w, r, link, site)
			}
		}
		s.rawRoute("GET "+base, "Play "+what+", whose files are below this path", follow(s.serveGame), public)
		s.rawRoute("POST "+base+library.ReportPath, "Report a script's error in "+what, follow(s.receiveReport), public)
		// A game sends no referrer, so over plain HTTP a browser does not say which origin a report is from.
		s.crossOrigin.AddInsecureBypassPattern("POST " + base + library.ReportPath)
	}
}

func (s *Server) serveGame(w http.ResponseWriter, r *http.Request, link library.Link, site library.Site) error {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, gamePath(link)), game.PageName)
	file, content, err := s.library.OpenSiteFile(r.Context(), site, name)
	if err != nil {
		return err
	}
	defer content.Close()
	header := w.Header()
	header.Set("Content-Type", game.ContentType(name))
	header.Set("Content-Security-Policy", site.Policy.Header(policySource(r, link))+confinement)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("ETag", `"`+file.SHA256+`"`)
	// What is in a folder is named after its content.
	if header.Set("Cache-Control", "no-cache"); path.Dir(name) != "." {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	if !link.Live {
		header.Set("X-Robots-Tag", "noindex")
	}
	sendContent(w, r, content)
	return nil
}

// policySource spells a build's own URL for its policy.
func policySource(r *http.Request, link library.Link) string {
	scheme, host, _ := strings.Cut(visitOf(r.Context()).origin, "://")
	// A policy cannot spell an IPv6 address, or a name with an underscore. The page's own policy still keeps it to its origin.
	if strings.Trim(strings.ToLower(host), "abcdefghijklmnopqrstuvwxyz0123456789.-:") != "" {
		host = "*:*"
	}
	return scheme + "://" + host + gamePath(link)
}

func (s *Server) receiveReport(w http.ResponseWriter, r *http.Request, _ library.Link, site library.Site) error {
	if err := http.NewResponseController(w).SetReadDeadline(time.Now().Add(maxReportTime)); err != nil {
		return err
	}
	var report game.ErrorReport
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, game.MaxErrorReportSize)).Decode(&report); err != nil {
		return refusal.Invalid.Errorf("a report is JSON of at most %s, as a player sends it", library.Bytes(game.MaxErrorReportSize))
	}
	return s.library.Report(r.Context(), site, visitOf(r.Context()).address, report)
}
