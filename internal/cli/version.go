package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"
)

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print Tenon's version", Args: arguments(0, 0),
		Run: func(*cobra.Command, []string) { a.say("tenon %s", version()) },
	}
}
