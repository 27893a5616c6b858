package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/internal/report"
	"github.com/tenon/tenon/internal/watch"
)

// watch checks the paths now, and again whenever that could give another result, until it is interrupted.
func (a *app) watch(ctx context.Context, paths []string, options report.Options) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	watcher, err := watch.New(a.fsys)
	if err != nil {
		return err
	}
	defer watcher.Close()
	workspace := tenon.NewWorkspace(a.fsys, a.options(), watcher.Add, a.names(paths)...)
	for first := true; ctx.Err() == nil; first = false {
		result, err := workspace.Check(ctx)
		if first && errors.Is(err, os.ErrNotExist) {
			return err
		}
		if options.Color && options.Format == "text" {
			fmt.Fprint(report.Unguarded(a.stdout), "\x1b[H\x1b[2J")
		}
		// What stops one check, such as a half-typed tenon.toml, may be mended before the next.
		if err = a.printReport(result, err, options); ctx.Err() == nil {
			a.exit(err)
			a.remark("watching for changes; Ctrl+C stops")
		}
		if err := awaitChange(ctx, watcher, workspace); err != nil && ctx.Err() == nil {
			return err
		}
	}
	return nil
}

func awaitChange(ctx context.Context, watcher *watch.Watcher, workspace *tenon.Workspace) error {
	for affected := false; !affected; {
		names, err := watcher.Next(ctx)
		if errors.Is(err, watch.ErrMissed) {
			workspace.Reset()
			return nil
		} else if err != nil {
			return err
		}
		for _, name := range names {
			affected = workspace.Changed(name) || affected
		}
	}
	return nil
}
