// Package property runs property tests from a fixed seed, so that a test that passes today passes tomorrow.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check is rapid.Check with a fixed seed. -rapid.seed gives another, and -rapid.checks more cases.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, setting := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(setting); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}
