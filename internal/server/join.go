package server

import (
	_ "embed"
	"html/template"
	"net/http"

	"github.com/tenon/tenon/internal/account"
)

const maxFormSize = 16 << 10

//go:embed join.html
var joinHTML string

type joinPage struct {
	Code, Name, Problem, Origin string
	MinLength                   int
	Joined                      bool
}

// JoinURL returns the link at which the code of an invitation, or of the first set-up, is used.
func JoinURL(origin, code string) string { return origin + "/join?code=" + code }

func (s *Server) addJoinPage() {
	form := template.Must(template.New("join").Parse(joinHTML))
	serve := func(w http.ResponseWriter, r *http.Request) error {
		page := joinPage{Code: r.FormValue("code"), Name: r.PostFormValue("name"), Origin: visitOf(r.Context()).origin, MinLength: account.MinPasswordLength}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'")
		if r.Method == http.MethodPost {
			if session, err := s.join(r.Context(), newAccount{page.Code, page.Name, r.PostFormValue("password")}); err != nil {
				problem := problemOf(r.Context(), err)
				page.Problem = problem.Message
				w.WriteHeader(problem.Status)
			} else {
				page.Joined = true
				http.SetCookie(w, &session.Cookie)
			}
		}
		_ = form.Execute(w, page) // It fails only if the client has gone.
		return nil
	}
	s.rawRoute("GET /join", "Show the form that a set-up link or an invitation leads to", serve, public)
	s.rawRoute("POST /join", "Make an account from that form", func(w http.ResponseWriter, r *http.Request) error {
		r.Body = http.MaxBytesReader(w, r.Body, maxFormSize)
		return serve(w, r)
	}, public)
}
