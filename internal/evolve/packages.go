package evolve

import (
	"context"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/game"
	"github.com/tenon/tenon/internal/link"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// packageDiff is the changes between two versions of a package.
type packageDiff struct {
	*Diff
	before, after *pack.Package
	// byKey holds the changes to each exposed field, under the key that it had, and to each object, under its id.
	byKey map[string][]*change
}

// Packages returns the changes between two versions of a package. Their related places are the copies in
// the games that an update would touch, or take a value from. Of before, only the manifest is read.
func Packages(ctx context.Context, before, after *pack.Package, games ...*game.Game) (diag.List, error) {
	d := packageDiff{newDiff(Side{}, Side{Records: new(link.Records)}), before, after, map[string][]*change{}}
	d.objects()
	had, has := exposureOf(before), exposureOf(after)
	for _, old := range before.Exposed {
		start := len(d.changes)
		if d.exposed(old, had, has); len(d.changes) > start {
			d.byKey[old.Key()] = slices.Clone(d.changes[start:])
		}
	}
	for _, g := range games {
		if err := d.copies(ctx, g); err != nil {
			return nil, err
		}
	}
	return d.Diagnostics(), nil
}

func (d packageDiff) objects() {
	kept := map[string]bool{}
	for _, object := range pack.Objects(d.after.Root) {
		kept[object.Get("id").Text()] = true
	}
	for _, object := range pack.Objects(d.before.Manifest.Get("root")) {
		if id := object.Get("id"); !kept[id.Text()] {
			c := newChange(diag.ObjectRemoved, id.Location(), "the object %s was removed", id.Brief())
			c.effect, c.omitted = "to have no "+id.Brief(), always
			d.changes, d.byKey[id.Text()] = append(d.changes, c), append(d.byKey[id.Text()], c)
		}
	}
}

// exposure finds a version's exposed fields.
type exposure struct {
	// byKey and byWas have the first field with a key, and the first that says it had one.
	byKey, byWas map[string]*pack.Exposed
	// entries has the place where the manifest exposes each key.
	entries map[string]value.Value
}

func exposureOf(p *pack.Package) exposure {
	x := exposure{map[string]*pack.Exposed{}, map[string]*pack.Exposed{}, map[string]value.Value{}}
	for i, e := range slices.Backward(p.Exposed) {
		x.byKey[e.Key()] = &p.Exposed[i]
		for _, former := range e.Was {
			x.byWas[former] = &p.Exposed[i]
		}
	}
	for entry := range p.Manifest.Get("exposed").Members() {
		key := pack.Exposed{ObjectID: entry.Get("objectId").Text(), Field: entry.Get("field").Text()}.Key()
		x.entries[key] = x.entries[key].Or(entry.Get("field"))
	}
	return x
}

// successor returns what an exposed field has become, or nil. A "was" that the older version has too is spent.
func successor(key string, before, after exposure) *pack.Exposed {
	if after.byWas[key] != nil && before.byWas[key] == nil {
		return after.byWas[key]
	}
	return after.byKey[key]
}

func (d packageDiff) exposed(old pack.Exposed, before, after exposure) {
	now := successor(old.Key(), before, after)
	if now == nil {
		d.changes = append(d.changes, newChange(diag.ExposedRemoved, before.entries[old.Key()].Location(), "%s is no longer exposed", value.Quote(old.Key())))
		return
	}
	declaration := *now.Declaration
	declaration.Origin = after.entries[now.Key()]
	s := slot{now.Key(), schema.Record(now.Key()), old.Declaration, &declaration}
	if now.Key() != old.Key() {
		d.report(s, diag.NameChanged, always, "it was named %s", value.Quote(old.Key())).effect = "an update carries over the values of"
	}
	if old.Record.Name != now.Record.Name || old.Field != now.Field {
		d.accepted(s)
	}
	if !d.sameDefault(declaration.Type, old.Default, now.Default) {
		d.defaultChanged(s, old.Default, now.Default).omitted = always
	}
}

// copies tries the update on a game, which alone can tell the values that it would drop.
func (d packageDiff) copies(ctx context.Context, g *game.Game) error {
	newest, placed := g.Newest(d.before.Name)
	if !placed || d.before.Name != d.after.Name {
		return nil
	}
	release, err := game.NewRelease(d.after, newest.Version+1)
	if err != nil || release.Hash == newest.Hash {
		return err
	}
	update, err := g.Apply(ctx, game.Update{To: release})
	if err != nil {
		return err
	}
	dropped := map[string][]game.Dropped{}
	for _, loss := range update.Dropped {
		dropped[loss.ID] = append(dropped[loss.ID], loss)
	}
	for _, id := range update.IDs {
		d.copy(g.Object(id), dropped[id])
	}
	return nil
}

func (d packageDiff) copy(placed value.Value, dropped []game.Dropped) {
	id, overrides := placed.Get("id"), placed.Get("overrides")
	s := &subject{"copy", id.Text(), id.Location().File, "game"}
	for key, changes := range d.byKey {
		lost := slices.ContainsFunc(dropped, func(loss game.Dropped) bool { return loss.Key == key })
		for _, c := range changes {
			if given := overrides.Get(key); !given.Exists() && c.omitted != nil {
				c.touch(s, id.Location())
			} else if given.Exists() && !lost && c.rule.Impact == Migrated {
				c.touch(s, given.KeyLocation())
			}
		}
	}
	for _, loss := range dropped {
		d.cause(loss).touch(s, overrides.Get(loss.Key).KeyLocation())
	}
}

// cause returns the change that drops a value. It makes one for what no type shows, such as an asset that is gone.
func (d packageDiff) cause(loss game.Dropped) *change {
	if i := slices.IndexFunc(d.byKey[loss.Key], func(c *change) bool { return c.rule.Impact == Breaking }); i >= 0 {
		return d.byKey[loss.Key][i]
	}
	c := newChange(diag.ValueRemoved, d.after.Manifest.Get("exposed").KeyLocation(), "%s: a value is lost: %s", loss.Key, loss.Reason)
	d.changes, d.byKey[loss.Key] = append(d.changes, c), append(d.byKey[loss.Key], c)
	return c
}
