// Package conformance finds, for tests, the public files and the programs that Tenon is compared with.
// They are not part of the repository.
package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Dir returns a folder of the data in TENON_CONFORMANCE_DIR, or skips the test if that is unset.
func Dir(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("TENON_CONFORMANCE_DIR")
	if root == "" {
		t.Skip("TENON_CONFORMANCE_DIR is not set")
	}
	return filepath.Join(root, name)
}

// Read returns a file's bytes.
func Read(t testing.TB, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// TOMLCases returns the files of toml-test for TOML 1.1 that are "valid", or else "invalid".
func TOMLCases(t testing.TB, verdict string) (files []string) {
	t.Helper()
	dir := Dir(t, "toml-test/tests")
	for name := range strings.FieldsSeq(string(Read(t, dir, "files-toml-1.1.0"))) {
		if strings.HasPrefix(name, verdict+"/") && strings.HasSuffix(name, ".toml") {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}
