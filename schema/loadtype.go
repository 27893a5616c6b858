package schema

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// typeNames are the types that a field can name.
var typeNames = map[string]func() *Type{
	"bool": Bool, "boolean": Bool, "string": String, "any": Any, "null": Null,
	"i32": Int32, "int": Int32, "integer": Int32, "i64": Int,
	"f32": Float32, "float": Float32, "f64": Float,
	"vec2": func() *Type { return Vector(2) }, "vec3": func() *Type { return Vector(3) }, "vec4": func() *Type { return Vector(4) },
	"color": Color, "transform": transformType, "table": Table,
	"enum":       func() *Type { return Enum[string]() },
	"array":      func() *Type { return List(String()) },
	"map":        func() *Type { return Map(Any()) },
	"entity_ref": func() *Type { return Ref(ToEntity, "") },
	"entity":     func() *Type { return Ref(ToEntity, "") },
	"asset":      func() *Type { return newType(KindString, "asset") },
	"ref":        func() *Type { return newType(KindString, "ref") },
}

// IsTypeName reports whether a name is taken by a built-in type, so that no field could name a record by it.
func IsTypeName(name string) bool { return typeNames[name] != nil }

func transformType() *Type {
	return Record("transform",
		Optional("position", Vector(3)).Defaults([]int{0, 0, 0}),
		Optional("rotation", Vector(3)).Defaults([]int{0, 0, 0}),
		Optional("scale", Vector(3)).Defaults([]int{1, 1, 1}),
	)
}

// fieldType reads a declaration: a type's name, or a table with one under "type".
// owner names a table of fields that has no name of its own.
func (l *loader) fieldType(owner string, declaration value.Value) *Type {
	name := declaration.Get("type").Or(declaration)
	if name.Kind() != value.String {
		return Any() // The format check has said why.
	}
	var alternatives []*Type
	used := map[string]bool{}
	for part := range strings.SplitSeq(name.Text(), "|") {
		t, own := l.namedType(strings.TrimSpace(part), name)
		if own {
			t = l.refine(t, owner, declaration, used)
		}
		alternatives = append(alternatives, t)
	}
	for _, option := range l.typeOptions {
		if v := declaration.Get(option.key); v.Exists() && !used[option.key] && !slices.ContainsFunc(alternatives, isMisnamed) {
			l.Found.Add(v.KeyErrorf(diag.BadSchema, "%s does not apply to the type %s, and is ignored", option.key, name.Brief()).As(diag.Warning))
		}
	}
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	return Union(alternatives...)
}

func isMisnamed(t *Type) bool { return t.Kind == KindString && t.Origin.Exists() }

// namedType returns the type of that name. own is false for a record, which other fields share.
func (l *loader) namedType(name string, at value.Value) (t *Type, own bool) {
	if construct := typeNames[name]; construct != nil {
		return construct(), true
	}
	if record := l.registry.Records.Get(name); record != nil {
		return record, false
	}
	known := slices.Sorted(maps.Keys(typeNames))
	for record := range l.registry.Records.All() {
		known = append(known, record)
	}
	d := at.Errorf(diag.UnknownType, "unknown type %s, checked as a string", value.Quote(name)).As(diag.Warning)
	if name == at.Text() {
		d = at.SuggestText(d, diag.NewNames(known))
	} else {
		d.Hint = value.DidYouMean(diag.Suggest(name, known...))
	}
	if d.Hint == "" {
		d = d.WithNote("types: %s", strings.Join(known, ", "))
	}
	l.Found.Add(d)
	t = String()
	t.Origin = at
	return t, false
}

// refine applies the options of a declaration that suit t, and notes them in used.
func (l *loader) refine(t *Type, owner string, declaration value.Value, used map[string]bool) *Type {
	for _, option := range l.typeOptions {
		v := declaration.Get(option.key)
		if !v.Exists() || !option.applies(t) {
			continue
		}
		if used[option.key] = true; formats().fieldTable.Field(option.key).Type.takesKind(v) {
			option.apply(l, t, owner, v)
		}
	}
	switch {
	case t.Name == "enum" && len(t.Values) == 0:
		l.Found.Add(declaration.KeyErrorf(diag.BadSchema, "an enum needs values").WithHint(`list them, as in values = ["a", "b"]`))
	case t.Name == "ref" && t.Link == nil:
		l.Found.Add(declaration.KeyErrorf(diag.BadSchema, "a ref needs to say what it names").WithHint(`name the record, as in to = "item"`))
	case t.Min.Exists() && t.Max.Exists() && value.Compare(t.Min, t.Max) > 0:
		l.Found.Add(t.Min.Errorf(diag.BadSchema, "min is %s, above the max of %s", t.Min, t.Max))
		t.Min, t.Max = value.Value{}, value.Value{}
	case t.MaxLen > 0 && t.MinLen > t.MaxLen:
		l.Found.Add(declaration.Get("min_length").Errorf(diag.BadSchema, "min_length is %d, above the max_length of %d", t.MinLen, t.MaxLen))
		t.Length(0, 0)
	}
	return t
}

