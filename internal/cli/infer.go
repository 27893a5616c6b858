package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/config"
	"github.com/tenon/tenon/internal/data"
	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/internal/syntax/splice"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/value"
)

func (a *app) inferCommand() *cobra.Command {
	var name, at string
	var write bool
	cmd := &cobra.Command{
		Use:   "infer FILE...",
		Short: "Draft a schema from JSON or TOML data",
		Long:  "Print a schema that the files, which hold one sort of record, pass. Then tighten it by hand: add bounds, references and asset roots.",
		Example: `  tenon schema infer data/items/*.json
  tenon schema infer --write --name monster data/bestiary.json`,
		Args: arguments(1, many),
	}
	cmd.Flags().StringVar(&name, "name", "", "the record's `name`; by default that of the file or its folder")
	cmd.Flags().StringVar(&at, "at", "", "the top-level `key` that the records lie under")
	cmd.Flags().BoolVar(&write, "write", false, "save the schema in schemas/records/, and list the files in tenon.toml")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		files, roots, err := a.readData(args)
		if err != nil {
			return blameContent(err)
		}
		draft, found := data.Infer(cmp.Or(name, recordName(a.fsys, files)), at, roots)
		if len(found) > 0 {
			return contentError{&diag.Failure{Reason: "these files do not hold records", Found: found}}
		}
		p, err := a.project(files[0])
		if err != nil {
			return err
		}
		root := p.Root()
		if !config.IsRoot(a.fsys, root) && fspath.Within(a.fsys, ".", files[0]) && !config.HasSchemas(a.fsys, root) {
			root = "."
		}
		tables := dataTables(a.fsys, root, roots, draft)
		if write {
			if i := slices.IndexFunc(files, p.IsContent); i >= 0 && path.Base(files[i]) != pack.ManifestName {
				return fmt.Errorf("%s is checked already; leave out --write to print the draft", files[i])
			}
			return a.saveDraft(p, root, draft, tables)
		}
		a.say("# Save this in schemas/records/, and add to %s:", config.TenonFile)
		for table := range tables.Members() {
			fmt.Fprint(a.stdout, "#\n#   [[data]]\n")
			for member := range table.Members() {
				a.say("#   %s = %s", member.Key(), member)
			}
		}
		_, err = fmt.Fprint(a.stdout, "\n", draft.Text)
		return err
	}
	return cmd
}

// readData reads files, the data files under folders, and patterns, which Windows shells leave unexpanded.
func (a *app) readData(args []string) (files []string, roots []value.Value, err error) {
	for _, arg := range args {
		matches := []string{arg}
		if fspath.IsDir(a.fsys, arg) {
			matches, err = doublestar.FilepathGlob(path.Join(escapeGlob(arg), "**/*.{json,jsonc,toml}"), doublestar.WithFilesOnly(), doublestar.WithCaseInsensitive())
			matches = slices.DeleteFunc(matches, func(name string) bool { return isNeverData(fspath.Rel(a.fsys, arg, name)) })
		} else if !fspath.Exists(a.fsys, arg) {
			matches, err = doublestar.FilepathGlob(arg, doublestar.WithFilesOnly())
		}
		if err != nil || len(matches) == 0 {
			return nil, nil, errors.Join(fmt.Errorf("there is no JSON or TOML file at %s", arg), err)
		}
		files = append(files, a.names(matches)...)
	}
	slices.Sort(files)
	files = slices.Compact(files)
	var found diag.List
	fsys := fspath.Confine(a.fsys, append(a.names(args), config.FindRoot(a.fsys, "."))...)
	for _, file := range files {
		root, faults, _ := new(syntax.Reader).Read(fsys, file, syntax.FormatOf(file))
		roots, found = append(roots, root), append(found, faults...)
	}
	if len(found) > 0 {
		return nil, nil, &diag.Failure{Reason: "mend these first", Found: found}
	}
	return files, roots, nil
}

// isNeverData reports whether a file that was found under a folder is Tenon's own, or one that a check would skip.
func isNeverData(name string) bool {
	name = strings.ToLower(name)
	return config.IsSettings(name) || strings.HasSuffix(name, scene.Suffix) || strings.HasSuffix(name, scene.PrefabSuffix) ||
		slices.ContainsFunc(strings.Split(name, "/"), func(step string) bool {
			return strings.HasPrefix(step, ".") || step == "node_modules" || step == config.DefaultSchemas
		})
}

