package server

import (
	"context"

	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/refusal"
)

type buildPath struct {
	Project string `path:"projectId"`
	ID      string `path:"buildId"`
}

type publication struct {
	BuildID string `json:"buildId"`
}

func (s *Server) addBuilds() {
	route(s, "POST "+projectRoute+"/builds", "Build the latest revision", s.makeBuild)
	route(s, "GET "+projectRoute+"/builds", "List a project's builds", func(ctx context.Context, in *projectPath) (*body[library.Builds], error) {
		return s.buildsAfter(ctx, in.ID, nil)
	})
	route(s, "DELETE "+projectRoute+"/builds/{buildId}", "Delete a build", func(ctx context.Context, in *buildPath) (*nothing, error) {
		return nil, s.library.DeleteBuild(ctx, teamOf(ctx), in.Project, in.ID)
	})
	route(s, "PUT "+projectRoute+"/live", "Publish a build", func(ctx context.Context, in *projectInput[publication]) (*body[library.Builds], error) {
		return s.buildsAfter(ctx, in.ID, s.library.Publish(ctx, teamOf(ctx), in.ID, in.Body.BuildID))
	})
	route(s, "DELETE "+projectRoute+"/live", "Unpublish", func(ctx context.Context, in *projectPath) (*body[library.Builds], error) {
		return s.buildsAfter(ctx, in.ID, s.library.Unpublish(ctx, teamOf(ctx), in.ID))
	})
	route(s, "POST "+projectRoute+"/rollback", "Go back to the build that was published before", func(ctx context.Context, in *projectPath) (*body[library.Builds], error) {
		return s.buildsAfter(ctx, in.ID, s.library.RollBack(ctx, teamOf(ctx), in.ID))
	})
	route(s, "GET "+projectRoute+"/errors", "List the script errors that players have met", func(ctx context.Context, in *projectPath) (*body[library.ScriptErrors], error) {
		return answer(s.library.ScriptErrors(ctx, teamOf(ctx), in.ID))
	})
	route(s, "DELETE "+projectRoute+"/errors", "Clear the script errors", func(ctx context.Context, in *projectPath) (*nothing, error) {
		return nil, s.library.ClearScriptErrors(ctx, teamOf(ctx), in.ID)
	})
}

func (s *Server) makeBuild(ctx context.Context, in *projectInput[library.BuildRequest]) (*body[library.Build], error) {
	if s.options.Player == nil {
		return nil, refusal.Forbidden.Errorf("this server makes no builds")
	}
	build, err := s.library.MakeBuild(ctx, userOf(ctx), in.ID, in.Body, s.options.Player)
	build.URL = gameURL(ctx, library.Link{ID: build.ID})
	return answer(build, err)
}

// buildsAfter answers a change to a project's builds with the list of them, unless it has failed.
func (s *Server) buildsAfter(ctx context.Context, project string, failed error) (*body[library.Builds], error) {
	if failed != nil {
		return nil, failed
	}
	list, err := s.library.Builds(ctx, teamOf(ctx), project)
	for i, build := range list.Builds {
		if list.Builds[i].URL = gameURL(ctx, library.Link{ID: build.ID}); build.Live {
			list.LiveURL = gameURL(ctx, library.Link{ID: project, Live: true})
		}
	}
	return answer(list, err)
}
