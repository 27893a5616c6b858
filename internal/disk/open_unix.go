//go:build unix

package disk

import (
	"os"
	"syscall"
)

// open spares the four system calls by which os.Open would make the file
// non-blocking and back again, and never waits on a named pipe.
func open(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}
