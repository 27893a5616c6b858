package lsp

import (
	"bytes"
	"sort"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/fspath"
	"github.com/tenon/tenon/internal/syntax"
)

// name returns the one name of a file, however its URI spells the drive letter and escapes.
func (s *server) name(at uri.URI) string {
	if canonical, err := uri.Parse(string(at)); err == nil {
		at = canonical
	}
	return fspath.Join(s.fsys, ".", at.FsPath())
}

func isKnownEncoding(encoding protocol.PositionEncodingKind) bool {
	return encoding == protocol.PositionEncodingKindUTF8 || encoding == protocol.PositionEncodingKindUTF16 || encoding == protocol.PositionEncodingKindUTF32
}

// units returns how far a character moves the editor's column.
func (s *server) units(c rune, size int) uint32 {
	switch s.encoding {
	case protocol.PositionEncodingKindUTF8:
		return uint32(size)
	case protocol.PositionEncodingKindUTF32:
		return 1
	default:
		return uint32(utf16.RuneLen(c))
	}
}

// offset returns the byte at a position. One past the end of its line is that end.
func (s *server) offset(text []byte, at protocol.Position) (offset int) {
	for range at.Line {
		next := bytes.IndexByte(text[offset:], '\n')
		if next < 0 {
			return len(text)
		}
		offset += next + 1
	}
	for column := uint32(0); column < at.Character && offset < len(text) && text[offset] != '\n' && text[offset] != '\r'; {
		c, size := utf8.DecodeRune(text[offset:])
		offset, column = offset+size, column+s.units(c, size)
	}
	return offset
}

// markSize returns the size of the byte-order mark that an editor has left in an open file. Tenon's places do not count it.
func (s *server) markSize(name string) int {
	const mark = "\uFEFF"
	if d := s.synced[name]; d != nil && bytes.HasPrefix(d.text, []byte(mark)) {
		return len(mark)
	}
	return 0
}

// placer turns locations into the editor's terms. It reads each file at most once.
type placer struct {
	*server
	files  map[string]*placedFile
	reader *syntax.Reader
}

type placedFile struct {
	uri uri.URI
	// wide has, in order, the characters that are more than one of the editor's columns.
	wide []wideCharacter
}

type wideCharacter struct {
	line, column int
	// extra is how many columns the line has gained, this character included.
	extra uint32
}

func (s *server) placer() placer { return placer{s, map[string]*placedFile{}, new(syntax.Reader)} }

func (p placer) file(name string) *placedFile {
	file := p.files[name]
	if file == nil {
		file = &placedFile{uri: uri.File(fspath.Absolute(p.fsys, name))}
		if d := p.synced[name]; d != nil {
			file.uri, file.wide = d.uri, p.wideCharacters(d.text)
		} else if source, err := p.reader.Source(p.fsys, name); err == nil {
			file.wide = p.wideCharacters(source.Text)
		}
		p.files[name] = file
	}
	return file
}

func (p placer) uri(name string) uri.URI { return p.file(name).uri }

func (p placer) wideCharacters(text []byte) (wide []wideCharacter) {
	number := 0
	for line := range bytes.Lines(text) {
		if number++; utf8.RuneCount(line) == len(line) {
			continue
		}
		at := wideCharacter{line: number}
		for len(line) > 0 {
			c, size := utf8.DecodeRune(line)
			if line, at.column = line[size:], at.column+1; p.units(c, size) > 1 {
				at.extra += p.units(c, size) - 1
				wide = append(wide, at)
			}
		}
	}
	return wide
}

func (p placer) position(name string, line, column int) protocol.Position {
	line, column = max(line, 1), max(column, 1)
	if line == 1 && p.markSize(name) > 0 {
		column++
	}
	at, wide := protocol.Position{Line: uint32(line - 1), Character: uint32(column - 1)}, p.file(name).wide
	before := sort.Search(len(wide), func(i int) bool { return wide[i].line > line || (wide[i].line == line && wide[i].column >= column) })
	if before > 0 && wide[before-1].line == line {
		at.Character += wide[before-1].extra
	}
	return at
}

func (p placer) rangeOf(at diag.Location) protocol.Range {
	return protocol.Range{Start: p.position(at.File, at.Line, at.Column), End: p.position(at.File, at.EndLine, at.EndColumn)}
}

func (p placer) location(at diag.Location) protocol.Location {
	return protocol.Location{URI: p.uri(at.File), Range: p.rangeOf(at)}
}

func (p placer) locations(places []diag.Location) []protocol.Location {
	all := make([]protocol.Location, len(places))
	for i, at := range places {
		all[i] = p.location(at)
	}
	return all
}

func (p placer) workspaceEdit(edits []diag.Edit) *protocol.WorkspaceEdit {
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, edit := range edits {
		at := p.location(edit.Location)
		changes[at.URI] = append(changes[at.URI], protocol.TextEdit{Range: at.Range, NewText: edit.NewText})
	}
	return &protocol.WorkspaceEdit{Changes: changes}
}
