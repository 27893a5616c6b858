package library

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
)

// The limits of a game's script errors. Those of reports are for an account.AttemptWindow.
const (
	MaxReportsPerAddress = 300
	MaxReportsPerGame    = 10_000
	MaxErrorLines        = 200
	maxMessageLength     = 500
	maxKindLength        = 32
)

var errNoGame = refusal.NotFound.Errorf("there is no game at this link: it may have been unpublished or deleted")

// Link is how a player, who needs no account, names a build: by its own ID or, if Live, by its project's.
type Link struct {
	ID   string
	Live bool
}

// Site is the build that a link leads to.
type Site struct {
	Policy game.Policy

	build, project string
	live, draft    bool
}

// Site follows a link.
func (l *Library) Site(ctx context.Context, link Link) (Site, error) {
	query, policy := `SELECT id, project_id, number = 0, policy FROM builds WHERE id = $1`, []byte(nil)
	if link.Live {
		query = `SELECT id, project_id, number = 0, policy FROM builds WHERE id = (SELECT live_build FROM projects WHERE id = $1)`
	}
	site, err := database.One(ctx, l.db, func(s *Site) []any { return []any{&s.build, &s.project, &s.draft, &policy} }, errNoGame, query, link.ID)
	if site.live = link.Live; err == nil {
		err = json.Unmarshal(policy, &site.Policy)
	}
	return site, err
}

// OpenSiteFile opens one file of a build.
func (l *Library) OpenSiteFile(ctx context.Context, site Site, name string) (File, io.ReadSeekCloser, error) {
	file, err := heldFile(ctx, l.db, site.build, name, refusal.NotFound.Errorf("this game has no such file"))
	if err != nil {
		return File{}, nil, err
	}
	content, err := l.download(ctx, file)
	return file, content, err
}

// ScriptError counts the visits in which one line of a script failed.
type ScriptError struct {
	Component string    `json:"component"`
	Version   int64     `json:"version"`
	File      string    `json:"file"`
	Line      int64     `json:"line"`
	Column    int64     `json:"column"`
	Kind      string    `json:"kind"`
	Message   string    `json:"message" doc:"The latest that a player sent. Anyone can send one, so show it as text."`
	Live      bool      `json:"live" doc:"It happened in the live game, not at a stage link."`
	Count     int64     `json:"count"`
	FirstAt   time.Time `json:"firstAt"`
	LastAt    time.Time `json:"lastAt"`
}

// ScriptErrors are a game's errors, latest first.
type ScriptErrors struct {
	Errors []ScriptError `json:"errors"`
}

// Report counts a script's error, which came from an address. It must name a line of a script that the build has.
func (l *Library) Report(ctx context.Context, site Site, address string, report game.ErrorReport) error {
	name, unknown := storable(norm.NFC.String(report.Component)), refusal.Invalid.Errorf("this game has no script with such a line")
	file, err := database.One(ctx, l.db, database.Scalar[string], unknown, `SELECT script_file FROM build_pins
		WHERE build_id = $1 AND name = $2 AND version = $3 AND script_lines >= $4 AND script_file <> ''`, site.build, name, report.Version, report.Line)
	if err != nil || report.Line < 1 || site.draft {
		return cmp.Or(err, unknown)
	}
	allowed, err := l.Accounts.Allow(ctx, "reports "+site.project+" "+address, MaxReportsPerAddress)
	if allowed {
		allowed, err = l.Accounts.Allow(ctx, "reports "+site.project, MaxReportsPerGame)
	}
	if !allowed {
		return cmp.Or(err, refusal.TooOften.Errorf("this game has had too many error reports for now"))
	}
	return l.db.Write(ctx, func(tx database.Tx) error {
		// This makes a game's reports take turns, and keeps its project from being deleted meanwhile.
		if exists, err := tx.Exec(ctx, `UPDATE projects SET revision = revision WHERE id = $1`, site.project); !exists {
			return cmp.Or(err, errNoGame)
		}
		_, err := tx.Exec(ctx, `INSERT INTO script_errors AS e (project_id, live, component, version, line, line_column, file, kind, message, reports, first_at, last_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 1, $10, $10) ON CONFLICT (project_id, live, component, version, line) DO UPDATE SET
			line_column = excluded.line_column, kind = excluded.kind, message = excluded.message, reports = e.reports + 1, last_at = excluded.last_at`,
			site.project, site.live, name, report.Version, report.Line, max(report.Column, 1), file,
			clip(report.Kind, maxKindLength), clip(report.Message, maxMessageLength), l.now().UnixMilli())
		if err == nil {
			_, err = tx.Exec(ctx, `DELETE FROM script_errors WHERE project_id = $1 AND (live, component, version, line) NOT IN
				(SELECT live, component, version, line FROM script_errors WHERE project_id = $1 ORDER BY last_at DESC LIMIT $2)`, site.project, MaxErrorLines)
		}
		return err
	})
}

func clip(text string, characters int) string { return fmt.Sprintf("%.*s", characters, storable(text)) }

// ScriptErrors returns the errors that a project's players have met.
func (l *Library) ScriptErrors(ctx context.Context, team, id string) (list ScriptErrors, err error) {
	if _, err := findProject(ctx, l.db, team, id); err != nil {
		return list, err
	}
	list.Errors, err = database.All(ctx, l.db, func(e *ScriptError) []any {
		return []any{&e.Component, &e.Version, &e.File, &e.Line, &e.Column, &e.Kind, &e.Message, &e.Live, &e.Count, database.Time(&e.FirstAt), database.Time(&e.LastAt)}
	}, `SELECT component, version, file, line, line_column, kind, message, live, reports, first_at, last_at
		FROM script_errors WHERE project_id = $1 ORDER BY last_at DESC, component, version, line, live`, id)
	return list, err
}

// ClearScriptErrors forgets a project's errors.
func (l *Library) ClearScriptErrors(ctx context.Context, team, id string) error {
	_, err := findProject(ctx, l.db, team, id)
	if err == nil {
		_, err = l.db.Exec(ctx, `DELETE FROM script_errors WHERE project_id = $1`, id)
	}
	return err
}
