package cli

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/evolve"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/report"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/pack"
)

// Of the places that a change touches, text shows so many, and names so many more.
const shownPlaces, namedPlaces = 2, 12

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff --against GIT_REF|FOLDER [PROJECT] | diff OLD NEW",
		Short: "Show what a change to schemas or to a package breaks",
		Long: `Compare a project's schemas, Lua specs and ids with an earlier version's, or two versions of a package.
Each change lists the content that it touches.

It exits with 1 if a change breaks something and has no migration, and 2 if it could not run.`,
		Example: `  tenon diff --against main
  tenon diff --against ../last-release --format github
  tenon diff coin-v1.zip coin --game arcade.game.json`,
		Args: arguments(0, 2), DisableFlagsInUseLine: true,
	}
	format := formatFlag(cmd, report.Formats()...)
	a.projectFlags(cmd)
	against := cmd.Flags().String("against", "", "the earlier version: a git `revision`, or a folder")
	games := gamesFlag(cmd)
	unfold := cmd.Flags().Bool("all", false, "show every place that a change touches")
	a.strictFlag(cmd)
	exclusive(cmd, "against", "game")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var result *tenon.Report
		switch {
		case *against != "" && len(args) < 2:
			result, err = a.diffProject(cmd.Context(), *against, args)
		case *against == "" && len(args) == 2:
			result, err = a.diffPackages(cmd.Context(), a.names(args), *games)
		default:
			return usageError(cmd, errors.New("give --against and at most one project, or two packages"))
		}
		if err == nil && *format == "text" && !*unfold {
			foldPlaces(result.Diagnostics)
		}
		return a.printReport(result, err, report.Options{Format: *format, Color: wantsColor(a.stdout), Unfold: true, Version: version()})
	}
	return cmd
}

// foldPlaces shortens each long list of places to a note.
func foldPlaces(found diag.List) {
	for i, d := range found {
		if len(d.Related) <= shownPlaces {
			continue
		}
		var names []string
		for _, place := range d.Related[shownPlaces:min(len(d.Related), shownPlaces+namedPlaces)] {
			names = append(names, place.FileLine())
		}
		note := "also at " + strings.Join(slices.Compact(names), ", ")
		if more := len(d.Related) - shownPlaces - namedPlaces; more > 0 {
			note += fmt.Sprintf(", and %d more (`tenon diff --all` shows each)", more)
		}
		found[i].Related, found[i].Notes = d.Related[:shownPlaces], slices.Insert(d.Notes, 0, note)
	}
}

func (a *app) diffProject(ctx context.Context, against string, paths []string) (*tenon.Report, error) {
	project, err := a.project(paths...)
	if err != nil {
		return nil, err
	}
	options := a.options()
	if options.Root = a.fsys.Name(against); fspath.IsDir(a.fsys, options.Root) {
		// Schema folders of the project's own have their counterparts in the other folder.
		for i, dir := range options.Schemas {
			if fspath.Within(a.fsys, project.Root(), dir) {
				options.Schemas[i] = fspath.Join(a.fsys, options.Root, fspath.Rel(a.fsys, project.Root(), dir))
			}
		}
		before, err := tenon.Open(a.fsys, options)
		if err != nil {
			return nil, err
		}
		return project.Diff(ctx, before)
	}
	revision, err := a.fsys.At(ctx, project.Root(), against)
	if err != nil {
		return nil, fmt.Errorf("%s is not a folder, and git cannot give it: %w", against, err)
	}
	defer revision.Close()
	options.Root = project.Root()
	before, err := tenon.Open(revision, options)
	if err != nil {
		return nil, fmt.Errorf("at %s: %w", against, err)
	}
	return project.Diff(ctx, before)
}

func (a *app) diffPackages(ctx context.Context, names, games []string) (*tenon.Report, error) {
	var versions [2]*pack.Package
	for i, name := range names {
		pkg, found, err := pack.Load(ctx, a.fsys, name, pack.Options{SkipScript: true})
		if err != nil {
			return nil, err
		}
		defer pkg.Close()
		if versions[i] = pkg; found.HasErrors() {
			return nil, &diag.Failure{Reason: "cannot compare " + name + ", since it is not a valid package", Found: found}
		}
	}
	found, err := a.packageChanges(ctx, versions[0], versions[1], games)
	if a.strict {
		found.Regrade(diag.Warning, diag.Error)
	}
	return &tenon.Report{Diagnostics: found, Files: len(versions)}, err
}

// packageChanges looks for copies in the games that are named, or else in those around the working directory.
func (a *app) packageChanges(ctx context.Context, before, after *pack.Package, named []string) (diag.List, error) {
	names := a.names(named)
	if project, err := a.project(); len(names) == 0 && err == nil {
		names = project.GameFiles()
	}
	var games []*game.Game
	for _, name := range names {
		source, err := new(syntax.Reader).Source(fspath.Confine(a.fsys), name)
		if err != nil {
			return nil, fmt.Errorf("cannot read the game: %w", err)
		}
		folder := game.NewFolder(a.fsys, path.Dir(name))
		defer folder.Close()
		g, _, err := game.Open(ctx, name, source.Text, folder)
		switch {
		case err != nil:
			return nil, err
		case g == nil:
			a.remark("%s has errors, so its copies are not listed; run `tenon check`", name)
		default:
			games = append(games, g)
		}
	}
	return evolve.Packages(ctx, before, after, games...)
}
