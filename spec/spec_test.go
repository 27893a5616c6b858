package spec_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/spec"
	"github.com/tenon/tenon/value"
)

type table = map[string]any

func Example() {
	var specs spec.Registry
	lamp, _ := specs.Define("Lamp", []spec.Field{
		{Name: "id", Type: "string", Required: true, Check: func(v value.Value) error { return spec.ValidID(v.Text()) }, Doc: "its id"},
		{Name: "fuel", Type: "string", Values: []any{"oil", "wax"}, Default: "oil", Doc: "what it burns"},
		{Name: "hours", Type: "number", Min: 1, Doc: "how long it burns"},
	}, "")
	candle, _ := specs.Derive("Candle", lamp, map[string]func(*spec.Field){"fuel": func(f *spec.Field) { f.Default = "wax" }})

	fmt.Println(candle.Help())
	fmt.Println(candle.Validate(map[string]any{"id": "stub"}, ""))
	_, err := candle.Validate(map[string]any{"id": "stub", "hours": 0, "feul": "wax"}, "")
	fmt.Println(err)
	// Output:
	// Candle {
	//   id            string     (required) its id
	//   fuel          string     (default=wax, one of { "oil", "wax" }) what it burns
	//   hours         number     (min=1) how long it burns
	// }
	// { id = "stub", fuel = "wax" } <nil>
	// Candle: unknown field "feul" (did you mean "fuel"?). Valid fields: id, fuel, hours
	// Candle: field "hours" must be at least 1, got 0
}

func define(t *testing.T, specs *spec.Registry, name string, fields ...spec.Field) *spec.Spec {
	t.Helper()
	s, err := specs.Define(name, fields, "")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func chest(t *testing.T) *spec.Spec {
	t.Helper()
	var specs spec.Registry
	serial := 0
	coin := define(t, &specs, "Coin", spec.Field{Name: "serial", Type: "integer", Default: func() any { serial++; return serial }})
	return define(t, &specs, "Chest",
		spec.Field{Name: "lid", Type: "table", Of: coin, Doc: "a"},
		spec.Field{Name: "coins", Type: "table", ArrayOf: "Coin", Doc: "b"},
		spec.Field{Name: "keys", Type: "table", ArrayOf: "string", Ref: "Key", Default: []string{"brass"}, Doc: "c"},
		spec.Field{Name: "gems", Type: "table", MapOf: "number", Max: 9, Ref: "Gem", Doc: "d"},
		spec.Field{Name: "notes", Type: "table", Doc: "e"},
		spec.Field{Name: "anything", Doc: "f"},
	)
}

func TestDefaultsAreFilledAtEveryLevel(t *testing.T) {
	got, err := chest(t).Validate(table{"lid": table{}, "coins": []any{table{}, table{"serial": nil}}, "notes": []int{1}}, "")
	if want := `{ lid = { serial = 1 }, coins = [{ serial = 2 }, { serial = 3 }], keys = ["brass"], notes = [1] }`; err != nil || got.String() != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestEveryFaultHasACodeAndAPath(t *testing.T) {
	_, err := chest(t).Validate(table{"lid": []int{1}, "coins": []any{table{"serial": 0.5}, 3}, "keys": table{}, "gems": table{"ruby": 10}}, "Vault")
	faults, _ := errors.AsType[spec.Faults](err)
	var got []string
	for _, f := range faults {
		got = append(got, fmt.Sprintf("%s %s %s", f.Code, f.Path, f.Message))
	}
	if diff := cmp.Diff([]string{
		`bad-type lid Vault: field "lid" expects table, got a list`,
		`bad-type coins[1].serial Vault: field "coins[1]" (Coin): field "serial" expects integer, got number`,
		`bad-type coins[2] Vault: field "coins[2]" (Coin): expected a table, got number. Fields: serial`,
		`bad-type keys Vault: field "keys" expects a list, got table`,
		`out-of-range gems.ruby Vault: field "gems.ruby" must be at most 9, got 10`,
	}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestHelpMarksWhatEachFieldHolds(t *testing.T) {
	if diff := cmp.Diff(`Chest {
  lid           table      (Coin) a
  coins         table      (Coin[]) b
  keys          table      (default={ "brass" }, string[]) c
  gems          table      (max=9, map of number) d
  notes         table      e
  anything      any        f
}`, chest(t).Help()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAValidatorCanFollowRefsInValuesAndInKeys(t *testing.T) {
	var got []string
	validator := schema.Validator{Follow: func(l *schema.Link, v value.Value) { got = append(got, l.Target+" "+v.Text()) }}
	validator.Check(value.Of(table{"keys": []string{"iron"}, "gems": table{"ruby": 1}}), chest(t).Type)
	if !slices.Equal(got, []string{"Gem ruby", "Key iron"}) {
		t.Errorf("followed %q", got)
	}
}

func TestADeclarationThatContradictsItselfIsRefused(t *testing.T) {
	nested := chest(t)
	for want, field := range map[string]spec.Field{
		`unknown type "bool" (did you mean "boolean"?). Valid types: string, number, integer, boolean, table, function, userdata, thread, nil, any`: {Type: "string|bool"},
		"give only one of of, arrayOf and mapOf; arrayOf and mapOf can name a spec":                                                                 {Of: nested, ArrayOf: "table"},
		"of, arrayOf and mapOf describe a table, and the type is string":                                                                            {Type: "string", MapOf: "number"},
		"min and max bound a number, and this field takes none":                                                                                     {Type: "string", Min: 1},
		"min is above max":                             {Min: 2, Max: 1},
		"max expects number, got string":               {Max: "1"},
		"a ref is a string, and this field takes none": {Type: "number", Ref: "Key"},
		"values cannot be combined with a nested spec": {Of: nested, Values: []any{1}},
	} {
		var specs spec.Registry
		field.Name = "f"
		if _, err := specs.Define("S", []spec.Field{field}, ""); err == nil || err.Error() != `schema.define(S): field "f": `+want || specs.Get("S") != nil {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}

func TestDerivingAFieldThatIsNotThereIsRefused(t *testing.T) {
	_, err := new(spec.Registry).Derive("Box", chest(t), map[string]func(*spec.Field){"lids": func(*spec.Field) {}})
	if err == nil || err.Error() != `schema.derive(Box): "lids" is not a field of Chest` {
		t.Errorf("got %v", err)
	}
}
