// Package cli is the tenon command: it reads the command line, calls the library, and prints.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/internal/report"
	"github.com/tenon/tenon/value"
)

// The exit codes.
const (
	exitOK        = 0
	exitContent   = 1
	exitCannotRun = 2
)

// errReported ends a command that has printed its findings, with the exit code for errors in the content.
var errReported = errors.New("the content has errors")

// contentError marks an error as the content's fault, and not the command line's or the machine's.
type contentError struct{ error }

func (e contentError) Unwrap() error { return e.error }

// blameContent marks an error that has diagnostics as the content's fault, unless they are about the settings.
func blameContent(err error) error {
	if failure, ok := errors.AsType[*diag.Failure](err); ok && !failure.Setup {
		return contentError{err}
	}
	return err
}

// app is what every command has.
type app struct {
	stdout, stderr io.Writer
	fsys           *disk.FS
	// schemas and preset are the flags that override a project's settings.
	schemas []string
	preset  string
	strict  bool
}

// Main runs the command line of this process, and returns its exit code.
func Main() int {
	a := &app{stdout: os.Stdout, stderr: os.Stderr}
	var err error
	if a.fsys, err = disk.Open(); err == nil {
		root := a.rootCommand()
		root.SetArgs(protectNumbers(spellVersion(os.Args[1:])))
		err = root.ExecuteContext(context.Background())
	}
	return a.exit(err)
}

// spellVersion sends --version to the version command. Cobra's own way to word it is a template, whose
// reflection makes the linker keep every method of every library: a larger binary, and a slower start.
func spellVersion(args []string) []string {
	if len(args) == 1 && (args[0] == "--version" || args[0] == "-v") {
		return []string{"version"}
	}
	return args
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tenon",
		Short: "A compiler's rigour for game content",
		Long:  "Tenon checks scenes, data, VFX, Lua definitions and component packages, and says what is wrong, where, and what to do.",
		Example: `  tenon init mygame        start a project
  tenon check              check the project around this folder
  tenon schema door        show a component's fields`,
		Version: version(), SilenceUsage: true, SilenceErrors: true,
	}
	root.SetFlagErrorFunc(usageError)
	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
		}
		root.AddCommand(commands...)
	}
	section("Projects:", a.initCommand(), a.checkCommand(), a.schemaCommand(), a.exportCommand(), a.genCommand(), a.diffCommand(), a.migrateCommand(), a.lspCommand())
	section("Scenes:", a.sceneCommand(), a.entityCommand(), a.queryCommand(), a.explainCommand())
	section("Components and games:", a.packCommand(), a.playCommand(), a.gameCommand(), a.buildCommand(), a.setupCommand())
	section("The library:", a.libraryCommands()...)
	root.AddCommand(a.versionCommand(), a.preCommitCommand())
	return root
}

func (a *app) exit(err error) int {
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errReported):
		return exitContent
	}
	message := err.Error()
	if failure, ok := errors.AsType[*diag.Failure](err); ok {
		a.tell(failure.Found)
		message = failure.Reason
	}
	for line := range strings.Lines("tenon: " + strings.TrimSpace(message)) {
		fmt.Fprintln(a.stderr, report.Printable(strings.TrimSuffix(line, "\n")))
	}
	if _, ok := errors.AsType[contentError](err); ok {
		return exitContent
	}
	return exitCannotRun
}

// tell prints findings beside a command's real output.
func (a *app) tell(found diag.List) {
	_ = report.Text(a.stderr, found, report.Options{Color: wantsColor(a.stderr)}) // There is nowhere left to complain.
}

// say prints a line that may hold users' text.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stdout, report.Printable(fmt.Sprintf(format, args...)))
}

func wantsColor(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(file) && enableEscapes(file)
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s\nsee %s --help", err, cmd.UseLine(), cmd.CommandPath())
}

// arguments accepts from least to most arguments.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(cmd, errors.New("too few arguments"))
		case len(args) > most:
			return usageError(cmd, fmt.Errorf("unexpected argument %s; put quotes around text that has spaces", value.Quote(args[most])))
		}
		return nil
	}
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name + " COMMAND", Short: short, DisableFlagsInUseLine: true}
	cmd.FParseErrWhitelist.UnknownFlags = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		var names []string
		for _, command := range commands {
			names = append(names, command.Name())
		}
		return usageError(cmd, fmt.Errorf("%s is not one of %s", value.Quote(args[0]), strings.Join(names, ", ")))
	}
	cmd.AddCommand(commands...)
	return cmd
}

// choice is a flag that takes one of some words. The first is its default.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.allowed, word) {
		return fmt.Errorf("it must be one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = word
	return nil
}

func formatFlag(cmd *cobra.Command, formats ...string) *string {
	c := &choice{formats[0], formats}
	cmd.Flags().Var(c, "format", "the format of the output")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
	return &c.value
}

func (a *app) schemasFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&a.schemas, "schemas", nil, "a `folder` of schemas, in place of the project's; repeat it to layer, later ones winning")
	cobra.CheckErr(cmd.MarkFlagDirname("schemas"))
}

// projectFlags adds the flags of a command that reads every kind of content.
func (a *app) projectFlags(cmd *cobra.Command) {
	a.schemasFlag(cmd)
	cmd.Flags().StringVar(&a.preset, "preset", "", "the `name` of the Lua preset, such as palforge")
}

func (a *app) names(paths []string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = a.fsys.Name(path)
	}
	return names
}

func (a *app) options() tenon.Options {
	return tenon.Options{Schemas: a.names(a.schemas), Preset: a.preset, Strict: a.strict, LuaOutput: a.stderr, Progress: a.stderr}
}

// project opens the project around the first of the paths, or around the working directory.
func (a *app) project(paths ...string) (*tenon.Project, error) {
	return tenon.OpenAround(a.fsys, append(a.names(paths), ".")[0], a.options())
}
