// Package account owns who may use a server: users, their teams, passwords,
// sessions, API tokens and invitations. A user is in exactly one team.
// Every secret is stored as a hash.
package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"runtime"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
	"github.com/tenon/tenon/value"
)

const maxNameLength = 64

// Service is the accounts in a database. It is safe for concurrent use.
type Service struct {
	db  *database.DB
	now func() time.Time
	// hashing bounds the memory that hashing passwords takes.
	hashing chan struct{}
}

// New returns the accounts in a database.
func New(db *database.DB, now func() time.Time) *Service {
	return &Service{db, now, make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// User is an account.
type User struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	TeamID string `json:"teamId"`
	Owner  bool   `json:"owner" doc:"The team's owner invites and removes members."`
}

const userColumns = `u.id, u.name, u.team_id, u.owner`

func (u *User) columns() []any { return []any{&u.ID, &u.Name, &u.TeamID, &u.Owner} }

// canonical makes names that differ only in letter case or in how accents are stored the same.
func canonical(name string) string { return norm.NFC.String(strings.ToLower(strings.TrimSpace(name))) }

func checkName(name string) error {
	unfit := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune("._-@+", r)
	}
	if name == "" || utf8.RuneCountInString(name) > maxNameLength || strings.ContainsFunc(name, unfit) {
		return refusal.Invalid.Errorf("%s is not a user name: use up to %d letters, digits and . _ - @ +", value.Quote(name), maxNameLength)
	}
	return nil
}

// Find returns the user of a name.
func (s *Service) Find(ctx context.Context, name string) (User, error) {
	missing := refusal.NotFound.Errorf("there is no user named %s", value.Quote(name))
	if name = canonical(name); checkName(name) != nil {
		return User{}, missing
	}
	return database.One(ctx, s.db, (*User).columns, missing, `SELECT `+userColumns+` FROM users u WHERE name = $1`, name)
}

// Add makes a user: a member of a team, or with no teamID the owner of a new one. The user has no password yet.
func (s *Service) Add(ctx context.Context, name, teamID string) (user User, err error) {
	err = s.db.Write(ctx, func(tx database.Tx) error {
		user, err = insertUser(ctx, tx, name, "", teamID)
		return err
	})
	return user, err
}

func insertUser(ctx context.Context, tx database.Tx, name, passwordHash, teamID string) (User, error) {
	user := User{uuid.NewString(), canonical(name), teamID, teamID == ""}
	if err := checkName(user.Name); err != nil {
		return User{}, err
	}
	if user.Owner {
		user.TeamID = uuid.NewString()
		if _, err := tx.Exec(ctx, `INSERT INTO teams (id) VALUES ($1)`, user.TeamID); err != nil {
			return User{}, err
		}
	}
	added, err := tx.Exec(ctx, `INSERT INTO users (id, name, team_id, owner, password_hash) VALUES ($1, $2, $3, $4, $5) ON CONFLICT (name) DO NOTHING`,
		user.ID, user.Name, user.TeamID, user.Owner, passwordHash)
	if err != nil {
		return User{}, err
	} else if !added {
		return User{}, refusal.Conflict.Errorf("there is already a user named %s", value.Quote(user.Name))
	}
	// Set-up links work only until there is a user.
	_, err = tx.Exec(ctx, `DELETE FROM invitations WHERE team_id IS NULL`)
	return user, err
}

// Sweep forgets the sessions, invitations and failed attempts that have expired.
func (s *Service) Sweep(ctx context.Context) error {
	for _, table := range []string{"credentials", "invitations", "password_attempts"} {
		if _, err := s.db.Exec(ctx, `DELETE FROM `+table+` WHERE expires_at <= $1`, s.now().UnixMilli()); err != nil {
			return err
		}
	}
	return nil
}

// newSecret has a prefix by which scanners can find one that has leaked.
func newSecret() string { return "tenon_" + rand.Text() }

// digest needs no salt or stretching, since a secret is random.
func digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}
