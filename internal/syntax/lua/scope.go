package lua

import (
	"fmt"
	"slices"
)

// Lua's own limits for one function.
const (
	maxLocals   = 200
	maxCaptures = 255
)

const envName = "_ENV"

// functionScope is what is known of a function while it is parsed.
type functionScope struct {
	*Function
	outer  *functionScope
	locals []variable // by slot
	loops  int
	// labels are those in sight, in the order of the file, and gotos await a later one.
	labels     []string
	labelNodes map[string]ID
	gotos      map[string][]ID
}

type variable struct {
	name     string
	offset   int
	constant bool
}

// blockScope marks where a block began.
type blockScope struct {
	locals, labels int
	firstNode      ID
}

func (p *parser) openFunction() *Function {
	function := &Function{Chunk: p.chunk}
	p.chunk.Functions = append(p.chunk.Functions, function)
	p.function = &functionScope{Function: function, outer: p.function}
	return function
}

func (p *parser) closeFunction() {
	stray, label := ID(0), ""
	for name, gotos := range p.function.gotos {
		if len(gotos) > 0 && (stray == 0 || gotos[0] < stray) {
			stray, label = gotos[0], name
		}
	}
	if stray != 0 {
		p.fail(int(p.chunk.Nodes[stray].Start), fmt.Sprintf("no label ::%s:: is in sight of this goto", label), "")
	}
	p.function = p.function.outer
}

func (p *parser) openBlock() blockScope {
	return blockScope{len(p.function.locals), len(p.function.labels), ID(len(p.chunk.Nodes))}
}

func (p *parser) closeBlock(block blockScope) {
	f := p.function
	for _, name := range f.labels[block.labels:] {
		delete(f.labelNodes, name)
	}
	f.locals, f.labels = f.locals[:block.locals], f.labels[:block.labels]
}

// declare brings locals into sight, and returns the slot of the first.
func (p *parser) declare(locals ...variable) uint32 {
	f := p.function
	slot := len(f.locals)
	for _, local := range locals {
		if f.locals = append(f.locals, local); len(f.locals) > maxLocals {
			p.fail(local.offset, fmt.Sprintf("a function or file can have at most %d locals at once", maxLocals), "keep some of them in a table")
		}
		p.chunk.locals[local.name] = struct{}{}
		p.shadowsEnv = p.shadowsEnv || local.name == envName
	}
	f.Slots = max(f.Slots, len(f.locals))
	return uint32(slot)
}

func (p *parser) newVariable() variable {
	offset := p.start
	return variable{name: p.expectName(), offset: offset}
}

// resolve finds what a name means in a function, capturing it from outer ones if need be.
func (p *parser) resolve(f *functionScope, name string) (Kind, uint32) {
	if f == nil {
		return Global, 0
	}
	if slot := f.slot(name); slot >= 0 {
		return Local, uint32(slot)
	}
	kind, index := p.resolve(f.outer, name)
	if kind == Global {
		return Global, 0
	}
	capture := Capture{index, kind == Local}
	if known := slices.Index(f.Captures, capture); known >= 0 {
		return Upvalue, uint32(known)
	}
	if f.Captures = append(f.Captures, capture); len(f.Captures) > maxCaptures {
		p.fail(p.start, fmt.Sprintf("a function can use at most %d outer locals", maxCaptures), "keep some of them in a table")
	}
	return Upvalue, uint32(len(f.Captures) - 1)
}

func (f *functionScope) slot(name string) int {
	for slot, local := range slices.Backward(f.locals) {
		if local.name == name {
			return slot
		}
	}
	return -1
}

// variable parses a name that is used as a value.
func (p *parser) variable() ID {
	name, start := p.word(), p.start
	kind, index := p.resolve(p.function, name)
	if kind == Global && name == envName {
		return p.leaf(Env, 0)
	}
	if kind == Global && p.shadowsEnv {
		if kind, index := p.resolve(p.function, envName); kind != Global {
			key := p.leaf(Name, 0)
			return p.add(start, Node{Kind: Index, First: p.chain(p.add(start, Node{Kind: kind, Data: index}), key)})
		}
	}
	return p.leaf(kind, index)
}

func (p *parser) checkAssignable(target ID) {
	switch node := &p.chunk.Nodes[target]; node.Kind {
	case Global, Env, Index:
	case Local, Upvalue:
		name, f := p.chunk.Text(node), p.function
		for f.slot(name) < 0 {
			f = f.outer
		}
		if f.locals[f.slot(name)].constant {
			p.fail(int(node.Start), fmt.Sprintf("%q is a constant, so it cannot be assigned to", name), "")
		}
	default:
		p.fail(int(node.Start), "this cannot be assigned to", "")
	}
}

func (p *parser) gotoStatement() ID {
	start, f := p.start, p.function
	p.advance()
	name := p.expectName()
	id := p.add(start, Node{Kind: Goto, Data: uint32(f.labelNodes[name])})
	if f.labelNodes[name] == 0 {
		if f.gotos == nil {
			f.gotos = map[string][]ID{}
		}
		f.gotos[name] = append(f.gotos[name], id)
	}
	return id
}

// labels parses a run of labels, which all mark one place.
func (p *parser) labels(block blockScope) ID {
	start, f := p.start, p.function
	id, firstLabel := ID(len(p.chunk.Nodes)), len(f.labels)
	if f.labelNodes == nil {
		f.labelNodes = map[string]ID{}
	}
	for p.token == tokenDoubleColon || p.token == tokenSemicolon {
		if p.accept(tokenSemicolon) {
			continue
		}
		p.advance()
		label := p.newVariable()
		p.expect(tokenDoubleColon)
		if f.labelNodes[label.name] != 0 {
			p.fail(label.offset, fmt.Sprintf("there is already a label ::%s::", label.name), "")
		}
		f.labels, f.labelNodes[label.name] = append(f.labels, label.name), id
	}
	for _, name := range f.labels[firstLabel:] {
		p.landGotos(name, id, block)
	}
	return p.add(start, Node{Kind: Label})
}

// landGotos points the gotos that are inside a block, and await a name, at its label.
func (p *parser) landGotos(name string, label ID, block blockScope) {
	f := p.function
	inside, _ := slices.BinarySearch(f.gotos[name], block.firstNode)
	// At the end of a block its locals are no longer in scope.
	localsLive := len(f.locals) > 0 && (!p.atBlockEnd() || p.token == tokenUntil)
	for _, id := range f.gotos[name][inside:] {
		jump := &p.chunk.Nodes[id]
		if localsLive && f.locals[len(f.locals)-1].offset > int(jump.Start) {
			p.fail(int(jump.Start), fmt.Sprintf("this goto jumps into the scope of the local %q", f.locals[len(f.locals)-1].name), "")
		}
		jump.Data = uint32(label)
	}
	if f.gotos != nil {
		f.gotos[name] = f.gotos[name][:inside]
	}
}
