package cli

import (
	"errors"

	"github.com/spf13/cobra"
)

// packageCommands returns the commands for component packages.
func (a *app) packageCommands() []*cobra.Command { return nil }

// initComponent starts a package in dir.
func (a *app) initComponent(*cobra.Command, string) error {
	return errors.New("this build cannot make packages")
}
