package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/internal/report"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/value"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain ENTITY[.COMPONENT[.FIELD]]",
		Short: "Show a field's final value, and each layer that had a say",
		Long:  "Show where values come from: a prefab override, the entity or its prefab, the archetype, or the field's default. The first layer wins.",
		Example: `  tenon explain --scene scenes/hall.scene.toml gate.door.locked
  tenon explain --scene scenes/hall.scene.toml gate`,
		Args: arguments(1, 1),
	}
	format, file := formatFlag(cmd, "text", "json"), a.sceneFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		s, err := a.loadScene(*file)
		if err != nil {
			return err
		}
		name, rest := splitTarget(s, args[0])
		e, err := s.Find(name)
		if err != nil {
			return contentError{err}
		}
		component, field, _ := strings.Cut(rest, ".")
		// A field comes whole from one layer, so what follows it makes no difference.
		field = field[:strings.IndexAny(field+".", ".[")]
		explanations, err := e.Explain(component, field)
		if err != nil {
			return contentError{err}
		}
		if *format == "json" {
			return report.JSON(a.stdout, explanationsJSON(e, explanations))
		}
		return a.printExplanations(e, explanations)
	}
	return cmd
}

// splitTarget takes the longest name that is an entity's, since names such as Cube.001 hold dots.
func splitTarget(s *scene.Scene, target string) (entity, rest string) {
	for end := len(target); end > 0; end = strings.LastIndexByte(target[:end], '.') {
		if s.Entity(target[:end]) != nil {
			return target[:end], target[min(end+1, len(target)):]
		}
	}
	entity, rest, _ = strings.Cut(target, ".")
	return entity, rest
}

func (a *app) printExplanations(e *scene.Entity, explanations []scene.Explanation) error {
	if len(explanations) == 0 {
		a.say("%s has no fields there", e.Name)
	}
	for _, x := range explanations {
		if !x.Value.Exists() {
			a.say("%s.%s.%s is not set", e.Name, x.Component, x.Field)
			continue
		}
		a.say("%s.%s.%s = %s", e.Name, x.Component, x.Field, x.Value)
		var rows [][]string
		for i, layer := range x.Layers {
			row := []string{"  " + string(layer.Source), layer.Value.Spelt(), layer.Value.Location().FileLine(), "(overridden)"}
			if layer.Source == scene.FromArchetype {
				row[0] += " " + e.Archetype()
			}
			if i == 0 {
				row[3] = ""
			}
			rows = append(rows, row)
		}
		if err := report.Table(a.stdout, rows); err != nil {
			return err
		}
	}
	return nil
}

func explanationsJSON(e *scene.Entity, explanations []scene.Explanation) any {
	type layer struct {
		Source scene.Source `json:"source"`
		Value  value.Value  `json:"value"`
		File   string       `json:"file,omitempty"`
		Line   int          `json:"line,omitzero"`
	}
	type field struct {
		Entity    string      `json:"entity"`
		Component string      `json:"component"`
		Field     string      `json:"field"`
		Value     value.Value `json:"value"`
		Layers    []layer     `json:"layers"`
	}
	fields := make([]field, len(explanations))
	for i, x := range explanations {
		fields[i] = field{e.Name, x.Component, x.Field, x.Value, nil}
		for _, l := range x.Layers {
			at := l.Value.Location()
			fields[i].Layers = append(fields[i].Layers, layer{l.Source, l.Value, at.File, at.Line})
		}
	}
	return fields
}
