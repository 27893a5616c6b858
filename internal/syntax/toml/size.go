package toml

import "bytes"

// isCrowded reports whether a text's commas or brackets alone show that it has more than so many values.
// The parser holds the whole of a list before any of it can be counted.
func isCrowded(text []byte, most int) bool {
	if len(text) < 2*most {
		return false
	}
	commas, brackets := 0, 0
	for at := 0; at < len(text) && max(commas, brackets) <= most; at++ {
		switch c := text[at]; c {
		case ',':
			commas++
		case '[', '{':
			brackets++
		case '#':
			at = lastOf(text, at+1, "\n")
		case '"', '\'':
			closing := string(c)
			if bytes.HasPrefix(text[at:], []byte{c, c, c}) {
				closing = string(text[at : at+3])
			}
			at = lastOf(text, at+len(closing), closing)
		}
	}
	return max(commas, brackets) > most
}

// lastOf returns the offset of the last byte of what closes a string or a comment.
func lastOf(text []byte, at int, closing string) int {
	for ; at < len(text) && !bytes.HasPrefix(text[at:], []byte(closing)); at++ {
		if text[at] == '\\' && closing[0] == '"' {
			at++
		}
	}
	return at + len(closing) - 1
}
