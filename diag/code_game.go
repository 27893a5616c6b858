package diag

// The codes of games. Each has an example in docs/games.md.
const (
	BadPin        Code = "bad-pin"
	UnknownAction Code = "unknown-action"
)
