package server

import (
	"context"
	"net/http"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tenon/tenon/internal/refusal"
)

// nothing is the input of an operation that takes none, and the output of one that answers 204.
type nothing = struct{}

// body is an input or an output that is only JSON.
type body[T any] struct{ Body T }

func answer[T any](result T, err error) (*body[T], error) { return &body[T]{result}, err }

type option func(*huma.Operation)

// public opens a route to those who are not signed in. No other is.
func public(op *huma.Operation) { op.Security = []map[string][]string{{}} }

func operation(pattern, summary string, options []option) huma.Operation {
	method, path, _ := strings.Cut(pattern, " ")
	op := huma.Operation{Method: method, Path: path, Summary: summary, OperationID: huma.GenerateOperationID(method, path, nothing{})}
	for _, apply := range options {
		apply(&op)
	}
	return op
}

// route adds an operation, whose input and output types validate and document it.
func route[In, Out any](s *Server, pattern, summary string, handle func(context.Context, *In) (*Out, error), options ...option) {
	huma.Register(s.api, operation(pattern, summary, options), func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, problemOf(ctx, err)
		}
		return out, nil
	})
}

// rawRoute adds an operation that streams, or that does not speak JSON. handle returns an error only before it has written.
func (s *Server) rawRoute(pattern, summary string, handle func(http.ResponseWriter, *http.Request) error, options ...option) {
	op := operation(pattern, summary, options)
	op.Responses = map[string]*huma.Response{"200": {Description: "OK"}}
	for _, name := range regexp.MustCompile(`\{(\w+)\}`).FindAllStringSubmatch(op.Path, -1) {
		op.Parameters = append(op.Parameters, &huma.Param{Name: name[1], In: "path", Required: true, Schema: &huma.Schema{Type: huma.TypeString}})
	}
	s.api.OpenAPI().AddOperation(&op)
	s.api.Adapter().Handle(&op, s.api.Middlewares().Handler(func(ctx huma.Context) {
		r, w := humago.Unwrap(ctx)
		if err := handle(w, r); err != nil {
			writeProblem(w, r, err)
		}
	}))
}

// authenticate runs before any of a request's body is read.
func (s *Server) authenticate(ctx huma.Context, next func(huma.Context)) {
	var err error
	switch v, isPublic := visitOf(ctx.Context()), ctx.Operation().Security != nil; {
	case isPublic:
	case v.secret == "":
		err = refusal.NotSignedIn.Errorf("sign in, or send an API token as Authorization: Bearer TOKEN")
	default:
		v.user, err = s.accounts.Authenticate(ctx.Context(), v.secret)
	}
	if err != nil {
		r, w := humago.Unwrap(ctx)
		w.Header().Set("WWW-Authenticate", "Bearer")
		writeProblem(w, r, err)
		return
	}
	next(ctx)
}
