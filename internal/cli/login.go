package cli

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/internal/client"
)

func (a *app) loginCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "login [URL]",
		Short: "Sign in to a library",
		Long: `Sign in to a library, and save an API token for publish and library. The URL is by default the last one.

It asks for a name and a password, or with --with-token reads a token from standard input.
In CI, set ` + client.ServerVariable + " and " + client.TokenVariable + " instead.",
		Example: `  tenon login https://tenon.example.com
  tenon user add mira --data library | tenon login localhost:8470 --with-token`,
		Args: arguments(0, 1),
	}
	name := cmd.Flags().String("user", "", "your user `name`")
	withToken := cmd.Flags().Bool("with-token", false, "read an API token in place of a password")
	exclusive(cmd, "user", "with-token")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var login client.Login
		if len(args) > 0 {
			login.Server, err = client.Origin(args[0])
		} else if login, err = client.SavedLogin(); err == nil && login.Server == "" {
			err = errors.New("name the server")
		}
		if err != nil {
			return usageError(cmd, err)
		}
		if *withToken {
			login.Token, err = a.askSecret("Token:")
		} else {
			login.Token, err = a.tradePassword(cmd.Context(), login.Server, *name)
		}
		if err != nil {
			return err
		}
		return a.saveLogin(cmd.Context(), login)
	}
	return cmd
}

func (a *app) tradePassword(ctx context.Context, origin, name string) (_ string, err error) {
	if name == "" && !isTerminal(os.Stdin) {
		return "", errors.New("say what standard input holds: --user NAME for a password, or --with-token")
	} else if name == "" {
		if name, err = a.ask("Name:"); err != nil {
			return "", err
		}
	}
	password, err := a.askSecret("Password:")
	if err != nil {
		return "", err
	}
	host, _ := os.Hostname() // It only labels the token.
	return client.TokenFor(ctx, origin, name, password, strings.TrimSpace("tenon login "+host))
}

func (a *app) saveLogin(ctx context.Context, login client.Login) error {
	if login.Token = strings.TrimSpace(login.Token); login.Token == "" {
		return errors.New("standard input has no token")
	}
	user, err := client.New(login).User(ctx)
	if err == nil {
		err = login.Save()
	}
	if err == nil {
		a.say("signed in to %s as %s", login.Server, user.Name)
	}
	return err
}

func connect() (*client.Client, error) {
	login, err := client.CurrentLogin()
	return client.New(login), err
}
