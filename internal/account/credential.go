package account

import (
	"context"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
)

// SessionLifetime is how long a browser stays signed in.
const SessionLifetime = 30 * 24 * time.Hour

const maxLabelLength = 100

// Token describes an API token, which works until it is revoked.
type Token struct {
	ID        string    `json:"id"`
	Label     string    `json:"label"`
	CreatedAt time.Time `json:"createdAt"`
	Secret    string    `json:"token,omitempty" doc:"Shown only when the token is made."`
}

func (t *Token) columns() []any { return []any{&t.ID, &t.Label, database.Time(&t.CreatedAt)} }

// Authenticate returns the user whose session or token has a secret.
func (s *Service) Authenticate(ctx context.Context, secret string) (User, error) {
	return database.One(ctx, s.db, (*User).columns, refusal.NotSignedIn.Errorf("this token or session is unknown, revoked or expired: sign in again"),
		`SELECT `+userColumns+` FROM credentials c JOIN users u ON u.id = c.user_id
		WHERE secret_hash = $1 AND (expires_at IS NULL OR expires_at > $2)`, digest(secret), s.now().UnixMilli())
}

// NewSession returns the secret of a new session.
func (s *Service) NewSession(ctx context.Context, user User) (string, error) {
	session, err := s.issue(ctx, user, "", new(s.now().Add(SessionLifetime).UnixMilli()))
	return session.Secret, err
}

// NewToken makes an API token.
func (s *Service) NewToken(ctx context.Context, user User, label string) (Token, error) {
	if label = strings.TrimSpace(label); label == "" || utf8.RuneCountInString(label) > maxLabelLength || strings.ContainsFunc(label, unicode.IsControl) {
		return Token{}, refusal.Invalid.Errorf("a token's label is one line of 1 to %d characters", maxLabelLength)
	}
	return s.issue(ctx, user, label, nil)
}

func (s *Service) issue(ctx context.Context, user User, label string, expiresAt *int64) (Token, error) {
	token := Token{uuid.NewString(), label, s.now().UTC().Truncate(time.Millisecond), newSecret()}
	_, err := s.db.Exec(ctx, `INSERT INTO credentials (id, secret_hash, user_id, label, created_at, expires_at) VALUES ($1, $2, $3, $4, $5, $6)`,
		token.ID, digest(token.Secret), user.ID, label, token.CreatedAt.UnixMilli(), expiresAt)
	return token, err
}

// Tokens lists a user's API tokens, oldest first.
func (s *Service) Tokens(ctx context.Context, user User) ([]Token, error) {
	return database.All(ctx, s.db, (*Token).columns,
		`SELECT id, label, created_at FROM credentials WHERE user_id = $1 AND expires_at IS NULL ORDER BY created_at, id`, user.ID)
}

// RevokeToken ends one of a user's own tokens.
func (s *Service) RevokeToken(ctx context.Context, user User, id string) error {
	revoked, err := s.db.Exec(ctx, `DELETE FROM credentials WHERE id = $1 AND user_id = $2`, id, user.ID)
	if err == nil && !revoked {
		return refusal.NotFound.Errorf("you have no such token")
	}
	return err
}

// SignOut ends the session or token that has a secret.
func (s *Service) SignOut(ctx context.Context, secret string) error {
	_, err := s.db.Exec(ctx, `DELETE FROM credentials WHERE secret_hash = $1`, digest(secret))
	return err
}
