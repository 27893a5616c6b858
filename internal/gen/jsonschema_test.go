package gen_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/value"
)

// mutated copies v with the value that has an ID replaced or, given no replacement, left out.
func mutated(out, v value.Value, id int, with value.Value) value.Value {
	if v.ID() == id {
		return out.Set(with)
	} else if v.Len() == 0 {
		return out.Set(v)
	}
	out.SetKind(v.Kind())
	for member := range v.Members() {
		if member.ID() != id || with.Exists() {
			mutated(out.Add(member.Key()), member, id, with)
		}
	}
	return out
}

func pathTo(v value.Value, id int) string {
	for member := range v.Members() {
		if rest := pathTo(member, id); rest != "" || member.ID() == id {
			return "/" + member.Key() + rest
		}
	}
	return ""
}

func spell(v value.Value, format syntax.Format) []byte {
	if format != syntax.TOML {
		return must(v.MarshalJSON())
	}
	var text []byte
	for member := range v.Members() {
		text = append(member.AppendTOML(append(value.AppendKey(text, member.Key()), " = "...)), '\n')
	}
	return text
}

type sample struct {
	Schema string
	Data   value.Value
	change string
	valid  bool
	found  diag.List
}

// findings includes those that stop a check, as a fault in the settings does.
func findings(t *testing.T, files fs.FS, name string) diag.List {
	report, err := tenon.Check(t.Context(), files, tenon.Options{}, name)
	if failure, located := errors.AsType[*diag.Failure](err); located {
		return failure.Found
	}
	return must(report, err).Diagnostics
}

// isBeyondJSONSchema reports whether a finding needs another file or object, or comes from a rule that is written as code.
func isBeyondJSONSchema(d diag.Diagnostic) bool {
	return slices.Contains([]diag.Code{
		diag.UnknownEntity, diag.UnknownReference, diag.MissingAsset, diag.Constraint, diag.DuplicateID, diag.UnknownPrefab,
		diag.UnknownAlias, diag.UnknownObject, diag.BadAsset, diag.Unreadable,
	}, d.Code) || regexp.MustCompile(`pins no component|object "\w+" has no field|^\w+ object\.text: .*a table|onClick needs|is not a colour`).MatchString(d.Message)
}

// samples changes one value of a file at a time, and keeps the results that a JSON Schema could judge.
func samples(t *testing.T, root, name, schema string, random *rand.Rand) (all []sample) {
	files := fstest.MapFS{}
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			files[path] = &fstest.MapFile{Data: must(os.ReadFile(root + "/" + path))}
		}
		return nil
	})
	format := syntax.FormatOf(name)
	original, _, _ := new(syntax.Reader).Read(files, name, format)
	junk, _, _ := new(syntax.Reader).ParseBytes("", []byte(`[0, 1, -1, 0.5, 16, 200, 3e9, "", "a", "ABCD", "door", "skeleton", "chest", "weapon", "loop", true,
		[], [1, 2], [1, 2, 3], ["a", "a"], {}, {"x": 1, "y": 2, "z": 3}, {"r": 1, "g": 1, "b": 1}, null]`), syntax.JSON)
	for range 150 {
		with := junk.At(random.IntN(junk.Len() + 4))
		if with.Kind() == value.Null && format == syntax.TOML {
			continue
		}
		id := 1 + random.IntN(original.Doc().Len()-1)
		data := mutated(new(value.Doc).New(), original, id, with)
		files[name] = &fstest.MapFile{Data: spell(data, format)}
		found := slices.DeleteFunc(findings(t, files, name), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
		if !slices.ContainsFunc(found, isBeyondJSONSchema) {
			all = append(all, sample{schema + ".schema.json", data, fmt.Sprintf("%s with %s at %s", name, with, pathTo(original, id)), len(found) == 0, found})
		}
	}
	return all
}

func TestAjvWithTheGeneratedSchemasAgreesWithACheck(t *testing.T) {
	for root, kinds := range map[string]map[string]string{
		"../../examples/dungeon": {
			"scenes/crypt.scene.toml": "scene", "scenes/hall.scene.toml": "scene", "prefabs/torch.prefab.toml": "prefab",
			"effects/bone_dust.vfx.json": "vfx", "effects/torch_flame.vfx.json": "vfx",
			"data/items/gear.json": "data.item", "data/loot.json": "data.loot_table", "data/recipes.toml": "data.recipe", "tenon.toml": "tenon",
		},
		"../../examples": {
			"components/coin/component.json": "component", "components/button/component.json": "component", "vault/vault.game.json": "game",
		},
		"testdata/awkward": {"a.scene.toml": "scene", "data/things.json": "data.class", "data/trees.json": "data.list"},
	} {
		files := must(must(tenon.Open(os.DirFS(root), tenon.Options{})).Generate(t.Context(), "jsonschema", ""))
		files["main.cjs"] = []byte(`const fs = require("node:fs"), ajv = new (require("ajv"))({ strictSchema: true, strictTypes: true, ownProperties: true });
			for (const name of fs.readdirSync(".")) if (name.endsWith(".schema.json")) ajv.addSchema(require("./" + name), name).getSchema(name);
			console.log(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8")).map((s) => ajv.validate(s.Schema, s.Data))));`)
		var all []sample
		for name, schema := range kinds {
			all = append(all, samples(t, root, name, schema, rand.New(rand.NewPCG(1, uint64(len(name)))))...)
		}
		var verdicts []bool
		if err := json.Unmarshal(run(t, nodeFolder(t, files), must(json.Marshal(all)), "node", "main.cjs"), &verdicts); err != nil {
			t.Fatal(err)
		}
		valid := 0
		for i, s := range all {
			if s.valid {
				valid++
			}
			if verdicts[i] != s.valid {
				t.Errorf("%s says %t of %s, but a check finds %v", s.Schema, verdicts[i], s.change, s.found)
			}
		}
		if valid < 30 || len(all)-valid < 30 {
			t.Errorf("only %d of %d samples are valid", valid, len(all))
		}
	}
}
