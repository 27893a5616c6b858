package lua

import (
	"fmt"
	"slices"

	"github.com/tenon/tenon/value"
)

func (p *parser) atBlockEnd() bool {
	switch p.token {
	case tokenEOF, tokenEnd, tokenElse, tokenElseif, tokenUntil:
		return true
	default:
		return false
	}
}

func (p *parser) block() ID {
	scope := p.openBlock()
	block := p.statements(scope)
	p.closeBlock(scope)
	return block
}

func (p *parser) statements(scope blockScope) ID {
	p.descend(true)
	var list siblings
	start, returned := p.start, false
	for !returned && !p.atBlockEnd() {
		switch p.token {
		case tokenSemicolon:
			p.advance()
		case tokenDoubleColon:
			p.link(&list, p.labels(scope))
		case tokenLocal:
			p.local(&list)
		case tokenReturn:
			p.link(&list, p.returnStatement())
			returned = true
		default:
			p.link(&list, p.statement())
		}
	}
	p.depth--
	return p.add(start, Node{Kind: Block, First: list.first})
}

func (p *parser) statement() ID {
	switch start := p.start; p.token {
	case tokenIf:
		return p.ifStatement()
	case tokenWhile:
		p.advance()
		condition := p.expression()
		return p.add(start, Node{Kind: While, First: p.chain(condition, p.loopBody(tokenWhile, start))})
	case tokenDo:
		p.advance()
		block := p.block()
		p.expectClosing(tokenEnd, tokenDo, start)
		return block
	case tokenFor:
		return p.forStatement()
	case tokenRepeat:
		return p.repeatStatement()
	case tokenFunction:
		return p.functionStatement()
	case tokenGoto:
		return p.gotoStatement()
	case tokenBreak:
		if p.function.loops == 0 {
			p.fail(start, "this break is not in a loop", "")
		}
		return p.leaf(Break, 0)
	default:
		return p.callOrAssignment()
	}
}

func (p *parser) callOrAssignment() ID {
	start := p.start
	if p.token != tokenName && p.token != tokenOpenParen {
		p.unexpected("a statement")
	}
	first := p.suffixed()
	if kind := p.chunk.Nodes[first].Kind; kind == Call || kind == Method {
		return first
	}
	if p.token != tokenAssign && p.token != tokenComma {
		p.unexpected("a call or an assignment after " + value.Quote(p.text[start:p.lastEnd]))
	}
	list, targets := siblings{first, first}, uint16(1)
	p.checkAssignable(first)
	for ; p.accept(tokenComma); targets++ {
		if targets == maxLocals {
			p.fail(p.start, fmt.Sprintf("an assignment can have at most %d targets", maxLocals), "")
		}
		p.link(&list, p.suffixed())
		p.checkAssignable(list.last)
	}
	p.expect(tokenAssign)
	p.link(&list, p.expressions())
	return p.add(start, Node{Kind: Assign, Count: targets, First: list.first})
}

func (p *parser) returnStatement() ID {
	start, values := p.start, ID(0)
	if p.advance(); !p.atBlockEnd() && p.token != tokenSemicolon {
		values = p.expressions()
	}
	p.accept(tokenSemicolon)
	return p.add(start, Node{Kind: Return, First: values})
}

func (p *parser) ifStatement() ID {
	start := p.start
	var list siblings
	for list.first == 0 || p.token == tokenElseif {
		p.advance()
		p.link(&list, p.expression())
		p.expect(tokenThen)
		p.link(&list, p.block())
	}
	if p.accept(tokenElse) {
		p.link(&list, p.block())
	}
	p.expectClosing(tokenEnd, tokenIf, start)
	return p.add(start, Node{Kind: If, First: list.first})
}

func (p *parser) loopBody(loop Token, start int) ID {
	p.expect(tokenDo)
	p.function.loops++
	body := p.block()
	p.function.loops--
	p.expectClosing(tokenEnd, loop, start)
	return body
}

func (p *parser) repeatStatement() ID {
	start := p.start
	p.advance()
	scope := p.openBlock()
	p.function.loops++
	body := p.statements(scope)
	p.function.loops--
	p.expectClosing(tokenUntil, tokenRepeat, start)
	condition := p.expression()
	p.closeBlock(scope)
	return p.add(start, Node{Kind: Repeat, First: p.chain(body, condition)})
}

func (p *parser) forStatement() ID {
	start := p.start
	p.advance()
	kind, names := NumericFor, []variable{p.newVariable()}
	var values siblings
	if p.accept(tokenAssign) {
		p.link(&values, p.expression())
		p.expect(tokenComma)
		p.link(&values, p.expression())
		if p.accept(tokenComma) {
			p.link(&values, p.expression())
		}
	} else {
		for kind = GenericFor; p.accept(tokenComma); {
			names = append(names, p.newVariable())
		}
		p.expect(tokenIn)
		values.first = p.expressions()
	}
	scope := p.openBlock()
	slot := p.declare(names...)
	body := p.loopBody(tokenFor, start)
	p.closeBlock(scope)
	return p.add(start, Node{Kind: kind, Data: slot, Count: uint16(len(names)), First: p.chain(body, values.first)})
}

func (p *parser) functionStatement() ID {
	start := p.start
	if p.advance(); p.token != tokenName {
		p.unexpected("a name")
	}
	nameStart, isMethod := p.start, false
	target := p.variable()
	for !isMethod && (p.token == tokenDot || p.token == tokenColon) {
		isMethod = p.token == tokenColon
		target = p.add(nameStart, Node{Kind: Index, First: p.chain(target, p.keyAfterSign())})
	}
	p.checkAssignable(target)
	return p.add(start, Node{Kind: Assign, Count: 1, First: p.chain(target, p.functionBody(start, isMethod))})
}

// local adds the one or two statements that a local declaration amounts to.
func (p *parser) local(list *siblings) {
	start := p.start
	if p.advance(); p.token == tokenFunction {
		p.localFunction(list)
		return
	}
	var names []variable
	var closes []bool
	for len(names) == 0 || p.accept(tokenComma) {
		name, attribute := p.newVariable(), p.attribute()
		name.constant = attribute != ""
		if attribute == "close" && slices.Contains(closes, true) {
			p.fail(name.offset, "a declaration can have only one <close> local", "")
		}
		names, closes = append(names, name), append(closes, attribute == "close")
	}
	var values ID
	if p.accept(tokenAssign) {
		values = p.expressions()
	}
	slot := p.declare(names...)
	p.link(list, p.add(start, Node{Kind: Declare, Data: slot, Count: uint16(len(names)), First: values}))
	if closed := slices.Index(closes, true); closed >= 0 {
		p.link(list, p.add(start, Node{Kind: ToClose, Data: slot + uint32(closed)}))
	}
}

func (p *parser) attribute() string {
	if !p.accept(Less) {
		return ""
	}
	if p.word() != "const" && p.word() != "close" {
		p.unexpected(`"const" or "close"`)
	}
	attribute := p.expectName()
	p.expect(Greater)
	return attribute
}

// localFunction declares the name before the body, so that the function can call itself.
func (p *parser) localFunction(list *siblings) {
	start := p.start
	p.advance()
	name := p.newVariable()
	slot := p.declare(name)
	p.link(list, p.add(start, Node{Kind: Declare, Data: slot, Count: 1}))
	target := p.add(name.offset, Node{Kind: Local, Data: slot})
	p.link(list, p.add(start, Node{Kind: Assign, Count: 1, First: p.chain(target, p.functionBody(start, false))}))
}
