package luahost

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/luahost/vm"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/spec"
	"github.com/tenon/tenon/value"
)

// fieldSize is about what a declared field takes in memory.
const fieldSize = 2 << 10

// luaSpec is a spec with the Lua values that it was declared with.
type luaSpec struct {
	*spec.Spec
	// table is the spec as Lua sees it.
	table  *vm.Table
	fields []luaField
	// defaults counts the fields that have one.
	defaults int
}

type luaField struct {
	*spec.Field
	// descriptor is the field as Lua sees it, and fallback is its default.
	descriptor *vm.Table
	fallback   vm.Value
	// of is the spec of the value or, in a collection, of each member.
	of                *luaSpec
	schemaType        *schema.Type
	compiled, element *takes
	refersByKey       bool
}

func (f *luaField) isCollection() bool { return f.Field != nil && (f.ArrayOf != "" || f.MapOf != "") }

// value returns the spec as Lua sees it. A nil spec is nil.
func (s *luaSpec) value() vm.Value {
	if s == nil {
		return vm.Nil
	}
	return s.table.Value()
}

func (s *luaSpec) descriptor(name string) vm.Value {
	if i := slices.IndexFunc(s.fields, func(f luaField) bool { return f.Name == name }); i >= 0 {
		return s.fields[i].descriptor.Value()
	}
	return vm.Nil
}

// declaration is a call of define or derive, on its way to being a spec.
type declaration struct {
	host         *Host
	name, handle string
	fields       []spec.Field
	extras       []luaField
	// written has the table in which each field was declared.
	written []*vm.Table
	faults  diag.List
}

func (h *Host) define(a vm.Args) []vm.Value {
	d := declaration{host: h, name: a.Text(0)}
	fields := a.Table(1)
	options, faults := h.validate(h.own.options, a.Get(2), d.context())
	d.handle, d.faults = options.Table().Field("handle").Text(), faults
	for key, descriptor := range fields.All() {
		if key.Kind() != vm.KindInt || descriptor.Table() == nil {
			d.faults.Add(h.spotIn(fields, key).fieldError(diag.BadSchema, d.context()+`: fields are a list of descriptors, as in { { "id", type = "string" } }`))
			continue
		}
		d.addField(descriptor.Table().Get(vm.Int(1)).Text(), descriptor.Table())
	}
	return a.Return(d.finish())
}

func (h *Host) derive(a vm.Args) []vm.Value {
	if a.Get(1).IsOpaque() {
		return a.Values[1:2]
	}
	base, changes := h.declared[a.Get(1).Table()], vm.NewTable(0)
	if base == nil {
		a.Expected(1, "spec")
	}
	if !a.Get(2).IsNil() {
		changes = a.Table(2)
	}
	d := declaration{host: h, name: a.Text(0), handle: base.Handle}
	for key, change := range changes.All() {
		if base.Field(key.Text()) == nil {
			fault := h.spotIn(changes, key).keyError(diag.UnknownField, base.NotAField(d.name, key.String()).Error())
			d.faults.Add(fault.WithHint("%s", value.DidYouMean(base.Suggest(key.Text()))))
		} else if change.Table() == nil {
			message := fmt.Sprintf("schema.derive(%s): %s expects a table of descriptor keys, got %s", d.name, value.Quote(key.Text()), change.TypeName())
			d.faults.Add(h.spotIn(changes, key).fieldError(diag.BadType, message))
		}
	}
	for _, f := range base.fields {
		merged := h.merge(f.descriptor, changes.Field(f.Name).Table())
		merged.SetField("name", vm.Nil)
		d.addField(f.Name, merged)
	}
	return a.Return(d.finish())
}

// merge returns a table with the keys of all the tables, which is placed where the last of them is.
func (h *Host) merge(tables ...*vm.Table) *vm.Table {
	merged := vm.NewTable(0)
	for _, t := range tables {
		for key, v := range t.All() {
			h.machine.RawSet(merged, key, v)
		}
		if t != nil {
			merged.Site, merged.Meta = t.Site, t.Meta
		}
	}
	return merged
}

