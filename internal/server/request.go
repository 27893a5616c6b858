package server

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/felixge/httpsnoop"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/refusal"
)

// visit is what is known of a request, beyond the input of its operation.
type visit struct {
	// origin is the server's scheme and host as the client knows them, and address the client's own.
	origin, address string
	// secret is the token or session that was sent. user is its owner, on a route that is not public.
	secret string
	user   account.User
	// failure is the server's own error, which is logged and not shown.
	failure error
}

type visitKey struct{}

func visitOf(ctx context.Context) *visit { return ctx.Value(visitKey{}).(*visit) }

func userOf(ctx context.Context) account.User { return visitOf(ctx).user }

func teamOf(ctx context.Context) string { return userOf(ctx).TeamID }

// ServeHTTP answers a request, and logs and counts it. The query is not logged, since it can hold a secret.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	v := &visit{origin: s.origin(r), secret: secretOf(r)}
	v.address, _, _ = net.SplitHostPort(r.RemoteAddr)
	r = r.WithContext(context.WithValue(r.Context(), visitKey{}, v))
	served := httpsnoop.CaptureMetricsFn(w, func(w http.ResponseWriter) { s.dispatch(w, r) })
	s.metrics.observe(r.Pattern, served)
	level, fields := slog.LevelInfo, []slog.Attr{
		slog.String("method", r.Method), slog.String("path", r.URL.Path), slog.Int("status", served.Code), slog.Int64("bytes", served.Written),
		slog.Float64("seconds", served.Duration.Seconds()), slog.String("user", v.user.Name), slog.String("address", v.address),
	}
	if v.failure != nil {
		level, fields = slog.LevelError, append(fields, slog.Any("error", v.failure))
	}
	s.options.Log.LogAttrs(r.Context(), level, "request", fields...)
}

func (s *Server) dispatch(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	switch query, err := url.QueryUnescape(r.URL.RawQuery); {
	case err != nil || !isText(query) || !isText(r.URL.Path):
		writeProblem(w, r, refusal.Invalid.Errorf("the URL does not spell UTF-8 text"))
	case s.crossOrigin.Check(r) != nil:
		writeProblem(w, r, refusal.Forbidden.Errorf("a page of another site cannot make this request"))
	default:
		s.routes.ServeHTTP(w, r)
	}
}

// unmarshal reads JSON in the encoding that its byte-order mark names. The json package alone would replace the bytes of any other.
func unmarshal(body []byte, into any) error {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), body)
	if err != nil || !utf8.Valid(text) {
		return errors.New("the body is not UTF-8 text")
	}
	return json.Unmarshal(text, into)
}

// isText reports whether both databases can hold a string.
func isText(s string) bool { return utf8.ValidString(s) && !strings.ContainsRune(s, 0) }

func (s *Server) origin(r *http.Request) string {
	switch {
	case s.options.PublicURL != "":
		return s.options.PublicURL
	case r.Header.Get("X-Forwarded-Proto") == "https":
		return "https://" + r.Host
	default:
		return "http://" + r.Host
	}
}

func secretOf(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		return cookie.Value
	}
	return ""
}
