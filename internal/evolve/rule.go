// Package evolve owns the comparison of two versions of a project's schemas, or
// of a component package: what changed, what that breaks, and which content it touches.
package evolve

import "github.com/tenon/tenon/diag"

// Rule is one sort of change.
type Rule struct {
	ID diag.Code
	// Breaks says what can stop working: content, generated code or behaviour.
	Breaks string
	Impact Impact
}

// Impact says when a change fails a diff.
type Impact uint8

const (
	// Breaking changes always fail, since content that is kept elsewhere may depend on what was there.
	Breaking Impact = iota
	// BreakingIfTouched changes fail if the project has content that they touch.
	BreakingIfTouched
	// Migrated changes have a declared way forward.
	Migrated
)

const (
	content          = "content"
	code             = "generated code"
	behaviour        = "behaviour"
	contentAndCode   = content + " and " + code
	behaviourAndCode = behaviour + " and " + code
)

// Rules is every sort of change that is reported. Any other is safe.
var Rules = []Rule{
	{diag.FieldRemoved, contentAndCode, Breaking},
	{diag.ComponentRemoved, contentAndCode, Breaking},
	{diag.TableRemoved, contentAndCode, Breaking},
	{diag.RecordRemoved, contentAndCode, Breaking},
	{diag.ArchetypeRemoved, content, Breaking},
	{diag.IDRemoved, content, Breaking},
	{diag.ValueRemoved, contentAndCode, Breaking},
	{diag.FieldRequired, content, Breaking},
	{diag.TypeNarrowed, contentAndCode, Breaking},
	{diag.RangeNarrowed, content, Breaking},
	{diag.ConstraintAdded, content, Breaking},
	{diag.TypeWidened, code, BreakingIfTouched},
	{diag.DefaultChanged, behaviour, BreakingIfTouched},
	{diag.PartsChanged, behaviour, BreakingIfTouched},
	{diag.NameChanged, code, Migrated},
	{diag.ExposedRemoved, contentAndCode, Breaking},
	{diag.ObjectRemoved, behaviourAndCode, Breaking},
}
