package server

import (
	"context"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/studio"
)

func (s *Server) addStudio() {
	route(s, "POST /api/studio/entries", "Apply the rules for a zip to its list of contents",
		func(_ context.Context, in *body[studio.Archive]) (*body[studio.ArchiveVerdict], error) {
			return answer(in.Body.Check(), nil)
		}, takesADeclaration)
	route(s, "POST /api/studio/outline", "Match some files' names with a component.json, before they are uploaded",
		func(_ context.Context, in *body[studio.Chosen]) (*body[studio.Outline], error) {
			return answer(in.Body.Outline(), nil)
		}, takesADeclaration)
	route(s, "POST /api/components/{componentId}/changes", "Say what some files would change as the next version, and which copies that touches",
		func(ctx context.Context, in *nextVersion) (*body[versionChanges], error) {
			changes, err := s.library.Changes(ctx, teamOf(ctx), in.ComponentID, in.Body.PackFiles())
			return answer(versionChanges{changes}, err)
		}, takesADeclaration)
	route(s, "GET /api/studio/forms", "Describe the fields of a game, a scene and each type of object",
		func(context.Context, *nothing) (*body[map[string][]studio.Control], error) {
			return answer(studio.Forms(), nil)
		})
	if s.options.Demo {
		route(s, "POST /api/studio/session", "Sign in with the code in a demo's link", s.enterDemo, public)
	}
}

type nextVersion struct {
	ComponentID string `path:"componentId"`
	Body        studio.Chosen
}

type versionChanges struct {
	Changes diag.List `json:"changes"`
}

type demoLink struct {
	Code string `json:"code"`
}

// DemoURL returns a link that signs in as the owner of a token. Only a demo takes it, since
// anyone could otherwise send a link that signs its reader into the sender's account.
func DemoURL(origin, token string) string { return origin + "/#code=" + token }

func (s *Server) enterDemo(ctx context.Context, in *body[demoLink]) (*signedIn, error) {
	user, err := s.accounts.Authenticate(ctx, in.Body.Code)
	if err != nil {
		return nil, err
	}
	return s.signIn(ctx, user)
}
