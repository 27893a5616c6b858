version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    # The layers of docs/architecture.md, from the top. Each rule names a layer's files, and keeps its packages from all
    # other files but those of the layers above. So a package that is in no layer counts as part of the lowest.
    depguard:
      rules:
        below-tests:
          files:
            - &tests "!${base-path}/{internal/chromium/,internal/conformance/,internal/property/}*.go"
            - &bench "!${base-path}/bench/**"
            - "!$test"
          deny:
            - pkg: github.com/tenon/tenon/internal/chromium$
            - pkg: github.com/tenon/tenon/internal/conformance$
            - pkg: github.com/tenon/tenon/internal/property$
        below-commands:
          files: ["!$test", *bench, *tests,
            &commands "!${base-path}/{cmd/tenon/,internal/cli/}*.go"]
          deny:
            - pkg: github.com/tenon/tenon/cmd/tenon$
            - pkg: github.com/tenon/tenon/internal/cli$
        below-protocols:
          files: ["!$test", *bench, *tests, *commands,
            &protocols "!${base-path}/{internal/client/,internal/server/,internal/lsp/,internal/preview/}*.go"]
          deny:
            - pkg: github.com/tenon/tenon/internal/client$
            - pkg: github.com/tenon/tenon/internal/server$
            - pkg: github.com/tenon/tenon/internal/lsp$
            - pkg: github.com/tenon/tenon/internal/preview$
        below-services:
          files: ["!$test", *bench, *tests, *commands, *protocols,
            &services "!${base-path}/{internal/library/,internal/account/,internal/studio/,internal/editor/}*.go"]
          deny:
            - pkg: github.com/tenon/tenon/internal/library$
            - pkg: github.com/tenon/tenon/internal/account$
            - pkg: github.com/tenon/tenon/internal/studio$
            - pkg: github.com/tenon/tenon/internal/editor$
        below-storage:
          files: ["!$test", *bench, *tests, *commands, *protocols, *services,
            &storage "!${base-path}/{internal/database/,internal/blob/,internal/refusal/,internal/disk/,internal/watch/}*.go"]
          deny:
            - pkg: github.com/tenon/tenon/internal/database$
            - pkg: github.com/tenon/tenon/internal/blob$
            - pkg: github.com/tenon/tenon/internal/refusal$
            - pkg: github.com/tenon/tenon/internal/disk$
            - pkg: github.com/tenon/tenon/internal/watch$
        below-projects:
          files: ["!$test", *bench, *tests, *commands, *protocols, *services, *storage,
            &projects "!${base-path}/{,internal/evolve/,internal/gen/,internal/markdown/,internal/report/}*.go"]
          deny:
            - pkg: github.com/tenon/tenon$
            - pkg: github.com/tenon/tenon/internal/evolve$
            - pkg: github.com/tenon/tenon/internal/gen$
            - pkg: github.com/tenon/tenon/internal/markdown$
            - pkg: github.com/tenon/tenon/internal/report$
        below-games:
          files: ["!$test", *bench, *tests, *commands, *protocols, *services, *storage, *projects,
            &games "!${base-path}/{game/,script/,script/internal/vm/,pack/,internal/spine/,internal/toolchain/,internal/typescript/,internal/budget/,web/,examples/}*.go"]
          deny:
            - pkg: github.com/tenon/tenon/game$
            - pkg: github.com/tenon/tenon/script$
            - pkg: github.com/tenon/tenon/script/internal/vm$
            - pkg: github.com/tenon/tenon/pack$
            - pkg: github.com/tenon/tenon/internal/spine$
            - pkg: github.com/tenon/tenon/internal/toolchain$
            - pkg: github.com/tenon/tenon/internal/typescript$
            - pkg: github.com/tenon/tenon/internal/budget$
            - pkg: github.com/tenon/tenon/web$
            - pkg: github.com/tenon/tenon/examples$
        below-lua:
          files: ["!$test", *bench, *tests, *commands, *protocols, *services, *storage, *projects, *games,
            &lua "!${base-path}/{internal/luahost/,internal/luahost/stdlib/,internal/luahost/vm/,internal/syntax/lua/,internal/cputime/}*.go"]
          deny:
            - pkg: github.com/tenon/tenon/internal/luahost$
            - pkg: github.com/tenon/tenon/internal/luahost/stdlib$
            - pkg: github.com/tenon/tenon/internal/luahost/vm$
            - pkg: github.com/tenon/tenon/internal/syntax/lua$
            - pkg: github.com/tenon/tenon/internal/cputime$
        below-content:
          files: ["!$test", *bench, *tests, *commands, *protocols, *services, *storage, *projects, *games, *lua,
            &content "!${base-path}/{scene/,vfx/,spec/,internal/data/,internal/config/,internal/link/}*.go"]
          deny:
            - pkg: github.com/tenon/tenon/scene$
            - pkg: github.com/tenon/tenon/vfx$
            - pkg: github.com/tenon/tenon/spec$
            - pkg: github.com/tenon/tenon/internal/data$
            - pkg: github.com/tenon/tenon/internal/config$
            - pkg: github.com/tenon/tenon/internal/link$
        below-schema:
          files: ["!$test", *bench, *tests, *commands, *protocols, *services, *storage, *projects, *games, *lua, *content,
            &schema "!${base-path}/schema/*.go"]
          deny:
            - pkg: github.com/tenon/tenon/schema$
        below-syntax:
          files: ["!$test", *bench, *tests, *commands, *protocols, *services, *storage, *projects, *games, *lua, *content, *schema,
            &syntax "!${base-path}/{internal/syntax/,internal/syntax/toml/,internal/syntax/json/,internal/syntax/splice/,internal/syntax/complaint/,internal/syntax/decimal/}*.go"]
          deny:
            - pkg: github.com/tenon/tenon/internal/syntax$
            - pkg: github.com/tenon/tenon/internal/syntax/toml$
            - pkg: github.com/tenon/tenon/internal/syntax/json$
            - pkg: github.com/tenon/tenon/internal/syntax/splice$
            - pkg: github.com/tenon/tenon/internal/syntax/complaint$
            - pkg: github.com/tenon/tenon/internal/syntax/decimal$
        # All that a game links by importing scene, vfx or spec: no Lua, no JavaScript and no server.
        linked-by-games:
          files: ["!$test", *bench, *tests, *commands, *protocols, *services, *storage, *projects, *games, *lua]
          list-mode: strict
          allow:
            - $gostd
            - github.com/tenon/tenon/
            - github.com/bmatcuk/doublestar/v4
            - github.com/go-json-experiment/json
            - github.com/pelletier/go-toml/v2
            - github.com/tidwall/jsonc
            - golang.org/x/text
          deny:
            - pkg: database/sql
            - pkg: net/http
            - pkg: os/exec
    errcheck:
      # A bufio.Writer keeps its first error for Flush.
      exclude-functions: [(*bufio.Writer).WriteString, (*bufio.Writer).WriteByte]
    modernize:
      disable: [stringsbuilder]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/tenon/tenon]
