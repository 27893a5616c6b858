package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/report"
)

func (a *app) checkCommand() *cobra.Command {
	var fix, unfold, watch bool
	cmd := &cobra.Command{
		Use: "check [PATH...]", Aliases: []string{"validate"},
		Short: "Check content, and report every fault",
		Long: `Check a project folder, a file, a package folder or a zip. With no path, check the project around this folder.

It exits with 0 if there are no errors, 1 if the content has errors, and 2 if it could not run or found nothing to check.`,
		Example: `  tenon check
  tenon check scenes/hall.scene.toml --schemas engine/schemas --schemas schemas
  tenon check --watch
  tenon check --fix --dry-run
  tenon check --strict --format github`,
		Args: arguments(0, many),
	}
	format := formatFlag(cmd, report.Formats()...)
	a.projectFlags(cmd)
	a.strictFlag(cmd)
	cmd.Flags().BoolVar(&fix, "fix", false, "correct letter case, and apply the constraints' fixes")
	dryRun := dryRunFlag(cmd)
	cmd.Flags().BoolVar(&unfold, "all", false, "show a repeated finding in every place")
	cmd.Flags().BoolVar(&watch, "watch", false, "check again whenever a file changes")
	exclusive(cmd, "watch", "fix")
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		options := report.Options{Format: *format, Color: wantsColor(a.stdout), Unfold: unfold, Version: version()}
		var result *tenon.Report
		switch {
		case fix:
			result, err = a.fix(cmd, paths, *dryRun, *format)
		case *dryRun:
			return usageError(cmd, errors.New("--dry-run needs --fix"))
		case watch:
			return a.watch(cmd.Context(), paths, options)
		default:
			result, err = tenon.Check(cmd.Context(), a.fsys, a.options(), a.names(paths)...)
		}
		return a.printReport(result, err, options)
	}
	return cmd
}

// printReport prints the outcome of a check, and returns the error that the command ends with.
func (a *app) printReport(result *tenon.Report, err error, options report.Options) error {
	if failure, ok := errors.AsType[*diag.Failure](err); ok {
		return errors.Join(errors.New(failure.Reason), report.Write(a.stdout, failure.Found, 1, options))
	} else if errors.Is(err, tenon.ErrNothingToCheck) {
		return fmt.Errorf("%w\nfor Lua, name the files or give --preset; for other JSON or TOML, run `tenon schema infer --write PATH`; for a script, name its package's folder", err)
	} else if err != nil {
		return err
	}
	if err = report.Write(a.stdout, result.Diagnostics, result.Files, options); err == nil && result.Diagnostics.HasErrors() {
		return errReported
	}
	return err
}

// fix returns the report of the files as they are on disk when it is done.
func (a *app) fix(cmd *cobra.Command, paths []string, dryRun bool, format string) (*tenon.Report, error) {
	result, changes, err := tenon.Fix(cmd.Context(), a.fsys, a.options(), a.names(paths)...)
	if err != nil || len(changes) == 0 {
		return result, err
	}
	out := a.stdout
	if format != "text" {
		out = a.stderr
	}
	if err := a.apply(out, changes, dryRun, "fixed"); err != nil || !dryRun {
		return result, err
	}
	options := a.options()
	options.LuaOutput = io.Discard
	unfixed, err := tenon.Check(cmd.Context(), a.fsys, options, a.names(paths)...)
	if err != nil {
		return nil, err
	}
	for _, d := range result.Diagnostics {
		if d.Code == diag.FixCycle {
			unfixed.Diagnostics = append(unfixed.Diagnostics, d).Sorted()
		}
	}
	fmt.Fprintln(out)
	return unfixed, nil
}
