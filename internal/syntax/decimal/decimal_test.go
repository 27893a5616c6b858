package decimal_test

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/tenon/tenon/internal/property"
	"github.com/tenon/tenon/internal/syntax/decimal"
)

func TestAShortNumberHasTheBitsThatStrconvGivesIt(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.StringMatching(`-?[0-9]{1,9}(\.[0-9]{1,9})?`), 50, 50).Draw(t, "numbers") {
			want, _ := strconv.ParseFloat(text, 64)
			if got, ok := decimal.Short(text); (ok || len(text) <= 15) && math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%s reads as %v", text, got)
			}
		}
	})
}
