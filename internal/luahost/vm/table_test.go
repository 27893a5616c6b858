package vm_test

import (
	"maps"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/tenon/tenon/internal/luahost/vm"
)

func name(key vm.Value) string { return key.TypeName() + key.String() }

// traverse returns what Next visits, and removes some keys on the way, as Lua allows.
func traverse(t *testing.T, table *vm.Table, remove func(vm.Value) bool) map[string]int64 {
	t.Helper()
	visited := map[string]int64{}
	for key, v, _ := table.Next(vm.Nil); !key.IsNil(); key, v, _ = table.Next(key) {
		if _, twice := visited[name(key)]; twice {
			t.Fatalf("%s is visited twice", name(key))
		}
		if visited[name(key)] = v.Int(); remove(key) {
			table.Set(key, vm.Nil)
		}
	}
	return visited
}

func TestATableActsAsAMapWhateverIsSetAndRemoved(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		table, model := vm.NewTable(0), map[string]int64{}
		for step := range int64(200) {
			n := random.IntN(round/6+2) - 1
			key := []vm.Value{vm.Int(n), vm.Int(n), vm.String(strconv.Itoa(n)), vm.Float(float64(n) + 0.5)}[random.IntN(4)]
			if table.Set(key, vm.Nil); random.IntN(3) == 0 {
				delete(model, name(key))
			} else {
				table.Set(key, vm.Int(step))
				model[name(key)] = step
			}
			if end := table.Len(); !table.Get(vm.Int(end+1)).IsNil() || (end > 0 && table.Get(vm.Int(end)).IsNil()) {
				t.Fatalf("round %d: %d is not a border", round, end)
			}
			if step%20 != 0 {
				continue
			}
			want := maps.Clone(model)
			got := traverse(t, table, func(key vm.Value) bool {
				remove := random.IntN(5) == 0
				if remove {
					delete(model, name(key))
				}
				return remove
			})
			if !maps.Equal(got, want) {
				t.Fatalf("round %d: visited %v, want %v", round, got, want)
			}
		}
	}
}