func escapeGlob(name string) string {
	return strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]").Replace(name)
}

// recordName makes "item" of items.json, and of the folder items.
func recordName(fsys *disk.FS, files []string) string {
	name, _, _ := strings.Cut(path.Base(files[0]), ".")
	if len(files) > 1 {
		name = path.Base(path.Join(fsys.WorkingDir(), path.Dir(files[0])))
	}
	switch name = strings.ToLower(name); {
	case strings.HasSuffix(name, "ies"):
		return strings.TrimSuffix(name, "ies") + "y"
	case strings.HasSuffix(name, "ss") || strings.HasSuffix(name, "us"):
		return name
	default:
		return strings.TrimSuffix(name, "s")
	}
}

// dataTables returns a [[data]] table for each layout that the files have.
func dataTables(fsys fs.FS, projectRoot string, roots []value.Value, draft data.Draft) value.Value {
	var layouts []data.Layout
	files := map[data.Layout][]string{}
	for _, root := range roots {
		layout := draft.Layouts[root]
		if files[layout] == nil {
			layouts = append(layouts, layout)
		}
		files[layout] = append(files[layout], root.Doc().Source().Name)
	}
	// The first table that names a file takes it, so the odd ones go first and the last can name whole folders.
	slices.SortStableFunc(layouts, func(a, b data.Layout) int { return len(files[a]) - len(files[b]) })
	var listed []string
	tables := new(value.Doc).New().SetKind(value.List).SetStyle(value.Header)
	for _, layout := range layouts {
		table := tables.Append().SetKind(value.Table)
		listed = slices.Sorted(slices.Values(append(listed, files[layout]...)))
		table.Add("files").Set(value.Of(patternsFor(fsys, projectRoot, files[layout], listed)))
		table.Add("spec").SetString(draft.Name)
		if layout.At != "" {
			table.Add("at").SetString(layout.At)
		}
		table.Add("holds").SetString(string(layout.Holds))
	}
	return tables
}

// patternsFor names files, with one pattern for each folder that has only the sorted files of all.
func patternsFor(fsys fs.FS, root string, files, all []string) []string {
	var patterns []string
	filled := map[string]bool{}
	for _, file := range files {
		pattern := escapeGlob(fspath.Rel(fsys, root, file))
		folder := path.Join(path.Dir(pattern), "*"+path.Ext(file))
		if _, known := filled[folder]; !known {
			entries, _ := fs.ReadDir(fsys, path.Dir(file))
			filled[folder] = len(files) > 1 && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
				_, listed := slices.BinarySearch(all, path.Join(path.Dir(file), entry.Name()))
				return !listed && strings.EqualFold(path.Ext(entry.Name()), path.Ext(file))
			})
		}
		if filled[folder] {
			pattern = folder
		}
		patterns = append(patterns, pattern)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

func (a *app) saveDraft(p *tenon.Project, root string, draft data.Draft, tables value.Value) error {
	settings := disk.Change{Name: fspath.Join(a.fsys, root, config.TenonFile)}
	var err error
	if settings.Before, err = fs.ReadFile(a.fsys, settings.Name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	written, _, _ := new(syntax.Reader).ParseBytes(settings.Name, bytes.Clone(settings.Before), syntax.TOML)
	plan := splice.New(written)
	if list := written.Get("data"); list.Exists() {
		for table := range tables.Members() {
			plan.Add(list, "", table)
		}
	} else {
		plan.Add(written, "data", tables)
	}
	if written, err = plan.Apply(); err != nil {
		return err
	}
	if settings.After, err = syntax.Encode(written.Doc().Source().Text, settings.Before); err != nil {
		return err
	}
	folder := fspath.Join(a.fsys, root, config.DefaultSchemas)
	if folders := p.SchemaFolders(); len(folders) > 0 {
		folder = folders[len(folders)-1]
	}
	file := disk.Change{Name: path.Join(folder, "records", draft.Name+".toml"), After: []byte(draft.Text)}
	if len(a.schemas) == 0 && !fspath.Inside(a.fsys, root, file.Name) {
		return fmt.Errorf("%s is outside the project; name a folder for the draft with --schemas", file.Name)
	}
	if err := a.keepInside(root, settings.Name); err != nil {
		return err
	}
	if err := disk.Write(file, settings); err != nil {
		return err
	}
	a.say("created %s", file.Name)
	a.say("listed the files in %s", settings.Name)
	return nil
}
