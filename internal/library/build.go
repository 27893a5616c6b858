package library

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
)

const (
	// MaxBuilds is how many builds a project can have, besides its draft.
	MaxBuilds = 200
	// ReportPath is where, within a build's own path, its player posts script errors.
	ReportPath = "errors"
)

var errNoBuild = refusal.NotFound.Errorf("the project has no such build")

// Build is a playable copy of one revision. It holds its own files.
type Build struct {
	ID        string    `json:"id"`
	Number    int64     `json:"number" doc:"0 for a draft."`
	Revision  int64     `json:"revision"`
	URL       string    `json:"url" doc:"Its stage link."`
	Live      bool      `json:"live"`
	Size      int64     `json:"sizeBytes"`
	CreatedBy string    `json:"createdBy"`
	CreatedAt time.Time `json:"createdAt"`

	published int64
}

// selectBuilds takes the team as $1 and the project as $2.
const selectBuilds = `SELECT b.id, b.number, b.revision, b.id = p.live_build, b.size_bytes, b.created_by, b.created_at, b.published
	FROM builds b JOIN projects p ON p.id = b.project_id WHERE p.team_id = $1 AND p.id = $2`

func (b *Build) columns() []any {
	return []any{&b.ID, &b.Number, &b.Revision, &b.Live, &b.Size, &b.CreatedBy, database.Time(&b.CreatedAt), &b.published}
}

// Builds are a project's builds, newest first.
type Builds struct {
	Builds      []Build `json:"builds"`
	LiveURL     string  `json:"liveUrl,omitempty" doc:"The link of the live game, while there is one."`
	CanRollBack bool    `json:"canRollBack"`
}

// Builds lists a project's builds, without its draft. It leaves the links to the caller.
func (l *Library) Builds(ctx context.Context, team, id string) (list Builds, err error) {
	project, err := findProject(ctx, l.db, team, id)
	if err != nil {
		return list, err
	}
	list.Builds, err = database.All(ctx, l.db, (*Build).columns, selectBuilds+` AND b.number > 0 ORDER BY b.number DESC`, team, id)
	list.CanRollBack = project.LiveBuild != "" && slices.ContainsFunc(list.Builds, func(b Build) bool { return b.published > 0 && !b.Live })
	return list, err
}

// BuildRequest asks for a build.
type BuildRequest struct {
	Revision int64 `json:"revision" doc:"The revision that you mean to build, which must be the latest."`
	Draft    bool  `json:"draft,omitempty" doc:"It is not listed, counts no errors, and lasts until the next draft."`
}

// newBuild is a build whose files are stashed.
type newBuild struct {
	BuildRequest
	project, player string
	policy          game.Policy
	pins            []buildPin
	stashed
}

type buildPin struct {
	Summary
	scriptFile  string
	scriptLines int
}

// existing returns the build that is the same as b, or one with no ID.
func (b newBuild) existing(ctx context.Context, from database.Reader, team string) (Build, error) {
	return database.One(ctx, from, (*Build).columns, nil, selectBuilds+` AND b.revision = $3 AND b.player = $4 AND (b.number = 0) = $5`,
		team, b.project, b.Revision, b.player, b.Draft)
}

// MakeBuild builds a project's latest revision, or returns the build that it has of that.
func (l *Library) MakeBuild(ctx context.Context, user account.User, id string, request BuildRequest, player *game.Player) (Build, error) {
	p, err := l.openAt(ctx, user.TeamID, id, request.Revision)
	if err != nil {
		return Build{}, err
	}
	b := newBuild{BuildRequest: request, project: id, player: player.Version()}
	made, err := b.existing(ctx, l.db, p.team)
	if err != nil || made.ID != "" {
		return made, err
	}
	options := game.BuildOptions{ReportURL: ReportPath}
	if request.Draft {
		options.ReportURL = ""
	}
	site, err := player.Build(ctx, p.Game, options)
	if err == nil {
		b.policy = site.Policy
		b.pins, err = l.buildPins(ctx, p)
	}
	if err != nil {
		return Build{}, err
	}
	b.stashed, err = l.stash(ctx, p.team, site.Files)
	defer l.discard(ctx, p.team, b.stashed)
	if err != nil {
		return Build{}, err
	}
	err = l.changeAndTidy(ctx, p.team, func(tx database.Tx) (loose []string, err error) {
		if made, err = b.existing(ctx, tx, p.team); err != nil || made.ID != "" {
			return nil, err
		}
		if loose, err = l.insertBuild(ctx, tx, user, b); err == nil {
			made, err = b.existing(ctx, tx, p.team)
		}
		return loose, err
	})
	return made, err
}

func (l *Library) buildPins(ctx context.Context, p openProject) (pins []buildPin, err error) {
	for _, pin := range p.Pins() {
		var script Script
		summary, _, err := l.findPinned(ctx, p.team, pin)
		if err == nil && summary.HasScript {
			script, err = l.Script(ctx, p.team, summary.ComponentID, summary.Number)
		}
		if err != nil {
			return nil, err
		}
		// Counting both ends of a CRLF errs on the side that loses no report.
		pins = append(pins, buildPin{summary, script.Name, 1 + strings.Count(script.Source, "\n") + strings.Count(script.Source, "\r")})
	}
	return pins, nil
}

