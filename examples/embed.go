// Package examples holds the example components and game, which `tenon serve --demo` starts with.
package examples

import "embed"

// Demo has the folders components and vault.
//
//go:embed components vault/vault.game.json vault/assets
var Demo embed.FS
