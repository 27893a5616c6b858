package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/splice"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// enforcer runs the constraints on one scene. It builds each index when a constraint first needs it.
type enforcer struct {
	*checker
	linked bool
	// counts holds, by the constraint's number, one more than the count of a rule that is the same for all entities.
	counts  []int
	indexes map[string]map[string][]*Entity
	// common holds the entities that meet the common part of each rule without a key.
	common map[*countRule][]*Entity
	// first is the first entity that such a rule selects, which is never the one too many.
	first map[*constraint]*Entity
	// plans, referred and donors are for fixes.
	plans    *splice.Plan
	referred map[string]bool
	donors   map[donation]*Entity
	// told holds the constraints whose one finding for this scene is made.
	told map[*constraint]bool
}

// breach is how an entity breaks a constraint.
type breach struct {
	// at is the value at fault, if one is.
	at     value.Value
	detail string
}

func (c *checker) checkConstraints() {
	set := &c.loader.constraints
	if len(set.all) == 0 || c.Root.Len() == 0 {
		return
	}
	f := enforcer{
		checker: c, counts: make([]int, len(set.all)), indexes: map[string]map[string][]*Entity{},
		common: map[*countRule][]*Entity{}, first: map[*constraint]*Entity{}, told: map[*constraint]bool{},
	}
	for _, e := range c.Entities {
		if e.vague || e.misspelt {
			continue
		}
		for _, rule := range set.byArchetype[e.archetype] {
			if rule.rest.holds(e, nil) {
				if b := f.test(rule.constraint, e); b != nil {
					f.tell(rule.constraint, e, b)
				}
			}
		}
	}
	for _, rule := range set.all {
		if rule.rule != nil && rule.rule.ofScene {
			f.testScene(rule)
		}
	}
}

func (f *enforcer) test(c *constraint, e *Entity) *breach {
	switch c.kind {
	case requiredComponent:
		if !e.has(c.component) {
			return &breach{detail: "it has no " + c.component.Name}
		}
	case requiredChild:
		if !f.hasChild(e, c.child) {
			return &breach{detail: "it has no child of the archetype " + c.child}
		}
	case valueRange:
		return c.testRange(c.path.get(e), c.path.kind)
	case referenceValid:
		if c.path.own != "" {
			return f.testReference(c, e.setting(c.path.own))
		}
		return f.testReference(c, c.path.get(e))
	case queryRule:
		if b := c.rule.test(f.count(c, e)); b != nil && (c.rule.personal || c.rule.expected != expectOne || f.first[c] != e) {
			return b
		}
	}
	return nil
}

func (f *enforcer) firstChild(parent *Entity) *Entity {
	if !f.linked {
		f.linked = true
		for _, e := range f.Entities {
			if e.Parent != nil {
				e.nextSibling, e.Parent.firstChild = e.Parent.firstChild, e
			}
		}
	}
	return parent.firstChild
}

func (f *enforcer) hasChild(parent *Entity, archetype string) bool {
	child := f.firstChild(parent)
	for child != nil && !child.vague && child.Archetype() != archetype {
		child = child.nextSibling
	}
	return child != nil
}

func (c *constraint) testRange(v value.Value, t *schema.Type) *breach {
	if t.Kind == schema.KindColor && v.Kind() == value.Int {
		v = t.Resolve(v)
	}
	if v.IsFinite() {
		if (c.min.Exists() && t.Compare(v, c.min) < 0) || (c.max.Exists() && t.Compare(v, c.max) > 0) {
			bounds := schema.Type{Min: c.min, Max: c.max}
			return &breach{v, fmt.Sprintf("%s is %s; allowed: %s", c.path.text, v, bounds.Range())}
		}
		return nil
	}
	if t.Elem != nil {
		t = t.Elem
	}
	for member := range v.Members() {
		if b := c.testRange(member, t); b != nil {
			return b
		}
	}
	return nil
}

func (f *enforcer) testReference(c *constraint, v value.Value) *breach {
	if name := v.Text(); name != "" && f.Entity(name) == nil && !f.mayBeLost(name) {
		return &breach{v, fmt.Sprintf("%s is %s, and no entity has that name", c.path.text, v.Brief())}
	}
	for member := range v.Members() {
		if b := f.testReference(c, member); b != nil {
			return b
		}
	}
	return nil
}

// several is the count that settles every expectation, so counting stops there.
const several = 2

func (f *enforcer) count(c *constraint, subject *Entity) (count int) {
	r := c.rule
	switch {
	case f.counts[c.number] > 0:
		return f.counts[c.number] - 1
	case r.key != nil && r.key.path.own == parentKey && r.key.literal.Text() == namePlaceholder:
		for e := f.firstChild(subject); e != nil && count < several; e = e.nextSibling {
			if r.where.holds(e, subject) {
				count++
			}
		}
		return count
	}
	for _, e := range f.candidates(r, subject) {
		if r.where.holds(e, subject) {
			if count == 0 && !r.personal {
				f.first[c] = e
			}
			if count++; count == several {
				break
			}
		}
	}
	if !r.personal {
		f.counts[c.number] = count + 1
	}
	return count
}

