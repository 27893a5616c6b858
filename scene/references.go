package scene

import (
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

func (c *checker) follow(link *schema.Link, v value.Value) {
	switch {
	case link.Kind == schema.ToEntity:
		c.referent(v)
	case c.alone && hasPlaceholder(v.Text()):
	case link.Kind == schema.ToRecord:
		c.RecordLinks = append(c.RecordLinks, schema.Reference{Link: link, Value: v})
	default:
		if d, missing := c.loader.assets.Check(link.Target, v); missing {
			c.report(d)
		}
	}
}

// referent returns the entity that a String names, and reports it if there is none.
func (c *checker) referent(v value.Value) *Entity {
	name, inside := v.Text(), true
	if c.alone {
		name, inside = strings.CutPrefix(name, placeholder+"_")
	}
	if e := c.Entity(name); e != nil && inside {
		return e
	}
	// A template may name what only its scene has.
	if (c.alone && (!inside || !c.unused)) || c.mayBeLost(name) {
		return nil
	}
	d := v.Errorf(diag.UnknownEntity, "no entity is named %s", v.Brief())
	if e := c.entity; e != nil && e.Instance != nil && e.Instance.template.Get(name).Exists() {
		d = v.SuggestText(d, diag.NewNames([]string{e.Instance.Prefix + "_" + name}))
	} else {
		d = v.SuggestText(d, c.suggestions())
	}
	c.report(d)
	return nil
}

func (c *checker) suggestions() *diag.Names {
	if c.names == nil {
		c.names = c.entityNames()
	}
	return c.names
}

func (c *checker) mayBeLost(name string) bool {
	for i := range len(name) {
		if name[i] == '_' && c.lostPrefixes[name[:i]] {
			return true
		}
	}
	return c.lostPrefixes[""]
}

// inherited checks that the entities which a default names are in this scene.
func (c *checker) inherited(v value.Value, declared *component, field *schema.Field) {
	for name := range field.Type.Links(v, schema.ToEntity) {
		if c.Entity(name.Text()) != nil || c.mayBeLost(name.Text()) || c.entity.vague {
			continue
		}
		d := c.entity.home(declared.Name).KeyErrorf(diag.UnknownEntity, "%s.%s is %s by default, and no entity has that name", declared.Name, field.Name, name.Brief())
		d.Path = c.entity.Table.PathTo(declared.Name) + "." + string(value.AppendKey(nil, field.Name))
		c.report(d.WithHint("add that entity, or give %s a value here", field.Name).WithRelated(name.Location(), "the default"))
	}
}

// cycles reports each ring of parents once, at its first entity.
func (c *checker) cycles() {
	var order map[*Entity]int
	for i, start := range c.Entities {
		walk, e := int32(i+1), start
		for ; e != nil && e.visit == 0; e = e.Parent {
			e.visit = walk
		}
		if e == nil || e.visit != walk {
			continue
		}
		if order == nil {
			order = make(map[*Entity]int, len(c.Entities))
			for i, e := range c.Entities {
				order[e] = i
			}
		}
		ring := []*Entity{e}
		for next := e.Parent; next != e; next = next.Parent {
			ring = append(ring, next)
		}
		c.cycle(slices.MinFunc(ring, func(a, b *Entity) int { return order[a] - order[b] }), len(ring))
	}
}

func (c *checker) cycle(first *Entity, length int) {
	names := []string{first.Name}
	for e := first; len(names) <= length; e = e.Parent {
		names = append(names, e.Parent.Name)
	}
	d := first.setting(parentKey).Errorf(diag.ParentCycle, "%s is its own ancestor: %s", value.Quote(first.Name), diag.Join(names, " → "))
	if length > 1 {
		d = d.WithRelated(first.Parent.setting(parentKey).Location(), "the next parent")
	}
	c.entity = first
	c.report(d.WithHint("remove one of these parents"))
	c.entity = nil
	// A game that walks up from an entity must come to an end.
	first.Parent = nil
}
