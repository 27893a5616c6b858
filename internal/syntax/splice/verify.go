package splice

import (
	"fmt"
	"slices"
	"sort"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/value"
)

// Apply returns the root of the file with the changes made, having read the new
// text back and found in it exactly those changes. Its Doc's source has that text.
func (p *Plan) Apply() (value.Value, error) { return p.ApplyWhile(func(value.Value) {}) }

// ApplyWhile is Apply that also gives the new root to read, which runs beside the comparison.
func (p *Plan) ApplyWhile(read func(value.Value)) (value.Value, error) {
	format := syntax.CommentedJSON
	if p.toml {
		format = syntax.TOML
	}
	source := &diag.Source{Name: p.root.Doc().Source().Name, Text: Text(p.text, p.Edits())}
	root, found, ok := new(syntax.Reader).Parse(source, format)
	if !ok {
		return root, fmt.Errorf("%s cannot hold this change: %s", source.Name, found[0].Message)
	}
	var reading sync.WaitGroup
	reading.Go(func() { read(root) })
	defer reading.Wait()
	touched := map[value.Value]bool{}
	for _, v := range p.changed {
		for ; v.Exists() && !touched[v]; v = v.Parent() {
			touched[v] = true
		}
	}
	if !p.becomes(p.root, root, touched) {
		return root, fmt.Errorf("%s cannot hold this change without changing something else; make it by hand", source.Name)
	}
	return root, nil
}

// becomes reports whether the plan turns before into after.
func (p *Plan) becomes(before, after value.Value, touched map[value.Value]bool) bool {
	if with, ok := p.replaced[before]; ok {
		return value.Equal(with, after)
	}
	if !touched[before] || (before.Kind() != value.Table && before.Kind() != value.List) {
		return value.Equal(before, after)
	}
	next, count := after.First(), 0
	counterpart := func(key string) (v value.Value) {
		if count++; before.Kind() == value.Table && next.Key() != key {
			return after.Get(key)
		}
		v, next = next, next.Next()
		return v
	}
	for member := range before.Members() {
		key, renamed := p.renamed[member]
		if !renamed {
			key = member.Key()
		}
		if !p.removed[member] && !p.becomes(member, counterpart(key), touched) {
			return false
		}
	}
	for _, a := range p.added[before] {
		if !value.Equal(a.value, counterpart(a.key)) {
			return false
		}
	}
	return before.Kind() == after.Kind() && count == after.Len()
}

// Added returns the findings of the changed file that the file did not have before.
// An old finding is known by its place, so that neither moved lines nor a new name make it new.
func (p *Plan) Added(before, after diag.List) diag.List {
	type identity struct {
		file, rule string
		code       diag.Code
		start      int
	}
	splices, file := p.splices(), p.root.Doc().Source().Name
	shifts := make([]int, len(splices)+1)
	for i, s := range splices {
		shifts[i+1] = shifts[i] + len(s.text) - (s.End - s.Start)
	}
	old := map[identity]int{}
	for _, d := range before {
		if start := d.Span.Start; d.File == file {
			i := sort.Search(len(splices), func(i int) bool { return splices[i].End > start })
			if i < len(splices) && splices[i].Start <= start && splices[i].rank != rankRename {
				continue // The text at fault is gone, so an error there now is the change's own.
			}
			d.Span.Start += shifts[i]
		}
		old[identity{d.File, d.Rule, d.Code, d.Span.Start}]++
	}
	return slices.DeleteFunc(slices.Clone(after), func(d diag.Diagnostic) bool {
		id := identity{d.File, d.Rule, d.Code, d.Span.Start}
		old[id]--
		return old[id] >= 0
	})
}
