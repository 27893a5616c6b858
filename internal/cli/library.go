package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/internal/client"
	"github.com/tenon/tenon/internal/library"
	"github.com/tenon/tenon/internal/report"
	"github.com/tenon/tenon/value"
)

func (a *app) libraryCommand() *cobra.Command {
	return group("library", "See and delete the components of your library", a.libraryListCommand(), a.libraryShowCommand(), a.libraryDeleteCommand())
}

// onLibrary makes a command that calls the library that the user has signed in to.
func onLibrary(cmd *cobra.Command, run func(ctx context.Context, api *client.Client, args []string) error) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		api, err := connect()
		if err != nil {
			return err
		}
		return run(cmd.Context(), api, args)
	}
	return cmd
}

func (a *app) libraryListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list [SEARCH]", Short: "List the components, each at its newest version", Example: "  tenon library list coin", Args: arguments(0, 1),
	}
	format := formatFlag(cmd, "text", "json")
	return onLibrary(cmd, func(ctx context.Context, api *client.Client, args []string) error {
		components, err := api.Components(ctx, strings.Join(args, ""))
		if err != nil {
			return err
		}
		storage, err := api.Storage(ctx)
		if err != nil {
			return err
		} else if *format == "json" {
			return report.JSON(a.stdout, map[string]any{"components": components, "storage": storage})
		}
		rows := [][]string{{"NAME", "VERSION", "SCRIPT", "SIZE", "AUTHOR", "PUBLISHED"}}
		for _, component := range components {
			rows = append(rows, append([]string{component.Name}, versionRow(component)...))
		}
		if len(components) > 0 {
			err = report.Table(a.stdout, rows)
		}
		a.say("%s; the library uses %s of %s", report.Count(len(components), "component"), library.Bytes(storage.Used), library.Bytes(storage.Quota))
		return err
	})
}

func versionRow(version library.Summary) []string {
	script := ""
	if version.HasScript {
		script = "script"
	}
	return []string{fmt.Sprintf("v%d", version.Number), script, library.Bytes(version.Size), version.CreatedBy, version.CreatedAt.Local().Format(time.DateTime)}
}

func (a *app) libraryShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "show NAME", Short: "Show what a component holds, and its versions", Example: `  tenon library show "Gold Coin" --version 1`, Args: arguments(1, 1),
	}
	format := formatFlag(cmd, "text", "json")
	number := cmd.Flags().Int64("version", 0, "the `number` of the version; by default the newest")
	return onLibrary(cmd, func(ctx context.Context, api *client.Client, args []string) error {
		newest, err := api.Find(ctx, args[0])
		if err != nil {
			return err
		}
		if !cmd.Flags().Changed("version") {
			*number = newest.Number
		}
		version, err := api.ChosenVersion(ctx, newest, *number)
		if err != nil {
			return err
		} else if *format == "json" {
			return report.JSON(a.stdout, version)
		}
		history, err := api.Versions(ctx, newest.ComponentID)
		if err != nil {
			return err
		}
		return a.showVersion(version, history)
	})
}

func (a *app) showVersion(version library.Version, history []library.Summary) error {
	a.say("%s v%d", version.Name, version.Number)
	sections := map[string][][]string{}
	for _, exposed := range version.Exposed {
		sections["exposed"] = append(sections["exposed"], []string{exposed.ObjectID + "." + exposed.Field, exposed.Label, string(exposed.Default)})
	}
	for _, asset := range version.Assets {
		sections["assets"] = append(sections["assets"], []string{version.AliasPrefix + asset.Alias, string(asset.Kind), strings.Join(asset.Files, ", ")})
	}
	for _, file := range version.Files {
		sections["files"] = append(sections["files"], []string{file.Name, library.Bytes(file.Size)})
	}
	for _, past := range history {
		sections["versions"] = append(sections["versions"], versionRow(past))
	}
	for _, title := range []string{"exposed", "assets", "files", "versions"} {
		if len(sections[title]) > 0 {
			a.say("")
			a.say("%s:", title)
		}
		if err := report.Table(a.stdout, sections[title]); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) libraryDeleteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "delete NAME", Short: "Delete a component, with all its versions and files", Example: `  tenon library delete "Gold Coin"`, Args: arguments(1, 1),
	}
	a.yesFlag(cmd, "that it will be deleted for good")
	return onLibrary(cmd, func(ctx context.Context, api *client.Client, args []string) error {
		newest, err := api.Find(ctx, args[0])
		versions := report.Count(int(newest.Number), "version")
		if err == nil {
			err = a.confirm(fmt.Sprintf("%s and its %s will be deleted for good", value.Quote(newest.Name), versions))
		}
		if err == nil {
			err = api.Delete(ctx, newest.ComponentID)
		}
		if err == nil {
			a.say("deleted %s and its %s", newest.Name, versions)
		}
		return err
	})
}
