package server

import (
	"context"

	"github.com/tenon/tenon/internal/account"
)

type tokenList struct {
	Tokens []account.Token `json:"tokens"`
}

type newToken struct {
	Label string `json:"label" doc:"What the token is for."`
}

type tokenPath struct {
	ID string `path:"tokenId"`
}

func (s *Server) addTokens() {
	route(s, "GET /api/tokens", "List your API tokens", func(ctx context.Context, _ *nothing) (*body[tokenList], error) {
		tokens, err := s.accounts.Tokens(ctx, userOf(ctx))
		return answer(tokenList{tokens}, err)
	})
	route(s, "POST /api/tokens", "Make an API token", func(ctx context.Context, in *body[newToken]) (*body[account.Token], error) {
		return answer(s.accounts.NewToken(ctx, userOf(ctx), in.Body.Label))
	})
	route(s, "DELETE /api/tokens/{tokenId}", "Revoke an API token", func(ctx context.Context, in *tokenPath) (*nothing, error) {
		return nil, s.accounts.RevokeToken(ctx, userOf(ctx), in.ID)
	})
}
