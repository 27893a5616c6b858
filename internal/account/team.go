package account

import (
	"context"
	"time"

	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
)

// InvitationLifetime is how long an invitation or a set-up link can wait to be used.
const InvitationLifetime = 7 * 24 * time.Hour

// Members lists the users of a user's team, by name.
func (s *Service) Members(ctx context.Context, user User) ([]User, error) {
	return database.All(ctx, s.db, (*User).columns, `SELECT `+userColumns+` FROM users u WHERE team_id = $1 ORDER BY name`, user.TeamID)
}

func requireOwner(user User) error {
	if !user.Owner {
		return refusal.Forbidden.Errorf("only the team's owner can invite and remove members")
	}
	return nil
}

// RemoveMember deletes a member's account, sessions and tokens. What they uploaded stays with the team.
func (s *Service) RemoveMember(ctx context.Context, owner User, id string) error {
	if err := requireOwner(owner); err != nil {
		return err
	} else if id == owner.ID {
		return refusal.Conflict.Errorf("the team's owner cannot be removed")
	}
	removed, err := s.db.Exec(ctx, `DELETE FROM users WHERE id = $1 AND team_id = $2`, id, owner.TeamID)
	if err == nil && !removed {
		return refusal.NotFound.Errorf("your team has no such member")
	}
	return err
}

// Invite returns a code with which one person can [Service.Join] the owner's team.
func (s *Service) Invite(ctx context.Context, owner User) (string, error) {
	if err := requireOwner(owner); err != nil {
		return "", err
	}
	return s.invite(ctx, &owner.TeamID)
}

// SetUpCode returns a code with which the first user can [Service.Join], or "" if there is a user already.
func (s *Service) SetUpCode(ctx context.Context) (string, error) {
	someone, err := database.One(ctx, s.db, database.Scalar[string], nil, `SELECT id FROM users LIMIT 1`)
	if err != nil || someone != "" {
		return "", err
	}
	return s.invite(ctx, nil)
}

func (s *Service) invite(ctx context.Context, teamID *string) (string, error) {
	code := newSecret()
	_, err := s.db.Exec(ctx, `INSERT INTO invitations (secret_hash, team_id, expires_at) VALUES ($1, $2, $3)`,
		digest(code), teamID, s.now().Add(InvitationLifetime).UnixMilli())
	return code, err
}

// Join makes the account that a code allows. The code is used up only if it succeeds.
func (s *Service) Join(ctx context.Context, code, name, password string) (user User, err error) {
	const usable = ` FROM invitations WHERE secret_hash = $1 AND expires_at > $2`
	unusable := refusal.Forbidden.Errorf("this link has been used, or has expired: ask for a new one")
	teamID, err := database.One(ctx, s.db, database.Scalar[string], unusable, `SELECT COALESCE(team_id, '')`+usable, digest(code), s.now().UnixMilli())
	if err != nil {
		return User{}, err
	}
	hash, err := s.hash(password)
	if err != nil {
		return User{}, err
	}
	err = s.db.Write(ctx, func(tx database.Tx) error {
		if claimed, err := tx.Exec(ctx, `DELETE`+usable, digest(code), s.now().UnixMilli()); err != nil {
			return err
		} else if !claimed {
			return unusable
		}
		user, err = insertUser(ctx, tx, name, hash, teamID)
		return err
	})
	return user, err
}
