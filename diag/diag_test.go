package diag_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/property"
)

func TestSuggestionsAreNearMissesOnly(t *testing.T) {
	names := diag.NewNames([]string{"position", "rotation", "scale", "max_hp", "hp", "x"})
	for typo, want := range map[string]string{
		"postion": "position", "Scale": "scale", "sacle": "scale", "pos": "position", "max_hp_bonus": "max_hp",
		"rotashun": "", "mass": "", "y": "", "": "", strings.Repeat("position", 50): "",
	} {
		if got := names.Suggest(typo); got != want {
			t.Errorf("%q suggests %q, not %q", typo, got, want)
		}
	}
}

func TestAVeryLargeSetStillFindsEverySingleSlip(t *testing.T) {
	all := []string{"lantern_post"}
	for i := range 5000 {
		all = append(all, fmt.Sprint("entity_", i))
	}
	names := diag.NewNames(all)
	for _, typo := range []string{"lantern_pst", "lantern_posts", "lantren_post", "lantern_bost", "LANTERN_POST"} {
		if got := names.Suggest(typo); got != all[0] {
			t.Errorf("%q suggests %q", typo, got)
		}
	}
}

func TestLinesAndColumnsCountCodePointsAnywhereInAFile(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{"a", "\t", "é", "門", "🕯", "\n", "\r\n", strings.Repeat("é", 200)}))
		before := strings.Join(pieces.Draw(t, "before"), "")
		source := &diag.Source{Name: "f", Text: []byte(before + "mark" + strings.Join(pieces.Draw(t, "after"), ""))}
		at := source.Locate(diag.Span{Start: len(before), End: len(before) + len("mark")})
		lines := strings.Split(before, "\n")
		column := len([]rune(lines[len(lines)-1])) + 1
		if at.Line != len(lines) || at.Column != column || at.EndColumn != column+4 || at.Excerpt.Text[at.Excerpt.Mark.Start:at.Excerpt.Mark.End] != "mark" {
			t.Fatalf("got %+v", at)
		}
	})
}

func TestOneErrorStandsForAFilesFindingsPastTheLimit(t *testing.T) {
	for _, c := range []struct {
		code              diag.Code
		added, kept, full int
	}{{diag.BadType, diag.MaxFindings, diag.MaxFindings, 0}, {diag.BadType, diag.MaxFindings + 9, diag.MaxFindings + 1, 1}, {diag.Renamed, diag.MaxFindings + 9, diag.MaxFindings + 9, 0}} {
		var found diag.List
		for range c.added {
			found.Add(diag.Diagnostic{Severity: diag.Warning, Code: c.code, Location: diag.InFile("a")})
		}
		found.Add(diag.Diagnostic{Severity: diag.Warning, Location: diag.InFile("b")})
		if len(found) != c.kept+1 || found.Count(diag.Error) != c.full || found[c.kept].File != "b" {
			t.Errorf("%+v: kept %d, with %d errors", c, len(found), found.Count(diag.Error))
		}
	}
}

func TestASlipThatIsMadeAgainGetsTheSameSuggestion(t *testing.T) {
	var all []string
	for i := range 100 {
		all = append(all, fmt.Sprintf("stat_%d_level", i))
	}
	names := diag.NewNames(all)
	for range 2 {
		for typo, want := range map[string]string{"stat_42_lvl": "stat_42_level", "stat_7_lvl": "stat_7_level", "colour": ""} {
			if got := names.Suggest(typo); got != want {
				t.Errorf("%s suggests %q, not %q", typo, got, want)
			}
		}
	}
}
