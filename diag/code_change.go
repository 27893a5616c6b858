package diag

// The codes of declared renames.
const (
	Renamed     Code = "renamed"
	RenameClash Code = "rename-clash"
)

// The codes of a diff, one for each sort of change.
const (
	FieldRemoved     Code = "field-removed"
	ComponentRemoved Code = "component-removed"
	TableRemoved     Code = "table-removed"
	RecordRemoved    Code = "record-removed"
	ArchetypeRemoved Code = "archetype-removed"
	IDRemoved        Code = "id-removed"
	ValueRemoved     Code = "value-removed"
	FieldRequired    Code = "field-required"
	TypeNarrowed     Code = "type-narrowed"
	RangeNarrowed    Code = "range-narrowed"
	ConstraintAdded  Code = "constraint-added"
	TypeWidened      Code = "type-widened"
	DefaultChanged   Code = "default-changed"
	PartsChanged     Code = "parts-changed"
	NameChanged      Code = "name-changed"
	ExposedRemoved   Code = "exposed-removed"
	ObjectRemoved    Code = "object-removed"
)
