package editor

import (
	"fmt"
	"strings"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/markdown"
	"github.com/tenon/tenon/scene"
	"github.com/tenon/tenon/value"
)

// Hover describes, in Markdown, what is at an offset. It returns "" if nothing is known of it.
func Hover(d *tenon.Document, offset int) (text string, at diag.Span) {
	m, at := mentionAt(d, offset)
	var paragraphs []string
	switch {
	case m.sort == archetypeSort && archetypeNamed(d, m.kind, m.name) != nil:
		archetype := archetypeNamed(d, m.kind, m.name)
		var parts []string
		for _, part := range archetype.Parts {
			parts = append(parts, markdown.Code(part.Component.Name))
		}
		paragraphs = []string{"archetype " + markdown.Code(m.name), markdown.Text(archetype.Doc), "Components: " + strings.Join(parts, ", "), declared(archetype.Origin)}
	case m.sort == entitySort && m.defines:
		paragraphs = []string{"entity " + markdown.Code(m.name)}
	case m.sort == recordSort && m.defines && m.isKey:
		paragraphs = []string{markdown.Text(m.owner) + " " + markdown.Code(m.name), markdown.Text(m.kind.Doc)}
	case m.field != nil:
		paragraphs = []string{
			markdown.Code(m.field.Name + ": " + summary(m.field)), markdown.Text(m.field.Doc),
			markdown.Text(strings.Join(m.field.Type.Constraints(), "; ")), declared(m.field.Origin),
		}
	}
	if len(paragraphs) > 0 && m.sort != archetypeSort {
		paragraphs = append(paragraphs, sources(d, m.value))
	}
	return strings.Join(strings.FieldsFunc(strings.Join(paragraphs, "\x00"), func(c rune) bool { return c == 0 }), "\n\n"), at
}

func declared(origin value.Value) string {
	if at := origin.KeyLocation(); at.File != "" {
		return "Declared at " + markdown.Text(at.FileLine())
	}
	return ""
}

// sources lists where the values at or under v come from, if v is part of an entity.
func sources(d *tenon.Document, v value.Value) string {
	if d.Scene == nil {
		return ""
	}
	var keys []string
	var e *scene.Entity
	for ; v.Exists() && e == nil; v = v.Parent() {
		keys, e = append([]string{v.Key()}, keys...), d.Scene.EntityAt(v)
	}
	if e == nil {
		return ""
	}
	keys = append(keys, "", "")
	explanations, _ := e.Explain(keys[1], keys[2]) // What is no component has no layers.
	var lines []string
	for _, x := range explanations {
		for i, layer := range x.Layers {
			line := fmt.Sprintf("- %s from the %s (%s)", markdown.Code(x.Component+"."+x.Field+" = "+layer.Value.Brief()), layer.Source, markdown.Text(layer.Value.Location().FileLine()))
			if i == 0 {
				lines = append(lines, line)
			} else if keys[2] != "" {
				lines = append(lines, line+", overridden")
			}
		}
	}
	return strings.Join(lines, "\n")
}
