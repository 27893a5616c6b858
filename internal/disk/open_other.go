//go:build !unix

package disk

import "os"

func open(name string) (*os.File, error) { return os.Open(name) }
