package disk

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAStreamReplacesAFileOnlyWhenItIsWhole(t *testing.T) {
	dir, broken := t.TempDir(), errors.New("the source broke")
	name := filepath.Join(dir, "login.json")
	if err := os.WriteFile(name, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		failure error
		want    string
	}{{broken, "old"}, {nil, "new"}} {
		err := Stream(name, Private, func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			return errors.Join(err, step.failure)
		})
		text, _ := os.ReadFile(name)
		if left, _ := os.ReadDir(dir); !errors.Is(err, step.failure) || string(text) != step.want || len(left) != 1 {
			t.Errorf("the error is %v, the file holds %q, and the folder %v; want %v and %q", err, text, left, step.failure, step.want)
		}
	}
	if info, err := os.Stat(name); err != nil || (info.Mode().Perm() != Private && runtime.GOOS != "windows") {
		t.Errorf("the file is %v (%v), and not private", info, err)
	}
}
