package value

import "bytes"

// MaxValues is how many values a file may hold. At two bytes a value, a file within the size limit would take over 7 GB.
const MaxValues = 50_000_000

// GrowForSource makes room for about as many values as the source holds, given what one takes in ordinary files.
func (d *Doc) GrowForSource(bytesPerValue int) {
	const large = 1 << 20
	values := len(d.source.Text) / bytesPerValue
	// A list of small numbers is far denser, and a large tree that grows in steps leaves several times its size as garbage.
	if len(d.source.Text) > large {
		values = max(values, bytes.Count(d.source.Text, []byte(",")))
	}
	d.Grow(min(values, MaxValues))
}
