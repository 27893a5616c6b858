package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/internal/report"
	"github.com/tenon/tenon/internal/syntax/splice"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/value"
)

func (a *app) queryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "query QUERY [PATH...]",
		Short: "Find entities in one scene or in the whole project",
		Long: `A query is "entities" or "components", and perhaps "where" and a condition. A condition compares name, archetype,
parent or COMPONENT.FIELD with a value, by == != < <= > >= or contains; or it is "has COMPONENT". Join conditions with
and, or, not and parentheses. Defaults count as values, and the query is checked against the schemas.`,
		Example: `  tenon query "entities where archetype == 'door' and door.locked == true"
  tenon query "entities where transform.position[1] < 0" --scene scenes/hall.scene.toml --format json
  tenon query "components where parent == 'hall'"`,
		Args: arguments(1, many),
	}
	format, file := formatFlag(cmd, "text", "json", "toml"), a.sceneFlag(cmd)
	cmd.Flag("scene").Usage = "look only in this scene `file`"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 1 && args[1] == "where" {
			return usageError(cmd, errors.New("put the whole query in double quotes"))
		}
		if _, err := sceneArgument(cmd, args[1:], *file); err != nil {
			return err
		} else if *file != "" {
			p, name, err := a.openScene(*file)
			if err != nil {
				return err
			}
			return a.query(cmd, p, []string{name}, args[0], listing{format: *format})
		}
		p, err := a.project(args[1:]...)
		if err != nil {
			return err
		}
		names, err := p.SceneFiles(a.names(args[1:])...)
		if err != nil || len(names) == 0 {
			return cmp.Or(err, errors.New("there are no scenes here"))
		}
		return a.query(cmd, p, names, args[0], listing{format: *format, manyScenes: true})
	}
	return cmd
}

// listing is a way to print entities.
type listing struct {
	format     string
	manyScenes bool
}

// matches is what a query found in one scene, in the form that will be printed.
type matches struct {
	rows       [][]string
	texts      [][]byte
	components map[string]int
	err        error
}

func (a *app) query(cmd *cobra.Command, p *tenon.Project, names []string, text string, l listing) error {
	q, err := p.Scenes().ParseQuery(text)
	if err != nil {
		return err
	}
	found := make([]matches, len(names))
	unread := a.visitScenes(cmd, p, names, func(i int, s *scene.Scene) { found[i] = l.collect(q, s) })
	all := matches{components: map[string]int{}}
	for _, m := range found {
		all.rows, all.texts, all.err = append(all.rows, m.rows...), append(all.texts, m.texts...), cmp.Or(all.err, m.err)
		for name, count := range m.components {
			all.components[name] += count
		}
	}
	switch {
	case all.err != nil:
		return contentError{all.err}
	case q.Components:
		err = a.printComponents(all.components, l.format)
	case l.format == "text":
		err = report.Table(a.stdout, append([][]string{l.row("SCENE", "NAME", "ARCHETYPE", "PARENT", q.Fields())}, all.rows...))
	case l.format == "json" && len(all.texts) == 0:
		a.say("[]")
	default:
		err = l.printEntities(a.stdout, all.texts)
	}
	return cmp.Or(err, unread)
}

func (l listing) printEntities(w io.Writer, texts [][]byte) error {
	out, list := bufio.NewWriterSize(w, 64<<10), value.Stream{Layout: entityLayout(), List: true}
	for i, text := range texts {
		if l.format == "json" {
			_, _ = out.Write(list.Next(out.AvailableBuffer(), ""))
		} else if i == 0 {
			text = bytes.TrimPrefix(text, []byte("\n"))
		}
		_, _ = out.Write(text) // Flush returns the first error.
	}
	if l.format == "json" {
		out.WriteString(string(list.End(nil)) + "\n")
	}
	return out.Flush()
}

func entityLayout() value.Layout { return value.Layout{Newline: "\n", Indent: "  "} }

func (l listing) row(file, name, archetype, parent string, values []string) []string {
	row := append([]string{file, strings.Clone(name), strings.Clone(archetype), strings.Clone(parent)}, values...)
	if !l.manyScenes {
		return row[1:]
	}
	return row
}

func (l listing) collect(q *scene.Query, s *scene.Scene) (m matches) {
	m.components = map[string]int{}
	var scratch value.Doc
	var text []byte
	for _, e := range q.Select(s) {
		switch {
		case q.Components:
			for _, name := range e.Components() {
				m.components[strings.Clone(name)]++
			}
		case l.format == "text":
			var values []string
			for v := range q.Values(e) {
				if values = append(values, ""); v.Exists() {
					values[len(values)-1] = v.Brief()
				}
			}
			m.rows = append(m.rows, l.row(s.File(), e.Name, e.Archetype(), e.ParentName(), values))
		case m.err == nil:
			text, m.err = l.appendEntity(text[:0], &scratch, s, e, entityLayout().Inner())
			m.texts = append(m.texts, bytes.Clone(text))
		}
	}
	return m
}

// appendEntity appends an entity with its defaults filled: as JSON in a layout, or as a scene's TOML.
func (l listing) appendEntity(text []byte, scratch *value.Doc, s *scene.Scene, e *scene.Entity, layout value.Layout) ([]byte, error) {
	scratch.Reset(s.Root.Doc().Source())
	resolved := e.ResolveInto(scratch.New())
	if l.format == "toml" {
		for member := range resolved.Members() {
			member.SetStyle(value.Header)
		}
		keys := []string{"entities", e.Name}
		if l.manyScenes {
			keys = append([]string{s.File()}, keys...)
		}
		return append(text, splice.Section(keys, resolved)...), nil
	}
	out := scratch.New().SetKind(value.Table)
	out.Add("name").SetString(e.Name)
	out.Add("scene").SetString(s.File())
	out.Add("line").SetInt(int64(e.Location().Line))
	for member := range resolved.Members() {
		if member.Kind() == value.String {
			out.Add(member.Key()).Set(member)
		}
	}
	components := out.Add("components").SetKind(value.Table)
	for member := range resolved.Members() {
		if member.Kind() == value.Table {
			components.Add(member.Key()).Set(member)
		}
	}
	return out.AppendJSON(text, layout)
}

// printComponents prints how many of the selected entities have each component.
func (a *app) printComponents(counts map[string]int, format string) error {
	type usage struct {
		Name     string `json:"name"`
		Entities int    `json:"entities"`
	}
	var usages []usage
	rows := [][]string{{"COMPONENT", "ENTITIES"}}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		usages, rows = append(usages, usage{name, counts[name]}), append(rows, []string{name, strconv.Itoa(counts[name])})
	}
	switch format {
	case "json":
		return report.JSON(a.stdout, usages)
	case "toml":
		_, err := a.stdout.Write([]byte(splice.Section([]string{"components"}, value.Of(counts))[1:]))
		return err
	default:
		return report.Table(a.stdout, rows)
	}
}
