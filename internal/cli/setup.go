package cli

import (
	"github.com/spf13/cobra"

	"github.com/tenon/tenon/internal/toolchain"
)

func (a *app) setupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "setup",
		Short: "Install the TypeScript compiler and the player's libraries ahead of their first use",
		Long: `Install what checking a component's script and playing a game need, with npm, into the cache folder.

The first command that needs it does this by itself. Run it ahead of time for an image or a machine that will be offline.
` + toolchain.CacheVariable + ` names another cache folder.`,
		Example: "  tenon setup",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := toolchain.Install(cmd.Context(), a.stderr)
			if err != nil {
				return err
			}
			a.say("the TypeScript compiler is ready in %s", dir)
			if dir, err = toolchain.InstallBrowser(cmd.Context(), a.stderr); err == nil {
				a.say("the player's libraries are ready in %s", dir)
			}
			return err
		},
	}
}
