package diag

// Code is the stable name of a kind of finding.
type Code string

// The codes. Each has an example in the docs, which a test runs.
const (
	Syntax            Code = "syntax"
	Limit             Code = "limit"
	Unreadable        Code = "unreadable"
	EmptyFile         Code = "empty-file"
	SymlinkLoop       Code = "symlink-loop"
	MisnamedFile      Code = "misnamed-file"
	BadType           Code = "bad-type"
	BadEnumValue      Code = "bad-enum-value"
	BadValue          Code = "bad-value"
	OutOfRange        Code = "out-of-range"
	MissingField      Code = "missing-field"
	UnknownField      Code = "unknown-field"
	UnknownComponent  Code = "unknown-component"
	UnknownArchetype  Code = "unknown-archetype"
	UnknownEntity     Code = "unknown-entity"
	UnknownType       Code = "unknown-type"
	UnknownTable      Code = "unknown-table"
	UnknownPrefab     Code = "unknown-prefab"
	MissingAsset      Code = "missing-asset"
	ParentCycle       Code = "parent-cycle"
	DuplicateID       Code = "duplicate-id"
	BadSchema         Code = "bad-schema"
	UnlistedComponent Code = "unlisted-component"
	UnknownReference  Code = "unknown-reference"
	BadQuery          Code = "bad-query"
	Constraint        Code = "constraint"
	UnknownSpec       Code = "unknown-spec"
	NoFiles           Code = "no-files"
	ShaderMismatch    Code = "shader-mismatch"
	FixCycle          Code = "fix-cycle"
)

// The codes that only Lua gives.
const (
	LuaError        Code = "lua-error"
	UndefinedGlobal Code = "undefined-global"
)

// The codes of component packages.
const (
	BadZip          Code = "bad-zip"
	UnsafePath      Code = "unsafe-path"
	DuplicateFile   Code = "duplicate-file"
	MissingFile     Code = "missing-file"
	UnlistedFile    Code = "unlisted-file"
	UnknownAlias    Code = "unknown-alias"
	UnknownObject   Code = "unknown-object"
	NestedComponent Code = "nested-component"
	BadAsset        Code = "bad-asset"
	MissingRegion   Code = "missing-region"
	SpineVersion    Code = "spine-version"
	BadScript       Code = "bad-script"
	BadImport       Code = "bad-import"
	NotInSandbox    Code = "not-in-sandbox"
)

// The codes of games.
const (
	BadPin        Code = "bad-pin"
	UnknownAction Code = "unknown-action"
)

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
