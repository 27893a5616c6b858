package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/internal/disk"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [PATH...]",
		Short: "Write content as JSON, with prefabs expanded and defaults filled",
		Long:  "Write a project's content, or part of it, as one JSON document for any engine to load. Content with errors is refused.",
		Example: `  tenon export -o build/content.json
  tenon export scenes/hall.scene.toml`,
		Args: arguments(0, many),
	}
	a.projectFlags(cmd)
	a.strictFlag(cmd)
	output := outputFlag(cmd, "the `file` to write, in place of standard output")
	sceneFile := cmd.Flags().String("scene", "", "export this scene `file`")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *sceneFile != "" {
			paths = append(paths, *sceneFile)
		}
		p, err := a.project(paths...)
		if err != nil {
			return err
		}
		toFile := *output != "" && *output != standardOutput
		if toFile && p.IsContent(a.fsys.Name(*output)) {
			return fmt.Errorf("%s is part of the project's content; export to another file", *output)
		}
		if err := a.keepInside(p.Root(), a.fsys.Name(*output)); err != nil {
			return err
		}
		text, err := p.Export(cmd.Context(), a.names(paths)...)
		if err != nil {
			return blameContent(err)
		}
		if !toFile {
			_, err = a.stdout.Write(text)
		} else if err = disk.Replace(*output, text); err == nil {
			a.say("wrote %s", a.fsys.Name(*output))
		}
		return err
	}
	return cmd
}
