package value

import (
	"strings"

	"github.com/tenon/tenon/diag"
)

// SuggestText returns d with a hint and a fix, if the String v is close to one of the names.
func (v Value) SuggestText(d diag.Diagnostic, names *diag.Names) diag.Diagnostic {
	if v.KeyOf().Exists() {
		return v.KeyOf().SuggestKey(d, names)
	}
	meant := names.Suggest(v.Text())
	if meant == "" {
		return d
	}
	d.Hint = DidYouMean(meant)
	if v.Raw() != "" {
		safe := strings.EqualFold(meant, v.Text()) && names.OnlyCaseDiffers(v.Text())
		d.Fix = &diag.Fix{Title: "Change to " + Quote(meant), Safe: safe, Edits: []diag.Edit{v.Respell(meant)}}
	}
	return d
}

// SuggestKey returns d with a hint and a fix, if v's key is close to one of the
// names. There is no fix where the table already has that key.
func (v Value) SuggestKey(d diag.Diagnostic, names *diag.Names) diag.Diagnostic {
	meant := names.Suggest(v.Key())
	if meant == "" {
		return d
	}
	if d = v.Propose(d, meant); d.Fix != nil && d.Fix.Safe {
		d.Fix.Safe = names.OnlyCaseDiffers(v.Key())
	}
	return d
}

// Propose is SuggestKey for a key that the caller has picked.
func (v Value) Propose(d diag.Diagnostic, meant string) diag.Diagnostic {
	d.Hint = DidYouMean(meant)
	if v.KeySpan().End > 0 && !v.Parent().Get(meant).Exists() {
		safe := strings.EqualFold(meant, v.Key()) && !v.hasCaseTwin()
		d.Fix = &diag.Fix{Title: "Rename to " + Quote(meant), Safe: safe, Edits: v.Rekey(meant)}
	}
	return d
}

// DidYouMean words a suggestion as a hint. It returns "" for "".
func DidYouMean(name string) string {
	if name == "" {
		return ""
	}
	return "did you mean " + Quote(name) + "?"
}

func (v Value) hasCaseTwin() bool {
	for sibling := range v.Parent().Members() {
		if sibling != v && strings.EqualFold(sibling.Key(), v.Key()) {
			return true
		}
	}
	return false
}
