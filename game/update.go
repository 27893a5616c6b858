package game

import (
	"encoding/json"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/splice"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// Update moves copies to another version of their component, newer or older.
// Each keeps the values that still apply, under a new key if a "was" gives one.
// Moving every copy also works when the game has other files under that number, as after a first publish.
type Update struct {
	To Release `json:"-"`
	// ID is the one copy to move, or "" for every copy of the component.
	ID string `json:"id,omitempty"`
}

// Dropped is a copy's value that the version it moves to has no place for.
type Dropped struct {
	ID     string          `json:"id"`
	Key    string          `json:"key"`
	Value  json.RawMessage `json:"value"`
	Reason string          `json:"reason"`
}

func (op Update) apply(d *draft) error {
	if _, present := d.before.Newest(op.To.Name); !present {
		return refuse("the game has no copy of %s", value.Quote(op.To.Name))
	}
	copies := d.before.copies
	if op.ID != "" {
		placed, from, err := d.needCopy(op.ID)
		if err != nil {
			return err
		} else if from.Name != op.To.Name {
			return refuse("%s is a copy of %s, not of %s", value.Quote(op.ID), value.Quote(from.Name), value.Quote(op.To.Name))
		}
		copies = []value.Value{placed}
	}
	number, routes := value.Of(op.To.Version), map[version]map[string]string{}
	err := d.edit(func(p *splice.Plan) {
		for _, placed := range copies {
			from := versionOf(placed)
			if from.name != op.To.Name || d.before.pinned[from].Pin == op.To.Pin {
				continue
			}
			if routes[from] == nil {
				routes[from] = routesBetween(d.before.pinned[from], op.To)
			}
			d.IDs = append(d.IDs, placed.Get("id").Text())
			p.Replace(placed.Get("version"), number)
			d.carry(p, placed, op.To, routes[from])
		}
	})
	if err != nil {
		return err
	}
	if known, ok := d.before.pinned[op.To.version()]; ok && known.Hash != op.To.Hash && op.ID == "" {
		return d.repin(op.To)
	}
	return d.pin(op.To)
}

// repin gives a version that the game pins the files of another release with that number.
func (d *draft) repin(release Release) error {
	d.Releases = append(d.Releases, release)
	return d.edit(func(p *splice.Plan) {
		for entry := range d.root.Get("components").Members() {
			if pinOf(entry).version() == release.version() {
				p.Replace(entry.Get("hash"), value.Of(release.Hash))
			}
		}
	})
}

// routesBetween gives, for each key that one version exposes, its key in the other if it has one.
func routesBetween(from, to Release) map[string]string {
	routes := map[string]string{}
	for _, exposed := range from.Package.Exposed {
		if exposes(to.Package, exposed.Key()) {
			routes[exposed.Key()] = exposed.Key()
		}
	}
	older, newer := from.Package, to.Package
	if to.Version < from.Version {
		older, newer = newer, older
	}
	for _, exposed := range newer.Exposed {
		former, renamed := formerKey(exposed, older)
		switch {
		case !renamed:
		case newer == to.Package:
			routes[former] = exposed.Key()
		default:
			routes[exposed.Key()] = former
			// A field that took over the old key is not the one that had it.
			if routes[former] == former && !exposes(older, exposed.Key()) {
				delete(routes, former)
			}
		}
	}
	return routes
}

// formerKey returns the key that a field had in an older version, unless that version had already renamed it.
func formerKey(exposed pack.Exposed, older *pack.Package) (string, bool) {
	for _, former := range exposed.Was {
		done := slices.ContainsFunc(older.Exposed, func(e pack.Exposed) bool { return slices.Contains(e.Was, former) })
		if !done && exposes(older, former) {
			return former, true
		}
	}
	return "", false
}

// carry plans the changes to one copy's overrides.
func (d *draft) carry(p *splice.Plan, placed value.Value, to Release, routes map[string]string) {
	overrides := placed.Get("overrides")
	if overrides.Len() == 0 {
		return
	}
	drop := func(member value.Value, reason string) {
		d.Dropped = append(d.Dropped, Dropped{placed.Get("id").Text(), member.Key(), json.RawMessage(spell(member, "", "", 0)), reason})
	}
	var kept []value.Value
	for member := range overrides.Members() {
		switch key := routes[member.Key()]; {
		case key == "":
			drop(member, to.String()+" does not expose it")
		case key != member.Key() && routes[key] == key && overrides.Get(key).Exists(),
			slices.ContainsFunc(kept, func(other value.Value) bool { return routes[other.Key()] == key }):
			drop(member, "the copy has another value for "+key)
		default:
			kept = append(kept, member)
		}
	}
	table := accepted(to.Package, kept, routes, drop)
	if table.Len() == 0 {
		p.Remove(overrides)
	} else {
		p.Replace(overrides, table)
	}
}

// accepted returns the members under their new keys, less those that the package refuses.
// They are judged together, since an animation may be right only for the skeleton that another names.
func accepted(pkg *pack.Package, members []value.Value, routes map[string]string, drop func(value.Value, string)) value.Value {
	for {
		table := value.NewTable()
		for _, member := range members {
			table.Add(routes[member.Key()]).SetSpelt(member)
		}
		fault, faulty := firstError(pkg, table)
		if !faulty {
			return table
		}
		culprit := max(0, slices.IndexFunc(members, func(member value.Value) bool {
			alone, faulty := firstError(pkg, value.Of(map[string]value.Value{routes[member.Key()]: member}))
			if faulty {
				fault = alone
			}
			return faulty
		}))
		drop(members[culprit], fault.Message)
		members = slices.Delete(members, culprit, culprit+1)
	}
}

func firstError(pkg *pack.Package, overrides value.Value) (diag.Diagnostic, bool) {
	_, found := pkg.Overrides(overrides)
	for _, d := range found {
		if d.Severity == diag.Error {
			return d, true
		}
	}
	return diag.Diagnostic{}, false
}
