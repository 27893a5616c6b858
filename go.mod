module github.com/tenon/tenon

go 1.26.0

require (
	github.com/go-json-experiment/json v1.27.2
	github.com/pelletier/go-toml/v2 v2.4.3
	github.com/tidwall/jsonc v0.3.3
	golang.org/x/text v0.45.0
)
