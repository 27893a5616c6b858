package script

import "encoding/json"

// These types are the Go side of web/sandbox/protocol.ts.

type command struct {
	Do        string         `json:"do"`
	Component *componentData `json:"component,omitzero"`
	Seed      string         `json:"seed,omitzero"`
	Copies    []newCopy      `json:"copies,omitzero"`
	DtMs      *float64       `json:"dtMs,omitzero"`
	Events    []gameEvent    `json:"events,omitzero"`
	Copy      string         `json:"copy,omitzero"`
	Object    string         `json:"object,omitzero"`
	IDs       []string       `json:"ids,omitzero"`
}

type componentData struct {
	Objects   []json.RawMessage        `json:"objects"`
	Textures  []string                 `json:"textures"`
	Skeletons map[string]skeletonNames `json:"skeletons"`
	Exposed   []string                 `json:"exposed"`
}

type skeletonNames struct {
	Animations []string `json:"animations,omitzero"`
	Skins      []string `json:"skins,omitzero"`
}

type newCopy struct {
	ID        string          `json:"id"`
	Overrides json.RawMessage `json:"overrides,omitzero"`
}

type gameEvent struct {
	Copy    string   `json:"copy,omitzero"`
	Name    string   `json:"name"`
	Payload string   `json:"payload,omitzero"`
	Causes  []string `json:"causes,omitzero"`
}

type fault struct {
	Copy      string     `json:"copy"`
	Kind      ErrorKind  `json:"kind"`
	Message   string     `json:"message"`
	Positions []position `json:"positions"`
}

type position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

type reply struct {
	Events  []gameEvent `json:"events,omitzero"`
	Actions []struct {
		Copy    string   `json:"copy"`
		Name    string   `json:"name"`
		Params  string   `json:"params"`
		Targets []string `json:"targets"`
	} `json:"actions,omitzero"`
	Faults  []fault `json:"faults,omitzero"`
	Changed []struct {
		Copy    string                     `json:"copy"`
		Objects map[string]json.RawMessage `json:"objects"`
	} `json:"changed,omitzero"`
}

// program is the first thing that a worker is sent.
type program struct {
	Runtime string `json:"runtime"`
	Script  string `json:"script"`
}
