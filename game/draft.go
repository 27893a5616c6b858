package game

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/internal/syntax/splice"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// lineWidth is how long a line that Tenon writes may be, unless one value is longer.
const lineWidth = 120

// draft is a game in the middle of an operation. Each edit gives it a new root, so values are found again after one.
type draft struct {
	Change
	before *Game
	root   value.Value
}

// need returns the scene or object of an id, as it was before the operation.
func (d *draft) need(id string) (value.Value, error) {
	if object := d.before.objects[id]; object.Exists() {
		return object, nil
	}
	if meant := d.before.objectNames().Suggest(id); meant != "" {
		return value.Value{}, refuse("the game has nothing with the id %s; %s", value.Quote(id), value.DidYouMean(meant))
	}
	return value.Value{}, refuse("the game has nothing with the id %s", value.Quote(id))
}

func (d *draft) needCopy(id string) (value.Value, Release, error) {
	placed, err := d.need(id)
	release, ok := d.before.ReleaseOf(id)
	if err == nil && !ok {
		err = refuse("%s is not a copy of a component", value.Quote(id))
	}
	return placed, release, err
}

// objects returns the scenes and their objects as they are now.
func (d *draft) objects() (all []value.Value) {
	for scene := range d.root.Get("scenes").Members() {
		all = append(all, pack.Objects(scene)...)
	}
	return all
}

// find returns the scene or object of an id as it is now, or the game for "".
func (d *draft) find(id string) value.Value {
	for _, object := range d.objects() {
		if object.Get("id").Text() == id {
			return object
		}
	}
	return d.root
}

func (d *draft) edit(plan func(*splice.Plan)) (err error) {
	p := splice.New(d.root)
	plan(p)
	if d.root, err = p.Apply(); err != nil {
		return refuse("%v", err)
	}
	return nil
}

func (d *draft) splice(span diag.Span, text string) (err error) {
	edit := diag.Edit{Location: diag.Location{Span: span}, NewText: text}
	d.root, err = reparse(d.root, splice.Text(d.root.Doc().Source().Text, []diag.Edit{edit}))
	return err
}

func follow(v value.Value, keys []string) value.Value {
	for _, key := range keys {
		v = v.Get(key)
	}
	return v
}

// insert puts v into the list that the keys lead to from an owner, on a line of its own. A nil index is the end.
func (d *draft) insert(owner string, keys []string, index *int, v value.Value) error {
	if holder := d.find(owner); !follow(holder, keys).Exists() {
		if err := d.edit(func(p *splice.Plan) { p.Set(holder, keys, value.Of([]int{})) }); err != nil {
			return err
		}
	}
	list := follow(d.find(owner), keys)
	outer := newlineAt(list)
	inner := outer + d.indent()
	if list.Len() > 0 && newlineAt(list.First()) != outer {
		inner = newlineAt(list.First())
	}
	text := spell(v, inner, d.indent(), 0)
	switch {
	case index != nil && (*index < 0 || *index > list.Len()):
		return refuse("the index must be from 0 to %d", list.Len())
	case list.Len() == 0:
		return d.splice(list.Span(), "["+inner+text+outer+"]")
	case index == nil || *index == list.Len():
		return d.splice(diag.Span{Start: list.Last().Span().End, End: list.Last().Span().End}, ","+inner+text)
	default:
		at := list.At(*index).Span().Start
		return d.splice(diag.Span{Start: at, End: at}, text+","+inner)
	}
}

// newlineAt returns the file's line end, and the indentation of the line on which v begins.
func newlineAt(v value.Value) string {
	text := v.Doc().Source().Text
	line := text[bytes.LastIndexByte(text[:v.Span().Start], '\n')+1:]
	indent := string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
	if end := bytes.IndexByte(text, '\n'); end > 0 && text[end-1] == '\r' {
		return "\r\n" + indent
	}
	return "\n" + indent
}

// indent is what the file indents by.
func (d *draft) indent() string {
	return cmp.Or(strings.TrimLeft(newlineAt(d.root.First()), "\r\n"), "  ")
}

// spell writes v as JSON, on one line where it fits after the used columns, and otherwise a member to a line.
func spell(v value.Value, newline, indent string, used int) string {
	flat, _ := v.AppendJSON(nil, value.Layout{Spelt: true}) // It came from JSON, or from this package.
	if v.Len() == 0 {
		return string(flat)
	}
	opening, closing, inner := string(flat[:1]), string(flat[len(flat)-1:]), newline+indent
	separator := "," + inner
	if newline == "" || len(newline)+used+len(flat)*11/10 <= lineWidth { // The tenth is for the spaces inside braces.
		if newline, inner, separator = "", "", ", "; v.Kind() == value.Table {
			opening, closing = "{ ", " }"
		}
	}
	members := make([]string, 0, v.Len())
	for member := range v.Members() {
		key := ""
		if v.Kind() == value.Table {
			key = spell(value.Of(member.Key()), "", "", 0) + ": "
		}
		members = append(members, key+spell(member, inner, indent, len(key)))
	}
	return opening + inner + strings.Join(members, separator) + newline + closing
}

func parse(text json.RawMessage) (value.Value, error) {
	v, found, ok := new(syntax.Reader).ParseBytes("", text, syntax.JSON)
	if !ok || found.HasErrors() {
		return v, refuse("%s is not JSON: %s", value.Quote(string(text)), found[0].Message)
	}
	return v, nil
}

// freeID returns base, or else base_2, base_3 and so on: the first that is in neither the game nor taken.
func (d *draft) freeID(base string, taken map[string]bool) string {
	id := base
	for n := 2; d.before.objects[id].Exists() || taken[id]; n++ {
		suffix, letters := "_"+strconv.Itoa(n), []rune(base)
		id = string(letters[:min(len(letters), pack.MaxNameLength-len(suffix))]) + suffix
	}
	return id
}

// pin brings a version into the game, unless it is there.
func (d *draft) pin(release Release) error {
	if release.Package == nil {
		return refuse("no version of a component was given")
	}
	if known, ok := d.before.pinned[release.version()]; ok {
		if known.Hash != release.Hash {
			return refuse("the game already has a %s, with other files", release.Pin)
		}
		return nil
	}
	entry := value.NewTable()
	entry.Add("name").SetString(release.Name)
	entry.Add("version").SetInt(int64(release.Version))
	entry.Add("hash").SetString(release.Hash)
	d.Releases = append(d.Releases, release)
	return d.insert("", []string{"components"}, nil, entry)
}

func (d *draft) dropUnusedPins() error {
	used := map[version]bool{}
	for _, object := range d.objects() {
		if isCopy(object) {
			used[versionOf(object)] = true
		}
	}
	unused := slices.DeleteFunc(slices.Collect(d.root.Get("components").Members()), func(entry value.Value) bool { return used[pinOf(entry).version()] })
	if len(unused) == 0 {
		return nil
	}
	return d.edit(func(p *splice.Plan) {
		for _, entry := range unused {
			p.Remove(entry)
		}
	})
}
