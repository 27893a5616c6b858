package value

import (
	"hash/maphash"

	"github.com/tenon/tenon/internal/large"
)

// memberIndex finds the members of a Doc's large tables. A Go map would hold a
// pointer for each key, which is slower to fill and for the collector to scan.
type memberIndex struct {
	// slots are open-addressed. Each is 0, or a hash above a node's id.
	slots []uint64
	used  int
	seed  maphash.Seed
}

const (
	// Tables with more members than this are indexed.
	longestScan = 24
	fewestSlots = 128
	// An index that grew past this is dropped on Reset, since clearing costs its size.
	mostKeptSlots = 8192
)

func (x *memberIndex) reset() {
	if len(x.slots) > mostKeptSlots {
		x.slots = nil
	} else if x.used > 0 {
		clear(x.slots)
	}
	x.used = 0
}

func (x *memberIndex) hash(table int32, key string) uint64 {
	const spread = 0x9E3779B97F4A7C15
	return (maphash.String(x.seed, key) + uint64(table)*spread) >> 32
}

func (x *memberIndex) add(member Value) {
	if x.slots == nil {
		x.seed = maphash.MakeSeed()
	}
	if x.used++; 2*x.used > len(x.slots) {
		old, size := x.slots, max(fewestSlots, 2*len(x.slots))
		x.slots = large.Make[uint64](size, size)
		for _, slot := range old {
			if slot != 0 {
				x.place(slot)
			}
		}
	}
	x.place(x.hash(member.node().parent, member.Key())<<32 | uint64(member.id))
}

func (x *memberIndex) place(slot uint64) {
	mask := uint64(len(x.slots) - 1)
	at := slot >> 32 & mask
	for x.slots[at] != 0 {
		at = (at + 1) & mask
	}
	x.slots[at] = slot
}

func (x *memberIndex) find(table Value, key string) Value {
	hash, mask := x.hash(table.id, key), uint64(len(x.slots)-1)
	for at := hash & mask; x.slots[at] != 0; at = (at + 1) & mask {
		if member := (Value{table.doc, int32(x.slots[at])}); x.slots[at]>>32 == hash && member.node().parent == table.id && member.Key() == key {
			return member
		}
	}
	return Value{}
}
