package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/preview"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/pack"
)

const (
	// usualPort is tried first, so that a tab that is left open finds the next run.
	usualPort         = 7350
	previewHeaderTime = 10 * time.Second
)

// showing is one run of tenon play in a browser.
type showing struct {
	*app
	cmd *cobra.Command
	// name is a game's file, or a package.
	name     string
	settings []string
	player   *game.Player
	server   *preview.Server
}

func isGame(name string) bool { return strings.HasSuffix(strings.ToLower(name), game.Suffix) }

// findPlayable returns what to play for a name: itself, or the one game in a folder that is no package.
func (a *app) findPlayable(name string) (string, error) {
	if _, err := fs.Stat(a.fsys, name); err != nil {
		return "", fspath.CannotRead(name, err)
	}
	if path.Base(name) == pack.ManifestName {
		return path.Dir(name), nil
	}
	entries, _ := fs.ReadDir(a.fsys, name) // A file has none.
	var games []string
	for _, entry := range entries {
		if entry.Name() == pack.ManifestName {
			return name, nil
		} else if isGame(entry.Name()) {
			games = append(games, path.Join(name, entry.Name()))
		}
	}
	if len(games) > 1 {
		return "", fmt.Errorf("name one of the games: %s", diag.Join(games, ", "))
	}
	return append(games, name)[0], nil
}

func listenLocally(port int, chosen bool) (net.Listener, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil && !chosen {
		return listenLocally(0, true)
	}
	return listener, err
}

// serve plays in a browser until the command's context ends. Errors in the content do not end it, since a save may mend them.
func (s *showing) serve(port int, query string) (err error) {
	if s.player, err = game.NewPlayer(s.cmd.Context(), s.stderr); err != nil {
		return err
	}
	listener, err := listenLocally(port, s.cmd.Flags().Changed("port"))
	if err != nil {
		return err
	}
	s.server = preview.NewServer(func(r game.ErrorReport) {
		s.remark("%s stopped in frame %d: %s:%d:%d: %s", r.Component, r.Frame, r.File, r.Line, r.Column, r.Message)
	})
	server := &http.Server{Handler: s.server, ReadHeaderTimeout: previewHeaderTime}
	defer server.Close()
	ctx, stop := context.WithCancelCause(s.cmd.Context())
	defer stop(nil)
	start := sync.OnceFunc(func() {
		go func() { stop(server.Serve(listener)) }()
		s.say("playing %s at http://%s/%s (it reloads when you save; Ctrl+C stops)", s.name, listener.Addr(), query)
	})
	first := true
	err = preview.Watch(ctx, s.fsys, func() []string {
		inputs, err := s.rebuild()
		if _, isContent := errors.AsType[contentError](err); err != nil && first && !isContent {
			stop(err)
			return nil
		}
		s.showOutcome(err, first)
		first = false
		start()
		return inputs
	})
	return errors.Join(err, context.Cause(ctx))
}

func (s *showing) showOutcome(err error, first bool) {
	if err == nil {
		if !first {
			s.say("reloaded")
		}
		return
	}
	var text strings.Builder
	(&app{stderr: &text}).exit(err)
	s.server.ShowProblem(text.String())
	s.exit(err)
}

// rebuild returns the files and folders that the build depends on, even if it fails.
func (s *showing) rebuild() (inputs []string, err error) {
	if !isGame(s.name) {
		return []string{s.name}, s.showPackage()
	}
	folder := game.NewFolder(s.fsys, path.Dir(s.name))
	defer folder.Close()
	inputs = []string{s.name, folder.Path(game.PinnedFolder)}
	root, _, _ := new(syntax.Reader).Read(fspath.Confine(s.fsys), s.name, syntax.JSON)
	for asset := range root.Get("assets").Members() {
		for file := range asset.Get("files").Members() {
			inputs = append(inputs, folder.Path(file.Text()))
		}
	}
	g, _, err := s.openGame(s.cmd.Context(), s.name, folder, true)
	if err != nil {
		return inputs, err
	}
	return inputs, s.show(g)
}

func (s *showing) showPackage() error {
	pkg, err := s.loadPackage(s.cmd, s.name, pack.Options{})
	if err != nil {
		return err
	}
	defer pkg.Close()
	overrides, err := readSettings(pkg, s.settings)
	if err != nil {
		return usageError(s.cmd, err)
	}
	release, err := game.NewRelease(pkg, 1)
	if err != nil {
		return err
	}
	g, err := game.Showcase(s.cmd.Context(), release, overrides)
	if err != nil {
		return err
	}
	return s.show(g)
}

func (s *showing) show(g *game.Game) error {
	build, err := s.player.Build(s.cmd.Context(), g, game.BuildOptions{ReportURL: preview.ReportURL})
	if err != nil {
		return err
	}
	return s.server.Show(build)
}
