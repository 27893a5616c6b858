package account

import (
	"context"
	"time"
	"unicode/utf8"

	"github.com/alexedwards/argon2id"
	"golang.org/x/text/unicode/norm"

	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
)

// The limits of passwords, and of wrong guesses at them within an AttemptWindow.
const (
	MinPasswordLength     = 8
	MaxPasswordLength     = 256
	MaxAttemptsPerName    = 10
	MaxAttemptsPerAddress = 100
	AttemptWindow         = 15 * time.Minute
)

func (s *Service) hash(password string) (string, error) {
	if length := utf8.RuneCountInString(password); length < MinPasswordLength || length > MaxPasswordLength {
		return "", refusal.Invalid.Errorf("a password has from %d to %d characters", MinPasswordLength, MaxPasswordLength)
	}
	s.hashing <- struct{}{}
	defer func() { <-s.hashing }()
	return argon2id.CreateHash(norm.NFC.String(password), &argon2id.Params{Memory: 19 << 10, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32})
}

// matches takes as long with no hash as with one, so that its time does not tell which users exist.
func (s *Service) matches(password, hash string) (bool, error) {
	if hash == "" {
		_, err := s.hash(newSecret())
		return false, err
	}
	s.hashing <- struct{}{}
	defer func() { <-s.hashing }()
	return argon2id.ComparePasswordAndHash(norm.NFC.String(password), hash)
}

func (s *Service) passwordHash(ctx context.Context, user User) (string, error) {
	return database.One(ctx, s.db, database.Scalar[string], nil, `SELECT password_hash FROM users WHERE id = $1`, user.ID)
}

// CheckPassword returns the user who has a name and a password. The attempt counts against the name and the address that it came from.
func (s *Service) CheckPassword(ctx context.Context, name, password, address string) (User, error) {
	byName, byAddress := nameSubject(name), digest("address "+address)
	// An attempt is counted before it is judged, so that many at once get no more guesses.
	if err := s.countAttempt(ctx, byAddress, MaxAttemptsPerAddress); err != nil {
		return User{}, err
	}
	if err := s.countAttempt(ctx, byName, MaxAttemptsPerName); err != nil {
		return User{}, err
	}
	user, err := s.Find(ctx, name)
	if err != nil && !refusal.NotFound.Is(err) {
		return User{}, err
	}
	hash, err := s.passwordHash(ctx, user)
	if err != nil {
		return User{}, err
	}
	if right, err := s.matches(password, hash); err != nil {
		return User{}, err
	} else if !right {
		return User{}, refusal.NotSignedIn.Errorf("the name or the password is wrong")
	}
	if _, err := s.db.Exec(ctx, `DELETE FROM password_attempts WHERE subject = $1`, byName); err != nil {
		return User{}, err
	}
	_, err = s.db.Exec(ctx, `UPDATE password_attempts SET attempts = attempts - 1 WHERE subject = $1`, byAddress)
	return user, err
}

func nameSubject(name string) string { return digest("name " + canonical(name)) }

// Allow counts an attempt at anything that is limited, on every replica, and reports whether it is among the first most of its AttemptWindow.
func (s *Service) Allow(ctx context.Context, subject string, most int) (bool, error) {
	return s.count(ctx, digest(subject), most)
}

func (s *Service) count(ctx context.Context, subject string, most int) (bool, error) {
	return s.db.Exec(ctx, `INSERT INTO password_attempts AS a (subject, attempts, expires_at) VALUES ($1, 1, $3)
		ON CONFLICT (subject) DO UPDATE SET
			attempts = CASE WHEN a.expires_at <= $2 THEN 1 ELSE a.attempts + 1 END,
			expires_at = CASE WHEN a.expires_at <= $2 THEN $3 ELSE a.expires_at END
		WHERE a.expires_at <= $2 OR a.attempts < $4`,
		subject, s.now().UnixMilli(), s.now().Add(AttemptWindow).UnixMilli(), most)
}

func (s *Service) countAttempt(ctx context.Context, subject string, most int) error {
	allowed, err := s.count(ctx, subject, most)
	if err == nil && !allowed {
		return refusal.TooOften.Errorf("too many wrong passwords: try again in %.0f minutes", AttemptWindow.Minutes())
	}
	return err
}

// ChangePassword is [Service.SetPassword] for the user's own request, which must give the current password if there is one.
func (s *Service) ChangePassword(ctx context.Context, user User, current, password, address string) error {
	hash, err := s.passwordHash(ctx, user)
	if err == nil && hash != "" {
		_, err = s.CheckPassword(ctx, user.Name, current, address)
	}
	if refusal.NotSignedIn.Is(err) {
		return refusal.Forbidden.Errorf("the current password is wrong")
	} else if err != nil {
		return err
	}
	return s.SetPassword(ctx, user, password)
}

// SetPassword replaces a user's password, ends their sessions, and forgets wrong attempts. Tokens go on working.
func (s *Service) SetPassword(ctx context.Context, user User, password string) error {
	hash, err := s.hash(password)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx database.Tx) error {
		if _, err := tx.Exec(ctx, `UPDATE users SET password_hash = $2 WHERE id = $1`, user.ID, hash); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `DELETE FROM password_attempts WHERE subject = $1`, nameSubject(user.Name)); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `DELETE FROM credentials WHERE user_id = $1 AND expires_at IS NOT NULL`, user.ID)
		return err
	})
}
