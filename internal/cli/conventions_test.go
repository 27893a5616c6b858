package cli

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// eachCommand visits the commands that do work, except those that Cobra adds.
func eachCommand(t *testing.T, visit func(t *testing.T, cmd *cobra.Command)) {
	var walk func(cmd *cobra.Command)
	walk = func(cmd *cobra.Command) {
		if !strings.HasSuffix(cmd.Use, " COMMAND") {
			t.Run(cmd.CommandPath(), func(t *testing.T) { visit(t, cmd) })
		}
		for _, child := range cmd.Commands() {
			if child.Name() != "completion" && child.Name() != "help" {
				walk(child)
			}
		}
	}
	walk(new(app).rootCommand())
}

func TestEveryCommandHasASummaryAndCountsItsArguments(t *testing.T) {
	eachCommand(t, func(t *testing.T, cmd *cobra.Command) {
		if cmd.Short == "" || !unicode.IsUpper(rune(cmd.Short[0])) || strings.HasSuffix(cmd.Short, ".") {
			t.Errorf("the summary %q must begin with a capital, and have no full stop", cmd.Short)
		}
		if cmd.Args == nil {
			t.Fatal("it does not say how many arguments it takes")
		}
		for _, count := range []int{0, 9} {
			if err := cmd.Args(cmd, make([]string, count)); err != nil && !strings.HasSuffix(err.Error(), "see "+cmd.CommandPath()+" --help") {
				t.Errorf("%d arguments give %q, which is no usageError", count, err)
			}
		}
	})
}

func TestEveryExampleIsACommandLineThatItsCommandTakes(t *testing.T) {
	word := regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
	eachCommand(t, func(t *testing.T, cmd *cobra.Command) {
		if cmd.Example == "" && !cmd.Hidden {
			t.Error("it has no example")
		}
		for line := range strings.Lines(cmd.Example) {
			_, rest, found := strings.Cut(line, cmd.CommandPath())
			if !found || !strings.HasPrefix(line, "  tenon ") {
				t.Fatalf("%q is not an indented example of it", line)
			}
			args := strings.Fields(cmd.CommandPath())[1:]
			for _, arg := range word.FindAllString(rest, -1) {
				args = append(args, strings.Trim(arg, `"'`))
			}
			fresh, args, _ := new(app).rootCommand().Find(protectNumbers(args))
			err := fresh.ParseFlags(args)
			if err == nil {
				err = fresh.ValidateArgs(fresh.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: %v", line, err)
			}
		}
	})
}

func TestFlagsAreWordedAlike(t *testing.T) {
	name, shorthands := regexp.MustCompile(`^[a-z]+(-[a-z]+)*$`), map[string]string{"output": "o", "yes": "y"}
	eachCommand(t, func(t *testing.T, cmd *cobra.Command) {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			kind := flag.Value.Type()
			_, isChoice := flag.Value.(*choice)
			for rule, holds := range map[string]bool{
				"have a name in lower case, with hyphens":      name.MatchString(flag.Name),
				"have a shorthand only if it is -o or -y":      flag.Shorthand == shorthands[flag.Name],
				"begin in lower case, and have no full stop":   flag.Usage != "" && unicode.IsLower(rune(flag.Usage[0])) && !strings.HasSuffix(flag.Usage, "."),
				"name its value in backticks, if it takes one": strings.Contains(flag.Usage, "`") == (kind != "bool" && !isChoice),
				`end in "; can be repeated", if it can`:        strings.HasSuffix(flag.Usage, "; can be repeated") == (kind == "stringArray" || kind == "func"),
				`give a default after "; by default "`:         strings.Contains(flag.Usage, "by default") == strings.Contains(flag.Usage, "; by default "),
			} {
				if !holds {
					t.Errorf("--%s (%s) must %s", flag.Name, flag.Usage, rule)
				}
			}
		})
	})
}

func TestAFlagThatCommandsShareMeansOneThing(t *testing.T) {
	usages := map[string]map[string]bool{}
	for _, name := range []string{"data", "database", "dry-run", "force", "format", "game", "preset", "schemas", "strict"} {
		usages[name] = map[string]bool{}
	}
	eachCommand(t, func(t *testing.T, cmd *cobra.Command) {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if usages[flag.Name] != nil {
				usages[flag.Name][flag.Usage] = true
			}
		})
		if flag := cmd.Flag("format"); flag != nil {
			// An entity is shown as a scene spells it.
			if formats := flag.Value.(*choice).allowed; !slices.Contains(formats, "json") || (formats[0] != "text" && formats[0] != "toml") {
				t.Errorf("--format takes %v, and must take json, and text by default", formats)
			}
		}
	})
	for name, wordings := range usages {
		if len(wordings) != 1 {
			t.Errorf("--%s is worded as %q", name, slices.Sorted(maps.Keys(wordings)))
		}
	}
}

func TestAMistakeInTheCommandLineExitsWithTwoAndPointsToTheHelp(t *testing.T) {
	for line, want := range map[string]string{
		"chek":                            `there is no command "chek"; did you mean "check"?`,
		"chek --strict":                   `there is no command "chek"; did you mean "check"?`,
		"help chek":                       `there is no command "chek"; did you mean "check"?`,
		"--strict":                        "unknown flag: --strict",
		"entity craete --name a":          `there is no command "craete"; did you mean "create"?`,
		"library remove":                  `there is no command "remove"; the commands are delete, list, show`,
		"completion tcsh":                 `there is no command "tcsh"`,
		"query":                           "too few arguments",
		"check --watch --fix":             "give --watch or --fix, not both",
		"check --format jsn":              `it must be one of text, json, sarif, github; did you mean "json"?`,
		"scene info a --scene b":          "give a path or --scene, not both",
		"play --headless --port 1":        "give --headless or --port, not both",
		"query entities a --scene b":      "give a path or --scene, not both",
		"gen doc":                         `did you mean "docs"?`,
		"login --user a --with-token url": "give --user or --with-token, not both",
	} {
		var stderr bytes.Buffer
		a := &app{stderr: &stderr}
		root := a.rootCommand()
		root.SetArgs(strings.Fields(line))
		if code := a.exit(root.Execute()); code != exitCannotRun || !strings.Contains(stderr.String(), want) || !strings.HasSuffix(stderr.String(), " --help\n") {
			t.Errorf("tenon %s exits with %d, and prints:\n%s", line, code, &stderr)
		}
	}
}
