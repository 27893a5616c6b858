package lua

import (
	"math"

	"github.com/tenon/tenon/value"
)

// expressions parses a list, and returns its first member.
func (p *parser) expressions() ID {
	var list siblings
	for list.first == 0 || p.accept(tokenComma) {
		p.link(&list, p.expression())
	}
	return list.first
}

func (p *parser) expression() ID { return p.operators(0) }

// operators parses an expression as far as its operators bind more tightly than limit.
func (p *parser) operators(limit uint8) ID {
	p.descend(p.token == tokenOpenBrace || p.token == tokenOpenParen)
	start := p.start
	var left ID
	if op := p.token; op == Not || op == Sub || op == Length || op == Tilde {
		p.advance()
		left = p.add(start, Node{Kind: Unary, Op: op, First: p.operators(unaryBinding)})
	} else {
		left = p.operand()
	}
	for op := p.token; binding[op].left > limit; op = p.token {
		p.advance()
		left = p.add(start, Node{Kind: Binary, Op: op, First: p.chain(left, p.operators(binding[op].right))})
	}
	p.depth--
	return left
}

func (p *parser) operand() ID {
	switch start := p.start; p.token {
	case tokenString:
		return p.leaf(String, p.decoded)
	case tokenNumber:
		kind, bits := ParseNumber(p.word())
		if kind == Nil {
			p.fail(start, value.Quote(p.word())+" is not a number", "")
		}
		p.chunk.Numbers = append(p.chunk.Numbers, bits)
		return p.leaf(kind, uint32(len(p.chunk.Numbers)-1))
	case tokenOpenBrace:
		return p.table()
	case tokenNil:
		return p.leaf(Nil, 0)
	case tokenTrue:
		return p.leaf(True, 0)
	case tokenFalse:
		return p.leaf(False, 0)
	case tokenDots:
		if !p.function.IsVararg {
			p.fail(start, `this function does not take "..."`, "")
		}
		return p.leaf(Vararg, 0)
	case tokenFunction:
		p.advance()
		return p.functionBody(start, false)
	default:
		return p.suffixed()
	}
}

func (p *parser) primary() ID {
	if p.token == tokenName {
		return p.variable()
	}
	start := p.start
	if !p.accept(tokenOpenParen) {
		p.unexpected("a value")
	}
	inner := p.expression()
	p.expectClosing(tokenCloseParen, tokenOpenParen, start)
	return p.add(start, Node{Kind: Paren, First: inner})
}

// suffixed parses a name or a parenthesis, with any indexes and calls after it.
func (p *parser) suffixed() ID {
	start := p.start
	for left := p.primary(); ; {
		kind, rest := Index, ID(0)
		switch p.token {
		case tokenDot:
			rest = p.keyAfterSign()
		case tokenOpenBracket:
			rest = p.bracketedKey()
		case tokenColon:
			kind, rest = Method, p.keyAfterSign()
			p.chain(rest, p.arguments())
		case tokenOpenParen, tokenOpenBrace, tokenString:
			kind, rest = Call, p.arguments()
		default:
			return left
		}
		left = p.add(start, Node{Kind: kind, First: p.chain(left, rest)})
	}
}

// keyAfterSign parses .name or :name.
func (p *parser) keyAfterSign() ID {
	if p.advance(); p.token != tokenName {
		p.unexpected("a name")
	}
	return p.leaf(Name, 0)
}

func (p *parser) bracketedKey() ID {
	start := p.start
	p.advance()
	key := p.expression()
	p.expectClosing(tokenCloseBracket, tokenOpenBracket, start)
	return key
}

func (p *parser) arguments() (first ID) {
	if p.token == tokenOpenBrace || p.token == tokenString {
		return p.operand()
	}
	start := p.start
	if p.expect(tokenOpenParen); p.token != tokenCloseParen {
		first = p.expressions()
	}
	p.expectClosing(tokenCloseParen, tokenOpenParen, start)
	return first
}

func (p *parser) table() ID {
	start, table := p.start, Node{Kind: Table}
	var fields siblings
	for p.advance(); p.token != tokenCloseBrace && p.token != tokenEOF; {
		p.link(&fields, p.field())
		if kind := p.chunk.Nodes[fields.last].Kind; kind == NamedField || kind == KeyedField {
			table.Data++
		} else if table.Count < math.MaxUint16 {
			table.Count++
		}
		if !p.accept(tokenComma) && !p.accept(tokenSemicolon) {
			break
		}
	}
	p.expectClosing(tokenCloseBrace, tokenOpenBrace, start)
	table.First = fields.first
	return p.add(start, table)
}

func (p *parser) field() ID {
	start := p.start
	if p.token == tokenOpenBracket {
		key := p.bracketedKey()
		p.expect(tokenAssign)
		return p.add(start, Node{Kind: KeyedField, First: p.chain(key, p.expression())})
	}
	if next := p.skipBlanks(p.end); p.at(next) == '=' && p.at(next+1) != '=' {
		if p.token != tokenName {
			p.failKey()
		}
		length := uint32(p.end - start)
		p.end = next + 1
		p.advance()
		return p.add(start, Node{Kind: NamedField, Data: length, First: p.expression()})
	}
	return p.expression()
}

func (p *parser) failKey() {
	key := p.word()
	if p.token != tokenString && p.token != tokenNumber {
		key = value.Quote(key)
	}
	p.fail(p.start, "a key that is not a plain name needs brackets", "write ["+key+"] =")
}

// functionBody parses from the parameters to the end.
func (p *parser) functionBody(start int, isMethod bool) ID {
	index := uint32(len(p.chunk.Functions))
	function := p.openFunction()
	if isMethod {
		p.declare(variable{name: "self", offset: start})
	}
	opened := p.start
	p.expect(tokenOpenParen)
	for more := p.token != tokenCloseParen; more; more = !function.IsVararg && p.accept(tokenComma) {
		if function.IsVararg = p.accept(tokenDots); !function.IsVararg {
			p.declare(p.newVariable())
		}
	}
	p.expectClosing(tokenCloseParen, tokenOpenParen, opened)
	function.Params = function.Slots
	function.Body = p.block()
	p.expectClosing(tokenEnd, tokenFunction, start)
	p.closeFunction()
	return p.add(start, Node{Kind: Closure, Data: index})
}
