package scene

import (
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/large"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// checker builds one Scene and finds its faults.
type checker struct {
	*Scene
	validator schema.Validator
	// entity is the one being checked.
	entity *Entity
	// misspelt holds the components that the entity's unknown keys were likely meant as.
	misspelt []string
	// writtenPool is one allocation for the written components of many entities.
	writtenPool []writtenComponent
	names       *diag.Names
	// lostPrefixes belong to prefab instances that could not be expanded, so
	// that a name with one of them may well be right.
	lostPrefixes map[string]bool
	// unused is set for a template that no scene being checked has an instance of.
	unused bool
	// rekey, if set, takes the former keys that need no finding.
	rekey schema.Rekey
}

func (l *Loader) newChecker(root value.Value) *checker {
	c := &checker{Scene: &Scene{Root: root, loader: l}}
	c.validator.Follow = c.follow
	c.validator.Report = func(violation schema.Violation) {
		if violation.Rule == schema.FormerKey && c.rekeyed(&violation.Record.FormerFields, violation.Value) {
			return
		}
		if !c.alone || violation.Rule == schema.WrongKind || !hasPlaceholder(violation.Value.Text()) {
			c.report(violation.Diagnostic())
		}
	}
	return c
}

func (c *checker) report(d diag.Diagnostic) {
	if c.entity != nil && c.entity.Instance != nil {
		d = c.entity.Instance.attribute(d)
	}
	c.validator.Found.Add(d)
}

// isTable checks that v is a table, and says what it is for if it is not.
func (c *checker) isTable(v value.Value, what, example string) bool {
	if v.Exists() && v.Kind() != value.Table {
		c.report(v.Errorf(diag.BadType, "%s must be a table, got %s", what, v.Describe()).WithHint("write it as %s", example))
	}
	return v.Kind() == value.Table
}

func (c *checker) topLevel() {
	header, headerType, known := headerKey, format().header, []string{headerKey, entitiesKey, prefabsKey}
	if c.alone {
		header, headerType, known = "prefab", format().prefabHeader, []string{"prefab", entitiesKey}
	}
	if c.Root.Len() == 0 {
		c.report(diag.Errorf(diag.EmptyFile, diag.InFile(c.File()), "this %s is empty", header).
			WithHint("begin it with [%s] and a name", header))
	}
	tables := &c.loader.schemas.Tables
	for table := range c.Root.Members() {
		switch key := table.Key(); {
		case key == entitiesKey || (key == prefabsKey && !c.alone):
		case tables.Get(key) != nil && !c.alone:
			c.validator.Check(table, tables.Get(key))
		case tables.Former.Now(key) != "" && !c.alone:
			c.report(tables.Former.ReportKey("table", table))
			c.validator.Check(table, tables.Get(tables.Former.Now(key)))
		case key == header:
			c.validator.Check(table, headerType)
		default:
			c.unknownTable(table, known)
		}
	}
}

// unknownTable lets a project that declares no tables have any, but for a near miss of Tenon's own.
func (c *checker) unknownTable(table value.Value, known []string) {
	d := table.KeyErrorf(diag.UnknownTable, "unknown top-level table %s", value.Quote(table.Key())).As(diag.Warning)
	meant := diag.NewNames(known).Nearest(table.Key(), 1)
	if strings.HasPrefix(strings.ToLower(table.Key()), "entit") {
		meant = entitiesKey
	}
	switch tables := &c.loader.schemas.Tables; {
	case c.alone && table.Key() == prefabsKey:
		c.report(d.WithHint("a prefab cannot hold other prefabs; place them in the scene"))
	case meant != "":
		c.report(table.Propose(d, meant))
	case tables.Len() > 0 || c.alone:
		d.Hint = "declare it in schemas/scene/ as [table." + string(value.AppendKey(nil, table.Key())) + "]"
		if c.alone {
			d.Hint = "a prefab has only [prefab] and [entities]"
		} else {
			d = table.SuggestKey(d, tables.Names())
		}
		c.report(d)
	}
}

func (c *checker) gather() {
	if entities := c.Root.Get(entitiesKey); c.isTable(entities, entitiesKey, "[entities.NAME], once for each entity") {
		c.own = entities
	}
	count := c.own.Len()
	if c.memory, _ = c.loader.spare.Get().(*memory); c.memory == nil || len(c.memory.entities) < count {
		const usualComponents = 4
		c.memory = &memory{large.Make[Entity](count, count), make([]*Entity, count), large.Make[writtenComponent](0, usualComponents*count)}
	}
	c.Entities, c.writtenPool = c.memory.pointers[:count], c.memory.written
	for table := range c.own.Members() {
		e := &c.memory.entities[table.Index()]
		*e = Entity{Name: table.Key(), Table: table, scene: c.Scene}
		c.Entities[table.Index()] = e
	}
}

func (c *checker) checkEntities() {
	for _, e := range c.Entities {
		c.entity, c.misspelt = e, c.misspelt[:0]
		if e.vague = !c.isTable(e.Table, "an entity", "[entities.NAME]"); e.vague {
			continue
		}
		start := len(c.writtenPool)
		c.layer(e.override, value.Value{})
		c.layer(e.Table, e.override)
		e.written = slices.Clip(c.writtenPool[start:])
		if !c.alone {
			e.eachWatched(c.omittedFrom)
		}
	}
	c.entity = nil
	c.cycles()
}

// layer checks what one table says of the entity, but for what the table above it overrides.
func (c *checker) layer(table, above value.Value) {
	for member := range table.Members() {
		switch key := member.Key(); {
		case key != archetypeKey && key != parentKey:
			c.component(member, above.Get(key))
		case above.Get(key).Exists():
		case member.Kind() != value.String:
			c.entity.vague = c.entity.vague || key == archetypeKey
			c.report(member.Errorf(diag.BadType, "%s: expected a string, got %s", key, member.Describe()))
		case member.Text() == "":
		case key == parentKey:
			c.entity.Parent = c.referent(member)
		default:
			c.archetype(member)
		}
	}
}

func (c *checker) archetype(name value.Value) {
	e := c.entity
	archetypes := &c.loader.schemas.Archetypes
	if e.archetype = archetypes.Get(name.Text()); e.archetype == nil && archetypes.Former.Now(name.Text()) != "" {
		e.archetype = archetypes.Get(archetypes.Former.Now(name.Text()))
		c.report(archetypes.Former.ReportText(archetypeKey, name))
	}
	e.vague = e.vague || e.archetype == nil || e.archetype.Unreadable
	if e.archetype == nil && (!c.alone || !hasPlaceholder(name.Text())) {
		c.report(c.loader.schemas.UnknownArchetype(name))
	}
}

func (c *checker) component(table, above value.Value) {
	declared := c.loader.components[table.Key()]
	if former := &c.loader.schemas.Components.Former; declared == nil && former.Now(table.Key()) != "" {
		declared = c.loader.components[former.Now(table.Key())]
		if !c.rekeyed(former, table) {
			c.report(former.ReportKey("component", table))
		}
	}
	switch {
	case declared == nil:
		c.unknownComponent(table)
		return
	case above.Exists() && table.Kind() == value.Table:
		for member := range table.Members() {
			if !above.Get(member.Key()).Exists() {
				c.validator.CheckMember(member, declared.Type)
			}
		}
	default:
		c.validator.CheckPart(table, declared.Type)
	}
	c.writtenPool = append(c.writtenPool, writtenComponent{declared, table})
}

func (c *checker) unknownComponent(member value.Value) {
	d := c.loader.schemas.UnknownComponent(member, true)
	meant := c.loader.entityKeys().Suggest(member.Key())
	if member.Kind() != value.Table {
		d = member.KeyErrorf(diag.UnknownComponent, "an entity has no key %s", value.Quote(member.Key()))
		d = member.SuggestKey(d, diag.NewNames([]string{archetypeKey, parentKey}))
		if name := c.loader.fieldOwners()[member.Key()]; d.Hint == "" && name != "" {
			d.Hint = "it is a field of " + name + "; put it in the entity's " + name + " table"
		}
		d = d.WithNote("an entity has archetype, parent, and a table for each component")
	}
	// What the key was meant to give would otherwise be reported as missing too.
	c.entity.vague = c.entity.vague || meant == archetypeKey
	c.misspelt, c.entity.misspelt = append(c.misspelt, meant), c.entity.misspelt || (meant != "" && !c.entity.Has(meant))
	c.report(d)
}

// omittedFrom looks at the fields of a component that the entity does not spell out.
func (c *checker) omittedFrom(declared *component) {
	e := c.entity
	for _, field := range declared.watched {
		switch v, written := e.field(declared, field.Name, field.Default); {
		case written:
		case v.Exists():
			c.inherited(v, declared, field)
		case field.Required && !e.vague && !slices.Contains(c.misspelt, declared.Name):
			c.missing(declared, field)
		}
	}
}

func (c *checker) missing(declared *component, field *schema.Field) {
	home := c.entity.home(declared.Name)
	if home.Kind() != value.Table {
		return
	}
	d := schema.Violation{Rule: schema.NotWritten, Severity: diag.Error, Value: home, Type: field.Type, Record: declared.Type, Field: field}.Diagnostic()
	if home == c.entity.Table {
		d.Path = home.PathTo(declared.Name) + "." + string(value.AppendKey(nil, field.Name))
		d = d.WithNote("the archetype %s gives it the component %s", c.entity.Archetype(), declared.Name)
	}
	c.report(d)
}
