package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/internal/library"
)

var errNoData = errors.New("name the library's folder with --data; for PostgreSQL and S3, use their own tools")

func (a *app) backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "backup FILE",
		Short:   "Write a library's folder as one zip, even while it is served",
		Example: "  tenon backup monday.zip --data library",
		Args:    arguments(1, 1),
	}
	dir := dataSetting(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if dir() == "" {
			return usageError(cmd, errNoData)
		} else if !library.Exists(dir()) {
			return noLibrary(dir())
		}
		if _, err := os.Lstat(args[0]); err == nil {
			return fmt.Errorf("%s exists already", args[0])
		}
		err := disk.Stream(args[0], disk.Private, func(w io.Writer) error { return library.Backup(interruptible(cmd), dir(), w) })
		if err != nil {
			return fmt.Errorf("cannot back up %s: %w", dir(), err)
		}
		a.say("backed up %s into %s", dir(), args[0])
		return nil
	}
	return cmd
}

func (a *app) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "restore FILE",
		Short:   "Make a library's folder from a backup",
		Long:    "Make a library's folder from a backup, checking every file against its hash. The folder must be new or empty.",
		Example: "  tenon restore monday.zip --data library",
		Args:    arguments(1, 1),
	}
	dir := dataSetting(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if dir() == "" {
			return usageError(cmd, errNoData)
		}
		if err := library.Restore(interruptible(cmd), args[0], dir()); err != nil {
			return fmt.Errorf("cannot restore %s: %w", args[0], err)
		}
		a.say("restored %s into %s", args[0], dir())
		return nil
	}
	return cmd
}
