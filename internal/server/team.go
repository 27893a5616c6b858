package server

import (
	"context"

	"github.com/tenon/tenon/internal/account"
)

type memberList struct {
	Members []account.User `json:"members"`
}

type memberPath struct {
	ID string `path:"userId"`
}

type invitation struct {
	Code string `json:"code"`
	URL  string `json:"url" doc:"Where one person can make an account in the team."`
}

type newAccount struct {
	Code     string `json:"code" doc:"From an invitation, or from the set-up link."`
	Name     string `json:"name"`
	Password string `json:"password"`
}

func (s *Server) addTeam() {
	route(s, "GET /api/team/members", "List your team's members", func(ctx context.Context, _ *nothing) (*body[memberList], error) {
		members, err := s.accounts.Members(ctx, userOf(ctx))
		return answer(memberList{members}, err)
	})
	route(s, "DELETE /api/team/members/{userId}", "Remove a member, and delete their account", func(ctx context.Context, in *memberPath) (*nothing, error) {
		return nil, s.accounts.RemoveMember(ctx, userOf(ctx), in.ID)
	})
	route(s, "POST /api/team/invitations", "Invite someone to your team", func(ctx context.Context, _ *nothing) (*body[invitation], error) {
		code, err := s.accounts.Invite(ctx, userOf(ctx))
		return answer(invitation{code, JoinURL(visitOf(ctx).origin, code)}, err)
	})
	route(s, "POST /api/users", "Make an account with a one-time code, and sign in", func(ctx context.Context, in *body[newAccount]) (*signedIn, error) {
		user, err := s.accounts.Join(ctx, in.Body.Code, in.Body.Name, in.Body.Password)
		if err != nil {
			return nil, err
		}
		return s.signIn(ctx, user)
	}, public)
}
