package diag

// The codes of component packages. Each has an example in docs/components.md or docs/scripts.md.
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
