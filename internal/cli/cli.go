// Package cli is the tenon command: it reads the command line, calls the library, and prints.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/internal/report"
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
	// Whatever is written to stdout and stderr stays text: see report.Guard.
	stdout, stderr io.Writer
	fsys           *disk.FS
	// schemas and preset are the flags that override a project's settings.
	schemas []string
	preset  string
	strict  bool
	// confirmed is --yes.
	confirmed bool
}

// Main runs the command line of this process, and returns its exit code.
func Main() int {
	postponeCollections()
	a := &app{stdout: report.Guard(os.Stdout), stderr: report.Guard(os.Stderr)}
	var err error
	if a.fsys, err = disk.Open(); err == nil {
		root := a.rootCommand()
		root.SetArgs(protectNumbers(spellVersion(os.Args[1:])))
		err = root.ExecuteContext(context.Background())
	}
	return a.exit(err)
}

// postponeCollections lets the heap grow ninefold before the first garbage collection, which most commands never reach,
// and then by half as much each time, down to the usual. Until then, most of what is allocated is still in use.
func postponeCollections() { stepDown(800, debug.SetGCPercent(800)) }

func stepDown(percent, usual int) {
	runtime.AddCleanup(new(*int), func(next int) {
		if next <= max(usual, 100) {
			debug.SetGCPercent(usual)
			return
		}
		debug.SetGCPercent(next)
		stepDown(next, usual)
	}, percent/2)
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
		Use:   "tenon COMMAND",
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
	// Cobra's completion command would print its help, and succeed, for a shell that it does not know.
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	holder(completion).Short = "Print a script that completes commands in your shell"
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = knownTopic
	return holder(root)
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
		a.remark("%s", strings.TrimSuffix(line, "\n"))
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

// remark is say for what is beside the command's output.
func (a *app) remark(format string, args ...any) {
	fmt.Fprintln(a.stderr, report.Printable(fmt.Sprintf(format, args...)))
}

func wantsColor(w io.Writer) bool {
	file, ok := report.Unguarded(w).(*os.File)
	return ok && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(file) && enableEscapes(file)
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
