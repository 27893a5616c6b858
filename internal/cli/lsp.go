package cli

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/internal/lsp"
)

func (a *app) lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "lsp",
		Short:   "Run the language server, for an editor",
		Long:    "Speak the Language Server Protocol on standard input and output. Your editor starts this; see docs/editors.md.",
		Example: "  tenon lsp",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			options := a.options()
			options.LuaOutput = nil
			return lsp.Serve(cmd.Context(), a.fsys, options, version(), struct {
				io.ReadCloser
				io.Writer
			}{os.Stdin, os.Stdout})
		},
	}
	a.projectFlags(cmd)
	cmd.Flags().Bool("stdio", true, "many editors pass this")
	cobra.CheckErr(cmd.Flags().MarkHidden("stdio"))
	return cmd
}
