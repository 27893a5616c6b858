package scene

import (
	"strconv"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/splice"
	"github.com/tenon/tenon/value"
)

// planFix returns the edits to the scene's file that mend a breach, or nil if there are none that do no harm.
func (f *enforcer) planFix(c *constraint, e *Entity, b *breach) *diag.Fix {
	if f.plans == nil {
		f.plans, f.donors = splice.New(f.Root), map[donation]*Entity{}
	}
	r, plan, title := c.fix, f.plans.Another(), ""
	switch {
	case r.strategy == addChild:
		title = r.addChild(plan, e)
	case r.strategy == removeInvalid && b.at.Exists():
		title = r.removeValue(plan, e, b.at)
	case r.strategy == removeInvalid:
		if title = "Remove " + e.Name; e.Instance == nil && !f.isReferred(e) {
			plan.Remove(e.Table)
		}
	case r.component != nil:
		title = "Add " + r.component.Name
		table, keys := e.writable()
		plan.Set(table, append(keys, r.component.Name), section(r.component.Resolve(value.NewTable())))
	default:
		if v := f.valueFor(c, e); v.Exists() && r.path.kind.Accepts(v) && e.set(plan, r.path, v) == nil {
			title = "Set " + r.path.text + " to " + v.Brief()
		}
	}
	if edits := plan.Edits(); len(edits) > 0 {
		return &diag.Fix{Title: title, Safe: true, Stacks: r.strategy == addChild, Edits: edits}
	}
	return nil
}

// isReferred reports whether removing an entity would leave another pointing at nothing.
func (f *enforcer) isReferred(e *Entity) bool {
	if f.referred == nil {
		f.referred = map[string]bool{}
		f.eachReference(func(user *Entity, name value.Value) {
			if user == nil || user.Name != name.Text() {
				f.referred[name.Text()] = true
			}
		})
	}
	return f.referred[e.Name]
}

func (f *enforcer) valueFor(c *constraint, e *Entity) value.Value {
	switch r := c.fix; {
	case r.strategy == setDefault:
		return r.value.Or(r.path.inherited(e))
	case e.Parent == nil:
		return value.Value{}
	case r.source.own != "":
		return value.Of(r.source.ownText(e.Parent))
	case r.source.text == r.path.text:
		return r.source.get(f.donor(c, e))
	default:
		return r.source.get(e.Parent)
	}
}

type donation struct {
	constraint *constraint
	to         *Entity
}

// donor returns the ancestor whose value will come down to an entity, past those
// that are to be mended too. It spares a long chain of parents a round for each.
func (f *enforcer) donor(c *constraint, e *Entity) *Entity {
	chain, donor := []*Entity{e}, e.Parent
	for donor.Parent != nil && c.looksAt(donor) && f.test(c, donor) != nil {
		if known := f.donors[donation{c, donor}]; known != nil {
			donor = known
			break
		}
		chain, donor = append(chain, donor), donor.Parent
	}
	for _, heir := range chain {
		f.donors[donation{c, heir}] = donor
	}
	return donor
}

func (c *constraint) looksAt(e *Entity) bool {
	return !e.vague && !e.misspelt && (c.archetype == "" || c.archetype == e.Archetype()) && c.where.holds(e, nil)
}

func (r *remedy) addChild(plan *splice.Plan, parent *Entity) string {
	s, name := parent.scene, parent.Name+"_"+r.archetype
	for n := 2; s.Entity(name) != nil; n++ {
		name = parent.Name + "_" + r.archetype + "_" + strconv.Itoa(n)
	}
	child := s.draft(NewEntity{Archetype: r.archetype, Parent: parent.Name, Components: r.defaults}, false)
	if parent.Instance == nil {
		plan.AddAfter(parent.Table, name, child)
	} else {
		plan.Set(s.Root, []string{entitiesKey, name}, child)
	}
	return "Add the child " + name
}

// removeValue takes away the value at fault, so that its default applies.
func (r *remedy) removeValue(plan *splice.Plan, e *Entity, at value.Value) string {
	if at.Doc() != e.scene.Root.Doc() {
		return ""
	}
	if r.path.own != "" {
		plan.Remove(at)
		return "Remove " + r.path.text
	}
	whole, fallback, steps := r.path.get(e), r.path.inherited(e), r.path.steps
	field := r.path.component.Field(r.path.field)
	switch {
	// A vector cannot lack a number, and its others are not at fault.
	case at != whole && isVector(r.path.kind):
		fallback = r.path.kind.VectorMember(fallback, r.path.kind.MemberIndex(at))
		fallthrough
	case len(steps) > 0 && steps[len(steps)-1].isIntoVector():
		if fallback.Exists() {
			plan.Replace(at, fallback)
		}
		return "Reset " + at.Path()
	case at != whole || len(steps) > 0 || field == nil || !field.Required || fallback.Exists():
		plan.Remove(at)
	}
	return "Remove " + at.Path()
}
