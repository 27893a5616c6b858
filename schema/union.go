package schema

import (
	"math"

	"github.com/tenon/tenon/value"
)

// picks remembers the variants that were chosen by trial. A union that holds
// itself would otherwise be tried twice at each level, and so exponentially often.
type picks map[pick]*Type

type pick struct {
	value value.Value
	union *Type
}

func (t *Type) variant(v value.Value, known picks) *Type {
	var variant *Type
	switch t.Kind {
	case KindTagged:
		field := t.Field(t.Tag)
		tag := t.FormerFields.Get(v, t.Tag).Or(field.Default)
		if now := field.Type.FormerValues.Now(tag.Text()); now != "" {
			tag = value.Of(now)
		}
		if i := field.Type.valueIndex(tag); i >= 0 {
			variant = t.Variants[i]
		}
	case KindUnion:
		variant = t.unionVariant(v, known)
	default:
	}
	if variant == nil {
		return t
	}
	return variant.variant(v, known)
}

func (t *Type) unionVariant(v value.Value, known picks) *Type {
	var first *Type
	candidates := 0
	for _, variant := range t.Variants {
		if variant.Guard != nil && variant.Guard.Accepts(v) {
			return variant
		}
		if variant.takesKind(v) {
			if candidates++; first == nil {
				first = variant
			}
		}
	}
	switch {
	case t.Pick != nil:
		return t.Pick(v)
	case candidates < 2:
		return first
	case known == nil:
		known = picks{}
	}
	if known[pick{v, t}] == nil {
		known[pick{v, t}] = t.bestFit(v, known)
	}
	return known[pick{v, t}]
}

// bestFit returns the first variant that has the fewest errors, and then the fewest warnings.
func (t *Type) bestFit(v value.Value, known picks) (best *Type) {
	const errorWeight = 1 << 20
	least := math.MaxInt
	for _, variant := range t.Variants {
		if least == 0 || !variant.takesKind(v) {
			continue
		}
		faults := 0
		trial := Validator{picks: known, Report: func(violation Violation) {
			if faults++; violation.isError() {
				faults += errorWeight
			}
		}}
		if trial.check(v, variant); faults < least {
			best, least = variant, faults
		}
	}
	return best
}
