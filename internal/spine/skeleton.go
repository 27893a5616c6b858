package spine

import (
	"fmt"
	"iter"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Skeleton is what objects and scripts can name in an export, and what it needs of an atlas.
type Skeleton struct {
	Version Version
	// Binary says that the export is a .skel, of which only the version is known.
	Binary                   bool
	Animations, Skins, Slots []string
	Needs                    []Need
}

// Need is an attachment that is drawn from the atlas.
type Need struct {
	Skin       string
	attachment value.Value
}

// Regions yields the name of the attachment's region, or of each frame of its sequence.
func (n Need) Regions() iter.Seq[string] {
	return func(yield func(string) bool) {
		name := n.attachment.Key()
		if written := n.attachment.Get("path").Or(n.attachment.Get("name")); written.Kind() == value.String {
			name = written.Text()
		}
		sequence := n.attachment.Get("sequence")
		if sequence.Kind() != value.Table {
			yield(name)
			return
		}
		start := int64(1)
		if written := sequence.Get("start"); written.Exists() {
			start = written.Int()
		}
		for i := range sequence.Get("count").Int() {
			if !yield(fmt.Sprintf("%s%0*d", name, int(sequence.Get("digits").Int()), start+i)) {
				return
			}
		}
	}
}

const mostSequenceDigits = 32

// skeletonFormat declares the parts of an export that are read here.
var skeletonFormat = sync.OnceValue(func() *schema.Type {
	record := func(name string, fields ...*schema.Field) *schema.Type { return schema.Record(name, fields...).Open() }
	name := schema.Required("name", schema.String())
	attachment := record("attachment",
		schema.Optional("type", schema.String()),
		&schema.Field{Name: "name", Type: schema.String(), Nullable: true},
		&schema.Field{Name: "path", Type: schema.String(), Nullable: true},
		&schema.Field{Name: "sequence", Nullable: true, Type: record("sequence",
			schema.Optional("count", schema.Int32().AtLeast(0)),
			schema.Optional("start", schema.Int32()),
			schema.Optional("digits", schema.Int32().Between(0, mostSequenceDigits)),
		)},
	)
	attachments := schema.Map(schema.Map(attachment))
	skins := schema.List(record("skin", name, schema.Optional("attachments", attachments)))
	return record("skeleton",
		schema.Optional("skeleton", record("skeleton", schema.Optional("spine", schema.String()))),
		schema.Optional("bones", schema.List(record("bone", name))),
		schema.Optional("slots", schema.List(record("slot", name, schema.Required("bone", schema.String())))),
		// Before 3.8, skins were keyed by name.
		schema.Optional("skins", schema.Union(skins, schema.Map(attachments))),
		schema.Optional("animations", schema.Map(schema.Table())),
	)
})

// ReadJSON reads a JSON export. It returns nil if that is too damaged to say what it holds.
func ReadJSON(source *diag.Source) (*Skeleton, diag.List) {
	root, found, ok := new(syntax.Reader).Parse(source, syntax.JSON)
	if !ok {
		return nil, found
	}
	found.Regrade(diag.Error, diag.Warning) // A repeated key does not stop the runtime.
	if !root.Get("skeleton").Exists() && !root.Get("bones").Exists() {
		return nil, diag.List{diag.Errorf(diag.BadAsset, diag.InFile(source.Name), `this is not a Spine skeleton: it has no "skeleton" and no "bones"`).
			WithHint("in Spine, choose Export, then JSON")}
	}
	if found = append(found, skeletonFormat().Check(root)...); found.HasErrors() {
		return nil, found
	}
	version := root.Get("skeleton").Get("spine")
	skeleton := &Skeleton{Version: Version(version.Text()), Animations: root.Get("animations").Keys(), Slots: namesOf(root.Get("slots"))}
	for name, attachments := range skinsOf(root) {
		skeleton.Skins = append(skeleton.Skins, name)
		skeleton.addNeeds(name, attachments)
	}
	at := diag.InFile(source.Name)
	if version.Exists() {
		at = version.Location()
	}
	found = append(found, skeleton.Version.check(at)...)
	return skeleton, append(found, checkReferences(root)...)
}

func namesOf(list value.Value) []string {
	names := make([]string, 0, list.Len())
	for member := range list.Members() {
		names = append(names, member.Get("name").Text())
	}
	return names
}

// skinsOf yields each skin's name, and its attachments by slot.
func skinsOf(root value.Value) iter.Seq2[string, value.Value] {
	return func(yield func(string, value.Value) bool) {
		skins := root.Get("skins")
		for skin := range skins.Members() {
			name, attachments := skin.Get("name").Text(), skin.Get("attachments")
			if skins.Kind() == value.Table {
				name, attachments = skin.Key(), skin
			}
			if !yield(name, attachments) {
				return
			}
		}
	}
}

func (s *Skeleton) addNeeds(skin string, attachments value.Value) {
	for slot := range attachments.Members() {
		for attachment := range slot.Members() {
			switch attachment.Get("type").Text() {
			case "", "region", "mesh", "linkedmesh":
				s.Needs = append(s.Needs, Need{skin, attachment})
			}
		}
	}
}

// checkReferences reports the bones and slots that are named but not declared, on which the runtime throws.
func checkReferences(root value.Value) diag.List {
	bones, slots := declare("bone", root.Get("bones")), declare("slot", root.Get("slots"))
	for bone := range root.Get("bones").Members() {
		bones.needText(bone.Get("parent"))
	}
	for slot := range root.Get("slots").Members() {
		bones.needText(slot.Get("bone"))
	}
	for _, attachments := range skinsOf(root) {
		slots.needKeys(attachments)
	}
	for animation := range root.Get("animations").Members() {
		bones.needKeys(animation.Get("bones"))
		slots.needKeys(animation.Get("slots"))
	}
	return append(bones.found, slots.found...)
}

// declared is the bones or the slots of a skeleton.
type declared struct {
	what  string
	names *diag.Names
	// settled holds the names that are declared or have been reported.
	settled map[string]bool
	found   diag.List
}

func declare(what string, list value.Value) *declared {
	names := namesOf(list)
	d := &declared{what: what, names: diag.NewNames(names), settled: make(map[string]bool, len(names))}
	for _, name := range names {
		d.settled[name] = true
	}
	return d
}

func (d *declared) needText(name value.Value) {
	if name.Kind() == value.String && !d.settled[name.Text()] {
		d.settled[name.Text()] = true
		d.found.Add(name.SuggestText(name.Errorf(diag.BadAsset, "the skeleton has no %s %s", d.what, name.Brief()), d.names))
	}
}

func (d *declared) needKeys(table value.Value) {
	for member := range table.Members() {
		if table.Kind() == value.Table && !d.settled[member.Key()] {
			d.needText(member.KeyAsValue())
		}
	}
}
