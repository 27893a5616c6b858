package tenon

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/parallel"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/internal/syntax/splice"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
	"github.com/tenon/tenon/vfx"
)

// Migration is what [Migrate] would do. Nothing here writes it.
type Migration struct {
	Changes []Change
	// Left are the former names that it cannot rewrite, as errors, and those that Lua may still use, as warnings.
	Left diag.List
}

// Migrate returns the changes that put each declared rename into effect under paths, and lift
// legacy VFX files to the layered form. If any file is refused, so are all, with a [*diag.Failure]:
// one is if a former name in it could mean two things, or if it cannot be read and so may hide one.
func Migrate(ctx context.Context, fsys fs.FS, options Options, paths ...string) (*Migration, error) {
	options.LuaOutput = nil
	selections, err := selectAround(fsys, options, paths)
	if err != nil {
		return nil, err
	}
	return migrate(ctx, selections, true)
}

func migrate(ctx context.Context, selections []*finder, liftsVFX bool) (*Migration, error) {
	m := &migrator{done: map[string]bool{}}
	for _, f := range selections {
		var effects []string
		if liftsVFX {
			effects = namesOf(f.sorted(), kindVFX)
		}
		// No rename reaches into a package or a game, and checking one may start a compiler.
		f.files = slices.DeleteFunc(f.files, func(file content) bool { return file.kind == kindPackage || file.kind == kindGame })
		r, err := f.run(ctx, migrating)
		if err == nil {
			err = errors.Join(m.rename(ctx, r), m.rewrite(ctx, r.Project, effects, lift))
		}
		if err != nil {
			return nil, err
		}
	}
	if len(m.refusals) > 0 {
		return nil, &diag.Failure{Reason: "nothing was migrated", Found: m.refusals.Sorted()}
	}
	slices.SortFunc(m.Changes, func(a, b Change) int { return strings.Compare(a.Name, b.Name) })
	return &Migration{m.Changes, m.Left.Sorted()}, nil
}

type migrator struct {
	Migration
	refusals diag.List
	// done holds the files that are changed, since projects inside one another can share some.
	done map[string]bool
}

func lift(source *diag.Source, raw []byte) ([]byte, error) { return vfx.Migrate(source.Name, raw) }

// rewrite changes files in parallel. The function is given a file's text, and its bytes as they are stored.
func (m *migrator) rewrite(ctx context.Context, p *Project, names []string, change func(source *diag.Source, raw []byte) ([]byte, error)) error {
	changes, failures := make([]Change, len(names)), make([]error, len(names))
	err := parallel.Each(ctx, len(names), func(reader *syntax.Reader, i int) {
		var source *diag.Source
		if source, failures[i] = reader.Source(p.fsys, names[i]); failures[i] == nil {
			changes[i] = Change{Name: names[i], Before: bytes.Clone(reader.Raw())}
			changes[i].After, failures[i] = change(source, changes[i].Before)
		}
	})
	for i, failure := range failures {
		if refusal, ok := errors.AsType[*diag.Failure](failure); ok {
			m.refusals = append(m.refusals, refusal.Found...)
		} else if failure != nil {
			m.refusals.Add(syntax.Unreadable(names[i], failure))
		} else if !bytes.Equal(changes[i].Before, changes[i].After) && !m.done[names[i]] {
			m.keep(p, changes[i])
		}
	}
	return err
}

const notOwned = "this file is another project's; migrate that one"

func (m *migrator) keep(p *Project, change Change) {
	if p.owns(change.Name) {
		m.Changes, m.done[change.Name] = append(m.Changes, change), true
	} else {
		m.Left.Add(diag.Errorf(diag.UnsafePath, diag.InFile(change.Name), "a link leads out of the project to this file, so it is not changed").WithHint(notOwned))
	}
}

// rekey is an edit for a former name. It has the old text, since a file may be saved between its check and its change.
type rekey struct {
	span     diag.Span
	old, now string
}

