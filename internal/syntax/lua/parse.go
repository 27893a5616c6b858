package lua

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/complaint"
	"github.com/tenon/tenon/value"
)

const (
	// MaxNodes bounds the memory that one file's tree takes.
	MaxNodes = 10_000_000
	// bytesPerNode is about how dense files of definitions are.
	bytesPerNode = 6
)

type parser struct {
	chunk *Chunk
	text  string

	token      Token
	start, end int
	lastEnd    int
	// decoded is the Data for a String made from the token.
	decoded uint32

	function *functionScope
	depth    int
	// shadowsEnv is set once a local is named _ENV, which changes what a global is.
	shadowsEnv bool
}

// Parse parses a file, whose text must not change afterwards. As Lua does, it
// stops at the first fault; the chunk is then nil.
func Parse(source *diag.Source) (chunk *Chunk, found diag.List) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case diag.Diagnostic:
			chunk, found = nil, diag.List{stop}
		default:
			panic(stop)
		}
	}()
	text := unsafe.String(unsafe.SliceData(source.Text), len(source.Text))
	nodes := make([]Node, 1, min(len(text)/bytesPerNode+bytesPerNode, MaxNodes))
	p := parser{chunk: &Chunk{Source: source, Nodes: nodes, text: text, locals: map[string]struct{}{}}, text: text}
	if strings.HasPrefix(text, "#") {
		p.end = p.lineEnd(0)
	}
	p.advance()
	file := p.openFunction()
	file.IsVararg = true
	file.Body = p.block()
	if p.token != tokenEOF {
		p.unexpected("the end of the file")
	}
	p.closeFunction()
	return p.chunk, nil
}

// add appends a node that runs from start to the end of the last token.
func (p *parser) add(start int, node Node) ID {
	if len(p.chunk.Nodes) == MaxNodes {
		panic(diag.Errorf(diag.Limit, diag.InFile(p.chunk.Source.Name), "this file has more than %d values and statements", MaxNodes).
			WithHint("split it into several files"))
	}
	node.Start, node.End = uint32(start), uint32(max(start, p.lastEnd))
	p.chunk.Nodes = append(p.chunk.Nodes, node)
	return ID(len(p.chunk.Nodes) - 1)
}

// leaf makes a node of the current token.
func (p *parser) leaf(kind Kind, data uint32) ID {
	start := p.start
	p.advance()
	return p.add(start, Node{Kind: kind, Data: data})
}

// chain links one node before another, and returns the first.
func (p *parser) chain(first, next ID) ID {
	p.chunk.Nodes[first].Next = next
	return first
}

// siblings is a list of nodes that is being linked.
type siblings struct{ first, last ID }

func (p *parser) link(list *siblings, id ID) {
	if list.first == 0 {
		list.first = id
	} else {
		p.chunk.Nodes[list.last].Next = id
	}
	list.last = id
}

// descend goes into a block or an expression. The file's own block is no level, nor is a plain value in the innermost one.
func (p *parser) descend(isLevel bool) {
	if p.depth++; p.depth > value.MaxDepth+2 || (isLevel && p.depth > value.MaxDepth+1) {
		panic(complaint.TooDeep(p.locate(p.start, p.end)))
	}
}

func (p *parser) accept(token Token) bool {
	if p.token != token {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(token Token) {
	if !p.accept(token) {
		p.unexpected(value.Quote(token.String()))
	}
}

// expectClosing is expect for the token that ends what opening began at an offset.
func (p *parser) expectClosing(closing, opening Token, opened int) {
	if p.accept(closing) {
		return
	}
	at := p.locate(opened, opened+len(opening.String()))
	d := p.complain(fmt.Sprintf("%q to close the %q of line %d", closing, opening, at.Line))
	if d.Hint == "" && closing == tokenCloseBrace && (p.token == tokenName || p.token == tokenOpenBracket || p.token == tokenAssign) {
		d.Hint = "is a comma missing before this?"
	}
	panic(d.WithRelated(at, "opened here"))
}

func (p *parser) word() string { return p.text[p.start:p.end] }

func (p *parser) expectName() string {
	name := p.word()
	if !p.accept(tokenName) {
		p.unexpected("a name")
	}
	return name
}

func (p *parser) locate(start, end int) diag.Location {
	return p.chunk.Source.Locate(diag.Span{Start: start, End: end})
}

func (p *parser) unexpected(wanted string) { panic(p.complain(wanted)) }

func (p *parser) complain(wanted string) diag.Diagnostic {
	offset, got := p.start, value.Quote(p.word())
	switch p.token {
	case tokenEOF:
		offset, got = p.lastEnd, "the end of the file"
	case tokenString:
		got = "a string"
	}
	return p.fault(offset, "expected "+wanted+", got "+got, p.foreignHint())
}

func (p *parser) fail(offset int, message, hint string) { panic(p.fault(offset, message, hint)) }

func (p *parser) fault(offset int, message, hint string) diag.Diagnostic {
	d, _ := complaint.At(p.chunk.Source, offset, message, hint)
	if d.Hint == complaint.QuoteText {
		d.Hint = "" // In Lua a bare word is usually meant as a name.
	}
	return d
}

// foreignSigns are habits from other languages, and what Lua writes instead.
var foreignSigns = [...]struct{ sign, hint string }{
	{"!=", "Lua writes ~="}, {"!", "Lua writes not"}, {"&&", "Lua writes and"}, {"||", "Lua writes or"},
	{"+=", "Lua writes x = x + 1"}, {"-=", "Lua writes x = x - 1"}, {"++", "Lua writes x = x + 1"},
	{"//", "a Lua comment begins with --"}, {"/*", "a Lua comment begins with --"}, {"#", "a Lua comment begins with --"},
	{": ", "Lua writes key = value"},
}

// foreignHint looks at the current token, and at the byte before, where such a sign may have begun.
func (p *parser) foreignHint() string {
	for _, foreign := range foreignSigns {
		for start := max(p.start-len(foreign.sign), 0); start <= p.start; start++ {
			if strings.HasPrefix(p.text[start:], foreign.sign) {
				return foreign.hint
			}
		}
	}
	return ""
}
