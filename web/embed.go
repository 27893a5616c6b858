// Package web holds the TypeScript sources that the binary carries, and the
// lockfile of the npm packages that it installs on first use.
package web

import "embed"

// Sources is this folder, without anything that npm installs.
//
//go:embed package.json package-lock.json sandbox/*.ts
//go:embed browser/package.json browser/package-lock.json browser/render browser/player browser/studio
var Sources embed.FS
