package schema

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/complaint"
	"github.com/tenon/tenon/value"
)

// Rule is a way in which a value can fail its type.
type Rule uint8

// The rules.
const (
	WrongKind   Rule = iota // not the sort of value that the type takes
	NotAllowed              // not one of Values
	NotFinite               // nan or an infinity
	Overflow                // too large for the type itself
	TooSmall                // below Min
	TooLarge                // above Max
	WrongLength             // outside MinLen and MaxLen
	NoMatch                 // does not match Pattern
	Repeated                // equal to an earlier member of a Unique list
	NotDeclared             // a key that is not a field
	NotWritten              // a required field is left out
	Refused                 // by the field's Check
	Custom                  // by the type's Rules
	FormerKey               // a key that is a field's former name
	FormerValue             // a string that one of Values has replaced
)

// Violation is a finding before it is put into words. Wording costs far more
// than checking, so callers that drop findings, or word them in their own way, take these.
type Violation struct {
	Rule     Rule
	Severity diag.Severity
	// Value is at fault. For NotWritten it is the table that lacks the field.
	Value value.Value
	Type  *Type
	// Record and Field are the innermost around Value, if there are any.
	Record *Type
	Field  *Field
	// First is the earlier member, for Repeated.
	First value.Value
	// Reason is what Check returned, for Refused.
	Reason error
	// Custom is the whole finding, for Custom.
	Custom *diag.Diagnostic
}

// Diagnostic puts the violation into words, with a fix if there is a likely one.
func (v Violation) Diagnostic() diag.Diagnostic {
	var d diag.Diagnostic
	switch v.Rule {
	case WrongKind:
		d = v.wrongKind()
	case NotAllowed:
		d = v.Value.Errorf(diag.BadEnumValue, "%s is not a valid %s", v.Value.Brief(), v.subject())
		d = v.Value.SuggestText(d, v.Type.ValueNames()).WithNote("one of: %s%s", v.Type.ValueNames(), v.declared())
	case NotFinite:
		d = v.errorf(diag.BadType, "expected a finite number, got %s", v.Value)
	case Overflow:
		d = v.errorf(diag.OutOfRange, "%s does not fit in the type %s", v.Value.Brief(), v.Type.Name)
	case TooSmall, TooLarge:
		d = v.outOfRange()
	case WrongLength:
		d = v.wrongLength()
	case NoMatch:
		d = v.errorf(diag.BadValue, "%s does not match the pattern %s", v.Value.Brief(), v.Type.Pattern)
	case Repeated:
		d = v.errorf(diag.DuplicateID, "%s is there twice", v.Value.Brief()).WithRelated(v.First.Location(), "first here")
	case NotDeclared:
		d = v.notDeclared()
	case NotWritten:
		d = v.notWritten()
	case Refused:
		d = v.errorf(diag.BadValue, "%v", v.Reason)
	case FormerKey:
		d = v.Record.FormerFields.ReportKey(v.Record.Name+" field", v.Value)
	case FormerValue:
		d = v.Type.FormerValues.ReportText(v.subject()+" value", v.Value)
	case Custom:
		d = *v.Custom
	}
	return d.As(v.Severity)
}

// isError is false for a former name, which still stands for a good value.
func (v Violation) isError() bool {
	return v.Severity == diag.Error && v.Rule != FormerKey && v.Rule != FormerValue
}

// subject names the field rather than the path, so that one mistake made in many places reads alike.
func (v Violation) subject() string {
	if v.Field == nil {
		return v.Type.Name
	}
	return v.Record.Name + "." + v.Field.Name
}

func (v Violation) errorf(code diag.Code, format string, args ...any) diag.Diagnostic {
	return v.Value.Errorf(code, "%s: %s", v.subject(), fmt.Sprintf(format, args...))
}

// declared says where the field is declared, to end a note.
func (v Violation) declared() string {
	if v.Field != nil {
		if at := v.Field.Origin.KeyLocation(); at.File != "" {
			return " (" + at.FileLine() + ")"
		}
	}
	return ""
}

