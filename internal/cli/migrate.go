package cli

import (
	"github.com/spf13/cobra"

	"github.com/tenon/tenon"
)

func (a *app) migrateCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "migrate [PATH...]",
		Short: "Lift legacy VFX files to the layered form",
		Long:  "Turn each legacy baked section into a section of one layer, in place. If one file is refused, none is written.",
		Example: `  tenon migrate --dry-run
  tenon migrate effects/spark.vfx.json`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			changes, err := tenon.Migrate(cmd.Context(), a.fsys, a.options(), a.names(paths)...)
			if err != nil {
				return blameContent(err)
			}
			if len(changes) == 0 {
				a.say("nothing to migrate")
			}
			return a.apply(a.stdout, changes, dryRun, "migrated")
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes as a diff and write nothing")
	return cmd
}
