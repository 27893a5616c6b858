package fspath

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// Cause drops the operation and the paths from an error of a file system, for a message that names the file in its own way.
func Cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	} else if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return failure.Err
	}
	return err
}

// CannotRead is the error for a name that a user gave, and that a file system refused.
func CannotRead(name string, err error) error {
	return fmt.Errorf("cannot read %s: %w", name, Cause(err))
}
