package library

import (
	"context"
	"encoding/base64"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
)

var errNoComponent = refusal.NotFound.Errorf("your library has no such component")

const selectNewest = selectVersions + ` AND v.number = c.newest`

// Query picks a page of components.
type Query struct {
	// Search is part of a name, in any letter case. Name, which overrides it, is exactly one.
	Search, Name string
	Cursor       string
	Limit        int
}

// ComponentPage is some components' newest versions, by name.
type ComponentPage struct {
	Components []Summary `json:"components"`
	Next       string    `json:"nextCursor,omitempty" doc:"The cursor of the next page, if there is one."`
}

// fold is done here since SQLite knows the letter case only of ASCII.
func fold(name string) string { return norm.NFC.String(strings.ToLower(name)) }

// Components lists a team's components. A page costs the same wherever it is in the list.
func (l *Library) Components(ctx context.Context, team string, query Query) (page ComponentPage, err error) {
	if query.Name != "" {
		page.Components, err = database.All(ctx, l.db, (*Summary).columns, selectNewest+` AND c.name = $2`, team, norm.NFC.String(query.Name))
		return page, err
	}
	after, err := decodeCursor(query.Cursor)
	if err != nil {
		return page, err
	}
	pattern := "%" + strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(fold(strings.TrimSpace(query.Search))) + "%"
	page.Components, err = database.All(ctx, l.db, (*Summary).columns,
		selectNewest+` AND (c.folded_name, c.name) > ($2, $3) AND c.folded_name LIKE $4 ESCAPE '!' ORDER BY c.folded_name, c.name LIMIT $5`,
		team, fold(after), after, pattern, query.Limit+1)
	if len(page.Components) > query.Limit {
		page.Components = page.Components[:query.Limit]
		page.Next = base64.RawURLEncoding.EncodeToString([]byte(page.Components[query.Limit-1].Name))
	}
	return page, err
}

// Component returns a component's newest version.
func (l *Library) Component(ctx context.Context, team, id string) (Version, error) {
	summary, err := findComponent(ctx, l.db, team, id)
	if err != nil {
		return Version{}, err
	}
	return l.describe(ctx, summary)
}

func findComponent(ctx context.Context, from database.Reader, team, id string) (Summary, error) {
	return database.One(ctx, from, (*Summary).columns, errNoComponent, selectNewest+` AND c.id = $2`, team, id)
}

// Delete removes a component with every version, and frees the content that nothing else holds.
// It is refused while a project uses the component.
func (l *Library) Delete(ctx context.Context, team, id string) error {
	return l.changeAndTidy(ctx, team, func(tx database.Tx) ([]string, error) {
		component, err := findComponent(ctx, tx, team, id)
		if err == nil {
			err = refuseIfUsed(ctx, tx, team, component)
		}
		if err != nil {
			return nil, err
		}
		versions, err := database.All(ctx, tx, database.Scalar[string], `DELETE FROM versions WHERE component_id = $1 RETURNING id`, id)
		if err == nil {
			_, err = tx.Exec(ctx, `DELETE FROM components WHERE id = $1`, id)
		}
		if err != nil {
			return nil, err
		}
		return releaseAll(ctx, tx, team, versions)
	})
}
