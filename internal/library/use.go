package library

import (
	"context"
	"strings"

	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
	"github.com/tenon/tenon/value"
)

// Use is a project that keeps a component from being deleted.
type Use struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	HasCopies bool   `json:"hasCopies" doc:"Its game has a copy of some version."`
	Live      bool   `json:"live" doc:"Its live game was built with some version."`
}

// Uses are the projects that use a component, by name.
type Uses struct {
	Projects []Use `json:"projects"`
}

// Uses lists the projects that keep a component from being deleted.
func (l *Library) Uses(ctx context.Context, team, componentID string) (uses Uses, err error) {
	if _, err = findComponent(ctx, l.db, team, componentID); err == nil {
		uses.Projects, err = usesOf(ctx, l.db, team, componentID)
	}
	return uses, err
}

func usesOf(ctx context.Context, from database.Reader, team, componentID string) ([]Use, error) {
	return database.All(ctx, from, func(u *Use) []any { return []any{&u.ID, &u.Name, &u.HasCopies, &u.Live} },
		`SELECT id, name, has_copies, live FROM (SELECT p.id, p.name, p.folded_name,
			EXISTS (SELECT 1 FROM project_pins n JOIN versions v ON v.id = n.version_id WHERE n.project_id = p.id AND v.component_id = $2) AS has_copies,
			EXISTS (SELECT 1 FROM build_pins n WHERE n.build_id = p.live_build AND n.component_id = $2) AS live
		FROM projects p WHERE p.team_id = $1) u WHERE has_copies OR live ORDER BY folded_name, id`, team, componentID)
}

// refuseIfUsed runs within a change, as every save and publish does, so none can slip between it and the delete.
func refuseIfUsed(ctx context.Context, tx database.Tx, team string, component Summary) error {
	uses, err := usesOf(ctx, tx, team, component.ComponentID)
	if len(uses) == 0 {
		return err
	}
	names := make([]string, len(uses))
	for i, use := range uses {
		how := "in its game and its live game"
		if !use.Live {
			how = "in its game"
		} else if !use.HasCopies {
			how = "in its live game"
		}
		names[i] = value.Quote(use.Name) + " (" + how + ")"
	}
	return refusal.Conflict.Errorf("%s is used by %s: remove or detach the copies, publish again or unpublish, and then delete it",
		value.Quote(component.Name), strings.Join(names, ", "))
}
