package library

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
)

// KeptRevisions is how many of its latest revisions a project keeps.
const KeptRevisions = 500

// Revision is one saved change to a project.
type Revision struct {
	Number    int64     `json:"revision"`
	Summary   string    `json:"summary" example:"place goldCoin"`
	CreatedBy string    `json:"createdBy"`
	CreatedAt time.Time `json:"createdAt"`
}

// RevisionPage is part of a project's history, newest first.
type RevisionPage struct {
	Revisions []Revision `json:"revisions"`
	Next      string     `json:"nextCursor,omitempty" doc:"The cursor of the next page, if there is one."`
}

// keeps reports whether the project still has a revision, and the one that its patch leads back to.
func (p ProjectSummary) keeps(number int64) bool {
	return number > 1 && number-1 > p.Revision-KeptRevisions
}

// isAt refuses a request that was made for another revision.
func (p ProjectSummary) isAt(revision int64) error {
	if p.Revision == revision {
		return nil
	}
	return refusal.Conflict.Errorf("this is for revision %d, but %s has saved revision %d of the project: load that, and try again", revision, p.UpdatedBy, p.Revision)
}

func (l *Library) openAt(ctx context.Context, team, id string, revision int64) (openProject, error) {
	p, err := l.openProject(ctx, team, id)
	return p, cmp.Or(err, p.isAt(revision))
}

// step is a project's next revision.
type step struct {
	checkedGame
	summary, editID string
	undoes, redoes  int64
	// files are the assets that the project gains.
	files []File

	// prepare fills these.
	patch    []byte
	versions []string
	growth   int
}

// prepare does the work of a save that needs no transaction.
func (l *Library) prepare(ctx context.Context, team string, before []byte, next *step) (err error) {
	if len(next.Text()) > MaxGameSize {
		return refusal.Invalid.Errorf("a project's game can have at most %s", Bytes(MaxGameSize))
	}
	for _, pin := range next.Pins() {
		summary, _, err := l.findPinned(ctx, team, pin)
		if _, gone := errors.AsType[*game.Unavailable](err); gone {
			return errMeanwhile
		} else if err != nil {
			return err
		}
		next.versions = append(next.versions, summary.VersionID)
	}
	next.growth = len(next.Text()) - len(before)
	next.patch, err = json.Marshal(game.Difference(next.Text(), before))
	return err
}

// save makes a step the next revision, unless another has become that, and returns the project afterwards.
func (l *Library) save(ctx context.Context, user account.User, p openProject, next step) (openProject, error) {
	if err := l.prepare(ctx, p.team, p.Text(), &next); err != nil {
		return p, err
	}
	key, saved := revisionKey{p.ID, p.Revision + 1}, openProject{checkedGame: next.checkedGame, team: p.team}
	err := l.change(ctx, p.team, func(tx database.Tx) error {
		current, err := findProject(ctx, tx, p.team, p.ID)
		if err := cmp.Or(err, current.isAt(p.Revision)); err != nil {
			return err
		}
		if err := l.writeRevision(ctx, tx, user, key, next); err != nil {
			return err
		}
		saved.ProjectSummary, err = findProject(ctx, tx, p.team, p.ID)
		return err
	})
	if err == nil {
		l.games.Remove(revisionKey{p.ID, p.Revision})
		l.remember(key, next.checkedGame)
	}
	return saved, err
}

func (l *Library) writeRevision(ctx context.Context, tx database.Tx, user account.User, key revisionKey, next step) error {
	if err := pinVersions(ctx, tx, key.project, next.versions); err != nil {
		return err
	}
	if err := holdExisting(ctx, tx, user.TeamID, key.project, next.files); err != nil {
		return err
	}
	forgotten, err := database.One(ctx, tx, database.Scalar[int], nil,
		`DELETE FROM revisions WHERE project_id = $1 AND number = $2 RETURNING size_bytes`, key.project, key.revision-KeptRevisions)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `INSERT INTO revisions (project_id, number, summary, edit_id, undoes, redoes, created_by, created_at, size_bytes, patch)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`, key.project, key.revision, storable(next.summary), storable(next.editID), next.undoes, next.redoes,
		user.Name, l.now().UnixMilli(), len(next.patch), string(next.patch)); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `INSERT INTO project_games (project_id, game) VALUES ($1, $2) ON CONFLICT (project_id) DO UPDATE SET game = excluded.game`,
		key.project, string(next.Text())); err != nil {
		return err
	}
	name, grown := storable(next.Root().Get("name").Text()), int64(next.growth+len(next.patch)-forgotten)
	if _, err := tx.Exec(ctx, `UPDATE projects SET name = $2, folded_name = $3, revision = $4, size_bytes = size_bytes + $5 WHERE id = $1`,
		key.project, name, fold(name), key.revision, grown); err != nil {
		return err
	}
	// A team that is out of room must still be able to remove copies, so as to delete their component.
	if err := addUsage(ctx, tx, user.TeamID, grown); err != nil || next.growth <= 0 {
		return err
	}
	return l.checkQuota(ctx, tx, user.TeamID)
}

// pinVersions is the other half of refuseIfUsed: a save that comes after a delete finds the version gone.
func pinVersions(ctx context.Context, tx database.Tx, project string, versions []string) error {
	if _, err := tx.Exec(ctx, `DELETE FROM project_pins WHERE project_id = $1`, project); err != nil {
		return err
	}
	for _, version := range versions {
		if exists, err := tx.Exec(ctx, `INSERT INTO project_pins (project_id, version_id) SELECT $1, id FROM versions WHERE id = $2`, project, version); !exists {
			return cmp.Or(err, errMeanwhile)
		}
	}
	return nil
}

