package disk

import (
	"os"
	"syscall"
	"testing"
)

func TestAFileThatCannotBeReplacedPutsTheOthersBack(t *testing.T) {
	t.Chdir(t.TempDir())
	old, next := []byte("old"), []byte("new")
	if err := Write(Change{Name: "a", After: old}, Change{Name: "c", After: old}); err != nil {
		t.Fatal(err)
	}
	err := write([]Change{{"a", old, next}, {"b", nil, next}, {"c", old, next}}, func(from, to string) error {
		if to == "c" {
			return syscall.ENOSPC
		}
		return os.Rename(from, to)
	})
	a, _ := os.ReadFile("a")
	c, _ := os.ReadFile("c")
	if entries, _ := os.ReadDir("."); err == nil || string(a) != "old" || string(c) != "old" || len(entries) != 2 {
		t.Errorf("got %v, and %s, %s among %v", err, a, c, entries)
	}
}
