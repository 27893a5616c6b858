package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/report"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/value"
)

func (a *app) sceneCommand() *cobra.Command {
	return group("scene", "Create, list and describe scenes", a.sceneCreateCommand(), a.sceneListCommand(), a.sceneInfoCommand())
}

// sceneFlag adds --scene, and the flag for the schemas that it is read by.
func (a *app) sceneFlag(cmd *cobra.Command) *string {
	a.schemasFlag(cmd)
	file := cmd.Flags().String("scene", "", "the scene's `file`; it may be left out in a project with one scene")
	cobra.CheckErr(cmd.MarkFlagFilename("scene", "toml"))
	return file
}

// sceneArgument returns the scene that either an argument or --scene names, or "".
func sceneArgument(cmd *cobra.Command, args []string, flag string) (string, error) {
	if len(args) > 0 && flag != "" {
		return "", usageError(cmd, errors.New("give a path or --scene, not both"))
	}
	return cmp.Or(append(args, flag)...), nil
}

// openScene returns the name of the scene that a command is for, and its project.
func (a *app) openScene(file string) (p *tenon.Project, name string, err error) {
	if p, err = a.project(cmp.Or(file, ".")); err != nil {
		return nil, "", err
	}
	if _, found := p.Schemas(); found.HasErrors() {
		a.remark("the schemas have %s; run `tenon check`", report.Count(found.Count(diag.Error), "error"))
	}
	if file != "" {
		return p, a.fsys.Name(file), nil
	}
	names, err := p.SceneFiles()
	switch {
	case err != nil:
		return nil, "", err
	case len(names) == 0:
		return nil, "", errors.New("this project has no scene; make one with `tenon scene create`")
	case len(names) > 1:
		return nil, "", fmt.Errorf("say which scene with --scene: %s", diag.Join(names, ", "))
	}
	return p, names[0], nil
}

func (a *app) loadScene(file string) (*scene.Scene, error) {
	p, name, err := a.openScene(file)
	if err != nil {
		return nil, err
	}
	s, err := p.LoadScene(name)
	return s, blameContent(err)
}

func (a *app) sceneCreateCommand() *cobra.Command {
	var name, description, file string
	cmd := &cobra.Command{
		Use: "create FILE", Short: "Create an empty scene", Args: arguments(0, 1),
		Example: `  tenon scene create scenes/crypt.scene.toml --name "The Crypt"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			chosen, err := sceneArgument(cmd, args, file)
			if err != nil {
				return err
			}
			return a.createFile(cmd, chosen, scene.Suffix, func(title string) []byte {
				text := fmt.Appendf(nil, "[scene]\nname = %s\n", value.Of(cmp.Or(name, title)))
				if description != "" {
					text = fmt.Appendf(text, "description = %s\n", value.Of(description))
				}
				return text
			})
		},
	}
	a.schemasFlag(cmd)
	cmd.Flags().StringVar(&name, "name", "", "the scene's `name`; by default the file's")
	cmd.Flags().StringVar(&description, "description", "", "a `line` about the scene")
	cmd.Flags().StringVar(&file, "scene", "", "the `file`, in place of the argument")
	return cmd
}

type sceneSummary struct {
	File        string `json:"file"`
	Name        string `json:"name"`
	Version     string `json:"version,omitempty"`
	Description string `json:"description,omitempty"`
	Entities    int    `json:"entities"`
	// Prefabs, Archetypes and Components count the uses of each.
	Prefabs    map[string]int `json:"prefabs"`
	Archetypes map[string]int `json:"archetypes"`
	Components map[string]int `json:"components"`
}

// summarise copies what it keeps, since the scene's memory may be reused.
func summarise(s *scene.Scene) sceneSummary {
	header := func(key string) string { return strings.Clone(s.Root.Get("scene").Get(key).Text()) }
	summary := sceneSummary{s.File(), header("name"), header("version"), header("description"), len(s.Entities), map[string]int{}, map[string]int{}, map[string]int{}}
	count := func(counts map[string]int, name string) {
		if name != "" {
			counts[strings.Clone(name)]++
		}
	}
	for instance := range s.Root.Get("prefabs").Members() {
		count(summary.Prefabs, instance.Get("template").Text())
	}
	for _, e := range s.Entities {
		count(summary.Archetypes, e.Archetype())
		for _, component := range e.Components() {
			count(summary.Components, component)
		}
	}
	return summary
}

// visitScenes visits the scenes under paths, prints what is wrong with those that
// cannot be read, and returns errReported if there were any.
func (a *app) visitScenes(cmd *cobra.Command, p *tenon.Project, names []string, visit func(int, *scene.Scene)) error {
	found, err := p.VisitScenes(cmd.Context(), names, visit)
	if a.tell(found); err == nil && len(found) > 0 {
		return errReported
	}
	return err
}

func (a *app) sceneListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list [FOLDER]", Short: "List the project's scenes", Example: "  tenon scene list", Args: arguments(0, 1)}
	format := formatFlag(cmd, "text", "json")
	a.schemasFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		p, err := a.project(paths...)
		if err != nil {
			return err
		}
		names, err := p.SceneFiles(a.names(paths)...)
		if err != nil {
			return err
		}
		summaries := make([]sceneSummary, len(names))
		unread := a.visitScenes(cmd, p, names, func(i int, s *scene.Scene) { summaries[i] = summarise(s) })
		summaries = slices.DeleteFunc(summaries, func(s sceneSummary) bool { return s.File == "" })
		if *format == "json" {
			return cmp.Or(report.JSON(a.stdout, summaries), unread)
		}
		rows := [][]string{{"FILE", "NAME", "ENTITIES"}}
		for _, s := range summaries {
			rows = append(rows, []string{s.File, s.Name, strconv.Itoa(s.Entities)})
		}
		return cmp.Or(report.Table(a.stdout, rows), unread)
	}
	return cmd
}

func (a *app) sceneInfoCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "info [FILE]", Short: "Say what a scene holds", Example: "  tenon scene info scenes/hall.scene.toml", Args: arguments(0, 1)}
	format, file := formatFlag(cmd, "text", "json"), a.sceneFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		chosen, err := sceneArgument(cmd, args, *file)
		if err != nil {
			return err
		}
		s, err := a.loadScene(chosen)
		if err != nil {
			return err
		}
		summary := summarise(s)
		if *format == "json" {
			return report.JSON(a.stdout, summary)
		}
		tally := func(counts map[string]int) string {
			var parts []string
			for _, name := range slices.Sorted(maps.Keys(counts)) {
				parts = append(parts, fmt.Sprintf("%s (%d)", name, counts[name]))
			}
			return strings.Join(parts, ", ")
		}
		return report.Table(a.stdout, slices.DeleteFunc([][]string{
			{"file", summary.File}, {"name", summary.Name}, {"version", summary.Version}, {"description", summary.Description},
			{"entities", strconv.Itoa(summary.Entities)}, {"prefabs", tally(summary.Prefabs)},
			{"archetypes", tally(summary.Archetypes)}, {"components", tally(summary.Components)},
		}, func(row []string) bool { return row[1] == "" }))
	}
	return cmd
}
