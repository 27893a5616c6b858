package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/value"
)

func (a *app) entityCommand() *cobra.Command {
	return group("entity", "Create, show, change and delete a scene's entities",
		a.entityCreateCommand(), a.entityListCommand(), a.entityShowCommand(), a.entitySetCommand(), a.entityRenameCommand(), a.entityDeleteCommand())
}

// withName gives a command that takes count arguments the flag --name, to stand for the first of them.
func withName(cmd *cobra.Command, count int, run func(cmd *cobra.Command, args []string) error) {
	name := cmd.Flags().String("name", "", "the entity's `name`, in place of the first argument")
	cmd.Args = arguments(0, count)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("name") {
			args = slices.Insert(args, 0, *name)
		}
		if err := arguments(count, count)(cmd, args); err != nil {
			return err
		}
		return run(cmd, args)
	}
}

// editCommand makes cmd one that plans an edit from its arguments, and writes it unless it adds errors.
// done words the outcome from the same arguments.
func (a *app) editCommand(cmd *cobra.Command, count int, done string, plan func(s *scene.Scene, args []string) (*scene.Edit, error)) *cobra.Command {
	file := a.sceneFlag(cmd)
	dryRun := dryRunFlag(cmd)
	force := cmd.Flags().Bool("force", false, "write it even if it adds errors, as one step of several may")
	withName(cmd, count, func(cmd *cobra.Command, args []string) error {
		p, name, err := a.openScene(*file)
		if err != nil {
			return err
		}
		unlock, err := disk.Lock(name)
		if err != nil {
			return err
		}
		defer unlock()
		change, added, err := p.EditScene(cmd.Context(), name, func(s *scene.Scene) (*scene.Edit, error) { return plan(s, args) })
		if err != nil {
			return contentError{err}
		}
		if added.HasErrors() && !*force {
			return contentError{&diag.Failure{Reason: "nothing was written, since the scene would have these errors (--force writes it anyway)", Found: added}}
		}
		if a.tell(added); bytes.Equal(change.Before, change.After) {
			a.say("%s is already so", name)
			return nil
		}
		return a.apply(a.stdout, []tenon.Change{change}, *dryRun, fmt.Sprintf(done, value.Quote(args[0])))
	})
	return cmd
}

// onEntity adapts a plan for the entity that the first argument names.
func onEntity(plan func(e *scene.Entity, args []string) (*scene.Edit, error)) func(*scene.Scene, []string) (*scene.Edit, error) {
	return func(s *scene.Scene, args []string) (*scene.Edit, error) {
		e, err := s.Find(args[0])
		if err != nil {
			return nil, err
		}
		return plan(e, args[1:])
	}
}

func (a *app) entityCreateCommand() *cobra.Command {
	var entity scene.NewEntity
	var props string
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Add an entity, with its defaults written out",
		Example: `  tenon entity create --scene scenes/hall.scene.toml --name gate --archetype door --parent hall
  tenon entity create crate --props '{"transform": {"position": [2, 0, 5]}}'`,
		PreRunE: func(*cobra.Command, []string) (err error) {
			entity.Components, err = readProps(props)
			return err
		},
	}
	cmd.Flags().StringVar(&entity.Archetype, "archetype", "", "the entity's `archetype`")
	cmd.Flags().StringVar(&entity.Parent, "parent", "", "the `name` of its parent")
	cmd.Flags().StringVar(&props, "props", "{}", "its components and their fields, as `JSON`")
	return a.editCommand(cmd, 1, "created %s in", func(s *scene.Scene, args []string) (*scene.Edit, error) {
		entity.Name = args[0]
		return s.Create(entity)
	})
}

