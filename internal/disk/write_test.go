package disk_test

import (
	"os"
	"testing"

	"github.com/tenon/tenon/internal/disk"
)

func TestAWriteThatFailsPartWayChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := disk.Write(disk.Change{Name: "a", After: []byte("old")}, disk.Change{Name: "b", After: []byte("theirs")}); err != nil {
		t.Fatal(err)
	}
	for name, second := range map[string]disk.Change{
		"changed meanwhile": {Name: "b", Before: []byte("ours"), After: []byte("new")},
		"already there":     {Name: "b", After: []byte("new")},
		"gone":              {Name: "c", Before: []byte("ours"), After: []byte("new")},
	} {
		err := disk.Write(disk.Change{Name: "a", Before: []byte("old"), After: []byte("new")}, second)
		a, _ := os.ReadFile("a")
		b, _ := os.ReadFile("b")
		if entries, _ := os.ReadDir("."); err == nil || string(a) != "old" || string(b) != "theirs" || len(entries) != 2 {
			t.Errorf("%s: got %v, and %s, %s among %v", name, err, a, b, entries)
		}
	}
}
