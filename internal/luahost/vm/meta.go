package vm

import "github.com/tenon/tenon/internal/syntax/lua"

// Lua's own bound on a chain of __index or __newindex tables.
const longestChain = 2000

// Metatable returns v's metatable, or nil.
func (m *Machine) Metatable(v Value) *Table {
	if t := v.Table(); t != nil {
		return t.Meta
	}
	if v.IsString() {
		return m.StringMeta
	}
	return nil
}

// Metafield returns a field of v's metatable, or nil.
func (m *Machine) Metafield(v Value, name string) Value { return m.Metatable(v).Field(name) }

// Index returns object[key].
func (m *Machine) Index(object, key Value) Value { return m.index(object, key, nil) }

func (m *Machine) index(object, key Value, culprit *lua.Node) Value {
	for range longestChain {
		t := object.Table()
		if t != nil {
			if v := t.Get(key); !v.IsNil() {
				return v
			}
		}
		switch handler := m.Metafield(object, "__index"); {
		case handler.Function() != nil:
			m.lastMiss = t
			v := m.Call1(handler, object, key)
			// A Go function that looks in another table leaves that one to suggest from.
			if handler.Function().native == nil {
				m.lastMiss = t
			}
			return v
		case !handler.IsNil():
			object, culprit = handler, nil
		case t != nil:
			return m.miss(t, key)
		case object.IsOpaque():
			return m.Derived(object)
		default:
			panic(m.misuse("index", object, culprit))
		}
	}
	m.Raisef("'__index' chain too long; possible loop")
	return Nil
}

// miss gives nil, unless the key is opaque and so might be any that the table has.
func (m *Machine) miss(t *Table, key Value) Value {
	if m.lastMiss = t; key.IsOpaque() {
		if first, _, _ := t.from(0); !first.IsNil() && !first.IsOpaque() {
			return m.Derived(key)
		}
	}
	return Nil
}

// SetIndex does object[key] = v.
func (m *Machine) SetIndex(object, key, v Value) { m.setIndex(object, key, v, nil) }

func (m *Machine) setIndex(object, key, v Value, culprit *lua.Node) {
	for range longestChain {
		switch t, handler := object.Table(), m.Metafield(object, "__newindex"); {
		case t != nil && (handler.IsNil() || !t.Get(key).IsNil()):
			m.RawSet(t, key, v)
			return
		case handler.Function() != nil:
			m.Call(handler, object, key, v)
			return
		case !handler.IsNil():
			object, culprit = handler, nil
		case object.IsOpaque():
			return
		default:
			panic(m.misuse("index", object, culprit))
		}
	}
	m.Raisef("'__newindex' chain too long; possible loop")
}

func (m *Machine) handler(event string, a, b Value) Value {
	return m.Metafield(a, event).Or(m.Metafield(b, event))
}

// delegate does an operation that the operands' types do not, or raises the error that says so.
func (m *Machine) delegate(event string, a, b Value, action string, culprit operand) Value {
	if handler := m.handler(event, a, b); !handler.IsNil() {
		return m.Call1(handler, a, b)
	}
	opaque := FirstOpaque(a, b)
	if opaque.IsNil() || culprit.IsNil() {
		panic(m.misuse(action, culprit.Value, culprit.node))
	}
	return m.Derived(opaque)
}

// Length returns #v.
func (m *Machine) Length(v Value) Value { return m.length(v, nil) }

func (m *Machine) length(v Value, node *lua.Node) Value {
	if v.IsString() {
		return Int(len(v.Text()))
	}
	if t := v.Table(); t != nil && t.Meta.Field("__len").IsNil() {
		return Int(t.Len())
	}
	return m.delegate("__len", v, v, "get length of", operand{v, node})
}

func (m *Machine) concat(a, b operand) Value {
	culprit, spelt := a, a.IsString() || a.IsNumber()
	if spelt && (b.IsString() || b.IsNumber()) {
		left, right := a.String(), b.String()
		m.Reserve(len(left) + len(right))
		return String(left + right)
	}
	if spelt || a.IsOpaque() {
		culprit = b
	}
	return m.delegate("__concat", a.Value, b.Value, "concatenate", culprit)
}

func (m *Machine) equal(a, b Value) bool {
	if RawEqual(a, b) {
		return true
	}
	if a.Table() != nil && b.Table() != nil {
		handler := m.handler("__eq", a, b)
		return !handler.IsNil() && m.Call1(handler, a, b).Truthy()
	}
	return mayBeType(a, b) || mayBeType(b, a)
}

// Less returns a < b.
func (m *Machine) Less(a, b Value) bool { return m.ordered(a, b, false) }

func (m *Machine) ordered(a, b Value, orEqual bool) bool {
	switch {
	case a.IsNumber() && b.IsNumber():
		order := compareNumbers(a, b)
		return order < 0 || (orEqual && order == 0)
	case a.IsString() && b.IsString():
		return a.Text() < b.Text() || (orEqual && a.Text() == b.Text())
	}
	event := "__lt"
	if orEqual {
		event = "__le"
	}
	switch handler := m.handler(event, a, b); {
	case !handler.IsNil():
		return m.Call1(handler, a, b).Truthy()
	case FirstOpaque(a, b).IsOpaque():
	case a.TypeName() == b.TypeName():
		m.Raisef("attempt to compare two %s values", a.TypeName())
	default:
		m.Raisef("attempt to compare %s with %s", a.TypeName(), b.TypeName())
	}
	return false
}

// ToString returns what tostring does, except that an opaque value gives its origin in angle brackets.
func (m *Machine) ToString(v Value) string {
	if handler := m.Metafield(v, "__tostring"); !handler.IsNil() {
		if v = m.Call1(handler, v); !v.IsString() && !v.IsOpaque() {
			m.Raisef("'__tostring' must return a string")
		}
	} else if name := m.Metafield(v, "__name"); name.IsString() && v.Table() != nil {
		m.Reserve(len(name.Text()))
		return name.Text() + v.String()[len("table"):]
	}
	return v.String()
}