func (d *declaration) context() string { return "schema.define(" + d.name + ")" }

func (d *declaration) addField(name string, written *vm.Table) {
	h := d.host
	h.machine.Reserve(fieldSize)
	keys := h.merge(written)
	keys.Set(vm.Int(1), vm.Nil)
	checked, faults := h.validate(h.own.descriptor, keys.Value(), d.context()+": field "+value.Quote(name))
	descriptor := h.merge(checked.Table())
	descriptor.Site = written.Site
	descriptor.SetField("name", vm.String(name))
	d.faults, d.written = append(d.faults, faults...), append(d.written, written)
	d.extras = append(d.extras, luaField{descriptor: descriptor, fallback: descriptor.Field("default")})
	d.fields = append(d.fields, d.readDescriptor(name, descriptor))
}

// readDescriptor takes a descriptor whose keys are of the right types, or opaque.
func (d *declaration) readDescriptor(name string, t *vm.Table) spec.Field {
	h := d.host
	f := spec.Field{
		Name: name, Type: t.Field("type").Text(), Required: t.Field("required") == vm.Bool(true),
		ArrayOf: d.nameOf(t, "arrayOf"), MapOf: d.nameOf(t, "mapOf"), Ref: d.nameOf(t, "ref"),
		Sig: t.Field("sig").Text(), Doc: t.Field("doc").Text(), Origin: originOf(name, t.Site),
		Was: formerNames(t.Field(schema.WasKey)), ValuesWere: map[string][]string{},
	}
	if t.Field("of").Table() != nil {
		f.Of = h.Specs.Get(d.nameOf(t, "of"))
	}
	for key, bound := range map[string]*any{"min": &f.Min, "max": &f.Max} {
		if v := t.Field(key); v.IsNumber() {
			*bound = setScalar(new(value.Doc).New(), v)
		}
	}
	for allowed := range t.Field("values").Table().Sequence() {
		if renamed := allowed.Table(); renamed.Field("value").IsString() {
			allowed = renamed.Field("value")
			f.ValuesWere[allowed.Text()] = formerNames(renamed.Field(schema.WasKey))
		}
		h.machine.Reserve(cellSize + len(allowed.Text()))
		if f.Values = append(f.Values, setScalar(new(value.Doc).New(), allowed)); allowed.IsOpaque() {
			f.Values = nil
			break
		}
	}
	if fallback := t.Field("default"); fallback.Function() != nil || fallback.IsOpaque() {
		f.Default = h.factoryOf(fallback, f)
	} else if !fallback.IsNil() {
		f.Default = (&exporter{host: h}).add(new(value.Doc).New(), fallback, &luaField{Field: &f})
	}
	return f
}

// nameOf returns a descriptor's string, or the name of the spec or constructor that stands in its place.
func (d *declaration) nameOf(descriptor *vm.Table, key string) string {
	h, v := d.host, descriptor.Field(key)
	if v.Table() == nil {
		return v.Text()
	}
	if s := h.declared[v.Table()]; s != nil {
		return s.Name
	}
	if i := slices.IndexFunc(h.constructors, func(c *constructor) bool { return c.table == v.Table() }); i >= 0 {
		return h.constructors[i].spec.Name
	}
	message := fmt.Sprintf("%s: field %s: %s expects a spec made by schema.define", d.context(), value.Quote(descriptor.Field("name").Text()), key)
	d.faults.Add(h.spotIn(descriptor, vm.String(key)).fieldError(diag.BadSchema, message))
	return ""
}

// originOf returns a value that is placed where a descriptor is written.
func originOf(name string, site vm.Place) value.Value {
	if !site.InFile() {
		return value.Value{}
	}
	doc, span := new(value.Doc), site.Node.Span()
	doc.Reset(site.Function.Chunk.Source)
	return doc.New().SetString(name).SetSpan(span).SetKeySpan(span)
}

