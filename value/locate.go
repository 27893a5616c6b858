package value

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/diag"
)

// Location returns where v is spelt, or the zero Location if it is in no file.
func (v Value) Location() diag.Location { return v.doc.Source().Locate(v.Span()) }

// KeyLocation returns where v's key is spelt. For a value without a key it
// returns where the value begins.
func (v Value) KeyLocation() diag.Location {
	span := v.KeySpan()
	if span.End == 0 {
		span = v.Span()
		if v.Style() == Inline && (v.Kind() == Table || v.Kind() == List) {
			span.End = min(span.End, span.Start+1)
		}
	}
	return v.doc.Source().Locate(span)
}

func (d *Doc) sortedMentions() []mention {
	d.sortMentions.Do(func() {
		slices.SortFunc(d.mentions, func(a, b mention) int {
			if a.id != b.id {
				return int(a.id - b.id)
			}
			return int(a.span.start) - int(b.span.start)
		})
	})
	return d.mentions
}

// KeySpans returns every spelling of v's key, in the order of the file.
func (v Value) KeySpans() []diag.Span {
	spans, mentions := []diag.Span{v.KeySpan()}, v.doc.sortedMentions()
	i, _ := slices.BinarySearchFunc(mentions, v.id, func(m mention, id int32) int { return int(m.id - id) })
	for ; i < len(mentions) && mentions[i].id == v.id; i++ {
		spans = append(spans, mentions[i].span.span())
	}
	return spans
}

// SpeltAt yields the values whose span, or a spelling of whose key, holds an offset or ends at it.
func (d *Doc) SpeltAt(offset int) iter.Seq[Value] {
	holds := func(e extent) bool { return uint32(offset)-e.start <= e.length && e.length > 0 }
	return func(yield func(Value) bool) {
		for id := range d.nodes {
			if n := &d.nodes[id]; (holds(n.span) || holds(n.keySpan)) && !yield(Value{d, int32(id)}) {
				return
			}
		}
		for _, m := range d.sortedMentions() {
			if holds(m.span) && !yield(Value{d, m.id}) {
				return
			}
		}
	}
}

// Path names v from the root of its tree, as in `layers[0].mask."odd key"`.
func (v Value) Path() string { return string(v.appendPath(make([]byte, 0, 64))) }

// PathTo names the member that v has, or would have, under key.
func (v Value) PathTo(key string) string { return string(appendStep(v.appendPath(nil), key)) }

func (v Value) appendPath(path []byte) []byte {
	parent := v.Parent()
	if !parent.Exists() {
		return path
	}
	path = parent.appendPath(path)
	if parent.Kind() == List {
		return append(strconv.AppendInt(append(path, '['), int64(v.Index()), 10), ']')
	}
	return appendStep(path, v.Key())
}

func appendStep(path []byte, key string) []byte {
	if len(path) > 0 {
		path = append(path, '.')
	}
	return AppendKey(path, key)
}

// Errorf returns an error about v, placed on the value.
func (v Value) Errorf(code diag.Code, format string, args ...any) diag.Diagnostic {
	d := diag.Errorf(code, v.Location(), format, args...)
	d.Path = v.Path()
	return d
}

// KeyErrorf returns an error about v, placed on its key.
func (v Value) KeyErrorf(code diag.Code, format string, args ...any) diag.Diagnostic {
	d := diag.Errorf(code, v.KeyLocation(), format, args...)
	d.Path = v.Path()
	return d
}

// Respell returns the edit that gives a String another text, in the same quotes if it can.
func (v Value) Respell(text string) diag.Edit {
	return diag.Edit{Location: v.Location(), NewText: requote(v.Raw(), text)}
}

// Rekey returns the edits that give v another key, wherever the key is spelt.
func (v Value) Rekey(key string) []diag.Edit {
	var edits []diag.Edit
	for _, span := range v.KeySpans() {
		at := v.doc.Source().Locate(span)
		at.Span = span
		edits = append(edits, diag.Edit{Location: at, NewText: RespellKey(v.doc.text(extentOf(span)), key)})
	}
	return edits
}

// RespellKey returns a key in the quotes, if any, that an old one is written in.
func RespellKey(old, key string) string {
	switch {
	case !isBareKey(old):
		return requote(old, key)
	case isBareKey(key):
		return key
	default:
		return string(AppendKey(nil, key))
	}
}

func requote(old, text string) string {
	quoted := string(appendQuoted(nil, text))
	if strings.HasPrefix(old, "'") && !strings.ContainsAny(quoted, `'\`) {
		return "'" + text + "'"
	}
	return quoted
}

// KeyAsValue returns v's key as a String that is placed, and named, as the key is.
func (v Value) KeyAsValue() Value {
	var doc Doc
	doc.Reset(v.doc.source)
	doc.keyOf = v
	return v.mirrorIn(&doc).SetString(v.Key()).SetSpan(v.KeySpan())
}

// KeyOf undoes KeyAsValue: it returns the member whose key v is, or else the zero Value.
func (v Value) KeyOf() Value {
	if v.doc == nil {
		return Value{}
	}
	return v.doc.keyOf
}

// mirrorIn builds the chain from the root down to v in another Doc, so that the copy has v's Path.
func (v Value) mirrorIn(doc *Doc) Value {
	parent := v.Parent()
	if !parent.Exists() {
		return doc.New()
	}
	mirror := parent.mirrorIn(doc).SetKind(parent.Kind()).Add(v.Key())
	mirror.node().index = v.node().index
	return mirror
}
