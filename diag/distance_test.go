package diag

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// tableDistance fills in the whole table.
func tableDistance(a, b string) int {
	table := make([][]int, len(a)+1)
	for i := range table {
		table[i] = make([]int, len(b)+1)
		for j := range table[i] {
			if table[i][j] = i + j; i == 0 || j == 0 {
				continue
			}
			table[i][j] = 1 + min(table[i-1][j], table[i][j-1], table[i-1][j-1])
			if a[i-1] == b[j-1] {
				table[i][j] = table[i-1][j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				table[i][j] = min(table[i][j], table[i-2][j-2]+1)
			}
		}
	}
	return table[len(a)][len(b)]
}

func TestTheDistanceByBitsIsThatOfTheTable(t *testing.T) {
	for seed := range 2000 {
		a, b := rapid.StringMatching(`[abc]{1,64}`).Example(seed), rapid.StringMatching(`[abc]{0,70}`).Example(seed+1)
		if shared := strings.Repeat("x", 40); seed%2 == 1 {
			a, b = shared+a+shared, shared+b+shared
		}
		if from := spellingOf(a); from.distance(b, 100) != tableDistance(a, b) {
			t.Fatalf("from %q to %q is %d, not %d", a, b, from.distance(b, 100), tableDistance(a, b))
		}
	}
}
