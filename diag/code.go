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
