package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/internal/disk"
)

func (a *app) exportCommand() *cobra.Command {
	var output, sceneFile string
	cmd := &cobra.Command{
		Use:   "export [PATH...]",
		Short: "Write content as JSON, with prefabs expanded and defaults filled",
		Long:  "Write a project's content, or part of it, as one JSON document for any engine to load. Content with errors is refused.",
		Example: `  tenon export -o build/content.json
  tenon export scenes/hall.scene.toml`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if sceneFile != "" {
				paths = append(paths, sceneFile)
			}
			p, err := a.project(paths...)
			if err != nil {
				return err
			}
			if output != "" && p.IsContent(a.fsys.Name(output)) {
				return fmt.Errorf("%s is part of the project's content; export to another file", output)
			}
			text, err := p.Export(cmd.Context(), a.names(paths)...)
			switch {
			case err != nil:
				return blameContent(err)
			case output != "" && output != "-":
				return disk.Replace(output, text)
			}
			_, err = a.stdout.Write(text)
			return err
		},
	}
	a.projectFlags(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write, in place of standard output")
	cmd.Flags().StringVar(&sceneFile, "scene", "", "export this scene `file`")
	cmd.Flags().BoolVar(&a.strict, "strict", false, "refuse content with warnings too")
	return cmd
}
