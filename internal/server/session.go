package server

import (
	"context"
	"net/http"
	"strings"

	"github.com/tenon/tenon/internal/account"
)

const sessionCookie = "tenon_session"

type login struct {
	Name     string `json:"name"`
	Password string `json:"password"`
}

type passwordChange struct {
	Current  string `json:"currentPassword,omitempty" doc:"Left out if the account has no password yet."`
	Password string `json:"password"`
}

type signedIn struct {
	Cookie http.Cookie `header:"Set-Cookie"`
	Body   account.User
}

type signedOut struct {
	Cookie http.Cookie `header:"Set-Cookie"`
}

func (s *Server) addSessions() {
	route(s, "POST /api/session", "Sign in with a password", func(ctx context.Context, in *body[login]) (*signedIn, error) {
		user, err := s.accounts.CheckPassword(ctx, in.Body.Name, in.Body.Password, visitOf(ctx).address)
		if err != nil {
			return nil, err
		}
		return s.signIn(ctx, user)
	}, public)
	route(s, "GET /api/session", "Get who is signed in", func(ctx context.Context, _ *nothing) (*body[account.User], error) {
		return answer(userOf(ctx), nil)
	})
	route(s, "DELETE /api/session", "End the session or token that makes this request", func(ctx context.Context, _ *nothing) (*signedOut, error) {
		return &signedOut{cookie(ctx, "", -1)}, s.accounts.SignOut(ctx, visitOf(ctx).secret)
	})
	route(s, "PUT /api/password", "Change your password, and end your other sessions", func(ctx context.Context, in *body[passwordChange]) (*signedIn, error) {
		if err := s.accounts.ChangePassword(ctx, userOf(ctx), in.Body.Current, in.Body.Password, visitOf(ctx).address); err != nil {
			return nil, err
		}
		return s.signIn(ctx, userOf(ctx))
	})
}

func (s *Server) signIn(ctx context.Context, user account.User) (*signedIn, error) {
	secret, err := s.accounts.NewSession(ctx, user)
	return &signedIn{cookie(ctx, secret, int(account.SessionLifetime.Seconds())), user}, err
}

func cookie(ctx context.Context, secret string, seconds int) http.Cookie {
	return http.Cookie{
		Name: sessionCookie, Value: secret, Path: "/", MaxAge: seconds,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(visitOf(ctx).origin, "https:"),
	}
}
