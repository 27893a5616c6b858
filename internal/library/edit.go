package library

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/refusal"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// ProjectEdit is some operations on a project, which are saved together and undone together.
type ProjectEdit struct {
	Revision   int64       `json:"revision" doc:"The revision that the operations are for."`
	Operations []Operation `json:"operations" nullable:"false" minItems:"1" maxItems:"200"`
	ID         string      `json:"editId,omitempty" maxLength:"64" doc:"New for each edit, so that sending one again does not do it twice."`
	Brief      bool        `json:"brief,omitempty" doc:"Leaves game and data out of the answer."`
}

// Operation is a [game.Operation] as JSON. Each kind reads the fields that it has there.
type Operation struct {
	Op          string          `json:"op" enum:"place,override,update,detach,add,addScene,set,move,remove"`
	ID          string          `json:"id,omitempty"`
	ComponentID string          `json:"componentId,omitempty"`
	Version     int64           `json:"version,omitempty" minimum:"0" doc:"By default, the newest."`
	Into        game.Target     `json:"into,omitzero" required:"false"`
	X           float64         `json:"x,omitempty"`
	Y           float64         `json:"y,omitempty"`
	Key         string          `json:"key,omitempty"`
	Field       string          `json:"field,omitempty"`
	Value       json.RawMessage `json:"value,omitempty"`
	Object      json.RawMessage `json:"object,omitempty"`
}

// Outcome is what an edit does.
type Outcome struct {
	IDs         []string       `json:"ids" doc:"The objects that are made, changed or removed."`
	Dropped     []game.Dropped `json:"dropped" doc:"The values that an update cannot keep."`
	StopsScript bool           `json:"stopsScript" doc:"A detach leaves objects without the script that drove them."`
	Repeated    bool           `json:"repeated,omitempty" doc:"The edit had been saved already, and only the project is given."`
	Project     *Project       `json:"project,omitempty"`
}

func (l *Library) operationOf(ctx context.Context, team string, op Operation) (game.Operation, error) {
	switch op.Op {
	case "place":
		placed, err := l.findRelease(ctx, team, storable(op.ComponentID), op.Version)
		return game.Place{Release: placed, Into: op.Into, ID: op.ID, X: op.X, Y: op.Y}, err
	case "update":
		to, err := l.findRelease(ctx, team, storable(op.ComponentID), op.Version)
		return game.Update{To: to, ID: op.ID}, err
	case "override":
		return game.Override{ID: op.ID, Key: op.Key, Value: op.Value}, nil
	case "detach":
		return game.Detach{ID: op.ID}, nil
	case "add":
		return game.Add{Object: op.Object, Into: op.Into}, nil
	case "addScene":
		return game.AddScene{ID: op.ID}, nil
	case "set":
		return game.Set{ID: op.ID, Field: op.Field, Value: op.Value}, nil
	case "move":
		return game.Move{ID: op.ID, Into: op.Into}, nil
	case "remove":
		return game.Remove{ID: op.ID}, nil
	default:
		return nil, refusal.Invalid.Errorf("there is no operation %s", value.Quote(op.Op))
	}
}

// apply works out what an edit makes of a project.
func (l *Library) apply(ctx context.Context, p openProject, edit ProjectEdit) (step, Outcome, error) {
	next := step{checkedGame: p.checkedGame, editID: edit.ID, undoes: p.Revision + 1}
	outcome, listed := Outcome{IDs: []string{}, Dropped: []game.Dropped{}}, map[string]bool{}
	operations := make([]game.Operation, len(edit.Operations))
	for i, op := range edit.Operations {
		var err error
		if operations[i], err = l.operationOf(ctx, p.team, op); err != nil {
			return next, outcome, err
		}
	}
	for _, operation := range game.Group(operations...) {
		change, err := next.Apply(ctx, operation)
		if err != nil {
			return next, outcome, err
		}
		if detach, ok := operation.(game.Detach); ok {
			detached, _ := next.ReleaseOf(detach.ID)
			next.files = append(next.files, filesFrom(detached.Package, change.Files)...)
		}
		next.checkedGame = checkedGame{change.Game, change.Warnings}
		outcome.Dropped, outcome.StopsScript = append(outcome.Dropped, change.Dropped...), outcome.StopsScript || change.StopsScript
		for _, id := range change.IDs {
			if !listed[id] {
				listed[id], outcome.IDs = true, append(outcome.IDs, id)
			}
		}
	}
	next.summary = summarize(edit.Operations, outcome.IDs)
	return next, outcome, nil
}

// filesFrom returns the content of the files that a detach has taken from a package, under their new names.
func filesFrom(pkg *pack.Package, taken []pack.File) (files []File) {
	for _, file := range taken {
		source := pkg.Files[slices.IndexFunc(pkg.Files, func(f pack.File) bool { return f.Name() == file.Name() })]
		files = append(files, File{Name: file.Path, SHA256: hashOf(source)})
	}
	return files
}

// summarize gives "place goldCoin", "update 12 objects" and the like.
func summarize(operations []Operation, ids []string) string {
	verb := operations[0].Op
	switch {
	case slices.ContainsFunc(operations, func(op Operation) bool { return op.Op != verb }):
		verb = "edit"
	case verb == "addScene":
		verb = "add"
	case verb == "set" || verb == "override":
		verb = "change"
	}
	switch len(ids) {
	case 0:
		return verb + " the game"
	case 1:
		return verb + " " + ids[0]
	default:
		return fmt.Sprintf("%s %d objects", verb, len(ids))
	}
}

// Preview returns what an edit would do, and saves nothing.
func (l *Library) Preview(ctx context.Context, team, id string, edit ProjectEdit) (Outcome, error) {
	p, err := l.openAt(ctx, team, id, edit.Revision)
	if err != nil {
		return Outcome{}, err
	}
	_, outcome, err := l.apply(ctx, p, edit)
	return outcome, err
}

// Edit saves an edit as the project's next revision. It is refused if the project is at another revision than the edit is for.
func (l *Library) Edit(ctx context.Context, user account.User, id string, edit ProjectEdit) (Outcome, error) {
	p, outcome, err := l.edit(ctx, user, id, edit)
	if refusal.Conflict.Is(err) && edit.ID != "" {
		if now, failed := l.openAt(ctx, user.TeamID, id, edit.Revision+1); failed == nil && now.editID == storable(edit.ID) {
			p, outcome, err = now, Outcome{IDs: []string{}, Dropped: []game.Dropped{}, Repeated: true}, nil
		}
	}
	if err != nil {
		return Outcome{}, err
	}
	view, err := l.view(ctx, p, edit.Brief)
	outcome.Project = &view
	return outcome, err
}

func (l *Library) edit(ctx context.Context, user account.User, id string, edit ProjectEdit) (openProject, Outcome, error) {
	p, err := l.openAt(ctx, user.TeamID, id, edit.Revision)
	if err != nil {
		return p, Outcome{}, err
	}
	next, outcome, err := l.apply(ctx, p, edit)
	if err == nil && !bytes.Equal(next.Text(), p.Text()) {
		p, err = l.save(ctx, user, p, next)
	}
	return p, outcome, err
}
