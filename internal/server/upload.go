package server

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/library"
)

// The limits of the request that begins an upload, which holds component.json and the script.
const (
	maxDeclarationSize = 16 << 20
	maxDeclarationTime = 2 * time.Minute
)

// Upload is the answer to the start of an upload.
type Upload struct {
	VersionID string       `json:"versionId"`
	Files     []UploadFile `json:"files" doc:"In the order in which they were declared."`
}

// UploadFile says where to PUT a file.
type UploadFile struct {
	Name string `json:"fileName"`
	URL  string `json:"uploadUrl"`
}

// Finalized is the answer to the end of an upload.
type Finalized struct {
	Name        string    `json:"name"`
	Version     int64     `json:"version"`
	Warnings    diag.List `json:"warnings"`
	ComponentID string    `json:"componentId"`
}

type uploadPath struct {
	ID string `path:"versionId"`
}

// takesADeclaration raises the limits of a request that can be as large as the one that begins an upload.
func takesADeclaration(op *huma.Operation) {
	op.MaxBodyBytes, op.BodyReadTimeout = maxDeclarationSize, maxDeclarationTime
}

func (s *Server) addUploads() {
	route(s, "POST /api/components/uploads", "Begin an upload", s.beginUpload, takesADeclaration)
	s.rawRoute("PUT /api/components/uploads/{versionId}/files/{position}", "Send a file to its uploadUrl, which is signed", s.receiveFile, public)
	route(s, "POST /api/components/uploads/{versionId}/finalize", "Check an upload, and make it a version",
		func(ctx context.Context, in *uploadPath) (*body[Finalized], error) {
			version, err := s.library.Finalize(ctx, userOf(ctx), in.ID)
			return answer(Finalized{version.Name, version.Number, version.Warnings, version.ComponentID}, err)
		})
	route(s, "DELETE /api/components/uploads/{versionId}", "Cancel an upload", func(ctx context.Context, in *uploadPath) (*nothing, error) {
		return nil, s.library.Cancel(ctx, teamOf(ctx), in.ID)
	})
}

func (s *Server) beginUpload(ctx context.Context, in *body[library.Declaration]) (*body[Upload], error) {
	id, slots, err := s.library.Begin(ctx, teamOf(ctx), in.Body)
	upload := Upload{id, make([]UploadFile, len(slots))}
	for i, slot := range slots {
		upload.Files[i] = UploadFile{in.Body.Files[i].Name, fmt.Sprintf("%s/api/components/uploads/%s/files/%d?size=%d&expires=%d&signature=%s",
			visitOf(ctx).origin, id, slot.Position, slot.Size, slot.Expires, slot.Signature)}
	}
	return answer(upload, err)
}

func (s *Server) receiveFile(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	slot := library.Slot{
		UploadID: r.PathValue("versionId"), Position: int(number(r.PathValue("position"))),
		Size: number(query.Get("size")), Expires: number(query.Get("expires")), Signature: query.Get("signature"),
	}
	if err := http.NewResponseController(w).SetReadDeadline(time.Now().Add(library.UploadLifetime)); err != nil {
		return err
	}
	return s.library.Receive(r.Context(), slot, r.Body)
}

// number returns -1, which names nothing, for text that is not one.
func number(text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return -1
	}
	return n
}
