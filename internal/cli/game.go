package cli

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

const componentHelp = "COMPONENT is a package's folder or zip, or the name of a component in the library or in " + game.PinnedFolder + "/."

func (a *app) gameCommand() *cobra.Command {
	edits := []*cobra.Command{a.gamePlaceCommand(), a.gameSetCommand(), a.gameUpdateCommand(), a.gameDetachCommand()}
	for _, cmd := range edits {
		dryRunFlag(cmd)
	}
	return group("game", "Place, change, update and detach copies in a game", append(edits, a.gameInitCommand(), a.gameFetchCommand())...)
}

func (a *app) gameInitCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init FILE", Short: "Start a game with one empty scene", Example: "  tenon game init vault.game.json", Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.createFile(cmd, args[0], game.Suffix, game.Blank)
		},
	}
}

func (a *app) gameFetchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "fetch FILE", Short: "Fetch the pinned versions that are missing, and verify them all",
		Example: "  tenon game fetch vault.game.json", Args: arguments(1, 1),
	}
	return a.editGame(cmd, func(f *gameFile, _ []string) error {
		for _, pin := range f.game.Pins() {
			a.say("verified %s", pin)
		}
		return nil
	})
}

func (a *app) gamePlaceCommand() *cobra.Command {
	var place game.Place
	var at []float64
	cmd := &cobra.Command{
		Use:   "place FILE COMPONENT",
		Short: "Place a copy of a component",
		Long:  "Place a copy of a component. The first pins its newest version, and later ones use the game's.\n\n" + componentHelp,
		Example: `  tenon game place vault.game.json components/coin --at 480,270
  tenon game place vault.game.json "Gold Coin" --into hero --slot hand`,
		Args: arguments(2, 2),
	}
	cmd.Flags().StringVar(&place.Into.Parent, "into", "", "the `id` of a scene, container or spine object; by default the first scene")
	cmd.Flags().StringVar(&place.Into.Slot, "slot", "", "the `name` of the spine object's slot")
	cmd.Flags().StringVar(&place.ID, "id", "", "the copy's `id`; by default it is made from the component's name")
	cmd.Flags().Float64SliceVar(&at, "at", []float64{0, 0}, "the position, as `X,Y`")
	cmd.Flags().Lookup("at").DefValue = "0,0"
	return a.editGame(cmd, func(f *gameFile, args []string) (err error) {
		if len(at) != 2 {
			return usageError(cmd, errors.New("--at takes two numbers, as in 480,270"))
		}
		var present bool
		if place.Release, present = f.game.Newest(args[0]); !present {
			if place.Release, err = f.release(args[0], 0); err != nil {
				return err
			}
		}
		place.X, place.Y = at[0], at[1]
		change, err := f.try(place)
		if err != nil {
			return err
		} else if err := f.save(change); err != nil {
			return err
		}
		used, _ := change.Game.ReleaseOf(change.IDs[0])
		if f.conclude("placed", "place", "%s, a copy of %s", change.IDs[0], used.Pin); used.Hash != place.Release.Hash {
			f.remark("that is the version which the game has; `tenon game update` moves its copies to the files that you named")
		}
		return nil
	})
}

func (a *app) gameSetCommand() *cobra.Command {
	var resets []string
	cmd := &cobra.Command{
		Use:   "set FILE ID [FIELD=VALUE...]",
		Short: "Set or reset a copy's exposed fields, or any object's own",
		Long:  "Set or reset a copy's exposed fields, or any object's own. A value is JSON, or plain text for a text field.",
		Example: `  tenon game set vault.game.json goldCoin halo.visible=false transform.position.x=120
  tenon game set vault.game.json goldCoin --reset halo.visible`,
		Args: arguments(2, many),
	}
	cmd.Flags().StringArrayVar(&resets, "reset", nil, "a `field` to give its default again; can be repeated")
	return a.editGame(cmd, func(f *gameFile, args []string) error {
		id, settings := args[0], args[1:]
		if len(settings)+len(resets) == 0 || slices.ContainsFunc(settings, func(s string) bool { return !strings.Contains(s, "=") }) {
			return usageError(cmd, errors.New("give FIELD=VALUE, or --reset FIELD"))
		}
		var operations, renames []game.Operation
		for _, field := range resets {
			operations = append(operations, assignment(f.game, id, field, nil))
		}
		for _, setting := range settings {
			if field, text, _ := strings.Cut(setting, "="); field == "id" {
				renames = []game.Operation{assignment(f.game, id, field, &text)}
			} else {
				operations = append(operations, assignment(f.game, id, field, &text))
			}
		}
		change, err := f.try(append(operations, renames...)...)
		if err != nil {
			return err
		}
		return f.save(change)
	})
}

