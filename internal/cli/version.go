package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by the linker in `make dist`. With `go install`, Go records the version itself.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print Tenon's version", Example: "  tenon version", Args: arguments(0, 0),
		Run: func(*cobra.Command, []string) { a.say("tenon %s", version()) },
	}
}
