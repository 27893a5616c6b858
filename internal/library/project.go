package library

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
	"github.com/tenon/tenon/pack"
)

// MaxGameSize is the most bytes that a project's game can have.
const MaxGameSize = 16 << 20

// gameFile is what diagnostics call a project's game.
const gameFile = "project" + game.Suffix

var errNoProject = refusal.NotFound.Errorf("your team has no such project")

// ProjectSummary is one line about a project.
type ProjectSummary struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Revision  int64     `json:"revision"`
	UpdatedBy string    `json:"updatedBy"`
	UpdatedAt time.Time `json:"updatedAt"`
	LiveBuild string    `json:"liveBuildId,omitempty"`

	undoes, redoes int64
	editID         string
}

// selectProjects takes the team as $1.
const selectProjects = `SELECT p.id, p.name, p.revision, r.created_by, r.created_at, p.live_build, r.undoes, r.redoes, r.edit_id
	FROM projects p JOIN revisions r ON r.project_id = p.id AND r.number = p.revision WHERE p.team_id = $1`

func (p *ProjectSummary) columns() []any {
	return []any{&p.ID, &p.Name, &p.Revision, &p.UpdatedBy, database.Time(&p.UpdatedAt), &p.LiveBuild, &p.undoes, &p.redoes, &p.editID}
}

func findProject(ctx context.Context, from database.Reader, team, id string) (ProjectSummary, error) {
	return database.One(ctx, from, (*ProjectSummary).columns, errNoProject, selectProjects+` AND p.id = $2`, team, id)
}

// Project is a game at one revision.
type Project struct {
	ProjectSummary
	Pins
	CanUndo  bool            `json:"canUndo"`
	CanRedo  bool            `json:"canRedo"`
	Game     json.RawMessage `json:"game,omitempty" doc:"The game's file."`
	Data     json.RawMessage `json:"data,omitempty" doc:"The game as a renderer takes it, with defaults filled."`
	Warnings diag.List       `json:"warnings"`
}

// Pins are the versions that a game pins.
type Pins struct {
	Components []Pinned `json:"components"`
}

// Pinned is a version that a game pins.
type Pinned struct {
	ComponentID string `json:"componentId"`
	Name        string `json:"name"`
	Version     int64  `json:"version"`
	Newest      int64  `json:"newest" doc:"The library's newest version of the component."`
	HasScript   bool   `json:"hasScript"`
}

// ProjectPage is some projects, by name.
type ProjectPage struct {
	Projects []ProjectSummary `json:"projects"`
	Next     string           `json:"nextCursor,omitempty" doc:"The cursor of the next page, if there is one."`
}

// storable returns text that both databases can hold.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// Projects lists up to limit of a team's projects, from a cursor that may be empty.
func (l *Library) Projects(ctx context.Context, team, cursor string, limit int) (page ProjectPage, err error) {
	after, err := decodeCursor(cursor)
	if err != nil {
		return page, err
	}
	id, name, _ := strings.Cut(after, " ")
	page.Projects, err = database.All(ctx, l.db, (*ProjectSummary).columns,
		selectProjects+` AND (p.folded_name, p.id) > ($2, $3) ORDER BY p.folded_name, p.id LIMIT $4`, team, fold(name), id, limit+1)
	if len(page.Projects) > limit {
		last := page.Projects[limit-1]
		page.Projects, page.Next = page.Projects[:limit], base64.RawURLEncoding.EncodeToString([]byte(last.ID+" "+last.Name))
	}
	return page, err
}

type revisionKey struct {
	project  string
	revision int64
}

// checkedGame is a game with the warnings of its check.
type checkedGame struct {
	*game.Game
	warnings diag.List
}

// openProject is a project with the game of its revision.
type openProject struct {
	ProjectSummary
	checkedGame
	team string
}

func (l *Library) openProject(ctx context.Context, team, id string) (openProject, error) {
	for {
		summary, err := findProject(ctx, l.db, team, id)
		if err != nil {
			return openProject{}, err
		}
		key := revisionKey{id, summary.Revision}
		if known, ok := l.games.Get(key); ok {
			return openProject{summary, known, team}, nil
		}
		text, err := database.One(ctx, l.db, database.Scalar[[]byte], nil,
			`SELECT g.game FROM project_games g JOIN projects p ON p.id = g.project_id WHERE p.id = $1 AND p.revision = $2`, id, summary.Revision)
		if err != nil {
			return openProject{}, err
		} else if text == nil {
			continue // It has just been saved again.
		}
		checked, err := l.checkGame(ctx, gameStore{l, team, id}, text, "the project cannot be opened")
		if err == nil {
			l.remember(key, checked)
		}
		return openProject{summary, checked, team}, err
	}
}

func (l *Library) remember(key revisionKey, checked checkedGame) {
	if len(checked.Text()) <= maxCachedGameSize {
		l.games.Add(key, checked)
	}
}

