package cli

import (
	"cmp"
	"context"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/client"
	"github.com/tenon/tenon/pack"
)

// componentLibrary returns the library that components are fetched from, or nil if the user is signed in to none.
func (a *app) componentLibrary() game.Source {
	if api, err := connect(); err == nil {
		return librarySource{api}
	}
	return nil
}

type librarySource struct{ *client.Client }

// Release skips the script's check, which the library made on upload.
func (s librarySource) Release(ctx context.Context, name string, number int) (game.Release, error) {
	newest, err := s.Find(ctx, name)
	if err != nil {
		return game.Release{}, err
	}
	version, err := s.ChosenVersion(ctx, newest, cmp.Or(int64(number), newest.Number))
	if err != nil {
		return game.Release{}, err
	}
	files, err := s.Download(ctx, version)
	if err != nil {
		return game.Release{}, err
	}
	pkg, found, err := pack.Check(ctx, files, pack.Options{SkipScript: true})
	if err != nil || found.HasErrors() {
		return game.Release{}, cmp.Or[error](err, &diag.Failure{Reason: "this Tenon cannot use the library's " + name, Found: found})
	}
	return game.NewRelease(pkg, int(version.Number))
}