func readProps(text string) (value.Value, error) {
	root, found, _ := new(syntax.Reader).Parse(&diag.Source{Name: "<props>", Text: []byte(text)}, syntax.CommentedJSON)
	var findNulls func(v value.Value)
	findNulls = func(v value.Value) {
		if v.Kind() == value.Null {
			found.Add(v.Errorf(diag.BadType, "a scene cannot hold null").WithHint("leave it out"))
		}
		for member := range v.Members() {
			findNulls(member)
		}
	}
	if len(found) == 0 {
		findNulls(root)
	}
	if len(found) > 0 {
		return root, &diag.Failure{Reason: "bad --props", Found: found}
	}
	return root, nil
}

// numberGuard is put before a negative number, which would otherwise be read as flags.
const numberGuard = "\x00"

func protectNumbers(args []string) []string {
	if !slices.Contains(args, "set") || args[0] != "entity" {
		return args
	}
	negative := regexp.MustCompile(`^-(\d|\.\d|inf$)`)
	for i, arg := range args {
		if negative.MatchString(arg) {
			args[i] = numberGuard + arg
		}
	}
	return args
}

func (a *app) entitySetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "set NAME COMPONENT.FIELD VALUE", Short: "Set a field, or the archetype or parent",
		Long: "Set a field to a TOML value, or to a bare word for a string. For an entity of a prefab, this sets the instance's override.",
		Example: `  tenon entity set gate door.style sliding --scene scenes/hall.scene.toml
  tenon entity set gate transform.position "[4, 0, -2]"
  tenon entity set gate "transform.position[1]" -0.5
  tenon entity set gate parent cellar`,
	}
	return a.editCommand(cmd, 3, "changed %s in", onEntity(func(e *scene.Entity, args []string) (*scene.Edit, error) {
		return e.Set(args[0], strings.TrimPrefix(args[1], numberGuard))
	}))
}

func (a *app) entityRenameCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "rename NAME NEW_NAME", Short: "Rename an entity, and every parent and reference that names it",
		Example: "  tenon entity rename gate north_gate --scene scenes/hall.scene.toml",
	}
	return a.editCommand(cmd, 2, "renamed %s in", onEntity(func(e *scene.Entity, args []string) (*scene.Edit, error) { return e.Rename(args[0]) }))
}

func (a *app) entityDeleteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "delete NAME", Short: "Delete an entity, unless others still refer to it",
		Example: "  tenon entity delete gate --scene scenes/hall.scene.toml",
	}
	return a.editCommand(cmd, 1, "deleted %s from", onEntity(func(e *scene.Entity, _ []string) (*scene.Edit, error) { return e.Delete() }))
}

func (a *app) entityListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List a scene's entities", Example: "  tenon entity list --scene scenes/hall.scene.toml", Args: arguments(0, 0)}
	format, file := formatFlag(cmd, "text", "json", "toml"), a.sceneFlag(cmd)
	archetype := cmd.Flags().String("archetype", "", "list only the entities of this `archetype`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, name, err := a.openScene(*file)
		if err != nil {
			return err
		}
		query := "entities"
		if strings.Contains(*archetype, "'") {
			return errors.New("use `tenon query` for an archetype with a quote in its name")
		} else if *archetype != "" {
			query += " where archetype == '" + *archetype + "'"
		}
		return a.query(cmd, p, []string{name}, query, listing{format: *format})
	}
	return cmd
}

func (a *app) entityShowCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show NAME", Short: "Show an entity with every default filled", Example: "  tenon entity show gate --scene scenes/hall.scene.toml"}
	format, file := formatFlag(cmd, "toml", "json"), a.sceneFlag(cmd)
	withName(cmd, 1, func(_ *cobra.Command, args []string) error {
		s, err := a.loadScene(*file)
		if err != nil {
			return err
		}
		e, err := s.Find(args[0])
		if err != nil {
			return contentError{err}
		}
		text, err := listing{format: *format}.appendEntity(nil, new(value.Doc), s, e, entityLayout())
		_, failure := fmt.Fprintln(a.stdout, strings.TrimSpace(string(text)))
		return cmp.Or(err, failure)
	})
	return cmd
}
