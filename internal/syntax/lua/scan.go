package lua

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tenon/tenon/internal/syntax/complaint"
)

// at returns the byte at an offset, or 0 past the end.
func (p *parser) at(offset int) byte {
	if offset < len(p.text) {
		return p.text[offset]
	}
	return 0
}

// advance moves to the next token.
func (p *parser) advance() {
	p.lastEnd = p.end
	text, start := p.text, p.skipBlanks(p.end)
	p.start, p.end = start, start
	if start == len(text) {
		p.token = tokenEOF
		return
	}
	switch c, next := text[start], p.at(start+1); {
	case isLetter(c):
		end := start + 1
		for end < len(text) && (isLetter(text[end]) || isDigit(text[end])) {
			end++
		}
		p.token, p.end = wordToken(text[start:end]), end
	case c == '"' || c == '\'':
		p.scanQuoted(c)
	case isDigit(c) || (c == '.' && isDigit(next)):
		p.scanNumber()
	case c == '[' && (next == '[' || next == '='):
		p.scanLongString()
	default:
		p.scanSign(c)
	}
}

// skipBlanks returns the offset of the first token at or after an offset.
func (p *parser) skipBlanks(offset int) int {
	for text := p.text; offset < len(text); {
		switch c := text[offset]; {
		case isSpace(c):
			offset++
		case c == '-' && p.at(offset+1) == '-':
			offset = p.skipComment(offset)
		default:
			return offset
		}
	}
	return offset
}

func (p *parser) skipComment(start int) int {
	if _, end, ok := p.longBracket(start+2, "comment"); ok {
		return end
	}
	return p.lineEnd(start)
}

func (p *parser) lineEnd(offset int) int {
	if length := strings.IndexAny(p.text[offset:], "\r\n"); length >= 0 {
		return offset + length
	}
	return len(p.text)
}

// longBracket reads [[body]] or [==[body]==]. ok is false if none opens at start.
func (p *parser) longBracket(start int, what string) (body string, end int, ok bool) {
	last := start + 1
	for p.at(last) == '=' {
		last++
	}
	if p.at(start) != '[' || p.at(last) != '[' {
		return "", 0, false
	}
	closing := "]" + p.text[start+1:last] + "]"
	body, _, closed := strings.Cut(p.text[last+1:], closing)
	if !closed {
		p.fail(start, "this long "+what+" never ends", "close it with "+closing)
	}
	return body, last + 1 + len(body) + len(closing), true
}

func (p *parser) scanLongString() {
	body, end, ok := p.longBracket(p.start, "string")
	if !ok {
		p.fail(p.start, "a long string opens with [[ or [=[", "")
	}
	if strings.Contains(body, "\r") {
		body = strings.NewReplacer("\r\n", "\n", "\n\r", "\n", "\r", "\n").Replace(body)
	}
	p.token, p.end = tokenString, end
	p.keepDecoded(strings.TrimPrefix(body, "\n"))
}

func (p *parser) keepDecoded(text string) {
	p.chunk.decoded = append(p.chunk.decoded, text)
	p.decoded = uint32(len(p.chunk.decoded))
}

func (p *parser) scanSign(first byte) {
	for _, sign := range signs[first] {
		if spelling := spellings[sign]; len(spelling) == 1 || strings.HasPrefix(p.text[p.start:], spelling) {
			p.token, p.end = sign, p.start+len(spelling)
			return
		}
	}
	char, _ := utf8.DecodeRuneInString(p.text[p.start:])
	p.fail(p.start, "unexpected "+strconv.Quote(string(char)), p.foreignHint())
}

func (p *parser) scanNumber() {
	exponent := byte('e')
	if p.at(p.start+1)|0x20 == 'x' {
		exponent = 'p'
	}
	end := p.start + 1
	for c := p.at(end); isDigit(c) || isLetter(c) || c == '.' || ((c == '+' || c == '-') && p.text[end-1]|0x20 == exponent); c = p.at(end) {
		end++
	}
	p.token, p.end = tokenNumber, end
}

func (p *parser) scanQuoted(quote byte) {
	var decoded []byte
	text, copied := p.text, p.start+1
	for i := copied; i < len(text) && text[i] != '\n' && text[i] != '\r'; {
		switch text[i] {
		case quote:
			p.token, p.end, p.decoded = tokenString, i+1, 0
			if copied > p.start+1 {
				p.keepDecoded(string(append(decoded, text[copied:i]...)))
			}
			return
		case '\\':
			decoded, i = p.escape(append(decoded, text[copied:i]...), i)
			copied = i
		default:
			i++
		}
	}
	p.fail(p.start, "this string does not end on its line", "close it with "+string(quote))
}

// escape appends what the escape at start stands for, and returns where it ends.
func (p *parser) escape(out []byte, start int) (_ []byte, end int) {
	const letters, meanings = `abfnrtv\"'`, "\a\b\f\n\r\t\v\\\"'"
	c, end := p.at(start+1), start+2
	if i := strings.IndexByte(letters, c); i >= 0 {
		return append(out, meanings[i]), end
	}
	switch {
	case c == '\n' || c == '\r':
		if next := p.at(end); next != c && (next == '\n' || next == '\r') {
			end++
		}
		return append(out, '\n'), end
	case c == 'z':
		for isSpace(p.at(end)) {
			end++
		}
		return out, end
	case c == 'x' && end+2 <= len(p.text):
		return append(out, byte(p.escapedCode(start, p.text[end:end+2], 16, 8))), end + 2
	case c == 'u' && p.at(end) == '{':
		digits, _, _ := strings.Cut(p.text[end+1:], "}")
		return AppendUTF8(out, uint32(p.escapedCode(start, digits, 16, 31))), end + len(digits) + 2
	case isDigit(c):
		for end < start+4 && isDigit(p.at(end)) {
			end++
		}
		return append(out, byte(p.escapedCode(start, p.text[start+1:end], 10, 8))), end
	default:
		p.failEscape(start)
		return nil, 0
	}
}

func (p *parser) escapedCode(start int, digits string, base, bits int) uint64 {
	code, err := strconv.ParseUint(digits, base, bits)
	if err != nil {
		p.failEscape(start)
	}
	return code
}

func (p *parser) failEscape(start int) {
	p.fail(start, "this is not an escape that Lua knows", complaint.Backslash)
}

// AppendUTF8 encodes a code as Lua does, which allows surrogates and codes of up to 31 bits.
func AppendUTF8(out []byte, code uint32) []byte {
	if code < utf8.RuneSelf {
		return append(out, byte(code))
	}
	trailing := 1
	for code >= 1<<(5*trailing+6) {
		trailing++
	}
	out = append(out, byte(0xFF)<<(7-trailing)|byte(code>>(6*trailing)))
	for i := trailing - 1; i >= 0; i-- {
		out = append(out, 0x80|byte(code>>(6*i))&0x3F)
	}
	return out
}
