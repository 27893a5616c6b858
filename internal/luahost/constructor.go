package luahost

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/luahost/stdlib"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/value"
)

// Keys of a handle.
const (
	idKey   = "id"
	specKey = "_spec"
)

// constructor is a table that Lua calls to define things of one sort, and their registry.
type constructor struct {
	host *Host
	name string
	spec *luaSpec
	// check sees each whole definition, and methods are those of the handles.
	check, methods vm.Value
	variants       []string
	// external is set where the game has ids of its own.
	external          bool
	table, handleMeta *vm.Table

	definitions []definition
	byID        map[string]int
	// refused holds the ids of definitions that raised, so that naming one is no further fault.
	refused map[string]bool
}

type definition struct {
	id     string
	handle *vm.Table
	fields *vm.Table
	call   vm.Place
}

// newConstructor is schema.constructor(name, spec [, options]).
func (h *Host) newConstructor(a vm.Args) []vm.Value {
	if a.Get(1).IsOpaque() {
		h.faultySpecs = append(h.faultySpecs, a.Text(0))
		return a.Values[1:2]
	}
	c := &constructor{host: h, name: a.Text(0), spec: h.declared[a.Get(1).Table()], byID: map[string]int{}, refused: map[string]bool{}}
	switch {
	case c.spec == nil:
		a.Expected(1, "spec")
	case c.spec.Field(idKey) == nil:
		a.Refuse(1, c.spec.Name+` has no field "id"`)
	case slices.ContainsFunc(h.answering[c.name], func(other *constructor) bool { return other.name == c.name }):
		a.Refuse(0, "there is already a constructor "+value.Quote(c.name))
	}
	checked, faults := h.validate(h.own.constructor, a.Get(2), "schema.constructor("+c.name+")")
	h.reject(faults...)
	options := checked.Table()
	c.check, c.methods, c.external = options.Field("check"), options.Field("methods"), options.Field("external").Truthy()
	c.makeTables(options.Field("variants").Table())
	a.Reserve(fieldSize)
	h.constructors = append(h.constructors, c)
	for _, name := range slices.Compact([]string{c.name, c.spec.Name}) {
		h.answering[name] = append(h.answering[name], c)
	}
	return a.Return(c.table.Value())
}

func (c *constructor) makeTables(variants *vm.Table) {
	c.table = stdlib.Functions{"get": c.get, "get_all": c.getAll, "has": c.has}.Table()
	c.table.Meta = stdlib.Functions{
		"__call": func(a vm.Args) []vm.Value { return a.Return(c.define(a.Get(1), a.Get(2), c.name, nil)) },
	}.Table()
	for name, fixed := range variants.All() {
		c.variants = append(c.variants, name.String())
		c.host.machine.RawSet(c.table, name, vm.NewFunction(name.String(), c.variant(c.name+"."+name.String(), fixed.Table())))
	}
	c.handleMeta = stdlib.Functions{
		"__spec":  func(a vm.Args) []vm.Value { return a.Return(a.Table(0).Field(specKey)) },
		"__index": c.handleMember,
	}.Table()
}

// handleMember gives a handle's methods, then its definition's fields, then whatever the methods inherit.
func (c *constructor) handleMember(a vm.Args) []vm.Value {
	key := a.Get(1)
	member := c.methods.Table().Field(key.Text())
	if fields := a.Table(0).Field(specKey); member.IsNil() && c.spec.Field(key.Text()) != nil {
		member = a.Index(fields, key)
	} else if member.IsNil() && !c.methods.IsNil() {
		member = a.Index(c.methods, key)
	}
	return a.Return(member)
}

// variant returns a constructor that fixes some fields.
func (c *constructor) variant(context string, fixed *vm.Table) vm.Native {
	return func(a vm.Args) []vm.Value {
		h, given := c.host, c.host.unwrap(a.Get(0))
		if given.Table() == nil && !given.IsNil() {
			return a.Return(c.define(given, a.Get(1), context, nil))
		}
		var faults diag.List
		merged := h.merge(given.Table())
		for key, v := range fixed.All() {
			if written := merged.Get(key); !written.IsNil() && !written.IsOpaque() && !vm.RawEqual(written, v) {
				message := fmt.Sprintf("%s: %s is fixed to %s here, but got %s - use %s{ ... } to set it",
					context, key, value.Quote(v.String()), value.Quote(written.String()), c.name)
				faults.Add(h.spotIn(merged, key).fieldError(diag.BadValue, message))
			}
			merged.Set(key, v)
		}
		return a.Return(c.define(merged.Value(), a.Get(1), context, faults))
	}
}

