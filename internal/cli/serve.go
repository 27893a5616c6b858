package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/client"
	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/server"
	"github.com/tenon/tenon/internal/toolchain"
	"github.com/tenon/tenon/value"
)

const defaultListen = "127.0.0.1:8470"

// libraryCommands returns the commands that run a library, and those that use one.
func (a *app) libraryCommands() []*cobra.Command {
	return []*cobra.Command{
		a.serveCommand(), a.userCommand(), a.backupCommand(), a.restoreCommand(),
		a.loginCommand(), a.publishCommand(), a.libraryCommand(),
	}
}

// setting adds a flag that a variable can also give. The variable is not the flag's default, since --help would print its password.
func setting(cmd *cobra.Command, name, variable, usage string) func() string {
	flag := cmd.Flags().String(name, "", usage+" (or "+variable+")")
	return func() string { return cmp.Or(*flag, os.Getenv(variable)) }
}

func dataSetting(cmd *cobra.Command) func() string {
	return setting(cmd, "data", "TENON_DATA", "the `folder` that holds the library")
}

func databaseSetting(cmd *cobra.Command) func() string {
	return setting(cmd, "database", "TENON_DATABASE", "a postgres:// `URL`, in place of SQLite in the folder")
}

// interruptible returns a context that Ctrl+C or SIGTERM ends. A second signal ends the process.
func interruptible(cmd *cobra.Command) context.Context {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}

func (a *app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run a component library, and its studio",
		Long: `Run a component library, and its studio. The first start prints a one-time link, at which you make the first account.

With --database and --blobs it keeps no state of its own, and several replicas can run side by side.`,
		Example: `  tenon serve --demo
  tenon serve --data library
  tenon serve --database postgres://tenon@db/tenon --blobs s3://tenon --listen :8470 --public-url https://tenon.example.com`,
		Args: arguments(0, 0),
	}
	dir, database := dataSetting(cmd), databaseSetting(cmd)
	blobs := setting(cmd, "blobs", "TENON_BLOBS", "an s3:// `URL`, in place of files in the folder")
	listen := setting(cmd, "listen", "TENON_LISTEN", "the `address` to listen on; by default "+defaultListen)
	publicURL := setting(cmd, "public-url", "TENON_PUBLIC_URL", "the `URL` that users reach the server by, behind a proxy")
	quota := setting(cmd, "quota", "TENON_QUOTA", "the `size` that each team can store; by default "+library.Bytes(library.DefaultQuota))
	demo := cmd.Flags().Bool("demo", false, "start with the examples, in a library that is deleted on stopping")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		store := library.Options{Dir: dir(), Database: database(), Blobs: blobs()}
		options := server.Options{Version: version(), Log: slog.New(slog.NewJSONHandler(a.stderr, nil))}
		if flags := cmd.Flags(); *demo && (flags.Changed("data") || flags.Changed("database") || flags.Changed("blobs")) {
			return usageError(cmd, errors.New("a demo keeps nothing, so it takes no --data, --database or --blobs"))
		}
		if !*demo && store.Dir == "" && (store.Database == "" || store.Blobs == "") {
			return usageError(cmd, errors.New("say where the library is kept: --data FOLDER, or both --database and --blobs"))
		}
		if store.Quota, err = parseQuota(quota()); err == nil && publicURL() != "" {
			options.PublicURL, err = client.Origin(publicURL())
		}
		if err != nil {
			return usageError(cmd, err)
		}
		if *demo {
			// A line for each request would bury the link.
			options.Demo, options.Log = true, slog.New(slog.NewJSONHandler(a.stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
			return a.serveDemo(interruptible(cmd), cmp.Or(listen(), defaultListen), store.Quota, options)
		}
		return a.serve(interruptible(cmd), cmp.Or(listen(), defaultListen), store, options)
	}
	return cmd
}

func parseQuota(text string) (int64, error) {
	size, err := humanize.ParseBytes(text)
	if text != "" && (err != nil || size == 0 || size > math.MaxInt64) {
		return 0, fmt.Errorf("the quota %s is not a size, such as 500MiB or 20GB", value.Quote(text))
	}
	return int64(size), nil
}

func (a *app) serve(ctx context.Context, address string, store library.Options, options server.Options) error {
	if _, err := toolchain.Install(ctx, a.stderr); err != nil {
		return err
	}
	player, err := game.NewPlayer(ctx, a.stderr)
	if err != nil {
		return err
	}
	options.Player = player
	if options.Studio, err = toolchain.BundleStudio(ctx, a.stderr); err != nil {
		return err
	}
	debug.FreeOSMemory() // Bundling takes several times what serving does.
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w\n--listen takes a host and a free port, such as %s", err, defaultListen)
	}
	defer listener.Close()
	lib, err := library.Open(ctx, store)
	if err != nil {
		return err
	}
	defer lib.Close()
	handler, err := server.New(lib, options)
	if err != nil {
		return err
	}
	origin, wayIn := cmp.Or(options.PublicURL, localOrigin(listener.Addr().(*net.TCPAddr))), setUpLink
	if options.Demo {
		wayIn = loadDemo
	}
	link, err := wayIn(ctx, lib, origin)
	if err != nil {
		return err
	}
	options.Log.Info("listening", "address", listener.Addr().String(), "version", options.Version)
	fmt.Fprint(a.stdout, "serving the library at "+origin+"\n"+link) // In one write, for a script that waits for the first line.
	return handler.Serve(ctx, listener)
}

// setUpLink returns the line that leads to making the first account, or "" if there is one.
func setUpLink(ctx context.Context, lib *library.Library, origin string) (string, error) {
	code, err := lib.Accounts.SetUpCode(ctx)
	if code == "" {
		return "", err
	}
	return "make the first account at " + server.JoinURL(origin, code) + "\n", err
}

func localOrigin(address *net.TCPAddr) string {
	if address.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", address.Port)
	}
	return "http://" + address.String()
}
