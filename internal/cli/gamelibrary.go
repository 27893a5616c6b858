package cli

import "github.com/tenon/tenon/game"

// componentLibrary returns the library that components are fetched from, or nil if there is none.
func (a *app) componentLibrary() game.Source { return nil }