// finish declares the spec. If it is at fault the result is opaque, and so takes any definition.
func (d *declaration) finish() vm.Value {
	h := d.host
	for i := range d.fields {
		if check := d.extras[i].descriptor.Field("check"); !check.IsNil() {
			d.fields[i].Check = h.checkWith(check, &d.extras[i])
		}
	}
	// A declaration that raises must leave no spec behind.
	if len(d.faults) > 0 && h.catcher() != nobody {
		h.reject(d.faults...)
	}
	declared, err := h.Specs.Define(d.name, d.fields, d.handle)
	if mistakes, ok := errors.AsType[spec.Mistakes](err); ok {
		for _, m := range mistakes {
			key := vm.String(m.Key)
			if m.Key == "" {
				key = vm.Int(1)
			}
			code := diag.BadSchema
			if m.Key == schema.WasKey {
				code = diag.RenameClash
			}
			d.faults.Add(h.spotIn(d.written[m.Field], key).fieldError(code, m.Message))
		}
	} else if err != nil {
		d.faults.Add(h.spotIn(nil, vm.Nil).fieldError(diag.BadSchema, err.Error()))
	}
	if h.reject(d.faults...); err != nil {
		h.faultySpecs = append(h.faultySpecs, d.name)
		return h.machine.Opaque(d.name)
	}
	declared.Type.Origin = originOf(d.name, h.machine.Place())
	return h.publish(h.bind(declared, d.extras))
}

// bind works out, once, what each snapshot of a spec needs to know.
func (h *Host) bind(declared *spec.Spec, fields []luaField) *luaSpec {
	s := &luaSpec{Spec: declared, fields: fields}
	for i := range fields {
		f := &fields[i]
		f.Field, f.schemaType = &declared.Fields[i], declared.Type.Fields[i].Type
		f.of, f.compiled, f.refersByKey = h.bySpec[f.Of], takesOf(f.schemaType), f.RefersByKey()
		if f.isCollection() {
			f.of, f.element = h.bySpec[f.MemberSpec()], takesOf(elementOf(f.schemaType))
		}
		if !f.fallback.IsNil() {
			s.defaults++
		}
	}
	return s
}

func (h *Host) publish(s *luaSpec) vm.Value {
	descriptors := vm.NewTable(0)
	for _, f := range s.fields {
		descriptors.Append(f.descriptor.Value())
	}
	s.table = vm.NewTable(3)
	s.table.Meta = h.specMeta
	s.table.SetField("name", vm.String(s.Name))
	s.table.SetField("fields", descriptors.Value())
	if s.Handle != "" {
		s.table.SetField("handle", vm.String(s.Handle))
	}
	h.declared[s.table], h.bySpec[s.Spec] = s, s
	return s.value()
}

// ownSpecs are the shapes of the tables that the module itself takes.
type ownSpecs struct{ descriptor, options, constructor *luaSpec }

func (h *Host) declareOwnSpecs() ownSpecs {
	declare := func(fields ...spec.Field) *luaSpec {
		declared, err := new(spec.Registry).Define("options", fields, "")
		if err != nil {
			panic(err)
		}
		return h.bind(declared, make([]luaField, len(fields)))
	}
	key := func(name, types string) spec.Field { return spec.Field{Name: name, Type: types} }
	return ownSpecs{
		descriptor: declare(
			key("type", "string"), key("required", "boolean"), key("default", ""), key("values", "table"),
			key("of", "table"), key("arrayOf", "string|table"), key("mapOf", "string|table"), key("check", "function"),
			key("min", "number"), key("max", "number"), key("ref", "string|table"), key("sig", "string"), key("doc", "string"),
			key(schema.WasKey, "string|table"),
		),
		options: declare(key("handle", "string")),
		constructor: declare(
			key("methods", "table"), key("check", "function"), key("external", "boolean"),
			spec.Field{Name: "variants", MapOf: "table"},
		),
	}
}
