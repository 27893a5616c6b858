package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/script"
	"github.com/tenon/tenon/value"
)

func (a *app) playCommand() *cobra.Command {
	var plan script.Plan
	var headless bool
	var settings []string
	var port int
	cmd := &cobra.Command{
		Use:   "play [GAME|FOLDER|ZIP]",
		Short: "Play a game or a component in a browser, or run a component without one",
		Long: `Serve a game or a component package on this machine, and reload the page whenever a file is saved.

With --headless, run a component without a screen, and print its events, actions, script errors and final objects as JSON.
Frame 0 is after onCreate. An event or a click comes after its frame's update. The same seed gives the same bytes.
It exits with 1 if the package or its script has errors.`,
		Example: `  tenon play vault.game.json
  tenon play coin --headless --frames 60 --emit 10:coin:spin
  tenon play score.zip --headless --emit '1:score:add={"points": 5}' --set caption.text=Gold
  tenon play button --headless --click 1:face`,
		Args: arguments(0, 1),
	}
	flags := cmd.Flags()
	flags.BoolVar(&headless, "headless", false, "run without a screen")
	flags.IntVar(&port, "port", usualPort, "the `port` to serve on; 0 is any that is free")
	flags.Int64Var(&plan.Seed, "seed", 0, "the `number` that decides ctx.random")
	flags.StringArrayVar(&settings, "set", nil, "change an exposed field, as `ID.FIELD=VALUE`; can be repeated")
	headlessOnly := planFlags(cmd, &plan)
	exclusive(cmd, "headless", "port")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name, err := a.findPlayable(append(a.names(args), ".")[0])
		misplaced := slices.IndexFunc(headlessOnly, flags.Changed)
		switch {
		case err != nil:
			return err
		case isGame(name) && (headless || len(settings) > 0):
			return usageError(cmd, errors.New("--headless and --set are for a component, not a game"))
		case headless:
			return a.playHeadless(cmd, name, plan, settings)
		case misplaced >= 0:
			return usageError(cmd, fmt.Errorf("--%s needs --headless", headlessOnly[misplaced]))
		}
		query := ""
		if flags.Changed("seed") {
			query = fmt.Sprintf("?seed=%d", plan.Seed)
		}
		return (&showing{app: a, cmd: cmd, name: name, settings: settings}).serve(port, query)
	}
	return cmd
}

// planFlags adds the flags that only a headless run has, and returns their names.
func planFlags(cmd *cobra.Command, plan *script.Plan) []string {
	flags := cmd.Flags()
	flags.IntVar(&plan.Frames, "frames", script.DefaultFPS, "the `number` of frames to run")
	flags.Float64Var(&plan.FPS, "fps", script.DefaultFPS, "the `number` of frames in a second of game time")
	flags.IntVar(&plan.Copies, "copies", 1, "the `number` of copies to place")
	flags.Func("emit", "send an event, as `FRAME:EVENT[=JSON]`; can be repeated", inputFlag(plan, readEvent))
	flags.Func("click", "press a button of the first copy, as `FRAME:ID`; can be repeated", inputFlag(plan, readClick))
	return []string{"frames", "fps", "copies", "emit", "click"}
}

func (a *app) playHeadless(cmd *cobra.Command, name string, plan script.Plan, settings []string) error {
	if plan.Copies == 0 || plan.FPS == 0 {
		return usageError(cmd, errors.New("--copies and --fps must be at least 1"))
	}
	pkg, err := a.loadPackage(cmd, name, pack.Options{})
	if err != nil {
		return err
	}
	defer pkg.Close()
	if plan.Overrides, err = readSettings(pkg, settings); err != nil {
		return usageError(cmd, err)
	}
	result, err := script.Play(cmd.Context(), pkg, plan)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(result); err != nil || len(result.Errors) == 0 {
		return err
	}
	first := result.Errors[0]
	return contentError{fmt.Errorf("a script stopped in frame %d: %w", first.Frame, first)}
}

// inputFlag reads "FRAME:REST" into the plan, so that events and clicks keep the order they were given in.
func inputFlag(plan *script.Plan, readRest func(string) (script.Input, error)) func(string) error {
	return func(text string) error {
		number, rest, _ := strings.Cut(text, ":")
		frame, err := strconv.Atoi(number)
		if err != nil || rest == "" || rest[0] == '=' {
			return errors.New("write a frame's number, a colon and a name, as in 10:start")
		}
		input, err := readRest(rest)
		input.Frame = frame
		plan.Inputs = append(plan.Inputs, input)
		return err
	}
}

func readEvent(text string) (script.Input, error) {
	name, payload, hasPayload := strings.Cut(text, "=")
	switch {
	case !hasPayload:
		return script.Input{Event: name}, nil
	case !json.Valid([]byte(payload)):
		return script.Input{}, errors.New(`what follows = must be JSON, such as {"points": 5} or "text"; mind your shell's quotes`)
	default:
		return script.Input{Event: name, Payload: json.RawMessage(payload)}, nil
	}
}

func readClick(id string) (script.Input, error) { return script.Input{Click: id}, nil }

// readSettings takes the value of a text field as it is, and any other as JSON.
func readSettings(pkg *pack.Package, settings []string) (value.Value, error) {
	isText := map[string]bool{}
	for _, exposed := range pkg.Exposed {
		isText[exposed.Key()] = exposed.Declaration.Type.Kind == schema.KindString
	}
	overrides := value.NewTable()
	for _, setting := range settings {
		key, text, ok := strings.Cut(setting, "=")
		if !ok || overrides.Get(key).Exists() {
			return overrides, fmt.Errorf("--set takes ID.FIELD=VALUE, once for each field, not %s", value.Quote(setting))
		}
		parsed, _, isJSON := new(syntax.Reader).Parse(&diag.Source{Text: []byte(text)}, syntax.JSON)
		if isText[key] || !isJSON {
			parsed = value.Of(text)
		}
		overrides.Add(key).Set(parsed)
	}
	return overrides, nil
}