func (v Violation) wrongKind() diag.Diagnostic {
	got := v.Value.Describe()
	if v.Value.Kind() == value.Table && v.Value.Len() > 0 && (v.Type.Kind == KindVector || v.Type.Kind == KindColor) {
		got = "a table of " + diag.Join(v.Value.Keys(), ", ")
	}
	d := v.errorf(diag.BadType, "expected %s, got %s", v.Type.Expectation(), got)
	if v.Type.Kind == KindVector && v.Value.Kind() == value.List && v.Value.Len() > len(v.Type.Fields) && hasDecimalComma(v.Value.Raw()) {
		d.Hint = complaint.DecimalPoint
	}
	// There is no fix, since "1,500" may be either of two numbers.
	if _, err := strconv.ParseFloat(strings.Replace(v.Value.Text(), ",", ".", 1), 64); err == nil && v.Type.Kind == KindFloat && strings.Contains(v.Value.Text(), ",") {
		d.Hint = complaint.DecimalPoint
	}
	if meant, hint := respelling(v.Value, v.Type); meant.Exists() && v.Value.Raw() != "" {
		d.Hint = hint + ": " + meant.Brief()
		d.Fix = replacement(v.Value, meant)
	}
	return d
}

// hasDecimalComma spots [1,5, 2, 3]: a tight comma in a list that is otherwise spaced.
func hasDecimalComma(list string) bool {
	tight, spaced := false, false
	for i := 1; i+1 < len(list); i++ {
		if list[i] == ',' {
			tight, spaced = tight || list[i+1] != ' ', spaced || list[i+1] == ' '
		}
	}
	return tight && spaced
}

// respelling returns the value of type t that v is one slip of the keyboard away from.
func respelling(v value.Value, t *Type) (meant value.Value, hint string) {
	switch text := v.Text(); {
	case v.Kind() == value.String:
		hint = "write it without quotes"
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			meant = new(value.Doc).New().SetNumber(f)
		} else if b, err := strconv.ParseBool(text); err == nil && len(text) > 1 {
			meant = value.Of(b)
		}
	case v.Kind() == value.Float && t.Kind == KindInt:
		meant, hint = new(value.Doc).New().SetNumber(v.Float()), "write it without a point"
	case v.IsNumber() || v.Kind() == value.Bool || v.Kind() == value.Time:
		meant, hint = value.Of(v.Raw()), "write it in quotes"
	}
	if !meant.Exists() || t.Kind == KindColor || !t.Accepts(meant) {
		return value.Value{}, ""
	}
	return meant, hint
}

func replacement(old, replacement value.Value) *diag.Fix {
	return &diag.Fix{
		Title: "Change to " + replacement.Brief(),
		Edits: []diag.Edit{{Location: old.Location(), NewText: replacement.String()}},
	}
}

func (v Violation) outOfRange() diag.Diagnostic {
	bound, relation := v.Type.Max, "above the maximum"
	exclusive := v.Rule == TooSmall && v.Type.AboveMin
	if exclusive {
		bound, relation = v.Type.Min, "not above"
	} else if v.Rule == TooSmall {
		bound, relation = v.Type.Min, "below the minimum"
	}
	d := v.errorf(diag.OutOfRange, "%s is %s %s", v.Value.Brief(), relation, bound)
	if !exclusive && v.Value.Raw() != "" {
		d.Hint, d.Fix = "the nearest allowed value is "+bound.String(), replacement(v.Value, bound)
	}
	return d.WithNote("allowed: %s%s", v.Type.Range(), v.declared())
}

func (v Violation) wrongLength() diag.Diagnostic {
	length, unit := v.Value.Len(), "members"
	if v.Value.Kind() == value.String {
		length, unit = utf8.RuneCountInString(v.Value.Text()), "characters"
	}
	if length == 0 && v.Type.MinLen == 1 {
		return v.errorf(diag.OutOfRange, "must not be empty")
	}
	return v.errorf(diag.OutOfRange, "expected %s %s, got %d", v.Type.lengthRange(), unit, length)
}

func (v Violation) notDeclared() diag.Diagnostic {
	d := v.Value.KeyErrorf(diag.UnknownField, "%s has no field %s", v.Record.Name, value.Quote(v.Value.Key()))
	if d = v.Value.SuggestKey(d, v.Record.FieldNames()); d.Hint == "" && len(v.Record.Fields) > 0 {
		d = d.WithNote("its fields: %s", v.Record.FieldNames())
	}
	return d
}

func (v Violation) notWritten() diag.Diagnostic {
	d := v.Value.KeyErrorf(diag.MissingField, "%s needs the field %s", v.Record.Name, value.Quote(v.Field.Name))
	d.Path = v.Value.PathTo(v.Field.Name)
	d.Hint = "add it: " + v.Type.Expectation()
	if v.Field.RequiredHint != "" {
		d.Hint = v.Field.RequiredHint
	}
	if v.Field.Doc != "" {
		d = d.WithNote("%s: %s", v.Field.Name, v.Field.Doc)
	}
	return d.WithRelated(v.Field.Origin.KeyLocation(), "declared here")
}
