package conformance

import (
	"os"
	"os/exec"
	"testing"
)

// Need skips a test if a program that it checks Tenon against is not installed. In CI that is a failure.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(program + " is not installed")
		}
	}
}
