package data

import (
	"math"
	"slices"
	"strings"

	"github.com/tenon/tenon/value"
)

// sample is all the values that stand in one place of the records, sorted by kind.
type sample struct {
	byKind map[value.Kind][]value.Value
}

func newSample(values []value.Value) sample {
	s := sample{map[value.Kind][]value.Value{}}
	for _, v := range values {
		kind := v.Kind()
		if kind == value.Int && strings.ContainsAny(v.Raw(), ".") {
			kind = value.Float
		} else if kind == value.Float && !v.IsFinite() {
			kind = value.Unknown
		}
		s.byKind[kind] = append(s.byKind[kind], v)
	}
	return s
}

func membersOf(containers []value.Value) (members []value.Value) {
	for _, container := range containers {
		members = slices.AppendSeq(members, container.Members())
	}
	return members
}

// column is what some tables have under one key.
type column struct {
	key    string
	values []value.Value
}

// columnsOf returns the columns in the order that their keys first appear.
func columnsOf(tables []value.Value) (columns []*column) {
	byKey := map[string]*column{}
	for _, member := range membersOf(tables) {
		if byKey[member.Key()] == nil {
			byKey[member.Key()] = &column{key: member.Key()}
			columns = append(columns, byKey[member.Key()])
		}
		byKey[member.Key()].values = append(byKey[member.Key()].values, member)
	}
	return columns
}

const (
	// Strings are an enum if there are at most so many, and each comes so often on average.
	mostEnumValues, leastEnumRepeats = 8, 3
	longestEnumValue                 = 32
	// Tables are a map if they have at least so many keys, and each is in so small a share of them on average.
	leastMapKeys, mostMapShare = 4, 0.5
)

// distinctTexts returns the different strings among values, or nil if they are more than most.
func distinctTexts(values []value.Value, most int) (texts []string) {
	for _, v := range values {
		if v.Kind() != value.String {
			return nil
		}
		if !slices.Contains(texts, v.Text()) {
			if texts = append(texts, v.Text()); len(texts) > most {
				return nil
			}
		}
	}
	return texts
}

func enumValues(values []value.Value) []string {
	texts := distinctTexts(values, min(mostEnumValues, len(values)/leastEnumRepeats))
	isProse := func(text string) bool {
		return text == "" || len(text) > longestEnumValue || strings.ContainsAny(text, " /.")
	}
	if len(texts) < 2 || slices.ContainsFunc(texts, isProse) {
		return nil
	}
	return texts
}

// areMaps reports whether tables have keys that are data, as in { "wood": 2 }, rather than fields.
func areMaps(tables []value.Value) bool {
	columns, members := columnsOf(tables), membersOf(tables)
	alike := !slices.ContainsFunc(members, func(v value.Value) bool {
		return v.Kind() != members[0].Kind() && (!v.IsNumber() || !members[0].IsNumber())
	})
	return alike && len(columns) >= leastMapKeys && float64(len(members)) <= mostMapShare*float64(len(columns)*len(tables))
}

// vectorSize returns the size of the vectors that lists all are, or 0.
func vectorSize(lists []value.Value) int {
	size := lists[0].Len()
	for _, list := range lists {
		if list.Len() != size {
			return 0
		}
	}
	members := membersOf(lists)
	isOdd := func(v value.Value) bool { return !v.IsNumber() || !(math.Abs(v.Float()) <= math.MaxFloat32) }
	if size < 2 || size > 4 || len(newSample(members).byKind[value.Float]) == 0 || slices.ContainsFunc(members, isOdd) {
		return 0
	}
	return size
}

func isListOfRecords(list value.Value) bool {
	records := slices.DeleteFunc(slices.Collect(list.Members()), isFiller)
	return list.Kind() == value.List && len(records) > 0 && len(newSample(records).byKind[value.Table]) == len(records)
}

// isMapOfRecords reports whether a table's members are tables that mostly share their keys.
func isMapOfRecords(table value.Value) bool {
	records := slices.DeleteFunc(slices.Collect(table.Members()), isFiller)
	if table.Kind() != value.Table || len(records) < 2 || slices.ContainsFunc(records, func(v value.Value) bool { return v.Kind() != value.Table }) {
		return false
	}
	return slices.ContainsFunc(columnsOf(records), func(c *column) bool { return 2*len(c.values) > len(records) })
}
