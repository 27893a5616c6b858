// Command tenon checks, edits and packages data-driven game content.
package main

import (
	"os"

	"github.com/tenon/tenon/internal/cli"
)

func main() { os.Exit(cli.Main()) }