// define checks and registers a definition, and returns its handle. One that is
// at fault is registered too, so that what refers to it is not at fault as well.
func (c *constructor) define(given, optionsGiven vm.Value, context string, earlier diag.List) vm.Value {
	h := c.host
	options, faults := h.readOptions(optionsGiven, context)
	given = c.takeFormerIDs(given)
	kept, found := h.validate(c.spec, given, c.name)
	faults = append(append(faults, earlier...), found...)
	if kept.Table() == nil {
		h.reject(faults...)
		return kept
	}
	faults = append(faults, c.checkWhole(given.Table(), kept.Table(), context)...)
	id := kept.Table().Field(idKey)
	if len(faults) > 0 {
		id = given.Table().Field(idKey).Or(id)
		c.refused[id.String()] = true
		h.reject(faults...)
	}
	handle := c.newHandle(id, kept)
	if options.register {
		c.register(definition{id.String(), handle, kept.Table(), h.machine.Place()}, id.IsOpaque())
	}
	if options.pack != "" {
		h.packs[options.pack] = true
	}
	return handle.Value()
}

// checkWhole requires an id, even of a spec that does not, and runs the constructor's own check.
func (c *constructor) checkWhole(given, kept *vm.Table, context string) (faults diag.List) {
	h := c.host
	if kept.Field(idKey).IsNil() {
		message := context + `: field "id" is required (a definition without one could not be looked up again)`
		faults.Add(h.spotIn(nil, vm.Nil).fieldError(diag.MissingField, message))
		kept.SetField(idKey, h.machine.Opaque(context))
	}
	if c.check.IsNil() {
		return faults
	}
	if results := (vm.Args{Values: h.machine.Call(h.checkCaller, c.check, kept.Value())}); !results.Get(0).Truthy() {
		why, key := results.Get(1).Or(vm.String("failed check")), results.Get(2)
		faults.Add(h.spotIn(given, key).fieldError(diag.BadValue, context+": "+h.machine.ToString(why)))
	}
	return faults
}

func (c *constructor) newHandle(id, fields vm.Value) *vm.Table {
	c.host.machine.Reserve(2 * cellSize)
	handle := vm.NewTable(2)
	handle.Meta = c.handleMeta
	handle.SetField(idKey, id)
	handle.SetField(specKey, fields)
	return handle
}

// register keeps a definition. One whose id is unknown can be listed, but not looked up.
func (c *constructor) register(d definition, unknownID bool) {
	h := c.host
	if i, taken := c.byID[d.id]; taken && !unknownID {
		h.machine.Reserve(findingSize)
		warning := diag.Errorf(diag.DuplicateID, d.call.Location(), "%s%s: %s is defined again, which replaces the definition at %s",
			h.prefix, c.name, value.Quote(d.id), c.definitions[i].call.Location().FileLine())
		h.add(warning.WithRelated(c.definitions[i].call.Location(), "first defined here").As(diag.Warning))
		c.definitions[i] = d
		return
	}
	if c.definitions = append(c.definitions, d); !unknownID {
		c.byID[d.id] = len(c.definitions) - 1
	}
	if pack, _, namespaced := strings.Cut(d.id, ":"); namespaced && !h.packs[pack] {
		h.packs[pack] = true
	}
}

func (c *constructor) get(a vm.Args) []vm.Value {
	h, id := c.host, a.Get(0)
	if id.IsOpaque() {
		return a.Return(a.Derived(id))
	}
	if id.Table() == c.table || (id.Text() == "" && !id.IsNumber()) {
		a.Raisef("%s.get: id (string) is required", c.name)
	}
	if i, ok := c.byID[id.String()]; ok {
		return a.Return(c.definitions[i].handle.Value())
	}
	unknown := a.Opaque(fmt.Sprintf("%s.get(%s)", c.name, value.Quote(id.String())))
	if c.external {
		h.referAt(h.spotOfArgument(), c.name, id.String(), c.name+".get")
		return a.Return(c.newHandle(id, unknown).Value())
	}
	message := fmt.Sprintf("%s: no %s is defined under that id", unknown.Origin(), strings.ToLower(c.name))
	// Under pcall this asks whether there is one, and "no" is an answer.
	if h.catcher() != nobody {
		h.raise(message)
	}
	if !c.refused[id.String()] {
		h.misses = append(h.misses, miss{c, id.String(), h.spotOfArgument(), message})
		h.machine.Reserve(findingSize)
	}
	return a.Return(unknown)
}

func (c *constructor) has(a vm.Args) []vm.Value {
	_, defined := c.byID[a.Get(0).String()]
	return a.Return(vm.Bool(defined))
}

func (c *constructor) getAll(a vm.Args) []vm.Value {
	a.Reserve(len(c.definitions) * vm.SlotSize)
	handles := make([]vm.Value, len(c.definitions))
	for i, d := range c.definitions {
		handles[i] = d.handle.Value()
	}
	return a.Return(vm.NewList(handles).Value())
}
