package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// The flags that several commands share are declared once, so that each has one name, meaning and wording.

// choice is a flag that takes one of some words. The first is its default.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.allowed, word) {
		return oneOf("it", word, c.allowed)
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
	cmd.Flags().StringArrayVar(&a.schemas, "schemas", nil, "a `folder` of schemas, in place of the project's; later ones win; can be repeated")
	cobra.CheckErr(cmd.MarkFlagDirname("schemas"))
}

// projectFlags adds the flags of a command that reads every kind of content.
func (a *app) projectFlags(cmd *cobra.Command) {
	a.schemasFlag(cmd)
	cmd.Flags().StringVar(&a.preset, "preset", "", "the `name` of the Lua preset, such as palforge")
}

// strictFlag adds the flag of a command that checks what it is given.
func (a *app) strictFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.strict, "strict", false, "make warnings errors")
}

// dryRunFlag adds the flag of a command that changes files that people write.
func dryRunFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("dry-run", false, "show the changes as a diff, and write nothing")
}

// yesFlag adds the flag of a command that may ask a question with [app.confirm].
func (a *app) yesFlag(cmd *cobra.Command, what string) {
	cmd.Flags().BoolVarP(&a.confirmed, "yes", "y", false, "confirm, without being asked, "+what)
}

// standardOutput, after -o, is the same as no -o.
const standardOutput = "-"

func outputFlag(cmd *cobra.Command, usage string) *string {
	return cmd.Flags().StringP("output", "o", "", usage)
}

func gamesFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("game", nil, "a game's `file` to look for copies in, in place of the project's; can be repeated")
}
