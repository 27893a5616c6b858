package vfx

import (
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Validate returns the findings for a definition's file, whatever its bytes.
// The game accepts the file if none of them is an error.
func Validate(name string, data []byte) diag.List {
	_, found := read(name, data)
	return found
}

func read(name string, data []byte) (root value.Value, found diag.List) {
	root, found, ok := new(syntax.Reader).ParseBytes(name, data, syntax.JSON)
	if ok {
		found = CheckTree(root, found)
	}
	return root, found.Sorted()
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
	root, found := read(name, data)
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
	c.Check(root, Format())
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