// storedStep is what undoing a revision needs.
type storedStep struct {
	summary        string
	patch          []byte
	undoes, redoes int64
}

// findStep returns a revision's summary and patch, with what could be undone and redone before it.
func (l *Library) findStep(ctx context.Context, project string, number int64) (storedStep, error) {
	return database.One(ctx, l.db, func(s *storedStep) []any { return []any{&s.summary, &s.patch, &s.undoes, &s.redoes} }, errMeanwhile,
		`SELECT r.summary, r.patch, b.undoes, b.redoes FROM revisions r JOIN revisions b ON b.project_id = r.project_id AND b.number = r.number - 1
		WHERE r.project_id = $1 AND r.number = $2`, project, number)
}

func (s storedStep) revert(text []byte) ([]byte, error) {
	var patch game.Patch
	if err := json.Unmarshal(s.patch, &patch); err != nil {
		return nil, err
	}
	return patch.Apply(text)
}

// Undo takes back the latest change that has not been undone, as the next revision.
func (l *Library) Undo(ctx context.Context, user account.User, id string, revision int64) (Project, error) {
	return l.travel(ctx, user, id, revision, "undo", func(p ProjectSummary) int64 { return p.undoes },
		func(undone storedStep) step { return step{undoes: undone.undoes, redoes: revision + 1} })
}

// Redo takes back the latest undo, unless there has been another change since.
func (l *Library) Redo(ctx context.Context, user account.User, id string, revision int64) (Project, error) {
	return l.travel(ctx, user, id, revision, "redo", func(p ProjectSummary) int64 { return p.redoes },
		func(undo storedStep) step { return step{undoes: revision + 1, redoes: undo.redoes} })
}

// travel applies the patch of the revision that pick names. Each revision points to the tops of both stacks, and link gives the next one's.
func (l *Library) travel(ctx context.Context, user account.User, id string, revision int64, verb string,
	pick func(ProjectSummary) int64, link func(storedStep) step,
) (Project, error) {
	p, err := l.openAt(ctx, user.TeamID, id, revision)
	if err != nil {
		return Project{}, err
	}
	number := pick(p.ProjectSummary)
	if !p.keeps(number) {
		return Project{}, refusal.Invalid.Errorf("there is nothing to %s", verb)
	}
	reverted, err := l.findStep(ctx, id, number)
	if err != nil {
		return Project{}, err
	}
	text, err := reverted.revert(p.Text())
	if err != nil {
		return Project{}, err
	}
	next := link(reverted)
	next.summary = verb + " " + strings.TrimPrefix(strings.TrimPrefix(reverted.summary, "undo "), "redo ")
	return l.saveText(ctx, user, p, text, next)
}

// Restore makes the game as it was at an earlier revision, as a change that can be undone.
func (l *Library) Restore(ctx context.Context, user account.User, id string, revision, to int64) (Project, error) {
	p, err := l.openAt(ctx, user.TeamID, id, revision)
	if err != nil {
		return Project{}, err
	} else if to > revision || !p.keeps(to+1) {
		return Project{}, refusal.NotFound.Errorf("the project has no revision %d: it keeps the latest %d", to, KeptRevisions)
	}
	text := p.Text()
	for number := revision; number > to; number-- {
		reverted, err := l.findStep(ctx, id, number)
		if err == nil {
			text, err = reverted.revert(text)
		}
		if err != nil {
			return Project{}, err
		}
	}
	if bytes.Equal(text, p.Text()) {
		return l.view(ctx, p, false)
	}
	return l.saveText(ctx, user, p, text, step{summary: fmt.Sprint("restore revision ", to), undoes: revision + 1})
}

// saveText checks an earlier text anew, since a component that it pins may have been deleted.
func (l *Library) saveText(ctx context.Context, user account.User, p openProject, text []byte, next step) (_ Project, err error) {
	reason := "cannot " + next.summary + ": it needs something that the library no longer has"
	if next.checkedGame, err = l.checkGame(ctx, gameStore{l, p.team, p.ID}, text, reason); err != nil {
		return Project{}, err
	}
	if p, err = l.save(ctx, user, p, next); err != nil {
		return Project{}, err
	}
	return l.view(ctx, p, false)
}

// Revisions lists up to limit revisions of a project, from a cursor that may be empty.
func (l *Library) Revisions(ctx context.Context, team, id, cursor string, limit int) (page RevisionPage, err error) {
	before, err := numberCursor(cursor)
	if err == nil {
		_, err = findProject(ctx, l.db, team, id)
	}
	if err != nil {
		return page, err
	}
	page.Revisions, err = database.All(ctx, l.db, func(r *Revision) []any {
		return []any{&r.Number, &r.Summary, &r.CreatedBy, database.Time(&r.CreatedAt)}
	},
		`SELECT number, summary, created_by, created_at FROM revisions WHERE project_id = $1 AND number < $2 ORDER BY number DESC LIMIT $3`, id, before, limit+1)
	if len(page.Revisions) > limit {
		page.Revisions, page.Next = page.Revisions[:limit], strconv.FormatInt(page.Revisions[limit-1].Number, 10)
	}
	return page, err
}