// rekeysOf returns a list for the former keys of a file, and the function that fills it. That is nil where they are to be findings.
func (r *run) rekeysOf(root value.Value) (*[]rekey, schema.Rekey) {
	var all []rekey
	switch r.purpose {
	case migrating:
		return &all, func(at diag.Span, key string) {
			old := string(root.Doc().Source().Text[at.Start:at.End])
			all = append(all, rekey{at, old, value.RespellKey(old, key)})
		}
	case comparing:
		return &all, ignoreFormerKey
	default:
		return &all, nil
	}
}

// rename makes the fixes of a check's former names. The check reads each as its new name, so one check finds them all.
func (m *migrator) rename(ctx context.Context, r *run) error {
	edits := map[string][]rekey{}
	for i, file := range r.files[:r.selected] {
		if len(r.results[i].rekeys) > 0 {
			edits[file.name] = r.results[i].rekeys
		}
	}
	for i := range r.found {
		switch d := &r.found[i]; {
		case d.Code == diag.RenameClash || hidesContent(*d):
			m.refusals.Add(*d)
		case d.Code != diag.Renamed:
		case edits[d.File] == nil && !r.owns(d.File):
			m.Left.Add(d.WithHint(notOwned))
		case d.Fix == nil:
			m.Left.Add(d.WithHint("the name is not written out here, so change it by hand"))
		default:
			for _, edit := range d.Fix.Edits {
				edits[d.File] = append(edits[d.File], rekey{edit.Span, edit.Excerpt.Text[edit.Excerpt.Mark.Start:edit.Excerpt.Mark.End], edit.NewText})
			}
		}
	}
	m.searchLua(r)
	return m.rewrite(ctx, r.Project, slices.Collect(maps.Keys(edits)), func(source *diag.Source, raw []byte) ([]byte, error) {
		text, err := spliceRenames(source, edits[source.Name])
		if err != nil {
			return nil, err
		}
		return syntax.Encode(text, raw)
	})
}

// spliceRenames makes each edit once, however many routes led to it.
func spliceRenames(source *diag.Source, rekeys []rekey) ([]byte, error) {
	slices.SortFunc(rekeys, func(a, b rekey) int { return a.span.Start - b.span.Start })
	rekeys = slices.Compact(rekeys)
	edits := make([]diag.Edit, len(rekeys))
	for i, k := range rekeys {
		var fault string
		switch {
		case k.span.End > len(source.Text) || !bytes.HasPrefix(source.Text[k.span.Start:], []byte(k.old)):
			fault = "something else has just changed this file; try again"
		case i > 0 && k.span.Start < rekeys[i-1].span.End:
			fault = "two renames would each change this in their own way; change it by hand"
		default:
			edits[i].Span, edits[i].NewText = k.span, k.now
			continue
		}
		return nil, &diag.Failure{Found: diag.List{diag.Errorf(diag.RenameClash, source.Locate(k.span), "%s", fault)}}
	}
	return splice.Text(source.Text, edits), nil
}

// searchLua warns of the former names of fields that Lua still spells where a check does not run it, as in a handler.
func (m *migrator) searchLua(r *run) {
	now := map[string]string{}
	for _, name := range r.lua.specNames() {
		t := r.lua.spec(name)
		for _, field := range t.Fields {
			for _, former := range t.FormerFields.Former(field.Name) {
				now[former] = name + "." + field.Name
			}
		}
	}
	if len(now) == 0 {
		return
	}
	for _, name := range namesOf(r.files[:r.selected], kindLua) {
		if source, err := new(syntax.Reader).Source(r.fsys, name); err == nil {
			m.searchText(source, now)
		}
	}
}

func (m *migrator) searchText(source *diag.Source, now map[string]string) {
	read := regexp.MustCompile(`(?:[\w)\]]\.|[\w)\]]\[["'])(\w+)`)
	for _, match := range read.FindAllSubmatchIndex(source.Text, -1) {
		if name := source.Text[match[2]:match[3]]; now[string(name)] != "" {
			at := source.Locate(diag.Span{Start: match[2], End: match[3]})
			m.Left.Add(diag.Errorf(diag.Renamed, at, "this may be the field that is now %s", now[string(name)]).
				WithHint("if it is, change it by hand").As(diag.Warning))
		}
	}
}
