package game

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// checker is the state of one check.
type checker struct {
	*Game
	found diag.List
	// err is the first failure of the store.
	err                  error
	spines, buttons      []value.Value
	idNames, actionNames func() *diag.Names
	declared             map[version]value.Value
	// askedFor holds the versions that a copy uses.
	askedFor map[version]bool
}

// check makes g, which nobody else has yet, the game that has the root.
func (g *Game) check(ctx context.Context, root value.Value, found diag.List) (*Game, diag.List, error) {
	if format := root.Get("format"); format.Int() > FormatVersion {
		return nil, diag.List{format.Errorf(diag.OutOfRange, "this game has format %d, and this Tenon reads up to %d", format.Int(), FormatVersion).WithHint("update Tenon")}, nil
	}
	c := &checker{Game: g, found: found, declared: map[version]value.Value{}, askedFor: map[version]bool{}}
	c.idNames = sync.OnceValue(g.objectNames)
	c.actionNames = sync.OnceValue(func() *diag.Names { return diag.NewNames(root.Get("actions").Keys()) })
	if g.assets == nil || !value.Equal(g.root.Get("assets"), root.Get("assets")) {
		c.readAssets(ctx, root.Get("assets"))
	}
	g.root = root
	c.indexObjects()
	c.readPins(ctx)
	g.assets.Validator(&c.found, c.followID).Check(root, gameType())
	c.checkObjects()
	c.checkSteps()
	if err := cmp.Or(ctx.Err(), c.err); err != nil {
		return nil, nil, err
	}
	if c.found.HasErrors() {
		return nil, c.found.Sorted(), nil
	}
	return g, c.found.Sorted(), nil
}

// blame reports an error of the store at the value that named what is unavailable.
func (c *checker) blame(err error, code diag.Code, at value.Value) {
	if lack, ok := errors.AsType[*Unavailable](err); ok {
		c.found.Add(at.Errorf(code, "%s", lack.Reason).WithHint("%s", lack.Hint))
	} else {
		c.err = cmp.Or(c.err, err)
	}
}

func (c *checker) readAssets(ctx context.Context, assets value.Value) {
	scope, found := pack.ReadScope(ctx, assets, func(listed value.Value) (pack.File, bool) {
		name := path.Clean(strings.ReplaceAll(listed.Text(), `\`, "/"))
		if file, known := c.files[name]; known {
			return file, true
		}
		file, err := c.store.File(ctx, name)
		if err != nil {
			c.blame(err, diag.MissingFile, listed)
		}
		return file, err == nil
	})
	c.assets, c.found = scope, append(c.found, found...)
}

func (c *checker) indexObjects() {
	c.objects = map[string]value.Value{}
	for scene := range c.root.Get("scenes").Members() {
		for _, object := range pack.Objects(scene) {
			id := object.Get("id")
			if first, repeated := c.objects[id.Text()]; repeated {
				c.found.Add(id.Errorf(diag.DuplicateID, "two objects have the id %s", id.Brief()).WithRelated(first.Get("id").Location(), "the other is here"))
			} else if id.Text() != "" {
				c.objects[id.Text()] = object
			}
			switch object.Get("type").Text() {
			case copyType:
				c.copies = append(c.copies, object)
			case "spine":
				c.spines = append(c.spines, object)
			case "button":
				c.buttons = append(c.buttons, object)
			}
		}
	}
}

func (c *checker) readPins(ctx context.Context) {
	c.pinned = map[version]Release{}
	for entry := range c.root.Get("components").Members() {
		pin := pinOf(entry)
		if first, repeated := c.declared[pin.version()]; repeated {
			c.found.Add(entry.Get("name").Or(entry).Errorf(diag.DuplicateID, "%s is pinned twice", pin).WithRelated(first.Location(), "first here"))
			continue
		}
		if c.declared[pin.version()] = entry; !gameType().Field("components").Type.Elem.Accepts(entry) {
			continue
		}
		pkg, err := c.packages[pin.Hash], error(nil)
		if pkg == nil {
			pkg, err = c.store.Package(ctx, pin)
		}
		if err != nil {
			c.blame(err, diag.BadPin, entry.Get("name"))
			continue
		}
		c.packages[pin.Hash], c.pinned[pin.version()], c.pins = pkg, Release{pin, pkg}, append(c.pins, pin)
	}
}

func pinOf(entry value.Value) Pin {
	return Pin{entry.Get("name").Text(), int(entry.Get("version").Int()), entry.Get("hash").Text()}
}

func (c *checker) followID(id value.Value) {
	if !c.objects[id.Text()].Exists() {
		c.found.Add(id.SuggestText(id.Errorf(diag.UnknownObject, "the game has nothing with the id %s", id.Brief()), c.idNames()))
	}
}

func (c *checker) checkObjects() {
	for _, spine := range c.spines {
		c.found = append(c.found, c.assets.CheckSpine(spine)...)
	}
	for _, button := range c.buttons {
		c.checkAction(button.Get("onClick").Get("action"))
	}
	for _, placed := range c.copies {
		c.checkCopy(placed)
	}
}

func (c *checker) checkCopy(placed value.Value) {
	v, overrides := versionOf(placed), placed.Get("overrides")
	release, loaded := c.pinned[v]
	if !loaded {
		if !c.declared[v].Exists() && v.name != "" && v.number > 0 && !c.askedFor[v] {
			c.found.Add(c.unpinned(placed))
		}
		c.askedFor[v] = true
		return
	}
	if overrides.Kind() == value.Table {
		_, found := release.Package.Overrides(overrides)
		c.found = append(c.found, found...)
	}
	for member := range overrides.Members() {
		if strings.HasSuffix(member.Key(), ".onClick") {
			c.checkAction(member.Get("action"))
		} else if strings.HasSuffix(member.Key(), ".onClick.action") {
			c.checkAction(member)
		}
	}
}

func (c *checker) unpinned(placed value.Value) diag.Diagnostic {
	component := placed.Get("component")
	if newest, ok := c.Newest(component.Text()); ok {
		return placed.Get("version").Errorf(diag.BadPin, "the game does not pin this version of %s", component.Brief()).
			WithHint("it has v%d; `tenon game update` changes a copy's version", newest.Version)
	}
	var names []string
	for _, pin := range c.pins {
		names = append(names, pin.Name)
	}
	d := component.Errorf(diag.UnknownComponent, "the game pins no component %s", component.Brief())
	if d = component.SuggestText(d, diag.NewNames(names)); d.Hint == "" {
		return d.WithHint("add the first copy with `tenon game place`")
	}
	return d
}

// checkAction only warns, since a component can name an action that a game has no use for.
func (c *checker) checkAction(action value.Value) {
	if action.Text() != "" && !c.root.Get("actions").Get(action.Text()).Exists() {
		d := action.Errorf(diag.UnknownAction, "the game has no action %s, so this does nothing", action.Brief()).As(diag.Warning)
		c.found.Add(action.SuggestText(d, c.actionNames()))
	}
}

func (c *checker) checkSteps() {
	for action := range c.root.Get("actions").Members() {
		for step := range action.Members() {
			if id := step.Get("scene"); c.objects[id.Text()].Exists() && !isScene(c.objects[id.Text()]) {
				c.found.Add(id.Errorf(diag.BadValue, "%s is an object, not a scene", id.Brief()))
			}
		}
	}
}
