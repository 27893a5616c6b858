package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/gen"
	"github.com/tenon/tenon/internal/report"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

func (a *app) schemaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema [NAME]",
		Short: "List the schemas, or show one",
		Long:  "List the project's schemas, or show the fields, types, defaults and constraints of one, and where each was declared.",
		Example: `  tenon schema
  tenon schema door --format json
  tenon schema vfx
  tenon schema Pal.Spec --preset palforge`,
		Args: arguments(0, 1),
	}
	format := formatFlag(cmd, "text", "json")
	a.projectFlags(cmd)
	cmd.AddCommand(a.inferCommand())
	cmd.ValidArgsFunction = func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		all, _, _ := a.definitions(cmd.Context(), false)
		return definitionNames(all), cobra.ShellCompDirectiveNoFileComp
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		shown, found, err := a.definitions(cmd.Context(), true)
		if err != nil {
			return err
		}
		a.tell(slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return d.Severity != diag.Error }))
		if len(args) > 0 {
			if shown, err = named(append(shown, ownFormats()...), args[0]); err != nil {
				return err
			}
		}
		return a.printDefinitions(shown, *format, len(args) > 0)
	}
	return cmd
}

// definitions returns all that the project declares, and the faults in its schemas and its Lua.
func (a *app) definitions(ctx context.Context, runLua bool) (all []definition, found diag.List, err error) {
	p, err := a.project()
	if err != nil {
		return nil, nil, err
	}
	registry, found := p.Schemas()
	for i, catalog := range []*schema.Catalog[*schema.Type]{&registry.Components, &registry.Tables, &registry.Records} {
		for name, t := range catalog.All() {
			all = append(all, describeType([...]string{"component", "table", "record"}[i], name, t))
		}
	}
	for _, archetype := range registry.Archetypes.All() {
		all = append(all, describeArchetype(archetype))
	}
	for name, table := range registry.Constraints.All() {
		all = append(all, definition{Kind: "constraint", Name: name, Description: table.Get("description").Text(), Source: sourceOf(table), Rule: table})
	}
	if !runLua {
		return all, found, nil
	}
	specs, faults, err := luaSchemas(ctx, p)
	return append(all, specs...), append(found, faults...), err
}

func ownFormats() []definition {
	all := []definition{describeType("format", "constraint", scene.ConstraintFormat())}
	for _, format := range gen.Formats() {
		all = append(all, describeType("format", format.Name, format.Type))
	}
	return all
}

func definitionNames(all []definition) []string {
	names := make([]string, len(all))
	for i, d := range all {
		names[i] = d.Name
	}
	return names
}

func named(all []definition, name string) ([]definition, error) {
	names := definitionNames(all)
	// A modder knows the constructor, Pal, and not its spec, Pal.Spec.
	if spec := name + ".Spec"; slices.Contains(names, spec) && !slices.Contains(names, name) {
		name = spec
	}
	hint := value.DidYouMean(diag.Suggest(name, names...))
	if all = slices.DeleteFunc(all, func(d definition) bool { return d.Name != name }); len(all) == 0 {
		return nil, fmt.Errorf("there is no schema %s; %s", value.Quote(name), cmp.Or(hint, "`tenon schema` lists them"))
	}
	return all, nil
}

func (a *app) printDefinitions(all []definition, format string, whole bool) error {
	for i, d := range all {
		if d.detail != nil && (whole || format == "json") {
			d.detail(&all[i])
		}
	}
	switch {
	case format == "json":
		return report.JSON(a.stdout, map[string][]definition{"schemas": all})
	case !whole:
		rows := [][]string{{"KIND", "NAME", "SOURCE", "DESCRIPTION"}}
		for _, d := range all {
			rows = append(rows, []string{d.Kind, d.Name, d.Source, d.Description})
		}
		return report.Table(a.stdout, rows)
	}
	for i, d := range all {
		if i > 0 {
			a.say("")
		}
		if err := a.printDefinition(d); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) printDefinition(d definition) error {
	if d.Help != "" {
		for line := range strings.Lines(d.Help) {
			a.say("%s", strings.TrimSuffix(line, "\n"))
		}
		return nil
	}
	a.say("%s %s (%s)", d.Kind, d.Name, d.Source)
	for line := range strings.Lines(d.Description) {
		a.say("  %s", strings.TrimSpace(line))
	}
	if len(d.Components) > 0 {
		a.say("  components: %s", strings.Join(d.Components, ", "))
	}
	for member := range d.Rule.Members() {
		if member.Key() != "name" && member.Key() != "description" {
			a.say("  %s = %s", member.Key(), member)
		}
	}
	if d.Open {
		a.say("  it declares no fields, so any are allowed")
	}
	return report.Table(a.stdout, fieldRows(nil, "  ", d.Source, d.Fields, d.Variants))
}

// fieldRows gives a field's file only where that is not the file of the definition.
func fieldRows(rows [][]string, indent, source string, fields []fieldDescription, variants []definition) [][]string {
	file := func(source string) string { return source[:max(0, strings.LastIndexByte(source, ':'))] }
	for _, f := range fields {
		presence, origin := "optional", ""
		if f.Default.Exists() {
			presence = "= " + f.Default.String()
		} else if f.Required {
			presence = "required"
		}
		if file(f.Source) != file(source) {
			origin = "(" + f.Source + ")"
		}
		rows = append(rows, []string{indent + f.Name, f.Type, presence, strings.Join(f.Constraints, "; "), f.Description, origin})
		rows = fieldRows(rows, indent+"  ", source, f.Fields, f.Variants)
	}
	for _, variant := range variants {
		rows = fieldRows(append(rows, []string{indent + "as " + variant.Name + ":"}), indent+"  ", source, variant.Fields, nil)
	}
	return rows
}
