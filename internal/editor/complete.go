package editor

import (
	"slices"
	"strings"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Completion is something that can be typed at a place.
type Completion struct {
	Label string
	// Text takes the place of what is typed so far.
	Text        string
	Detail, Doc string
	IsKey       bool
}

// Complete returns what can be typed at an offset, and the text that each would replace.
func Complete(d *tenon.Document, offset int) (replaced diag.Span, all []Completion) {
	text, toml := string(d.Root.Doc().Source().Text), d.Root.Style() == value.Header
	at, ok := cursorAt(text, offset, toml)
	if !ok {
		return replaced, nil
	}
	c := completer{Document: d, cursor: at, toml: toml, typed: text[at.word.Start:at.word.End]}
	rest, _, _ := strings.Cut(text[at.word.End:], "\n")
	c.bare = at.inHeader || strings.IndexAny(strings.TrimSpace(rest), ".=:") == 0
	if t, v := c.follow(offset); t != nil && at.atKey {
		c.offerKeys(t, v)
	} else if t != nil {
		c.offerValues(t)
	}
	return at.word, c.all
}

type completer struct {
	*tenon.Document
	cursor
	toml  bool
	typed string
	// bare is set where a key needs no = or : after it.
	bare bool
	all  []Completion
}

// follow returns the type at the cursor, with the value that is there if that much of the file could be read.
func (c *completer) follow(offset int) (t *schema.Type, v value.Value) {
	t, v = c.Format, c.Root
	enterList := func() bool {
		list := variantOf(t, v, schema.KindList)
		if list.Kind == schema.KindList {
			t, v = list.Elem, lastBefore(v, offset)
		}
		return list.Kind == schema.KindList
	}
	for _, key := range c.keys {
		for enterList() && t != nil { //nolint:revive // the condition is the body
		}
		table := variantOf(t, v, schema.KindRecord)
		if field := table.Field(key); field != nil {
			t = field.Type
		} else if t = table.Elem; t == nil {
			return nil, v
		}
		v = v.Get(key)
	}
	for n := 0; (c.atKey || n < c.lists) && enterList(); n++ { //nolint:revive // the condition is the body
	}
	return t, v
}

// variantOf is [schema.Type.For] that falls back on a variant of a kind, where the value is not there yet.
func variantOf(t *schema.Type, v value.Value, kind schema.Kind) *schema.Type {
	if t = t.For(v); t.Kind == schema.KindUnion {
		if i := slices.IndexFunc(t.Variants, func(variant *schema.Type) bool { return variant.Kind == kind }); i >= 0 {
			return t.Variants[i]
		}
	}
	return t
}

func lastBefore(list value.Value, offset int) (last value.Value) {
	for member := range list.Members() {
		if member.Span().Start <= offset {
			last = member
		}
	}
	return last
}

func (c *completer) offerKeys(t *schema.Type, table value.Value) {
	t = variantOf(t, table, schema.KindRecord)
	for _, field := range t.Fields {
		holdsKeys := len(field.Type.Fields) > 0 || field.Type.Elem != nil || field.Type.Kind == schema.KindRecord || field.Type.Kind == schema.KindUnion
		written := table.Get(field.Name)
		isOpen := !written.Exists() || written.KeySpan().Start == c.word.Start || (written.Style() != value.Inline && (c.inHeader || written.Style() == value.Dotted))
		if isOpen && (holdsKeys || !c.inHeader) {
			c.offerKey(field.Name, summary(field), field.Doc)
		}
	}
	switch {
	case t.Key != nil:
		for _, name := range c.names(t.Key) {
			if !table.Get(name).Exists() {
				c.offerKey(name, t.Key.String(), "")
			}
		}
	case t.Kind == schema.KindMap && c.inHeader:
		for member := range table.Members() {
			if member.KeySpan().Start != c.word.Start {
				c.offerKey(member.Key(), t.Elem.String(), "")
			}
		}
	}
}

func (c *completer) offerKey(name, detail, doc string) {
	text, separator := string(value.AppendKey(nil, name)), " = "
	if !c.toml || c.quoted {
		text = value.Of(name).String()
	}
	if !c.toml {
		separator = ": "
	}
	if !c.bare {
		text += separator
	}
	c.all = append(c.all, Completion{Label: name, Text: text, Detail: detail, Doc: doc, IsKey: true})
}

func (c *completer) offerValues(t *schema.Type) {
	if t.Kind == schema.KindUnion {
		for _, variant := range t.Variants {
			c.offerValues(variant)
		}
	}
	for _, name := range c.names(t) {
		item := Completion{Label: name, Text: value.Of(name).String(), Detail: t.String()}
		if t.Kind == schema.KindInt {
			item.Text = name
		} else if strings.HasPrefix(c.typed, "'") && !strings.ContainsAny(item.Text, `'\`) {
			item.Text = "'" + name + "'"
		}
		if archetype := archetypeNamed(c.Document, t, name); archetype != nil {
			item.Doc = archetype.Doc
		}
		c.all = append(c.all, item)
	}
	literals := slices.DeleteFunc(slices.Clone(t.Values), func(v value.Value) bool { return v.Kind() == value.String })
	if t.Kind == schema.KindBool {
		literals = []value.Value{value.Of(true), value.Of(false)}
	}
	for _, v := range literals {
		c.all = append(c.all, Completion{Label: v.String(), Text: v.String(), Detail: t.String()})
	}
}

// names returns the strings that a type allows, where they can be listed.
func (c *completer) names(t *schema.Type) []string {
	names := slices.Clone(t.Examples)
	for _, allowed := range t.Values {
		if allowed.Kind() == value.String {
			names = append(names, allowed.Text())
		}
	}
	switch template := templateField(c.Document); {
	case template != nil && t == template.Type:
		names = append(names, templateNames(c.Document)...)
	case t.Link == nil:
	case t.Link.Kind == schema.ToRecord:
		names = append(names, c.Known(t.Link.Target).All()...)
	case t.Link.Kind == schema.ToEntity && c.Scene != nil:
		for _, e := range c.Scene.Entities {
			names = append(names, c.Scene.Reference(e))
		}
	}
	return names
}

func archetypeNamed(d *tenon.Document, t *schema.Type, name string) *schema.Archetype {
	if t.Name != scene.ArchetypeType || d.Scene == nil {
		return nil
	}
	registry, _ := d.Project.Schemas()
	return registry.Archetypes.Get(name)
}

// summary gives a field's type, and its default or that it is required.
func summary(field *schema.Field) string {
	switch text := field.Type.String(); {
	case field.Default.Exists():
		return text + " = " + field.Default.Brief()
	case field.Required:
		return text + ", required"
	default:
		return text
	}
}
