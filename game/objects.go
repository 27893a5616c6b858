package game

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tenon/tenon/internal/syntax/splice"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Target is a place for an object. The zero Target is on top of everything in the first scene.
type Target struct {
	// Parent is the id of a scene, a container or, with Slot, a spine object.
	Parent string `json:"parent,omitempty"`
	Slot   string `json:"slot,omitempty"`
	// Index is the place that the object will have among its siblings, from 0. If nil, it is the last.
	Index *int `json:"index,omitempty"`
}

func (d *draft) put(object value.Value, into Target) error {
	id := cmp.Or(into.Parent, d.root.Get("scenes").First().Get("id").Text())
	parent, err := d.need(id)
	switch kind := parent.Get("type").Text(); {
	case err != nil:
		return err
	case kind == copyType:
		return refuse("%s is a copy, and nothing inside a copy can be changed; detach it first", value.Quote(id))
	case kind == "spine" && into.Slot == "":
		return refuse("%s is a spine object: name one of its slots", value.Quote(id))
	case kind == "spine":
		return d.insert(id, []string{"slots", into.Slot}, into.Index, object)
	case into.Slot != "":
		return refuse("%s has no slots: it is not a spine object", value.Quote(id))
	case kind != "container" && !isScene(parent):
		return refuse("%s is a %s, which holds no objects", value.Quote(id), kind)
	default:
		return d.insert(id, []string{"children"}, into.Index, object)
	}
}

// Add adds an object, with all that it holds.
type Add struct {
	Object json.RawMessage `json:"object"`
	Into   Target          `json:"into"`
}

func (op Add) apply(d *draft) error {
	if len(op.Object) == 0 {
		return refuse("no object was given to add")
	}
	object, err := parse(op.Object)
	if err != nil {
		return err
	}
	d.IDs = []string{object.Get("id").Text()}
	return d.put(object, op.Into)
}

// AddScene adds an empty scene after the others.
type AddScene struct {
	ID string `json:"id"`
}

func (op AddScene) apply(d *draft) error {
	d.IDs = []string{op.ID}
	return d.insert("", []string{"scenes"}, nil, value.Of(map[string]string{"id": op.ID}))
}

// Move gives an object another parent, or another place among its siblings. Its transform stays as written.
// For a scene, only the Index counts.
type Move struct {
	ID   string `json:"id"`
	Into Target `json:"into"`
}

func (op Move) apply(d *draft) error {
	object, err := d.need(op.ID)
	switch {
	case err != nil:
		return err
	case isScene(object) && op.Into.Parent != "":
		return refuse("%s is a scene, which cannot be put into anything", value.Quote(op.ID))
	case slices.Contains(pack.Objects(object), d.before.objects[op.Into.Parent]):
		return refuse("%s cannot be moved into itself", value.Quote(op.ID))
	}
	if err := (Remove{op.ID}).apply(d); err != nil {
		return err
	}
	if isScene(object) {
		return d.insert("", []string{"scenes"}, op.Into.Index, object)
	}
	return d.put(object, op.Into)
}

// Remove takes out a scene or an object, with all that it holds. It fails while a button or an action names one of them.
type Remove struct {
	ID string `json:"id"`
}

func (op Remove) apply(d *draft) error {
	object, err := d.need(op.ID)
	if err != nil {
		return err
	}
	d.IDs = []string{op.ID}
	return d.edit(func(p *splice.Plan) { p.Remove(object) })
}

// Set changes a field of an object, of a scene or, for the ID "", of the game.
// When an id changes, the buttons and actions that name it follow.
type Set struct {
	ID string `json:"id"`
	// Field is a name, or a path such as "transform.position.x". All that follows "actions." is an action's name.
	Field string `json:"field"`
	// Value is JSON. Without one, the field goes back to its default.
	Value json.RawMessage `json:"value,omitempty"`
}

func (op Set) apply(d *draft) (err error) {
	object := d.root
	if op.ID != "" {
		if object, err = d.need(op.ID); err != nil {
			return err
		}
		d.IDs = []string{op.ID}
	}
	keys, _, err := fieldOf(object, op.Field)
	if err != nil {
		return err
	}
	if op.Field == "id" && op.Value != nil {
		return d.rename(object, op.Value)
	}
	return d.assign(object, keys, op.Value)
}

// FieldType returns the type of what [Set] would change, or nil if it would refuse the field.
func (g *Game) FieldType(id, field string) *schema.Type {
	_, declared, _ := fieldOf(g.objects[id].Or(g.root), field)
	return declared
}

// IsStructure reports whether a field says what a game is made of, which [Set] cannot change.
func IsStructure(field string) bool {
	return slices.Contains([]string{"type", "children", "slots", "component", "version", "overrides", "format", "components", "scenes"}, field)
}

// fieldOf follows a path through the declaration of an object, a scene or the game.
func fieldOf(object value.Value, field string) (keys []string, declared *schema.Type, err error) {
	switch keys = strings.Split(field, "."); {
	case !object.Parent().Exists():
		if declared = gameType(); keys[0] == "actions" {
			keys = strings.SplitN(field, ".", 2)
		}
	case isScene(object):
		declared = sceneType()
	default:
		declared = ObjectFormat().For(object)
	}
	if IsStructure(keys[0]) && declared.Field(keys[0]) != nil {
		return nil, nil, refuse("%s cannot be set: it is part of the game's structure", value.Quote(keys[0]))
	}
	for _, key := range keys {
		if declared.Kind == schema.KindMap {
			declared = declared.Elem
		} else if next := declared.Field(key); next != nil {
			declared = next.Type
		} else if meant := declared.FieldNames().Suggest(key); meant != "" {
			return nil, nil, refuse("there is no field %s; %s", value.Quote(key), value.DidYouMean(meant))
		} else {
			return nil, nil, refuse("there is no field %s", value.Quote(field))
		}
	}
	return keys, declared, nil
}

// assign sets what the keys lead to or, without a text, removes it.
func (d *draft) assign(object value.Value, keys []string, text json.RawMessage) error {
	if len(text) == 0 {
		old := follow(object, keys)
		if !old.Exists() {
			return nil
		}
		for old.Parent() != object && old.Parent().Len() == 1 {
			old = old.Parent()
		}
		return d.edit(func(p *splice.Plan) { p.Remove(old) })
	}
	v, err := parse(text)
	if err != nil {
		return err
	}
	return d.edit(func(p *splice.Plan) { p.Set(object, keys, v) })
}

func (d *draft) rename(object value.Value, text json.RawMessage) error {
	id, err := parse(text)
	if err != nil {
		return err
	}
	old := object.Get("id")
	d.IDs = []string{id.Text()}
	return d.edit(func(p *splice.Plan) {
		p.Replace(old, id)
		for use := range gameType().Links(d.root, schema.ToEntity) {
			if use.Text() == old.Text() && id.Kind() == value.String {
				p.Replace(use, id)
			}
		}
	})
}
