package diag

// The codes that only Lua gives.
const (
	LuaError        Code = "lua-error"
	UndefinedGlobal Code = "undefined-global"
)