// assignment sets a field or, without a text, resets it. Of a copy, whatever is not its own field is taken for an exposed one.
func assignment(g *game.Game, id, field string, text *string) game.Operation {
	release, isCopy := g.ReleaseOf(id)
	declared, exposed := g.FieldType(id, field), false
	if isCopy {
		i := slices.IndexFunc(release.Package.Exposed, func(e pack.Exposed) bool { return e.Key() == field })
		first, _, dotted := strings.Cut(field, ".")
		if exposed = i >= 0 || (dotted && g.FieldType(id, first) == nil); i >= 0 {
			declared = release.Package.Exposed[i].Declaration.Type
		}
	}
	var written json.RawMessage
	if text != nil {
		if written = json.RawMessage(*text); !json.Valid(written) || (declared != nil && declared.Kind == schema.KindString) {
			written, _ = value.Of(*text).MarshalJSON() // Any string is JSON.
		}
	}
	if exposed {
		return game.Override{ID: id, Key: field, Value: written}
	}
	return game.Set{ID: id, Field: field, Value: written}
}

func (a *app) gameUpdateCommand() *cobra.Command {
	var update game.Update
	var number int
	cmd := &cobra.Command{
		Use:   "update FILE COMPONENT",
		Short: "Move every copy of a component to another version",
		Long:  "Move every copy of a component to another version. Copies keep the values that still apply, and those dropped are listed.\n\n" + componentHelp,
		Example: `  tenon game update vault.game.json components/coin --dry-run
  tenon game update vault.game.json "Gold Coin" --to 1 --copy goldCoin_2`,
		Args: arguments(2, 2),
	}
	cmd.Flags().IntVar(&number, "to", 0, "the `version`; by default the newest")
	cmd.Flags().StringVar(&update.ID, "copy", "", "the `id` of the one copy to move")
	return a.editGame(cmd, func(f *gameFile, args []string) (err error) {
		if cmd.Flags().Changed("to") && number < 1 {
			return usageError(cmd, errors.New("versions count from 1"))
		}
		if update.To, err = f.release(args[0], number); err != nil {
			return err
		}
		change, err := f.try(update)
		if err != nil {
			return err
		} else if err := f.save(change); err != nil {
			return err
		}
		switch len(change.IDs) {
		case 0:
			a.say("nothing to do: already at %s", update.To.Pin)
		case 1:
			f.conclude("moved", "move", "%s to %s", change.IDs[0], update.To.Pin)
		default:
			f.conclude("moved", "move", "%d copies to %s", len(change.IDs), update.To.Pin)
		}
		for _, dropped := range change.Dropped {
			f.conclude("dropped", "drop", "%s = %s from %s: %s", dropped.Key, dropped.Value, dropped.ID, dropped.Reason)
		}
		return nil
	})
}

func (a *app) gameDetachCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "detach FILE ID",
		Short:   "Turn a copy into plain objects",
		Long:    "Turn a copy into a plain container that looks the same. Its assets are copied into " + game.AssetsFolder + "/, and it follows no more updates.",
		Example: "  tenon game detach vault.game.json goldCoin --yes",
		Args:    arguments(2, 2),
	}
	a.yesFlag(cmd, "that the copy's script will stop running")
	return a.editGame(cmd, func(f *gameFile, args []string) error {
		change, err := f.try(game.Detach{ID: args[0]})
		if err != nil {
			return err
		}
		if change.StopsScript && !f.dryRun {
			if err := a.confirm(args[0] + " has a script, which will stop running"); err != nil {
				return err
			}
		}
		if err := f.save(change); err != nil {
			return err
		}
		if f.conclude("detached", "detach", "%s", args[0]); change.StopsScript {
			f.conclude("stopped", "stop", "its script")
		}
		return nil
	})
}
