package vfx

import (
	"slices"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Validate returns the findings for a definition's file, whatever its bytes.
// The game accepts the file if none of them is an error.
func Validate(name string, data []byte) diag.List {
	_, found, release := read(name, data)
	release()
	return found
}

// readers spare a game that loads many effects a new tree for each.
var readers = sync.Pool{New: func() any { return new(syntax.Reader) }}

// read returns a root that is valid until release is called.
func read(name string, data []byte) (root value.Value, found diag.List, release func()) {
	reader, _ := readers.Get().(*syntax.Reader)
	root, found, ok := reader.ParseBytes(name, data, syntax.JSON)
	if ok {
		found = CheckTree(root, found)
	}
	return root, found.Sorted(), func() { readers.Put(reader) }
}

// CheckTree checks a definition that is already parsed. parsing is what its reader found.
func CheckTree(root value.Value, parsing diag.List) diag.List {
	// JSON.parse takes the last of two equal keys, so the game does not refuse them.
	parsing.Regrade(diag.Error, diag.Warning)
	c := schema.Validator{Found: parsing}
	c.Check(root, Format())
	return c.Found
}

// Parse reads a definition, or returns nil if it has errors. What the types
// here cannot hold is left out: unknown keys, and values that drew a warning for their shape.
func Parse(name string, data []byte) (*ComponentDef, diag.List) {
	root, found, release := read(name, data)
	defer release()
	if found.HasErrors() {
		return nil, found
	}
	ignored := map[value.Value]bool{}
	for _, key := range []string{"shader", "params", "palette", "schemaVersion", "layers", "postChain"} {
		baked := root.Get("baked")
		ignored[baked.Get(key)] = slices.Contains(legacyKeys(), key) == isLayered(baked)
	}
	c := schema.Validator{Report: func(v schema.Violation) {
		misshapen := v.Rule == schema.WrongKind || v.Rule == schema.WrongLength || v.Rule == schema.NotDeclared || v.Rule == schema.NotFinite
		for misshapen && v.Value.Kind() != value.Table && v.Value.Parent().Kind() == value.List && v.Field.Name != "postChain" {
			v.Value = v.Value.Parent()
		}
		ignored[v.Value] = ignored[v.Value] || misshapen
	}}
	if len(found) > 0 {
		c.Check(root, Format())
	}
	def := new(ComponentDef)
	if err := copyExcept(new(value.Doc).New(), root, ignored).Decode(def); err != nil {
		return nil, append(found, root.KeyErrorf(diag.BadValue, "%v", err))
	}
	// What a legacy section's layers hold is unchecked, but a migration must know that they are there.
	if layers := root.Get("baked").Get("layers"); ignored[layers] && layers.Exists() && layers.Kind() != value.Null && def.Baked != nil {
		def.Baked.Layers, def.Baked.SchemaVersion = []Layer{}, 0
	}
	return def, found
}

func copyExcept(out, v value.Value, ignored map[value.Value]bool) value.Value {
	if v.Len() == 0 {
		return out.Set(v)
	}
	out.SetKind(v.Kind())
	for member := range v.Members() {
		if !ignored[member] && (member.Kind() != value.Float || member.IsFinite()) {
			copyExcept(out.Add(member.Key()), member, ignored)
		}
	}
	return out
}