// insertBuild returns the objects that only the draft it replaces held.
func (l *Library) insertBuild(ctx context.Context, tx database.Tx, user account.User, b newBuild) ([]string, error) {
	number, replaced, err := makeRoom(ctx, tx, b)
	if err != nil {
		return nil, err
	}
	var size int64
	for _, file := range b.files {
		size += file.Size
	}
	id := uuid.NewString()
	policy, _ := json.Marshal(b.policy) // It is a bool and a string.
	_, err = tx.Exec(ctx, `INSERT INTO builds (id, project_id, number, revision, player, policy, size_bytes, created_by, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`, id, b.project, number, b.Revision, b.player, string(policy), size, user.Name, l.now().UnixMilli())
	for i := 0; err == nil && i < len(b.pins); i++ {
		pin := b.pins[i]
		_, err = tx.Exec(ctx, `INSERT INTO build_pins (build_id, component_id, name, version, script_file, script_lines) VALUES ($1, $2, $3, $4, $5, $6)`,
			id, pin.ComponentID, pin.Name, pin.Number, pin.scriptFile, pin.scriptLines)
	}
	if err == nil {
		err = l.keep(ctx, tx, user.TeamID, id, b.stashed)
	}
	if err != nil {
		return nil, err
	}
	return releaseAll(ctx, tx, user.TeamID, replaced)
}

// makeRoom returns a new build's number and, for a draft, the one that it has deleted.
func makeRoom(ctx context.Context, tx database.Tx, b newBuild) (number int64, replaced []string, err error) {
	count, err := database.One(ctx, tx, database.Scalar[int], errNoProject,
		`SELECT (SELECT COUNT(*) FROM builds WHERE project_id = $1 AND number > 0) FROM projects WHERE id = $1`, b.project)
	switch {
	case err != nil:
	case b.Draft:
		replaced, err = database.All(ctx, tx, database.Scalar[string], `DELETE FROM builds WHERE project_id = $1 AND number = 0 RETURNING id`, b.project)
	case count >= MaxBuilds:
		err = refusal.Conflict.Errorf("a project can have %d builds: delete an old one", MaxBuilds)
	default:
		number, err = database.One(ctx, tx, database.Scalar[int64], errNoProject, `UPDATE projects SET last_build = last_build + 1 WHERE id = $1 RETURNING last_build`, b.project)
	}
	return number, replaced, err
}

func findBuild(ctx context.Context, tx database.Tx, team, project, id string) (Build, error) {
	return database.One(ctx, tx, (*Build).columns, errNoBuild, selectBuilds+` AND b.id = $3`, team, project, storable(id))
}

// DeleteBuild removes a build that is not live, and frees the content that nothing else holds.
func (l *Library) DeleteBuild(ctx context.Context, team, project, id string) error {
	return l.changeAndTidy(ctx, team, func(tx database.Tx) ([]string, error) {
		build, err := findBuild(ctx, tx, team, project, id)
		if err != nil || build.Live {
			return nil, cmp.Or(err, refusal.Conflict.Errorf("this build is live: publish another, or unpublish, and then delete it"))
		}
		if _, err := tx.Exec(ctx, `DELETE FROM builds WHERE id = $1`, id); err != nil {
			return nil, err
		}
		return release(ctx, tx, team, id)
	})
}

// Publish makes a build the project's live game.
func (l *Library) Publish(ctx context.Context, team, project, id string) error {
	return l.change(ctx, team, func(tx database.Tx) error {
		build, err := findBuild(ctx, tx, team, project, id)
		if err != nil || build.Number == 0 {
			return cmp.Or(err, refusal.Invalid.Errorf("a draft cannot be published: make a build"))
		}
		if _, err := tx.Exec(ctx, `UPDATE builds SET published = (SELECT MAX(published) + 1 FROM builds WHERE project_id = $1) WHERE id = $2`, project, id); err != nil {
			return err
		}
		return setLive(ctx, tx, team, project, id)
	})
}

// Unpublish leaves a project with no live game. Its builds stay.
func (l *Library) Unpublish(ctx context.Context, team, project string) error {
	return l.change(ctx, team, func(tx database.Tx) error { return setLive(ctx, tx, team, project, "") })
}

// RollBack makes live the build that was published before the live one. Doing it again goes further back.
func (l *Library) RollBack(ctx context.Context, team, id string) error {
	return l.change(ctx, team, func(tx database.Tx) error {
		project, err := findProject(ctx, tx, team, id)
		if err != nil || project.LiveBuild == "" {
			return cmp.Or(err, refusal.Conflict.Errorf("the project has no live game to roll back: publish a build"))
		}
		if _, err := tx.Exec(ctx, `UPDATE builds SET published = 0 WHERE id = $1`, project.LiveBuild); err != nil {
			return err
		}
		earlier, err := database.One(ctx, tx, (*Build).columns, refusal.Conflict.Errorf("the project has no build that was published before the live one"),
			selectBuilds+` AND b.published > 0 ORDER BY b.published DESC LIMIT 1`, team, id)
		if err != nil {
			return err
		}
		return setLive(ctx, tx, team, id, earlier.ID)
	})
}

func setLive(ctx context.Context, tx database.Tx, team, project, build string) error {
	if found, err := tx.Exec(ctx, `UPDATE projects SET live_build = $3 WHERE team_id = $1 AND id = $2`, team, project, build); !found {
		return cmp.Or(err, errNoProject)
	}
	return nil
}
