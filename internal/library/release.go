package library

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path"

	"golang.org/x/text/unicode/norm"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/database"
	"github.com/tenon/tenon/internal/refusal"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// ContentPath begins the URLs in a game's data. A hash and a file's name follow.
const ContentPath = "/api/files/"

var errNoContent = refusal.NotFound.Errorf("your library has no such file: its component may have been deleted")

func findContent(ctx context.Context, from database.Reader, team, sum string, missing error) (File, error) {
	return database.One(ctx, from, (*File).columns, missing, `SELECT '', size_bytes, sha256, object_key FROM blobs WHERE team_id = $1 AND sha256 = $2`, team, sum)
}

// Content returns some content that a team has, under a name.
func (l *Library) Content(ctx context.Context, team, sum, name string) (File, pack.File, error) {
	file, err := findContent(ctx, l.db, team, sum, errNoContent)
	file.Name = name
	return file, pack.File{Path: name, Size: file.Size, Open: func() (io.ReadCloser, error) { return l.download(ctx, file) }}, err
}

// packFile returns a file that outlives the request, and works whenever the team has its content. Its folder is its hash.
func (l *Library) packFile(ctx context.Context, team string, file File) pack.File {
	ctx = context.WithoutCancel(ctx)
	return pack.File{Path: file.SHA256 + "/" + path.Base(file.Name), Size: file.Size, Open: func() (io.ReadCloser, error) {
		stored, err := findContent(ctx, l.db, team, file.SHA256, errNoContent)
		if err != nil {
			return nil, err
		}
		return l.download(ctx, stored)
	}}
}

// hashOf is for the files of packFile.
func hashOf(file pack.File) string { return path.Dir(file.Path) }

// loadRelease returns a version as games take it.
func (l *Library) loadRelease(ctx context.Context, team string, summary Summary) (game.Release, error) {
	if known, ok := l.releases.Get(summary.VersionID); ok {
		return known, nil
	}
	pkg, err := l.loadPackage(ctx, team, summary)
	if err != nil {
		// A delete may have taken the files away meanwhile.
		_, gone := findVersion(ctx, l.db, team, summary.ComponentID, summary.Number)
		return game.Release{}, cmp.Or(gone, err)
	}
	loaded, err := game.NewRelease(pkg, int(summary.Number))
	if err == nil {
		l.releases.Add(summary.VersionID, loaded)
	}
	return loaded, err
}

func (l *Library) loadPackage(ctx context.Context, team string, summary Summary) (*pack.Package, error) {
	held, err := heldFiles(ctx, l.db, summary.VersionID)
	if err != nil {
		return nil, err
	}
	files := make([]pack.File, len(held))
	for i, file := range held {
		files[i] = l.packFile(ctx, team, file)
	}
	l.checking <- struct{}{}
	pkg, found, err := pack.Check(ctx, files, pack.Options{SkipScript: true})
	if <-l.checking; err != nil {
		return nil, err
	} else if found.HasErrors() {
		return nil, fmt.Errorf("%s v%d cannot be read: %v", summary.Name, summary.Number, found)
	}
	if pkg.Script != nil {
		var script Script
		script, err = l.Script(ctx, team, summary.ComponentID, summary.Number)
		pkg.Script.JavaScript, pkg.Script.SourceMap = script.JavaScript, []byte(script.SourceMap)
	}
	return pkg, err
}

// findRelease returns a version of a component, or its newest for the number 0.
func (l *Library) findRelease(ctx context.Context, team, componentID string, number int64) (game.Release, error) {
	summary, err := findComponent(ctx, l.db, team, componentID)
	if err == nil && number != 0 {
		summary, err = findVersion(ctx, l.db, team, componentID, number)
	}
	if err != nil {
		return game.Release{}, err
	}
	return l.loadRelease(ctx, team, summary)
}

// findPinned returns the version that a pin names, if it has the pin's files. Otherwise the error is a *game.Unavailable.
func (l *Library) findPinned(ctx context.Context, team string, pin game.Pin) (Summary, game.Release, error) {
	lack := &game.Unavailable{Reason: fmt.Sprintf("your library does not have the %s that the game pins", pin), Hint: "it has been deleted, or was never uploaded", Absent: true}
	summary, err := database.One(ctx, l.db, (*Summary).columns, lack, selectVersions+` AND c.name = $2 AND v.number = $3`, team, storable(norm.NFC.String(pin.Name)), pin.Version)
	if err != nil {
		return summary, game.Release{}, err
	}
	loaded, err := l.loadRelease(ctx, team, summary)
	if refusal.NotFound.Is(err) || (err == nil && loaded.Pin != pin) {
		err = lack
	}
	return summary, loaded, err
}

// gameStore is the game.Store of a project.
type gameStore struct {
	*Library
	team, project string
}

func (s gameStore) Package(ctx context.Context, pin game.Pin) (*pack.Package, error) {
	_, loaded, err := s.findPinned(ctx, s.team, pin)
	return loaded.Package, err
}

func (s gameStore) File(ctx context.Context, name string) (pack.File, error) {
	lack := &game.Unavailable{Reason: "the project has no file " + value.Quote(name), Hint: "a project's own files come from detaching a copy", Absent: true}
	file, err := heldFile(ctx, s.db, s.project, storable(name), lack)
	return s.packFile(ctx, s.team, file), err
}

// dataOf returns a game as a renderer takes it. own are the files of its project.
func dataOf(ctx context.Context, g *game.Game, own []File) (json.RawMessage, error) {
	// A game that has just been through a detach knows the new files by their names in the project.
	detached := map[string]string{}
	for _, file := range own {
		detached[file.Name] = file.SHA256
	}
	data, err := g.DataAt(ctx, func(file pack.File) (string, error) {
		return ContentPath + cmp.Or(detached[file.Path], hashOf(file)) + "/" + url.PathEscape(file.Name()), nil
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(data)
}

// Showcase returns, as a renderer takes it, a game that is one copy of a version.
func (l *Library) Showcase(ctx context.Context, team, componentID string, number int64) (json.RawMessage, error) {
	summary, err := findVersion(ctx, l.db, team, componentID, number)
	if err != nil {
		return nil, err
	}
	loaded, err := l.loadRelease(ctx, team, summary)
	if err != nil {
		return nil, err
	}
	g, err := game.Showcase(ctx, loaded, value.Value{})
	if err != nil {
		return nil, err
	}
	return dataOf(ctx, g, nil)
}