// checkGame gives a *diag.Failure, with the reason, for a text that has errors.
func (l *Library) checkGame(ctx context.Context, store game.Store, text []byte, reason string) (checkedGame, error) {
	g, found, err := game.Open(ctx, gameFile, text, store)
	if err == nil && g == nil {
		err = &diag.Failure{Reason: reason, Found: found}
	}
	return checkedGame{g, found}, err
}

// Project returns a project as it is now.
func (l *Library) Project(ctx context.Context, team, id string) (Project, error) {
	p, err := l.openProject(ctx, team, id)
	if err != nil {
		return Project{}, err
	}
	return l.view(ctx, p, false)
}

// view leaves out the game if it is brief.
func (l *Library) view(ctx context.Context, p openProject, brief bool) (view Project, err error) {
	view = Project{
		ProjectSummary: p.ProjectSummary, Warnings: append(diag.List{}, p.warnings...),
		CanUndo: p.keeps(p.undoes), CanRedo: p.keeps(p.redoes),
	}
	if view.Pins, err = l.pins(ctx, p.ID); err != nil || brief {
		return view, err
	}
	own, err := heldFiles(ctx, l.db, p.ID)
	if err == nil {
		view.Game = jsonOf(p.Root())
		view.Data, err = dataOf(ctx, p.Game, own)
	}
	return view, err
}

// ProjectPins returns the versions that a project's game pins, each with the newest that there is.
func (l *Library) ProjectPins(ctx context.Context, team, id string) (Pins, error) {
	if _, err := findProject(ctx, l.db, team, id); err != nil {
		return Pins{}, err
	}
	return l.pins(ctx, id)
}

func (l *Library) pins(ctx context.Context, project string) (Pins, error) {
	pinned, err := database.All(ctx, l.db, func(p *Pinned) []any { return []any{&p.ComponentID, &p.Name, &p.Version, &p.Newest, &p.HasScript} },
		`SELECT c.id, c.name, v.number, c.newest, v.has_script FROM project_pins n JOIN versions v ON v.id = n.version_id
		JOIN components c ON c.id = v.component_id WHERE n.project_id = $1 ORDER BY c.folded_name, c.name, v.number`, project)
	return Pins{pinned}, err
}

// importStore gives a game that is not yet a project its own assets.
type importStore struct {
	gameStore
	assets game.Store
	// used are the files that the game has asked for, by path.
	used map[string]pack.File
}

func (s importStore) File(ctx context.Context, name string) (pack.File, error) {
	if s.assets == nil {
		return s.gameStore.File(ctx, name)
	}
	file, err := s.assets.File(ctx, name)
	s.used[name] = file
	return file, err
}

// CreateProject makes a project of a game's text, such as [game.Blank]. The library must have what it pins.
// The files of its own assets are copied from assets, which may be nil.
func (l *Library) CreateProject(ctx context.Context, user account.User, text []byte, assets game.Store) (Project, error) {
	id, team := uuid.NewString(), user.TeamID
	store := importStore{gameStore{l, team, id}, assets, map[string]pack.File{}}
	checked, err := l.checkGame(ctx, store, text, "this is not a game that can be kept")
	if err != nil {
		return Project{}, err
	}
	var files []game.File
	for name, file := range store.used {
		files = append(files, game.File{Path: name, CopyTo: file.CopyTo})
	}
	own, err := l.stash(ctx, team, files)
	defer l.discard(ctx, team, own)
	if err != nil {
		return Project{}, err
	}
	first := step{checkedGame: checked, summary: "create"}
	if err := l.prepare(ctx, team, nil, &first); err != nil {
		return Project{}, err
	}
	err = l.change(ctx, team, func(tx database.Tx) error {
		if _, err := tx.Exec(ctx, `INSERT INTO projects (id, team_id, name, folded_name, revision, size_bytes) VALUES ($1, $2, '', '', 0, 0)`, id, team); err != nil {
			return err
		}
		if err := l.keep(ctx, tx, team, id, own); err != nil {
			return err
		}
		return l.writeRevision(ctx, tx, user, revisionKey{id, 1}, first)
	})
	if err != nil {
		return Project{}, err
	}
	return l.Project(ctx, team, id)
}

// DeleteProject removes a project with its revisions and builds, and frees the content that nothing else holds.
func (l *Library) DeleteProject(ctx context.Context, team, id string) error {
	return l.changeAndTidy(ctx, team, func(tx database.Tx) ([]string, error) {
		builds, err := database.All(ctx, tx, database.Scalar[string], `SELECT id FROM builds WHERE project_id = $1`, id)
		if err != nil {
			return nil, err
		}
		size, err := database.One(ctx, tx, database.Scalar[int64], errNoProject, `DELETE FROM projects WHERE team_id = $1 AND id = $2 RETURNING size_bytes`, team, id)
		if err == nil {
			err = addUsage(ctx, tx, team, -size)
		}
		if err != nil {
			return nil, err
		}
		return releaseAll(ctx, tx, team, append(builds, id))
	})
}
