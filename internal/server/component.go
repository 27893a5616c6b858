package server

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/tenon/tenon/internal/library"
)

// Paging is the query of a list. huma reads only the embedded structs that are exported.
type Paging struct {
	Cursor string `query:"cursor" doc:"The nextCursor of the page before."`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"200"`
}

type componentQuery struct {
	Search string `query:"search" maxLength:"256" doc:"Part of a name, in any letter case."`
	Name   string `query:"name" doc:"Exactly one name."`
	Paging
}

type componentPath struct {
	ID string `path:"componentId"`
}

type versionQuery struct {
	ID string `path:"componentId"`
	Paging
}

type versionPath struct {
	ID     string `path:"componentId"`
	Number int64  `path:"version"`
}

func (s *Server) addComponents() {
	const component, version = "/api/components/{componentId}", "/api/components/{componentId}/versions/{version}"
	route(s, "GET /api/components", "List components by name, each at its newest version",
		func(ctx context.Context, in *componentQuery) (*body[library.ComponentPage], error) {
			return answer(s.library.Components(ctx, teamOf(ctx), library.Query{Search: in.Search, Name: in.Name, Cursor: in.Cursor, Limit: in.Limit}))
		})
	route(s, "GET "+component, "Get a component's newest version", func(ctx context.Context, in *componentPath) (*body[library.Version], error) {
		return answer(s.library.Component(ctx, teamOf(ctx), in.ID))
	})
	route(s, "DELETE "+component, "Delete a component with all its versions", func(ctx context.Context, in *componentPath) (*nothing, error) {
		return nil, s.library.Delete(ctx, teamOf(ctx), in.ID)
	})
	route(s, "GET "+component+"/versions", "List a component's versions", func(ctx context.Context, in *versionQuery) (*body[library.VersionPage], error) {
		return answer(s.library.Versions(ctx, teamOf(ctx), in.ID, in.Cursor, in.Limit))
	})
	route(s, "GET "+version, "Get a version", func(ctx context.Context, in *versionPath) (*body[library.Version], error) {
		return answer(s.library.Version(ctx, teamOf(ctx), in.ID, in.Number))
	})
	route(s, "GET "+version+"/script", "Get a version's script, as written and as compiled", func(ctx context.Context, in *versionPath) (*body[library.Script], error) {
		return answer(s.library.Script(ctx, teamOf(ctx), in.ID, in.Number))
	})
	route(s, "GET "+version+"/changes", "Say what a version changed from the one before", func(ctx context.Context, in *versionPath) (*body[library.History], error) {
		return answer(s.library.History(ctx, teamOf(ctx), in.ID, in.Number))
	})
	route(s, "GET "+version+"/data", "Get a game that is one copy of a version, as a renderer takes it", func(ctx context.Context, in *versionPath) (*body[json.RawMessage], error) {
		return answer(s.library.Showcase(ctx, teamOf(ctx), in.ID, in.Number))
	})
	route(s, "GET "+component+"/projects", "List the projects that keep a component from being deleted", func(ctx context.Context, in *componentPath) (*body[library.Uses], error) {
		return answer(s.library.Uses(ctx, teamOf(ctx), in.ID))
	})
	s.rawRoute("GET "+version+"/files/{fileName}", "Download a file", s.downloadFile)
	s.rawRoute("GET "+library.ContentPath+"{sha256}/{fileName}", "Download a file by its content, as browsers read it", s.downloadContent)
	route(s, "GET /api/storage", "Get the storage used, and the quota", func(ctx context.Context, _ *nothing) (*body[library.Storage], error) {
		return answer(s.library.Storage(ctx, teamOf(ctx)))
	})
}

func (s *Server) downloadFile(w http.ResponseWriter, r *http.Request) error {
	file, content, err := s.library.OpenFile(r.Context(), teamOf(r.Context()), r.PathValue("componentId"), number(r.PathValue("version")), r.PathValue("fileName"))
	if err != nil {
		return err
	}
	defer content.Close()
	describeFile(w.Header(), file)
	sendContent(w, r, content)
	return nil
}

func (s *Server) downloadContent(w http.ResponseWriter, r *http.Request) error {
	file, content, err := s.library.Content(r.Context(), teamOf(r.Context()), r.PathValue("sha256"), r.PathValue("fileName"))
	if err != nil {
		return err
	}
	describeFile(w.Header(), file)
	if err := content.CopyTo(w); err != nil {
		if r.Context().Err() == nil {
			s.options.Log.Error("download failed", "path", r.URL.Path, "error", err)
		}
		panic(http.ErrAbortHandler) // Or else a browser would keep part of the file for good.
	}
	return nil
}

// sendContent answers a plain request for a small file from memory, where http.ServeContent would copy it in pieces.
func sendContent(w http.ResponseWriter, r *http.Request, content io.ReadSeeker) {
	small, ok := content.(library.InMemory)
	if !ok || slices.ContainsFunc([]string{"Range", "If-Match", "If-None-Match"}, func(name string) bool { return r.Header[name] != nil }) {
		http.ServeContent(w, r, "", time.Time{}, content)
		return
	}
	w.Header().Set("Accept-Ranges", "bytes")
	w.Header().Set("Content-Length", strconv.Itoa(small.Len()))
	_, _ = small.WriteTo(w) // It fails only if the client has gone.
}

func describeFile(header http.Header, file library.File) {
	header.Set("Content-Type", file.MediaType())
	header.Set("ETag", `"`+file.SHA256+`"`)
	header.Set("Cache-Control", "private, max-age=31536000, immutable")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Vary", "Authorization, Cookie")
}
