package game

import (
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// AssetsFolder is where, in a Store, a Detach puts the files that the game then owns.
const AssetsFolder = "assets"

// Detach turns a copy into a plain container that draws the same. The component's objects get the
// copy's values and free ids, and their assets become the game's own, so the component is no longer needed.
type Detach struct {
	ID string `json:"id"`
}

func (op Detach) apply(d *draft) error {
	placed, release, err := d.needCopy(op.ID)
	if err != nil {
		return err
	}
	d.IDs, d.StopsScript = []string{op.ID}, release.Package.Script != nil
	root := new(value.Doc).New().SetSpelt(release.Package.Manifest.Get("root"))
	applyValues(root, placed)
	merged := isBare(root)
	d.freeIDs(root, op.ID, merged)
	assets := d.adoptAssets(root, release)

	group := value.NewTable()
	group.Add("type").SetString("container")
	for member := range placed.Members() {
		if key := member.Key(); !slices.Contains([]string{"type", "component", "version", "overrides"}, key) {
			group.Add(key).SetSpelt(member)
		}
	}
	if !merged {
		group.Add("children").SetKind(value.List).Append().SetSpelt(root)
	}
	for _, key := range []string{"size", "children"} {
		if merged && root.Get(key).Exists() {
			overwrite(group, []string{key}, root.Get(key))
		}
	}
	err = d.splice(placed.Span(), spell(group, newlineAt(placed), d.indent(), 0))
	for _, asset := range assets {
		if err == nil {
			err = d.insert("", []string{"assets"}, nil, asset)
		}
	}
	return err
}

// applyValues writes what a copy changes into a component's objects.
func applyValues(root, placed value.Value) {
	byID := map[string]value.Value{}
	for _, object := range pack.Objects(root) {
		byID[object.Get("id").Text()] = object
	}
	for member := range placed.Get("overrides").Members() {
		keys := strings.Split(member.Key(), ".")
		overwrite(byID[keys[0]], keys[1:], member)
	}
	if size := placed.Get("size"); size.Exists() {
		overwrite(root, []string{"size"}, size)
	}
}

func overwrite(table value.Value, keys []string, v value.Value) {
	for _, key := range keys {
		if next := table.Get(key); next.Exists() {
			table = next
		} else {
			table = table.Add(key).SetKind(value.Table)
		}
	}
	table.Clear().SetSpelt(v)
}

// isBare reports whether a root changes nothing about how its children look, so that the group can stand for it.
func isBare(root value.Value) bool {
	resolved, plain := ObjectFormat().Resolve(root), ObjectFormat().Resolve(value.Of(map[string]string{"type": "container"}))
	return !slices.ContainsFunc([]string{"visible", "alpha", "transform", "align"}, func(key string) bool {
		return !value.Equal(resolved.Get(key), plain.Get(key))
	})
}

// freeIDs gives the objects ids that the game lacks, and has buttons follow.
func (d *draft) freeIDs(root value.Value, groupID string, merged bool) {
	renamed, taken := map[string]string{}, map[string]bool{}
	objects := pack.Objects(root)
	if merged {
		renamed[root.Get("id").Text()], objects = groupID, objects[1:]
	}
	for _, object := range objects {
		taken[object.Get("id").Text()] = true // An id that is free stays with its object.
	}
	for _, object := range objects {
		id := object.Get("id").Text()
		if renamed[id] = id; d.before.objects[id].Exists() {
			renamed[id] = d.freeID(id, taken)
		}
		taken[renamed[id]] = true
		object.Get("id").SetString(renamed[id])
	}
	for target := range ObjectFormat().Links(root, schema.ToEntity) {
		target.SetString(renamed[target.Text()])
	}
}

// adoptAssets gives the objects aliases of their version's own, and returns the entries that the game lacks for them.
func (d *draft) adoptAssets(root value.Value, release Release) (entries []value.Value) {
	owner, scope, adopted := "c_"+release.shortHash(), release.Package.Scope(), map[*pack.Asset]bool{}
	copied := map[string]bool{}
	for use := range ObjectFormat().Links(root, schema.ToRecord) {
		asset := scope.Alias(use.Text()).Asset
		if use.SetString(owner + "_" + use.Text()); adopted[asset] || d.before.assets.Alias(use.Text()).Asset != nil {
			continue
		}
		adopted[asset] = true
		var paths []string
		for _, name := range asset.Files {
			file := scope.File(asset, name)
			file.Path = path.Join(AssetsFolder, owner, name)
			if paths = append(paths, file.Path); !copied[name] {
				copied[name], d.Files = true, append(d.Files, file)
			}
		}
		entries = append(entries, value.Of(map[string]any{"alias": owner + "_" + asset.Alias, "files": paths}))
	}
	return entries
}
