package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/internal/account"
	"github.com/tenon/tenon/internal/library"
)

func (a *app) userCommand() *cobra.Command {
	return group("user", "Manage a library's accounts, where its data is", a.userAddCommand(), a.userTokenCommand(), a.userPasswordCommand())
}

// onAccounts makes a command that takes a user's name, and works on the database directly. Only one that creates may start a new library.
func (a *app) onAccounts(cmd *cobra.Command, creates bool, run func(ctx context.Context, accounts *account.Service, name string) error) *cobra.Command {
	dir, database := dataSetting(cmd), databaseSetting(cmd)
	cmd.Args = arguments(1, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options := library.Options{Dir: dir(), Database: database()}
		switch {
		case options.Database != "":
		case options.Dir == "":
			return usageError(cmd, errors.New("say where the library is kept: --data FOLDER or --database URL"))
		case !library.Exists(options.Dir) && !creates:
			return noLibrary(options.Dir)
		case !library.Exists(options.Dir):
			a.remark("starting a new library in %s", options.Dir)
		}
		db, err := library.OpenDatabase(cmd.Context(), options)
		if err != nil {
			return err
		}
		defer db.Close()
		return run(cmd.Context(), account.New(db, time.Now), args[0])
	}
	return cmd
}

func noLibrary(dir string) error { return fmt.Errorf("there is no library in %s", dir) }

func (a *app) userAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add NAME",
		Short: "Add a user, and print an API token for them",
		Long:  "Add a user with a library of their own, and print an API token for them. They have no password until `tenon user password` gives one.",
		Example: `  tenon user add mira --data library
  tenon user add theo --team mira --data library`,
	}
	team := cmd.Flags().String("team", "", "share the library of this `user`")
	return a.onAccounts(cmd, true, func(ctx context.Context, accounts *account.Service, name string) (err error) {
		var teammate account.User
		if *team != "" {
			if teammate, err = accounts.Find(ctx, *team); err != nil {
				return err
			}
		}
		user, err := accounts.Add(ctx, name, teammate.TeamID)
		if err != nil {
			return err
		}
		return a.printToken(ctx, accounts, user)
	})
}

func (a *app) userTokenCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "token NAME", Short: "Print a new API token for a user", Example: "  tenon user token mira --data library"}
	return a.onAccounts(cmd, false, func(ctx context.Context, accounts *account.Service, name string) error {
		user, err := accounts.Find(ctx, name)
		if err != nil {
			return err
		}
		return a.printToken(ctx, accounts, user)
	})
}

func (a *app) printToken(ctx context.Context, accounts *account.Service, user account.User) error {
	token, err := accounts.NewToken(ctx, user, "tenon user")
	if err == nil {
		a.say("%s", token.Secret)
	}
	return err
}

func (a *app) userPasswordCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "password NAME", Short: "Set a user's password, from standard input", Example: "  tenon user password mira --data library"}
	return a.onAccounts(cmd, false, func(ctx context.Context, accounts *account.Service, name string) error {
		user, err := accounts.Find(ctx, name)
		if err != nil {
			return err
		}
		password, err := a.askSecret("New password:")
		if err == nil {
			err = accounts.SetPassword(ctx, user, password)
		}
		if err == nil {
			a.say("set the password of %s", user.Name)
		}
		return err
	})
}
