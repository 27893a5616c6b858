// Package markdown puts users' text into Markdown so that it stays text.
package markdown

import "strings"

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Text returns text on one line, with whatever Markdown or HTML would act on escaped.
func Text(text string) string {
	var out strings.Builder
	text = oneLine(text)
	for i, c := range text {
		betweenLetters := i > 0 && i+1 < len(text) && isWordByte(text[i-1]) && isWordByte(text[i+1])
		if strings.ContainsRune("\\`*[]<>|&~", c) || (c == '_' && !betweenLetters) || (i == 0 && strings.ContainsRune("#-+", c)) {
			out.WriteByte('\\')
		}
		out.WriteRune(c)
	}
	return out.String()
}

func isWordByte(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 }

// Code returns text as a code span.
func Code(text string) string {
	fence := "`"
	for text = oneLine(text); strings.Contains(text, fence); {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}
