package script

import (
	"encoding/json"
	"fmt"
)

// Trace is what happened in a world, in order. Frame 0 is before the first update.
type Trace struct {
	Events  []Event  `json:"events"`
	Actions []Action `json:"actions"`
	Errors  []Error  `json:"errors"`
}

// Event is a game event.
type Event struct {
	Frame int `json:"frame"`
	// Copy is the sender, or "" for an event from the game.
	Copy    string          `json:"copy,omitempty"`
	Name    string          `json:"name"`
	Payload json.RawMessage `json:"payload,omitempty"`
}

// Action is a request, by a script or a button, to run one of the game's actions.
type Action struct {
	Frame  int             `json:"frame"`
	Copy   string          `json:"copy"`
	Name   string          `json:"name"`
	Params json.RawMessage `json:"params,omitempty"`
	// Targets are the objects of the copy that a button names.
	Targets []string `json:"targets,omitempty"`
}

// ErrorKind is the way in which a script failed.
type ErrorKind string

// These stop the copy at fault.
const (
	Exception   ErrorKind = "exception"
	EndlessLoop ErrorKind = "endless-loop"
	EventStorm  ErrorKind = "event-storm"
	Recursion   ErrorKind = "recursion"
)

// These stop every copy of the component.
const (
	OutOfMemory ErrorKind = "out-of-memory"
	Hang        ErrorKind = "hang"
	Crash       ErrorKind = "crash"
)

func (k ErrorKind) stopsComponent() bool { return k == OutOfMemory || k == Hang || k == Crash }

// Error is what stopped a script, placed in the author's source.
type Error struct {
	Frame     int    `json:"frame"`
	Component string `json:"component"`
	// Copy is the one that was running, or "" if that is not known.
	Copy    string    `json:"copy,omitempty"`
	Kind    ErrorKind `json:"kind"`
	Message string    `json:"message"`
	File    string    `json:"file"`
	Line    int       `json:"line"`
	Column  int       `json:"column"`
}

func (e Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// CopyState is a copy as it is now.
type CopyState struct {
	ID        string `json:"id"`
	Component string `json:"component"`
	// Stopped says that an error has stopped the copy's script.
	Stopped bool `json:"stopped"`
	// Objects holds each object by id: its fields as in the manifest, with
	// defaults filled and without children. It is nil after a Hang or a Crash.
	Objects map[string]json.RawMessage `json:"objects"`
}
