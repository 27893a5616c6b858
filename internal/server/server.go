// Package server owns the library's HTTP API, with a file for each resource.
// It holds no rules and no state: it finds who is asking, calls the library, and words the answer.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/library"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	// shutdownTime is how long requests have to finish. Container platforms kill after 30 seconds.
	shutdownTime  = 25 * time.Second
	sweepInterval = time.Minute
)

// Options adjust a Server.
type Options struct {
	// PublicURL is the scheme and host that users reach the server by. If it is empty, each request's own are used.
	PublicURL string
	Version   string
	Log       *slog.Logger
	// Player makes builds. Without one they are refused, and those that exist still play.
	Player *game.Player
	// Studio is the files of the pages, from toolchain.BundleStudio. Without them there is only the API.
	Studio map[string][]byte
	// Demo lets a [DemoURL] sign in.
	Demo bool
}

// Server is the HTTP handler of a library.
type Server struct {
	options     Options
	library     *library.Library
	accounts    *account.Service
	api         huma.API
	routes      *router
	crossOrigin http.CrossOriginProtection
	metrics     *metrics
}

// New returns the server of a library.
func New(lib *library.Library, options Options) (*Server, error) {
	s := &Server{options: options, library: lib, accounts: lib.Accounts, routes: newRouter(), metrics: newMetrics()}
	if options.PublicURL != "" {
		if err := s.crossOrigin.AddTrustedOrigin(options.PublicURL); err != nil {
			return nil, err
		}
	}
	useProblems()
	s.api = humago.New(s.routes, apiConfig(options.Version))
	s.api.UseMiddleware(s.authenticate)
	s.addMonitoring()
	s.addSessions()
	s.addTokens()
	s.addTeam()
	s.addPages()
	s.addUploads()
	s.addComponents()
	s.addProjects()
	s.addBuilds()
	s.addGames()
	return s, nil
}

func apiConfig(version string) huma.Config {
	config := huma.DefaultConfig("Tenon", cmp.Or(version, "devel"))
	// Every route is added by this package, so that all are in the OpenAPI document.
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	// The second is what curl calls JSON unless it is told otherwise.
	format := huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: unmarshal}
	config.Formats = map[string]huma.Format{"application/json": format, "application/x-www-form-urlencoded": format}
	config.AllowAdditionalPropertiesByDefault = true
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"token":   {Type: "http", Scheme: "bearer"},
		"session": {Type: "apiKey", In: "cookie", Name: sessionCookie},
	}
	config.Security = []map[string][]string{{"token": {}}, {"session": {}}}
	return config
}

// Serve answers requests and sweeps the library until ctx ends, and then lets the requests in progress finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: s, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(s.options.Log.Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	for ctx.Err() == nil {
		if err := s.library.Sweep(ctx); err != nil && ctx.Err() == nil {
			s.options.Log.Error("sweep failed", "error", err)
		}
		select {
		case err := <-failed:
			return err
		case <-time.After(sweepInterval):
		case <-ctx.Done():
		}
	}
	s.options.Log.Info("shutting down")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTime)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
