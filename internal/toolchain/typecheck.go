package toolchain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tenon/tenon/diag"
)

// maxCheckTime is how long the TypeScript compiler may take over one script, on a machine that has nothing else to do.
const maxCheckTime = 20 * time.Second

// The files that are written beside a script for the compiler.
const (
	DeclarationsFile = "tenon.d.ts"
	ConfigFile       = "tsconfig.json"
	entryFile        = "entry.ts"
)

// entry makes the compiler check the script's default export.
const entry = `import script from "./script";
import type { Component } from "` + APIModule + `";
export const component: Component = script;
`

// Config returns the compiler's settings. An editor that is given them finds what TypeCheck does.
func Config(javaScript bool) string {
	return `{
  "compilerOptions": {
    "target": "es2023",
    "lib": ["es2023"],
    "module": "preserve",
    "moduleDetection": "force",
    "types": [],
    "strict": ` + strconv.FormatBool(!javaScript) + `,
    "allowJs": true,
    "checkJs": true,
    "isolatedModules": true,
    "skipLibCheck": true,
    "noResolve": true,
    "paths": { "*": ["./` + DeclarationsFile + `"] },
    "noEmit": true
  }
}
`
}

// TypeError is one finding of the TypeScript compiler.
type TypeError struct {
	// Number is the compiler's own code, as in TS2345.
	Number   int
	Location diag.Location
	Message  string
	Details  []string
	// InExport says that the script's default export is at fault.
	InExport bool
}

// TypeCheck checks a script that Compile has passed against the declarations
// of its package. The compiler sees only a folder that holds copies of the two.
// Types that are too much work give a [*LimitError].
func TypeCheck(ctx context.Context, source *diag.Source, declarations string, progress io.Writer, flags ...string) ([]TypeError, error) {
	tools, err := Install(ctx, progress)
	if err != nil {
		return nil, err
	}
	compiler, err := Compiler(tools)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "tenon-script-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := writeProject(dir, source, declarations); err != nil {
		return nil, err
	}
	output, err := runPatiently(ctx, maxCheckTime, func(ctx context.Context) *exec.Cmd {
		command := exec.CommandContext(ctx, compiler, append([]string{"--project", ".", "--pretty", "false", "--checkers", "1"}, flags...)...)
		command.Dir = dir
		return command
	})
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return nil, err
	}
	found := readTypeErrors(source, string(output))
	if err != nil && len(found) == 0 {
		return nil, fmt.Errorf("the TypeScript compiler failed (%w): %.2000s", err, output)
	}
	return found, nil
}

func writeProject(dir string, source *diag.Source, declarations string) error {
	script := "script.ts"
	if IsJavaScript(source.Name) {
		script = "script.js"
	}
	for name, text := range map[string]string{
		script: string(source.Text), entryFile: entry, DeclarationsFile: declarations, ConfigFile: Config(IsJavaScript(source.Name)),
		"package.json": "{}", // Without one, the compiler looks in every folder above.
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// missingGlobalType is the one finding without a place that a script can cause, as "using" does.
const missingGlobalType = 2318

var errorLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(script\.[jt]s|entry\.ts)\((\d+),(\d+)\): )?error TS(\d+): (.*)$`)
})

func readTypeErrors(source *diag.Source, output string) []TypeError {
	var found []TypeError
	lines := indexLines(source.Text)
	for line := range strings.Lines(output) {
		match := errorLine().FindStringSubmatch(strings.TrimRight(line, "\r\n"))
		if match == nil {
			if last := len(found) - 1; last >= 0 && strings.HasPrefix(line, " ") {
				found[last].Details = append(found[last].Details, strings.TrimSpace(line))
			}
			continue
		}
		number := func(group int) int {
			n, _ := strconv.Atoi(match[group]) // The pattern admits only digits, or nothing.
			return n
		}
		failure := TypeError{Number: number(4), Message: match[5], InExport: match[1] == entryFile, Location: diag.InFile(source.Name)}
		if match[1] == "" && failure.Number != missingGlobalType {
			continue
		}
		if match[1] != "" && !failure.InExport {
			failure.Location = locateToken(source, lines.offset(number(2), number(3)-1))
		}
		found = append(found, failure)
	}
	return found
}
