package report_test

import (
	"strings"
	"testing"

	"github.com/tenon/tenon/internal/report"
)

func TestAGuardGivesTheSameWhereverTheWritesDivide(t *testing.T) {
	for text, want := range map[string]string{
		"plain\ttext, é 日本 🎲\r\n":  "plain\ttext, é 日本 🎲\r\n",
		"Latin-1 caf\xe9\n":        "Latin-1 caf\xe9\n",
		" ::: a.toml:1 # ## [x]\n": " ::: a.toml:1 # ## [x]\n",
		"\x1b[2J\a\x7f\rover\n":    `\u001b[2J\u0007\u007f\u000dover` + "\n",
		"\u009b2J \u202eevil\n":    `\u009b2J \u202eevil` + "\n",
		"a\n \t::error::b\n":       "a\n \t" + `\u003a:error::b` + "\n",
		"a ###[group]\n":           `a #\u0023#[group]` + "\n",
	} {
		for cut := range len(text) {
			var got strings.Builder
			guard := report.Guard(&got)
			for _, part := range []string{text[:cut], text[cut:]} {
				if n, err := guard.Write([]byte(part)); n != len(part) || err != nil {
					t.Fatalf("writing %q gives %d, %v", part, n, err)
				}
			}
			// A write is taken to begin a line, so one that begins with the second "::" has that escaped too.
			if got := strings.Replace(got.String(), `error\u003a:`, "error::", 1); got != want {
				t.Errorf("%q, divided at %d, gives %q", text, cut, got)
			}
		}
	}
}
