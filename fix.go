package tenon

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/parallel"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/internal/syntax/splice"
)

// Change is a file's bytes before and after. Nothing here writes it.
type Change struct {
	Name          string
	Before, After []byte
}

const (
	// Fixes that leave a file no better off this many times are going round in a cycle.
	mostStalls = 32
	// So are fixes that make a file grow by more than this factor and this many bytes.
	mostGrowthFactor, mostGrowthBytes = 16, 1 << 20
	// The rules that still fix in the last so many rounds before that are the cycle.
	cycleRounds = 8
)

// Fix is [Check] after the safe fixes: corrections of letter case, and the
// constraints' own. They repeat until nothing changes. The Report is of the
// content as the changes leave it. Fixes that form a cycle are left out, and reported.
func Fix(ctx context.Context, fsys fs.FS, options Options, paths ...string) (*Report, []Change, error) {
	// What a mod prints would come once a round.
	options.LuaOutput = nil
	workspace := NewWorkspace(fsys, options, nil, paths...)
	fixers := map[string]*fixer{}
	for {
		report, err := workspace.Check(ctx)
		if err != nil {
			return nil, nil, err
		}
		var rounds []round
		for found := range report.Diagnostics.ByFile() {
			name := found[0].File
			if fixers[name] == nil && slices.ContainsFunc(found, hasSafeFix) {
				fixers[name] = &fixer{name: name, cycling: map[string]bool{}}
			}
			if fixers[name] != nil {
				rounds = append(rounds, round{fixer: fixers[name], found: found})
			}
		}
		err = parallel.Each(ctx, len(rounds), func(reader *syntax.Reader, i int) {
			r := &rounds[i]
			r.load(reader, workspace, fsys)
			r.changed = r.apply(reader, r.found)
		})
		if err != nil {
			return nil, nil, err
		}
		changed := false
		for _, r := range rounds {
			changed = (r.changed && workspace.Edit(r.name, r.text)) || changed
		}
		if !changed {
			return finishFixes(report, fixers)
		}
	}
}

// round is one file's turn at being fixed.
type round struct {
	*fixer
	found   diag.List
	changed bool
}

func hasSafeFix(d diag.Diagnostic) bool { return d.Fix != nil && d.Fix.Safe }

func finishFixes(report *Report, fixers map[string]*fixer) (*Report, []Change, error) {
	var changes []Change
	for _, name := range slices.Sorted(maps.Keys(fixers)) {
		f := fixers[name]
		if len(f.cycling) > 0 {
			report.Diagnostics.Add(diag.Errorf(diag.FixCycle, diag.InFile(name), "these constraints' fixes never settle, and were not applied: %s",
				strings.Join(slices.Sorted(maps.Keys(f.cycling)), ", ")).WithHint("they undo, or set off, each other; change one of them"))
		}
		if !bytes.Equal(f.text, f.original) {
			after, err := syntax.Encode(f.text, f.raw)
			if err != nil {
				return nil, nil, err
			}
			changes = append(changes, Change{name, f.raw, after})
		}
	}
	report.Diagnostics = report.Diagnostics.Sorted()
	return report, changes, nil
}

// fixer applies the fixes of one file, round by round.
type fixer struct {
	name string
	// raw is the file as it is stored, and original its text. Both are nil for a zip's entry, and for a file outside the project.
	raw, original, text []byte
	// last is how many findings the last round had, and stalls how often a round has not lowered that.
	last, stalls int
	// rounds holds the rules that each round fixed by.
	rounds  [][]string
	cycling map[string]bool
}

// load reads the file, unless an earlier round has.
func (f *fixer) load(reader *syntax.Reader, workspace *Workspace, fsys fs.FS) {
	if f.raw != nil || !slices.ContainsFunc(workspace.selections, func(selection *finder) bool { return selection.owns(f.name) }) {
		return
	}
	if source, err := reader.Source(fsys, f.name); err == nil {
		if f.raw = bytes.Clone(reader.Raw()); bytes.HasSuffix(f.raw, source.Text) {
			f.original = f.raw[len(f.raw)-len(source.Text):]
		} else {
			f.original = bytes.Clone(source.Text)
		}
		f.text = f.original
	}
}

// apply makes the fixes that do not get in each other's way, and reports whether the text changed.
func (f *fixer) apply(reader *syntax.Reader, found diag.List) bool {
	fixes := f.compatible(found)
	if len(fixes) == 0 || f.raw == nil {
		return false
	}
	if len(found) >= f.last {
		f.stalls++
	}
	f.last = len(found)
	if f.stalls > mostStalls || len(f.text) > mostGrowthFactor*len(f.original)+mostGrowthBytes {
		for _, rule := range slices.Concat(f.rounds[max(0, len(f.rounds)-cycleRounds):]...) {
			f.cycling[rule] = true
		}
		f.text, f.stalls, f.rounds = f.original, 0, nil
		return true
	}
	// Two fixes can each be right and still both add the same table. Fewer are tried until they fit.
	for ; len(fixes) > 0; fixes = fixes[:len(fixes)/2] {
		var edits []diag.Edit
		var rules []string
		for _, d := range fixes {
			edits, rules = append(edits, d.Fix.Edits...), append(rules, ruleOf(d))
		}
		slices.SortStableFunc(edits, func(a, b diag.Edit) int { return a.Span.Start - b.Span.Start })
		if text := splice.Text(f.text, edits); f.parses(reader, text) {
			f.text, f.rounds = text, append(f.rounds, rules)
			return true
		}
	}
	return false
}

func ruleOf(d *diag.Diagnostic) string { return cmp.Or(d.Rule, string(d.Code)) }

func (f *fixer) parses(reader *syntax.Reader, text []byte) bool {
	if strings.EqualFold(path.Ext(f.name), ".lua") {
		return true // Only names are respelt there.
	}
	faults := func(text []byte) int {
		_, found, _ := reader.Parse(&diag.Source{Text: text}, syntax.FormatOf(f.name))
		return len(found)
	}
	after := faults(text)
	return after == 0 || after <= faults(f.text)
}

// compatible returns safe fixes whose edits lie apart. Corrections of case go
// first and alone, since a constraint may hold once a name is spelt right.
func (f *fixer) compatible(found diag.List) (fixes []*diag.Diagnostic) {
	taken, stacked := make([]bool, len(f.text)+1), map[diag.Span]bool{}
	for _, byConstraint := range []bool{false, true} {
		for i := range found {
			d := &found[i]
			if !hasSafeFix(*d) || f.cycling[ruleOf(d)] || (d.Code == diag.Constraint) != byConstraint {
				continue
			}
			clashes := slices.ContainsFunc(d.Fix.Edits, func(edit diag.Edit) bool {
				if d.Fix.Stacks && stacked[edit.Span] {
					return false
				}
				return edit.Span.End >= len(taken) || slices.Contains(taken[edit.Span.Start:max(edit.Span.End, edit.Span.Start+1)], true)
			})
			if clashes {
				continue
			}
			for _, edit := range d.Fix.Edits {
				stacked[edit.Span] = d.Fix.Stacks && edit.Span.Start == edit.Span.End
				for at := edit.Span.Start; at == edit.Span.Start || at < edit.Span.End; at++ {
					taken[at] = true
				}
			}
			fixes = append(fixes, d)
		}
		if len(fixes) > 0 {
			break
		}
	}
	return fixes
}
