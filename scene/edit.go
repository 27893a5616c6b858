package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/splice"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Edit is a change to a scene's file that touches no more bytes than it must.
type Edit struct {
	scene *Scene
	plan  *splice.Plan
	// stranded are the references that the edit leaves pointing at nothing.
	stranded diag.List
	// renames is set if no parent changes, whatever is respelt.
	renames bool
}

func (s *Scene) newEdit() *Edit { return &Edit{scene: s, plan: splice.New(s.Root)} }

// Apply returns the scene as it is after the edit, and the findings that it did
// not have before. The source of its Root has the file's new text.
func (edit *Edit) Apply() (after *Scene, added diag.List, err error) {
	if _, err := edit.plan.ApplyWhile(func(root value.Value) { after = edit.scene.loader.Check(root) }); err != nil {
		return nil, nil, err
	}
	added = edit.plan.Added(edit.scene.Diagnostics, after.Diagnostics)
	added = slices.DeleteFunc(added, func(d diag.Diagnostic) bool { return edit.renames && d.Code == diag.ParentCycle })
	// These say the same of the file as it stands, and name who refers.
	if len(edit.stranded) > 0 {
		added = append(slices.DeleteFunc(added, func(d diag.Diagnostic) bool { return d.Code == diag.UnknownEntity }), edit.stranded...)
	}
	return after, added.Sorted(), nil
}

// Splices returns the changes to the file's text, in order.
func (edit *Edit) Splices() []diag.Edit { return edit.plan.Edits() }

// NewEntity describes an entity to create.
type NewEntity struct {
	Name, Archetype, Parent string
	// Components is a table of components, each a table of fields.
	Components value.Value
}

// Create adds an entity, with the defaults of its archetype and components written out.
func (s *Scene) Create(e NewEntity) (*Edit, error) {
	if err := errors.Join(checkTyped(e.Name, e.Archetype, e.Parent), s.checkFreeName(e.Name)); err != nil {
		return nil, err
	}
	if e.Components.Exists() && e.Components.Kind() != value.Table {
		return nil, fmt.Errorf("the components must be a table, got %s", e.Components.Describe())
	}
	for key, given := range map[string]string{archetypeKey: e.Archetype, parentKey: e.Parent} {
		if also := e.Components.Get(key); given != "" && also.Exists() && also.Text() != given {
			return nil, fmt.Errorf("the %s is given twice: as %s and as %s", key, value.Quote(given), also.Brief())
		}
	}
	edit := s.newEdit()
	edit.plan.Set(s.Root, []string{entitiesKey, e.Name}, s.draft(e, true))
	return edit, nil
}

func (s *Scene) checkFreeName(name string) error {
	if strings.TrimSpace(name) == "" {
		return errors.New("an entity needs a name")
	}
	if taken := s.Entity(name); taken != nil {
		return fmt.Errorf("there is already an entity named %s, at %s", value.Quote(name), taken.Location().FileLine())
	}
	return nil
}

// section returns a table that asks for a [header] of its own.
func section(table value.Value) value.Value { return table.SetStyle(value.Header) }

func (s *Scene) draft(e NewEntity, withDefaults bool) value.Value {
	out := section(value.NewTable())
	for _, setting := range [...][2]string{{archetypeKey, e.Archetype}, {parentKey, e.Parent}} {
		if v := e.Components.Get(setting[0]); setting[1] != "" {
			out.Add(setting[0]).SetString(setting[1])
		} else if v.Exists() {
			out.Add(setting[0]).SetSpelt(v)
		}
	}
	schemas := s.loader.schemas
	archetype := schemas.Archetypes.Get(out.Get(archetypeKey).Text())
	var names []string
	if archetype != nil && withDefaults {
		for _, part := range archetype.Parts {
			names = append(names, part.Component.Name)
		}
	}
	for _, name := range append(names, e.Components.Keys()...) {
		switch given, t := e.Components.Get(name), schemas.Components.Get(name); {
		case out.Get(name).Exists():
		case given.Exists() && given.Kind() != value.Table:
			out.Add(name).SetSpelt(given)
		case t == nil || !withDefaults:
			section(out.Add(name).SetSpelt(given))
		default:
			draftComponent(section(out.Add(name).SetKind(value.Table)), t, given, archetype.Part(name))
		}
	}
	return out
}

// draftComponent keeps each value's spelling, where resolving would make it canonical.
func draftComponent(out value.Value, t *schema.Type, given value.Value, part *schema.Part) {
	for _, field := range t.Fields {
		if v := given.Get(field.Name).Or(part.Default(field.Name)).Or(field.Default); v.Exists() {
			out.Add(field.Name).SetSpelt(v)
		}
	}
	layers := []value.Value{given}
	if part != nil {
		layers = append(layers, part.Defaults...)
	}
	for _, layer := range layers {
		for extra := range layer.Members() {
			if !out.Get(extra.Key()).Exists() {
				out.Add(extra.Key()).SetSpelt(extra)
			}
		}
	}
}

