package library

import (
	"context"
	"path"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/evolve"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// Changes returns what a package would change as a component's next version, with the team's copies
// that an update would touch. Only its manifest need be readable. They are warnings, since they stop no upload.
func (l *Library) Changes(ctx context.Context, team, componentID string, files []pack.File) (diag.List, error) {
	newest, err := l.findRelease(ctx, team, componentID, 0)
	if err != nil {
		return nil, err
	}
	next, found := pack.Outline(files)
	if found.HasErrors() {
		return nil, refuse(found...)
	}
	games, err := l.gamesWithCopies(ctx, team, componentID)
	if err != nil {
		return nil, err
	}
	changes, err := evolve.Packages(ctx, newest.Package, next, games...)
	changes.Regrade(diag.Error, diag.Warning)
	for i := range changes {
		changes[i] = byProject(changes[i])
	}
	return changes, err
}

// History is what a version changed from the one before.
type History struct {
	Changes []string `json:"changes" doc:"A line for each difference. The first version has none."`
}

// History compares a version with the one before it.
func (l *Library) History(ctx context.Context, team, componentID string, number int64) (History, error) {
	summary, err := findVersion(ctx, l.db, team, componentID, number)
	if err != nil || number == 1 {
		return History{[]string{}}, err
	}
	after, err := l.loadRelease(ctx, team, summary)
	if err != nil {
		return History{}, err
	}
	before, err := l.findRelease(ctx, team, componentID, number-1)
	if err != nil {
		return History{}, err
	}
	lines, err := evolve.History(ctx, before.Package, after.Package, hashOf)
	return History{lines}, err
}

// gamesWithCopies opens each game under its project's name, which its copies' places then carry.
func (l *Library) gamesWithCopies(ctx context.Context, team, componentID string) (games []*game.Game, err error) {
	uses, err := usesOf(ctx, l.db, team, componentID)
	if err != nil {
		return nil, err
	}
	for _, use := range uses {
		if !use.HasCopies {
			continue
		}
		p, err := l.openProject(ctx, team, use.ID)
		if err != nil {
			return nil, err
		}
		g, _, err := game.Open(ctx, use.Name, p.Text(), gameStore{l, team, use.ID})
		if err != nil {
			return nil, err
		} else if g != nil {
			games = append(games, g)
		}
	}
	return games, nil
}

// byProject names a change's copies in a note for each project, since a project's game has no lines to show.
func byProject(d diag.Diagnostic) diag.Diagnostic {
	var projects []string
	copies := map[string][]string{}
	for _, place := range d.Related {
		if copies[place.File] == nil {
			projects = append(projects, place.File)
		}
		copies[place.File] = append(copies[place.File], place.Message)
	}
	d.File, d.Related = path.Base(d.File), nil
	for _, project := range projects {
		d = d.WithNote("in %s: %s", value.Quote(project), diag.Join(copies[project], ", "))
	}
	return d
}
