package vm

import "unsafe"

// Opaque returns a new value that stands for something of the game's. origin names it in messages.
func (m *Machine) Opaque(origin string) Value {
	return m.Derived(tagged(KindOpaque, unsafe.Pointer(&origin), 0))
}

// Derived returns what any operation on an opaque value gives: another, equal only to itself.
func (m *Machine) Derived(opaque Value) Value {
	m.opaques++
	return tagged(KindOpaque, opaque.pointer, m.opaques)
}

// Origin names what an opaque value came from, and is "" for any other kind.
func (v Value) Origin() string {
	if origin := (*string)(v.pointerIf(KindOpaque)); origin != nil {
		return *origin
	}
	return ""
}

// Type returns what Lua's type does. The type of an opaque value is not known,
// so it equals every name but "nil", and a pack's own guards let the value by.
func (v Value) Type() Value {
	if v.IsOpaque() {
		return tagged(KindOpaque, v.pointer, 0)
	}
	return String(v.TypeName())
}

func mayBeType(unknown, name Value) bool {
	return unknown.IsOpaque() && unknown.payload() == 0 && name.IsString() && name.Text() != "nil"
}

// FirstOpaque returns the first of the values that is opaque, or nil.
func FirstOpaque(values ...Value) Value {
	for _, v := range values {
		if v.IsOpaque() {
			return v
		}
	}
	return Nil
}
