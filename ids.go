package tenon

import (
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/large"
	"github.com/tenon/tenon/internal/link"
	"github.com/tenon/tenon/schema"
)

// ids is what a project's Lua, data and VFX define.
type ids struct {
	lua     *luaRun
	records link.Records
	// duplicates are the ids that are defined twice.
	duplicates diag.List
}

// link matches ids with their uses, and gathers the findings of what was selected.
func (r *run) link() {
	others := map[string]bool{}
	for _, file := range r.files[r.selected:] {
		others[file.name] = true
	}
	if r.cache.ids == nil {
		r.defineAll(others)
		r.cache.ids = r.ids
	}
	count := len(r.duplicates)
	for i := range r.results {
		count += len(r.results[i].found)
	}
	r.found = append(append(large.Make[diag.Diagnostic](0, len(r.found)+count), r.found...), r.duplicates...)
	if r.usesSchemas() {
		r.found = append(r.found, r.Scenes().OutdatedIDs(r.records.Former)...)
	}
	for i := range r.results {
		if i >= r.selected && i < len(r.files) {
			continue
		}
		r.found = append(r.found, r.results[i].found...)
		for j := range r.results[i].uses {
			if d, missing := r.records.Check(&r.results[i].uses[j]); missing {
				r.found.Add(d)
			}
		}
	}
	// A Lua file that fails may be the cause of what is found in the others, so its errors are always told.
	luaSelected := hasKind(r.files[:r.selected], kindLua)
	for _, d := range r.lua.findings() {
		if (luaSelected && !others[d.File]) || stopsLua(d) {
			r.found.Add(d)
		}
	}
}

func stopsLua(d diag.Diagnostic) bool {
	return d.Severity == diag.Error && slices.Contains([]diag.Code{diag.Syntax, diag.Limit, diag.LuaError, diag.BadSchema}, d.Code)
}

func (r *run) defineAll(others map[string]bool) {
	order := make([]int, len(r.files))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(r.files[a].name, r.files[b].name) })
	for _, i := range order {
		r.define(&r.results[i], others)
	}
	for _, i := range order {
		for _, rename := range r.results[i].renames {
			if err := r.records.Rename(rename.Former.Record, rename.Now, rename.Former.ID); err != nil {
				r.duplicates.Add(diag.Errorf(diag.RenameClash, rename.Former.Location(), "%v", err).WithHint(schema.ClashHint))
			}
		}
	}
	r.lua.declare(&r.records)
}

func (r *run) define(out *result, others map[string]bool) {
	if out.incomplete != "" {
		r.records.MarkIncomplete(out.incomplete)
	}
	for i := range out.defines {
		// One error names both places. It stands at the later, unless only the earlier is being checked.
		places := r.records.Define(&out.defines[i])
		if at := slices.IndexFunc(places, func(d diag.Diagnostic) bool { return !others[d.File] }); at >= 0 {
			r.duplicates.Add(places[at])
		}
	}
}