func (f *enforcer) candidates(r *countRule, subject *Entity) []*Entity {
	if r.key == nil && r.common == nil {
		return f.Entities
	} else if r.key == nil {
		if _, known := f.common[r]; !known {
			f.common[r] = slices.DeleteFunc(slices.Clone(f.Entities), func(e *Entity) bool { return !r.common.holds(e, nil) })
		}
		return f.common[r]
	}
	path := r.key.path
	if f.indexes[path.text] == nil {
		index := map[string][]*Entity{}
		for _, e := range f.Entities {
			if path.own != "" {
				index[path.ownText(e)] = append(index[path.ownText(e)], e)
			} else if text := path.get(e).Text(); text != "" {
				index[text] = append(index[text], e)
			}
		}
		f.indexes[path.text] = index
	}
	return f.indexes[path.text][r.key.text(subject)]
}

func (r *countRule) test(count int) *breach {
	if (count == 0) == (r.expected == expectNone) && (count <= 1 || r.expected != expectOne) {
		return nil
	}
	found := [...]string{"none", "one", several: "several"}[count]
	return &breach{detail: fmt.Sprintf("its rule must select %s, and selects %s", strings.ReplaceAll(r.expected, "_", " "), found)}
}

// testScene blames the first entity too many, or the scene if there are too few.
func (f *enforcer) testScene(c *constraint) {
	b := c.rule.test(f.count(c, nil))
	if b == nil {
		return
	}
	selected := (&Query{where: c.rule.where}).Select(f.Scene)
	if c.rule.expected == expectOne && len(selected) > 0 {
		selected = selected[1:]
	}
	for _, e := range selected {
		f.tell(c, e, b)
	}
	if len(selected) == 0 && len(f.lostPrefixes) == 0 {
		scene := &Entity{Name: f.Name(), scene: f.Scene}
		f.report(c.finding(f.Root.Get(headerKey).Or(f.Root).KeyErrorf(diag.Constraint, "the scene breaks the constraint"), scene, b))
	}
}

func (f *enforcer) tell(c *constraint, e *Entity, b *breach) {
	// Every entity would give the same words for the same cause.
	if c.rule != nil && !c.rule.personal && !c.rule.ofScene && c.fix == nil && !isTemplated(c.table.Get("message").Text()) {
		if f.told[c] {
			return
		}
		f.told[c] = true
	}
	d := e.Table.KeyErrorf(diag.Constraint, "%s breaks the constraint", value.Quote(e.Name))
	switch source := b.at.Doc().Source(); {
	case source == e.Table.Doc().Source() || source == f.Root.Doc().Source():
		d.Location, d.Path = b.at.Location(), b.at.Path()
	case e.Instance != nil:
		// Whether a rule holds can differ from one instance to the next.
		d.Location, d.Path = e.Location(), e.Instance.Table.PathTo(overridesKey)+"."+string(value.AppendKey(nil, e.Table.Key()))
		d = d.WithRelated(e.Table.KeyLocation(), "the entity in its prefab")
		fallthrough
	default:
		d = d.WithRelated(b.at.Location(), "the value comes from here")
	}
	d = c.finding(d, e, b)
	if c.kind == referenceValid && b.at.Doc() == f.Root.Doc() && !hasPlaceholder(b.at.Raw()) {
		d.Fix = b.at.SuggestText(d, f.suggestions()).Fix
	}
	// A name that is wrong only in its case is corrected, and not thrown away.
	if c.fix != nil && (d.Fix == nil || !d.Fix.Safe) {
		if d.Fix = f.planFix(c, e, b); d.Fix != nil && d.File != f.File() {
			// A fix changes the file of its finding, and this one belongs in the instance's overrides.
			d = d.WithRelated(d.Location, "the value comes from here")
			d.Location, d.Path = e.Location(), e.Instance.Table.PathTo(overridesKey)+"."+string(value.AppendKey(nil, e.Table.Key()))
		}
	}
	f.entity = e
	f.report(d)
	f.entity = nil
}

// finding puts the constraint's own words and severity on d.
func (c *constraint) finding(d diag.Diagnostic, e *Entity, b *breach) diag.Diagnostic {
	d.Rule, d.Severity = c.table.Get(nameKey).Text(), c.severity
	d.Message += " " + d.Rule
	if message := c.table.Get("message"); message.Text() != "" {
		d.Message = strings.Clone(e.fill(message.Text()))
	}
	d.Hint = b.detail
	description := c.table.Get("description").Text()
	if description != "" {
		description = ": " + description
	}
	return d.WithNote("%s (%s)%s", d.Rule, c.table.Location().FileLine(), description)
}
