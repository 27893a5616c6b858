package server

import (
	_ "embed"
	"fmt"
	"html"
	"io"
	"net/http"
	"strings"

	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/refusal"
)

const maxFormSize = 16 << 10

//go:embed page.html
var pageLayout string

const (
	joinForm = `<h1>Make your account</h1>
<form method="post" action="/join">
  <input type="hidden" name="code" value="%s">
  <label>Name <input name="name" value="%s" autocomplete="username" required autofocus></label>
  <label>Password, of at least %s characters <input name="password" type="password" autocomplete="new-password" required></label>
  <p role="alert">%s</p>
  <button>Make the account</button>
</form>`
	nextSteps = `<p>To publish a component:</p>
<pre>tenon login %s
tenon publish FOLDER</pre>`
	homePage    = `<h1>A Tenon library</h1>` + nextSteps
	joinWelcome = `<h1>Your account is ready, %s</h1>` + nextSteps
)

// JoinURL returns the link at which the code of an invitation, or of the first set-up, is used.
func JoinURL(origin, code string) string { return origin + "/join?code=" + code }

func (s *Server) addPages() {
	s.rawRoute("GET /", "Show how to use the library", func(w http.ResponseWriter, r *http.Request) error {
		if r.URL.Path != "/" {
			return refusal.NotFound.Errorf("there is no such route; /api/openapi.json lists them")
		}
		writePage(w, http.StatusOK, homePage, visitOf(r.Context()).origin)
		return nil
	}, public)
	s.rawRoute("GET /join", "Show the form that a set-up link or an invitation leads to", func(w http.ResponseWriter, r *http.Request) error {
		writePage(w, http.StatusOK, joinForm, r.FormValue("code"), "", account.MinPasswordLength, "")
		return nil
	}, public)
	s.rawRoute("POST /join", "Make an account from that form", func(w http.ResponseWriter, r *http.Request) error {
		r.Body = http.MaxBytesReader(w, r.Body, maxFormSize)
		form := newAccount{r.PostFormValue("code"), r.PostFormValue("name"), r.PostFormValue("password")}
		if session, err := s.join(r.Context(), form); err != nil {
			problem := problemOf(r.Context(), err)
			writePage(w, problem.Status, joinForm, form.Code, form.Name, account.MinPasswordLength, problem.Message)
		} else {
			http.SetCookie(w, &session.Cookie)
			writePage(w, http.StatusOK, joinWelcome, session.Body.Name, visitOf(r.Context()).origin)
		}
		return nil
	}, public)
}

// writePage fills each %s of some HTML with an escaped value. It stands in for html/template,
// whose reflection makes the linker keep every method of every library, and so slows every command's start.
func writePage(w http.ResponseWriter, status int, content string, values ...any) {
	escaped := make([]any, len(values))
	for i, value := range values {
		escaped[i] = html.EscapeString(fmt.Sprint(value))
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, strings.Replace(pageLayout, "CONTENT", fmt.Sprintf(content, escaped...), 1)) // It fails only if the client has gone.
}
