package cli

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// usageError words every mistake in a command line.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s\nsee %s --help", err, cmd.UseLine(), cmd.CommandPath())
}

// oneOf is the error for a word that is none of those allowed.
func oneOf(what, word string, allowed []string) error {
	message := fmt.Sprintf("%s must be one of %s", what, strings.Join(allowed, ", "))
	if near := diag.Suggest(word, allowed...); near != "" {
		message += "; " + value.DidYouMean(near)
	}
	return errors.New(message)
}

// many is the most arguments of a command that takes any number.
const many = math.MaxInt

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

// exclusive refuses a command line that has both flags.
func exclusive(cmd *cobra.Command, one, other string) {
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed(one) && cmd.Flags().Changed(other) {
			return usageError(cmd, fmt.Errorf("give --%s or --%s, not both", one, other))
		}
		return nil
	}
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name + " COMMAND", Short: short}
	cmd.AddCommand(commands...)
	return holder(cmd)
}

// holder makes a command show its help when it is given none of its commands, and refuse any other word.
func holder(cmd *cobra.Command) *cobra.Command {
	cmd.DisableFlagsInUseLine, cmd.Args = true, cobra.ArbitraryArgs
	cmd.Flags().SetInterspersed(false) // Flags after a wrong word are those of the command that was meant.
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		var names []string
		for _, command := range cmd.Commands() {
			if command.IsAvailableCommand() {
				names = append(names, command.Name())
			}
		}
		message := "there is no command " + value.Quote(args[0])
		if near := diag.Suggest(args[0], names...); near != "" {
			message += "; " + value.DidYouMean(near)
		} else if cmd.HasParent() {
			message += "; the commands are " + strings.Join(names, ", ")
		}
		return usageError(cmd, errors.New(message))
	}
	return cmd
}

// knownTopic refuses to give help on a command that there is not.
func knownTopic(help *cobra.Command, words []string) error {
	cmd, rest, err := help.Root().Find(words)
	if err == nil && len(rest) > 0 && cmd.Args != nil && strings.HasSuffix(cmd.Use, " COMMAND") {
		return cmd.RunE(cmd, rest)
	}
	return err
}
