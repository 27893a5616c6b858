package server

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/refusal"
)

const projectRoute = "/api/projects/{projectId}"

type projectPath struct {
	ID string `path:"projectId"`
}

// projectInput is a request to one project that has a body.
type projectInput[T any] struct {
	ID   string `path:"projectId"`
	Body T
}

type revisionQuery struct {
	ID string `path:"projectId"`
	Paging
}

type newProject struct {
	Name string          `json:"name,omitempty" doc:"The name of an empty game."`
	Game json.RawMessage `json:"game,omitempty" doc:"In place of name, a game's file: the object, or its text as a string."`
}

type atRevision struct {
	Revision int64 `json:"revision" doc:"The revision that you last saw."`
}

type restoration struct {
	Revision int64 `json:"revision" doc:"The revision that you last saw."`
	To       int64 `json:"to" minimum:"1"`
}

// takesAGame raises the limits of a request that can be as large as a game.
func takesAGame(op *huma.Operation) {
	op.MaxBodyBytes, op.BodyReadTimeout = 2*library.MaxGameSize, maxDeclarationTime
}

func (s *Server) addProjects() {
	// A field of these may be left out, so a misspelt one would do something else: a set without its value resets.
	for _, t := range []reflect.Type{reflect.TypeFor[newProject](), reflect.TypeFor[library.Operation](), reflect.TypeFor[game.Target](), reflect.TypeFor[library.BuildRequest]()} {
		s.api.OpenAPI().Components.Schemas.Schema(t, false, "").AdditionalProperties = false
	}
	route(s, "GET /api/projects", "List projects by name", func(ctx context.Context, in *Paging) (*body[library.ProjectPage], error) {
		return answer(s.library.Projects(ctx, teamOf(ctx), in.Cursor, in.Limit))
	})
	route(s, "POST /api/projects", "Make a project", s.createProject, takesAGame)
	route(s, "GET "+projectRoute, "Get a project with its game", func(ctx context.Context, in *projectPath) (*body[library.Project], error) {
		return answer(s.library.Project(ctx, teamOf(ctx), in.ID))
	})
	route(s, "DELETE "+projectRoute, "Delete a project with its builds", func(ctx context.Context, in *projectPath) (*nothing, error) {
		return nil, s.library.DeleteProject(ctx, teamOf(ctx), in.ID)
	})
	route(s, "GET "+projectRoute+"/components", "List the versions that a game pins, and the newest of each", func(ctx context.Context, in *projectPath) (*body[library.Pins], error) {
		return answer(s.library.ProjectPins(ctx, teamOf(ctx), in.ID))
	})
	route(s, "POST "+projectRoute+"/edits", "Save some operations as one revision", func(ctx context.Context, in *projectInput[library.ProjectEdit]) (*body[library.Outcome], error) {
		return answer(s.library.Edit(ctx, userOf(ctx), in.ID, in.Body))
	}, takesAGame)
	route(s, "POST "+projectRoute+"/preview", "Get what some operations would do", func(ctx context.Context, in *projectInput[library.ProjectEdit]) (*body[library.Outcome], error) {
		return answer(s.library.Preview(ctx, teamOf(ctx), in.ID, in.Body))
	}, takesAGame)
	route(s, "POST "+projectRoute+"/undo", "Undo the latest change", func(ctx context.Context, in *projectInput[atRevision]) (*body[library.Project], error) {
		return answer(s.library.Undo(ctx, userOf(ctx), in.ID, in.Body.Revision))
	})
	route(s, "POST "+projectRoute+"/redo", "Redo what was last undone", func(ctx context.Context, in *projectInput[atRevision]) (*body[library.Project], error) {
		return answer(s.library.Redo(ctx, userOf(ctx), in.ID, in.Body.Revision))
	})
	route(s, "GET "+projectRoute+"/revisions", "List a project's revisions", func(ctx context.Context, in *revisionQuery) (*body[library.RevisionPage], error) {
		return answer(s.library.Revisions(ctx, teamOf(ctx), in.ID, in.Cursor, in.Limit))
	})
	route(s, "POST "+projectRoute+"/restore", "Make the game as it was at a revision", func(ctx context.Context, in *projectInput[restoration]) (*body[library.Project], error) {
		return answer(s.library.Restore(ctx, userOf(ctx), in.ID, in.Body.Revision, in.Body.To))
	})
}

func (s *Server) createProject(ctx context.Context, in *body[newProject]) (*body[library.Project], error) {
	text, spelt := []byte(in.Body.Game), ""
	switch {
	case (strings.TrimSpace(in.Body.Name) == "") == (text == nil):
		return nil, refusal.Invalid.Errorf("give a project either a name or a game")
	case text == nil:
		text = game.Blank(in.Body.Name)
	case json.Unmarshal(text, &spelt) == nil:
		text = []byte(spelt)
	}
	return answer(s.library.CreateProject(ctx, userOf(ctx), text, nil))
}
