package cli

import (
	"github.com/spf13/cobra"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
)

func (a *app) migrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate [PATH...]",
		Short: "Rewrite content for declared renames, and lift legacy VFX files",
		Long: `Rewrite every use of a name that a "was" declares to be a former one, and turn each legacy baked VFX section into a section of one layer.

If one file is refused, none is written. It exits with 1 then, and also if it lists a use that you must change by hand.`,
		Example: `  tenon migrate --dry-run
  tenon migrate effects/spark.vfx.json`,
		Args: arguments(0, many),
	}
	a.projectFlags(cmd)
	dryRun := dryRunFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		migration, err := tenon.Migrate(cmd.Context(), a.fsys, a.options(), a.names(paths)...)
		if err != nil {
			return blameContent(err)
		}
		if len(migration.Changes) == 0 && !migration.Left.HasErrors() {
			a.say("nothing to migrate")
		}
		if err := a.apply(a.stdout, migration.Changes, *dryRun, "migrated"); err != nil {
			return err
		}
		if migration.Left.HasErrors() {
			return contentError{&diag.Failure{Reason: "these uses are left for you to change", Found: migration.Left}}
		}
		a.tell(migration.Left)
		return nil
	}
	return cmd
}
