package pack

import (
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Exposed is a field that each copy of a component may change.
type Exposed struct {
	ObjectID string
	// Field is the field's name, or a path such as "style.color".
	Field string
	Label string
	// Was holds the keys that the field had in earlier versions.
	Was []string
	// Declaration is the field in the object's type, and Record the record that has it.
	Declaration *schema.Field
	Record      *schema.Type
	// Default is the component's own value. It does not exist if the field is left out and has no default.
	Default value.Value
}

// Key returns the name of the field in ctx.props and in a copy's overrides.
func (e Exposed) Key() string { return e.ObjectID + "." + e.Field }

// isStructure reports whether a field of an object says what the component is made of, which no copy may change.
func isStructure(field string) bool {
	return field == "id" || field == "type" || field == "children" || field == "slots"
}

func (c *checker) listExposed() {
	resolved := map[string]value.Value{}
	for _, object := range slices.Backward(Objects(c.pkg.Root)) {
		resolved[object.Get("id").Text()] = object
	}
	seen := map[string]value.Value{}
	for entry := range c.pkg.Manifest.Get("exposed").Members() {
		field := entry.Get("field")
		exposed := Exposed{ObjectID: entry.Get("objectId").Text(), Field: field.Text(), Label: entry.Get("label").Text()}
		for _, former := range formerKeys(entry) {
			exposed.Was = append(exposed.Was, former.Text())
		}
		object := resolved[exposed.ObjectID]
		variant := objectType().For(object)
		if variant == objectType() || exposed.Field == "" || !c.findField(&exposed, field, object, variant) {
			continue
		}
		if first, repeated := seen[exposed.Key()]; repeated {
			c.found.Add(field.Errorf(diag.DuplicateID, "%s is exposed twice", value.Quote(exposed.Key())).WithRelated(first.Location(), "first here"))
			continue
		}
		seen[exposed.Key()], c.pkg.Exposed = field, append(c.pkg.Exposed, exposed)
	}
	c.checkOverlaps(seen)
	c.checkFormerKeys()
}

func formerKeys(entry value.Value) []value.Value {
	was := entry.Get("was")
	if was.Kind() == value.String {
		return []value.Value{was}
	}
	return slices.Collect(was.Members())
}

// checkFormerKeys makes sure that a copy's old value has one place to go.
func (c *checker) checkFormerKeys() {
	claimed := map[string]value.Value{}
	for entry := range c.pkg.Manifest.Get("exposed").Members() {
		for _, former := range formerKeys(entry) {
			switch first, repeated := claimed[former.Text()]; {
			case former.Kind() != value.String:
			case !strings.Contains(former.Text(), "."):
				c.found.Add(former.Errorf(diag.BadValue, "%s is not the key of an exposed field", former.Brief()).WithHint(`write it as "objectId.field"`))
			case repeated:
				c.found.Add(former.Errorf(diag.DuplicateID, "two fields say that they were %s", former.Brief()).WithRelated(first.Location(), "the other is here"))
			default:
				claimed[former.Text()] = former
			}
		}
	}
}

// findField follows the path of an exposed field through the object's type.
func (c *checker) findField(exposed *Exposed, written, object value.Value, variant *schema.Type) bool {
	record, current, prefix := variant, object, ""
	for step := range strings.SplitSeq(exposed.Field, ".") {
		field := record.Field(step)
		switch {
		case record == variant && field != nil && isStructure(step):
			c.found.Add(written.Errorf(diag.BadValue, "%s cannot be exposed: it is part of the component's structure", value.Quote(step)))
			return false
		case field == nil:
			d := written.Errorf(diag.UnknownField, "the %s %s has no field %s", variant.Name, value.Quote(exposed.ObjectID), written.Brief())
			c.found.Add(suggest(d, written, exposableNames(record, prefix), "it can expose"))
			return false
		case !current.Exists():
			c.found.Add(written.Errorf(diag.BadValue, "a part of %s cannot be exposed while the object leaves it out", value.Quote(prefix[:len(prefix)-1])).
				WithHint("write it on the object, or expose it whole"))
			return false
		}
		exposed.Record, exposed.Declaration = record, field
		record, current, prefix = field.Type, current.Get(step), prefix+step+"."
	}
	exposed.Default = current
	return true
}

func exposableNames(record *schema.Type, prefix string) *diag.Names {
	var names []string
	for _, field := range record.Fields {
		if prefix != "" || !isStructure(field.Name) {
			names = append(names, prefix+field.Name)
		}
	}
	return diag.NewNames(names)
}

// checkOverlaps refuses a field that is exposed along with one that holds it, since a copy could give it two values.
func (c *checker) checkOverlaps(fields map[string]value.Value) {
	for key, field := range fields {
		for i := range len(key) {
			if whole, ok := fields[key[:i]]; ok && key[i] == '.' {
				c.found.Add(field.Errorf(diag.DuplicateID, "%s is already exposed as part of %s", value.Quote(key), value.Quote(key[:i])).
					WithRelated(whole.Location(), "exposed here"))
				break
			}
		}
	}
}

// Overrides checks a table of the values that one copy gives to exposed fields,
// each under its [Exposed.Key], and returns it with defaults filled.
func (p *Package) Overrides(table value.Value) (value.Value, diag.List) {
	var found diag.List
	validator := p.validator(&found)
	resolved := value.NewTable()
	if table.Exists() && !validator.Check(table, schema.Table()) {
		return resolved, found
	}
	for member := range table.Members() {
		i := slices.IndexFunc(p.Exposed, func(e Exposed) bool { return e.Key() == member.Key() })
		if i < 0 {
			d := member.KeyErrorf(diag.UnknownField, "%s does not expose %s", p.Name, value.Quote(member.Key()))
			found.Add(suggest(d, member.KeyAsValue(), diag.NewNames(p.exposedKeys()), "it exposes"))
		} else if exposed := p.Exposed[i]; validator.CheckField(member, exposed.Record, exposed.Declaration) {
			exposed.Declaration.Type.ResolveInto(resolved.Add(member.Key()), member)
			found = append(found, p.checkSpineOverride(exposed.ObjectID, table)...)
		}
	}
	return resolved, found.Sorted()
}

func (p *Package) exposedKeys() []string {
	keys := make([]string, len(p.Exposed))
	for i, exposed := range p.Exposed {
		keys[i] = exposed.Key()
	}
	return keys
}

func (p *Package) checkSpineOverride(id string, overrides value.Value) diag.List {
	return p.checkSpine(func(field string) value.Value {
		if alias := overrides.Get(id + "." + field + ".alias"); alias.Exists() {
			return value.Of(map[string]value.Value{"alias": alias})
		}
		return overrides.Get(id + "." + field).Or(p.objects[id].Get(field))
	})
}