// writable returns where the scene's file speaks for the entity: a table, and the keys that lead on from it.
func (e *Entity) writable() (table value.Value, keys []string) {
	if e.Instance != nil {
		return e.Instance.Table, []string{overridesKey, e.Table.Key()}
	}
	return e.Table, nil
}

// Set gives a field, such as "door.locked" or "transform.position[1]", or the
// entity's archetype or parent, a value. text is TOML, or a bare word for a
// string. For an entity of a prefab, it sets the instance's override.
func (e *Entity) Set(field, text string) (*Edit, error) {
	p := e.scene.loader.newParser(field)
	p.lenient = true
	path := p.wholePath()
	if err := cmp.Or(checkTyped(field, text), p.err("field")); err != nil {
		return nil, err
	}
	v, err := typedValue(text, path.kind)
	if err != nil {
		return nil, err
	}
	edit := e.scene.newEdit()
	return edit, e.set(edit.plan, path, v)
}

func (e *Entity) set(plan *splice.Plan, path *fieldPath, v value.Value) error {
	table, keys := e.writable()
	switch {
	case path.own == nameKey:
		return errors.New("to change an entity's name, rename it")
	case path.own != "":
		plan.Set(table, append(keys, path.own), v)
		return nil
	}
	whole := path.fallback
	if layers := e.layers(path.component.Name, path.field); len(layers) > 0 {
		whole = layers[0].Value
	}
	changed := new(value.Doc).New()
	if err := withStep(changed, whole, path.steps, v); err != nil {
		return fmt.Errorf("%s: %w", path.text, err)
	}
	plan.Set(table, append(keys, path.component.Name, path.field), changed)
	return nil
}

// withStep builds in out a copy of old that has v at the end of the steps.
func withStep(out, old value.Value, steps []pathStep, v value.Value) error {
	if len(steps) == 0 {
		out.SetSpelt(v)
		return nil
	}
	step := steps[0]
	if step.isIntoVector() {
		if step.key = step.from.Fields[step.index].Name; old.Kind() != value.Table {
			if step.key = ""; !old.At(step.index).Exists() {
				old = step.from.Resolve(old)
			}
		}
	}
	target := old.Get(step.key)
	if out.SetKind(value.Table); step.key == "" {
		if out.SetKind(value.List); !old.At(step.index).Exists() {
			return fmt.Errorf("there is no index %d to set; set the whole list", step.index)
		}
		target = old.At(step.index)
	}
	for member := range old.Members() {
		if member != target {
			out.Add(member.Key()).SetSpelt(member)
		} else if err := withStep(out.Add(member.Key()), member, steps[1:], v); err != nil {
			return err
		}
	}
	if !target.Exists() {
		return withStep(out.Add(step.key), step.into(old), steps[1:], v)
	}
	return nil
}

// Rename gives the entity another name, in every parent and reference of its scene too.
func (e *Entity) Rename(name string) (*Edit, error) {
	if err := errors.Join(e.checkOwn("rename"), checkTyped(name), e.scene.checkFreeName(name)); err != nil {
		return nil, err
	}
	edit := e.scene.newEdit()
	edit.renames = true
	edit.plan.Rename(e.Table, name)
	for user, use := range e.uses() {
		switch member := use.KeyOf(); e.scene.Root.Doc() {
		case member.Doc():
			edit.plan.Rename(member, name)
		case use.Doc():
			edit.plan.Replace(use, value.Of(name))
		default:
			edit.strand(user, use, "other scenes share this file, so change it by hand")
		}
	}
	return edit, nil
}

// Delete removes the entity. Each thing that still refers to it is an error that the edit adds.
func (e *Entity) Delete() (*Edit, error) {
	if err := e.checkOwn("delete"); err != nil {
		return nil, err
	}
	edit := e.scene.newEdit()
	edit.plan.Remove(e.Table)
	for user, use := range e.uses() {
		if user != e {
			edit.strand(user, use, "change this first")
		}
	}
	return edit, nil
}

func (edit *Edit) strand(user *Entity, use value.Value, hint string) {
	edit.stranded.Add(use.Errorf(diag.UnknownEntity, "%s still refers to %s", user.describe(), use.Brief()).WithHint("%s", hint))
}

func (e *Entity) describe() string {
	if e == nil {
		return "the scene"
	}
	return value.Quote(e.Name)
}

func (e *Entity) checkOwn(verb string) error {
	if e.Instance != nil {
		return fmt.Errorf("%s comes from a prefab (%s), which other scenes may use: %s it by hand, at %s",
			value.Quote(e.Name), e.Location().FileLine(), verb, e.Table.KeyLocation().FileLine())
	}
	return nil
}
