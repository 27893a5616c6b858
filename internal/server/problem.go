package server

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/refusal"
)

// statusClientGone is what logs call a request whose client left before the answer.
const statusClientGone = 499

// Problem is the body of every answer that is an error.
type Problem struct {
	Status      int       `json:"status"`
	Message     string    `json:"message"`
	Diagnostics diag.List `json:"diagnostics,omitempty" doc:"With the status 422, what is wrong and where."`
}

func (p *Problem) Error() string { return p.Message }

// GetStatus makes Problem a huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// useProblems gives the errors that huma finds itself the same shape as ours. It has only a global for that.
var useProblems = sync.OnceFunc(func() {
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		problem := &Problem{Status: status, Message: message}
		for _, cause := range causes {
			if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
				d := diag.Errorf(diag.BadValue, diag.InFile("request"), "%s", detail.Message)
				d.Path, problem.Message = detail.Location, "the request is not as the API describes it"
				problem.Diagnostics.Add(d)
			}
		}
		return problem
	}
})

func statusOf(reason refusal.Reason) int {
	return map[refusal.Reason]int{
		refusal.Invalid:     http.StatusBadRequest,
		refusal.NotSignedIn: http.StatusUnauthorized,
		refusal.Forbidden:   http.StatusForbidden,
		refusal.NotFound:    http.StatusNotFound,
		refusal.WrongMethod: http.StatusMethodNotAllowed,
		refusal.Conflict:    http.StatusConflict,
		refusal.TooOften:    http.StatusTooManyRequests,
	}[reason]
}

// problemOf words an error for the client. One that is the server's own fault goes to the log instead.
func problemOf(ctx context.Context, err error) *Problem {
	if failure, ok := errors.AsType[*diag.Failure](err); ok {
		return &Problem{http.StatusUnprocessableEntity, failure.Reason, failure.Found}
	}
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return &Problem{Status: statusOf(refused.Reason), Message: refused.Message}
	}
	if refused, ok := errors.AsType[*game.Refusal](err); ok {
		return &Problem{Status: http.StatusBadRequest, Message: refused.Reason}
	}
	if ctx.Err() != nil {
		return &Problem{Status: statusClientGone, Message: "the request was cancelled"}
	}
	visitOf(ctx).failure = err
	return &Problem{Status: http.StatusInternalServerError, Message: "the server failed, and its log says why: try again"}
}

func writeProblem(w http.ResponseWriter, r *http.Request, err error) {
	problem := problemOf(r.Context(), err)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(problem.Status)
	_ = json.NewEncoder(w).Encode(problem) // It fails only if the client has gone.
}
