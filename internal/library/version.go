package library

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
)

var errNoVersion = refusal.NotFound.Errorf("your library has no such version")

// Summary is one line about a version.
type Summary struct {
	ComponentID string    `json:"componentId"`
	Name        string    `json:"name"`
	Number      int64     `json:"version"`
	VersionID   string    `json:"versionId"`
	AliasPrefix string    `json:"aliasPrefix" example:"c_5be07d12_"`
	HasScript   bool      `json:"hasScript"`
	Size        int64     `json:"sizeBytes"`
	CreatedBy   string    `json:"createdBy"`
	CreatedAt   time.Time `json:"createdAt"`
}

// selectVersions takes the team as $1.
const selectVersions = `SELECT c.id, c.name, v.number, v.id, v.alias_prefix, v.has_script, v.size_bytes, v.created_by, v.created_at
	FROM components c JOIN versions v ON v.component_id = c.id WHERE c.team_id = $1`

func (s *Summary) columns() []any {
	return []any{&s.ComponentID, &s.Name, &s.Number, &s.VersionID, &s.AliasPrefix, &s.HasScript, &s.Size, &s.CreatedBy, database.Time(&s.CreatedAt)}
}

// Version is all that is known of a version. It never changes.
type Version struct {
	Summary
	Contents
	Aliases map[string]string `json:"aliases" doc:"For each alias of the package, the one that it has in games, which no other version has."`
	Files   []File            `json:"files"`
}

// VersionPage is part of a component's history, newest first.
type VersionPage struct {
	Versions []Summary `json:"versions"`
	Next     string    `json:"nextCursor,omitempty" doc:"The cursor of the next page, if there is one."`
}

// Versions lists up to limit versions of a component, from a cursor that may be empty.
func (l *Library) Versions(ctx context.Context, team, componentID, cursor string, limit int) (page VersionPage, err error) {
	before, err := numberCursor(cursor)
	if err != nil {
		return page, err
	}
	page.Versions, err = database.All(ctx, l.db, (*Summary).columns,
		selectVersions+` AND c.id = $2 AND v.number < $3 ORDER BY v.number DESC LIMIT $4`, team, componentID, before, limit)
	if len(page.Versions) == 0 {
		return page, cmp.Or(err, errNoComponent)
	}
	if last := page.Versions[len(page.Versions)-1]; last.Number > 1 {
		page.Next = strconv.FormatInt(last.Number, 10)
	}
	return page, err
}

// Version returns one version of a component.
func (l *Library) Version(ctx context.Context, team, componentID string, number int64) (Version, error) {
	summary, err := findVersion(ctx, l.db, team, componentID, number)
	if err != nil {
		return Version{}, err
	}
	return l.describe(ctx, summary)
}

func findVersion(ctx context.Context, from database.Reader, team, componentID string, number int64) (Summary, error) {
	return database.One(ctx, from, (*Summary).columns, errNoVersion, selectVersions+` AND c.id = $2 AND v.number = $3`, team, componentID, number)
}

func (l *Library) describe(ctx context.Context, summary Summary) (version Version, err error) {
	version.Summary, version.Aliases = summary, map[string]string{}
	// The contents are read last: if they are still there, no delete took the files away first.
	if version.Files, err = heldFiles(ctx, l.db, summary.VersionID); err != nil {
		return Version{}, err
	}
	slices.SortFunc(version.Files, func(a, b File) int { return cmp.Compare(a.Name, b.Name) })
	contents, err := database.One(ctx, l.db, database.Scalar[[]byte], errNoVersion, `SELECT contents FROM version_contents WHERE version_id = $1`, summary.VersionID)
	if err == nil {
		err = json.Unmarshal(contents, &version.Contents)
	}
	for _, asset := range version.Assets {
		for _, alias := range asset.Gives {
			version.Aliases[alias] = summary.AliasPrefix + alias
		}
	}
	return version, err
}

// Script returns a version's script.
func (l *Library) Script(ctx context.Context, team, componentID string, number int64) (script Script, err error) {
	summary, err := findVersion(ctx, l.db, team, componentID, number)
	if err != nil {
		return script, err
	} else if !summary.HasScript {
		return script, refusal.NotFound.Errorf("this version has no script")
	}
	text, err := database.One(ctx, l.db, database.Scalar[[]byte], errNoVersion, `SELECT script FROM version_contents WHERE version_id = $1`, summary.VersionID)
	if err == nil {
		err = json.Unmarshal(text, &script)
	}
	return script, err
}
