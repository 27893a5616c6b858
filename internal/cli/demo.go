package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/tenon/tenon/examples"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/client"
	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/server"
	"github.com/tenon/tenon/pack"
)

// serveDemo serves a library that lasts as long as the process.
func (a *app) serveDemo(ctx context.Context, address string, quota int64, options server.Options) error {
	dir, err := os.MkdirTemp("", "tenon-demo-")
	if err != nil {
		return err
	}
	return errors.Join(a.serve(ctx, address, library.Options{Dir: dir, Quota: quota}, options), os.RemoveAll(dir))
}

// loadDemo fills a new library with the examples, and returns what to tell the user.
func loadDemo(ctx context.Context, lib *library.Library, origin string) (string, error) {
	user, err := lib.Accounts.Add(ctx, "demo", "")
	if err != nil {
		return "", err
	}
	folders, _ := fs.Glob(examples.Demo, "components/*") // The pattern is well formed.
	for _, folder := range folders {
		if err := publishExample(ctx, lib, user, folder); err != nil {
			return "", fmt.Errorf("load the example %s: %w", folder, err)
		}
	}
	text, _ := examples.Demo.ReadFile("vault/vault.game.json") // It is embedded.
	if _, err := lib.CreateProject(ctx, user, text, game.NewFolder(examples.Demo, "vault")); err != nil {
		return "", fmt.Errorf("load the example game: %w", err)
	}
	secret, err := lib.Accounts.NewSession(ctx, user)
	return "this is a demo: what you make in it is deleted when it stops\nopen the studio, signed in, at " + server.DemoURL(origin, secret) + "\n", err
}

func publishExample(ctx context.Context, lib *library.Library, user account.User, folder string) error {
	pkg, _, err := pack.Load(ctx, examples.Demo, folder, pack.Options{})
	if err != nil {
		return err
	}
	declared, files, err := client.Declare(pkg)
	if err != nil {
		return err
	}
	id, slots, err := lib.Begin(ctx, user.TeamID, declared)
	if err != nil {
		return err
	}
	for i, slot := range slots {
		content, err := files[i].Open()
		if err != nil {
			return err
		}
		if err := errors.Join(lib.Receive(ctx, slot, content), content.Close()); err != nil {
			return err
		}
	}
	_, err = lib.Finalize(ctx, user, id)
	return err
}
