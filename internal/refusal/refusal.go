// Package refusal owns the error for a request that is understood and turned
// down. Its message is written for the person who asked, unlike that of any other error in the server.
package refusal

import (
	"errors"
	"fmt"
)

// Reason is the kind of a refusal.
type Reason int

// The reasons. What belongs to another team is NotFound, so that its existence is not told.
const (
	Invalid Reason = iota + 1
	NotSignedIn
	Forbidden
	NotFound
	WrongMethod
	Conflict
	TooOften
)

// Error is a refusal.
type Error struct {
	Reason  Reason
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf returns a refusal for this reason.
func (r Reason) Errorf(format string, args ...any) error {
	return &Error{r, fmt.Sprintf(format, args...)}
}

// Is reports whether an error is a refusal for this reason.
func (r Reason) Is(err error) bool {
	refused, ok := errors.AsType[*Error](err)
	return ok && refused.Reason == r
}