// typeOption is a key of a field declaration that narrows its type.
type typeOption struct {
	key     string
	applies func(*Type) bool
	apply   func(l *loader, t *Type, owner string, v value.Value)
}

func typeOptions() []typeOption {
	kinds := func(kinds ...Kind) func(*Type) bool {
		return func(t *Type) bool { return slices.Contains(kinds, t.Kind) }
	}
	named := func(name string) func(*Type) bool { return func(t *Type) bool { return t.Name == name } }
	numeric, sized := kinds(KindInt, KindFloat, KindVector, KindColor), kinds(KindString, KindList, KindMap)
	return []typeOption{
		{"min", numeric, func(_ *loader, t *Type, _ string, v value.Value) { t.Min = v }},
		{"max", numeric, func(_ *loader, t *Type, _ string, v value.Value) { t.Max = v }},
		{"min_length", sized, func(_ *loader, t *Type, _ string, v value.Value) { t.MinLen = int(v.Int()) }},
		{"max_length", sized, func(_ *loader, t *Type, _ string, v value.Value) { t.MaxLen = int(v.Int()) }},
		{"values", kinds(KindString, KindInt, KindFloat), (*loader).values},
		{"pattern", kinds(KindString), (*loader).pattern},
		{"root", named("asset"), func(_ *loader, t *Type, _ string, v value.Value) { t.Link = &Link{ToAsset, v.Text()} }},
		{"to", named("ref"), (*loader).target},
		{"element", kinds(KindList, KindMap), func(l *loader, t *Type, owner string, v value.Value) { t.Elem = l.fieldType(owner, v) }},
		{"keys", kinds(KindMap), func(l *loader, t *Type, owner string, v value.Value) { t.Key = l.fieldType(owner, v) }},
		{"unique", kinds(KindList), (*loader).unique},
		{"fields", named("table"), func(l *loader, t *Type, owner string, v value.Value) {
			if v.Len() > 0 {
				t.Name, t.Unknown = owner, diag.Warning
				l.addFields(t, v)
				l.formerFields(t, t.Fields)
			}
		}},
	}
}

func (l *loader) values(t *Type, owner string, list value.Value) {
	plain := t.Clone()
	plain.Name = owner
	for allowed := range list.Members() {
		if allowed.Kind() == value.Table {
			allowed = allowed.Get("value")
		}
		if allowed.Exists() && l.Check(allowed, plain) {
			t.Values = append(t.Values, allowed)
		}
	}
	counts := make(map[string]int, len(t.Values))
	for _, allowed := range t.Values {
		counts[allowed.String()]++
	}
	for _, allowed := range t.Values {
		if allowed.Parent() != list {
			if counts[allowed.String()] > 1 {
				l.Found.Add(allowed.Errorf(diag.DuplicateID, "%s is there twice", allowed.Brief()))
			}
			l.formerly(&t.FormerValues, allowed.Text(), allowed.Parent(), func(name string) bool { return t.Allows(value.Of(name)) })
		}
	}
}

func (l *loader) pattern(t *Type, _ string, v value.Value) {
	var err error
	if t.Pattern, err = regexp.Compile(v.Text()); err != nil {
		l.Found.Add(v.Errorf(diag.BadSchema, "%v", err).WithHint("patterns are RE2: no look-around and no back-references"))
	}
}

func (l *loader) target(t *Type, _ string, v value.Value) {
	t.Link = &Link{ToRecord, v.Text()}
	l.registry.Targets = append(l.registry.Targets, v)
	l.later = append(l.later, func() {
		if record := l.registry.Records.Get(v.Text()); record != nil && record.ID != "" && record.AnyField(record.ID).Type.Kind == KindInt {
			t.Kind, t.Bits = KindInt, 64
		}
	})
}

func (l *loader) unique(t *Type, _ string, v value.Value) {
	if v.Bool() || v.Text() != "" {
		t.Distinct(v.Text())
	}
	if t.UniqueBy != "" {
		l.later = append(l.later, func() {
			if t.UniqueBy = l.current(&t.Elem.FormerFields, "field", v); t.Elem.Field(t.UniqueBy) == nil && (t.Elem.Unknown != "" || t.Elem.Kind != KindRecord) {
				l.Found.Add(v.SuggestText(v.Errorf(diag.BadSchema, "the members have no field %s", v.Brief()), t.Elem.FieldNames()))
			}
		})
	}
}
