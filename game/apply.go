package game

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// Operation is one change to a game: [Place], [Override], [Update], [Detach], [Add], [AddScene], [Set], [Move] or [Remove].
type Operation interface{ apply(*draft) error }

// Change is the outcome of an operation.
type Change struct {
	// Game is the game afterwards, and Warnings are the findings of its check.
	Game     *Game
	Warnings diag.List
	// Undo leads from Game back to the game before, byte for byte.
	Undo Patch
	// IDs are the objects that were made, changed or removed.
	IDs []string
	// Releases and Files must be kept in the Store along with Game. A file's Path is its path there.
	Releases []Release
	Files    []pack.File
	// Dropped lists the values that an Update could not keep.
	Dropped []Dropped
	// StopsScript says that a Detach leaves objects that a script drove without it.
	StopsScript bool
}

// Refusal is the error for an operation that makes no sense for the game.
// One that would leave the game with errors gives a [*diag.Failure] instead.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return r.Reason }

func refuse(format string, args ...any) error { return &Refusal{fmt.Sprintf(format, args...)} }

// Apply returns what an operation makes of the game, which itself stays as it is.
// Only the bytes that the operation is about differ between the two.
func (g *Game) Apply(ctx context.Context, operation Operation) (*Change, error) {
	d := &draft{before: g, root: g.root}
	if err := operation.apply(d); err != nil {
		return nil, err
	}
	if err := d.dropUnusedPins(); err != nil {
		return nil, err
	}
	next := g.successor()
	for _, release := range d.Releases {
		next.packages[release.Hash] = release.Package
	}
	for _, file := range d.Files {
		next.files[file.Path] = file
	}
	return d.finish(ctx, g, next, d.root)
}

func (c Change) finish(ctx context.Context, before, next *Game, root value.Value) (_ *Change, err error) {
	if c.Game, c.Warnings, err = next.check(ctx, root, nil); err != nil {
		return nil, err
	}
	if c.Game == nil {
		faults := slices.DeleteFunc(c.Warnings, func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
		return nil, &diag.Failure{Reason: "this would leave the game with errors, so nothing was changed", Found: faults}
	}
	c.Undo = Difference(c.Game.Text(), before.Text())
	return &c, nil
}

// Patch turns one text of a game into another. It can be stored as JSON.
type Patch struct {
	// Base is the SHA-256 of the text that it is for.
	Base []byte `json:"base"`
	// Text takes the place of the bytes from Start up to End.
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  []byte `json:"text"`
}

// ErrStale is the error for a Patch that was made for another text.
var ErrStale = errors.New("the game has changed since then")

// Difference returns the patch that turns one text into another, as for several changes that are undone together.
func Difference(from, to []byte) Patch {
	start, tail, shorter := 0, 0, min(len(from), len(to))
	for start < shorter && from[start] == to[start] {
		start++
	}
	for start+tail < shorter && from[len(from)-1-tail] == to[len(to)-1-tail] {
		tail++
	}
	base := sha256.Sum256(from)
	return Patch{base[:], start, len(from) - tail, bytes.Clone(to[start : len(to)-tail])}
}

// Apply returns what the patch makes of a text, which it does not check.
func (p Patch) Apply(text []byte) ([]byte, error) {
	if base := sha256.Sum256(text); !bytes.Equal(base[:], p.Base) || p.Start < 0 || p.Start > p.End || p.End > len(text) {
		return nil, ErrStale
	}
	return slices.Concat(text[:p.Start], p.Text, text[p.End:]), nil
}

// Revert applies the Undo of a Change to its Game. The Undo of the result redoes the change.
func (g *Game) Revert(ctx context.Context, patch Patch) (*Change, error) {
	text, err := patch.Apply(g.Text())
	if err != nil {
		return nil, err
	}
	root, err := reparse(g.root, text)
	if err != nil {
		return nil, err
	}
	return Change{}.finish(ctx, g, g.successor(), root)
}

// reparse reads another text of the file that has the root.
func reparse(root value.Value, text []byte) (value.Value, error) {
	next, found, ok := new(syntax.Reader).Parse(&diag.Source{Name: root.Doc().Source().Name, Text: text}, syntax.JSON)
	if !ok || found.HasErrors() {
		return next, &diag.Failure{Reason: "the game could not be read after this, so nothing was changed", Found: found}
	}
	return next, nil
}
