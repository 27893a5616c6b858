package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/internal/report"
)

// preCommitCommand is what .pre-commit-hooks.yaml runs. It checks every file, since a change to one can break others.
func (a *app) preCommitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "pre-commit [CHANGED...]", Args: arguments(0, many), Hidden: true,
		Short: "Check the repository, if the commit being made could break its content",
	}
	a.projectFlags(cmd)
	a.strictFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, changed []string) error {
		if len(changed) == 0 {
			// pre-commit names no deleted file, link or submodule.
			if plain, err := disk.StagesOnlyPlainFiles(cmd.Context()); plain || err != nil {
				return err
			}
		}
		result, err := tenon.Check(cmd.Context(), a.fsys, a.options())
		if errors.Is(err, tenon.ErrNothingToCheck) {
			return nil
		}
		return a.printReport(result, err, report.Options{Format: "text", Color: wantsColor(a.stdout)})
	}
	return cmd
}
