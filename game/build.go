package game

import (
	"context"
	"fmt"
	"html"
	"io"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/internal/toolchain"
	"github.com/tenon/tenon/web"
)

// PageName is the file of a build that a browser opens.
const PageName = "index.html"

// Player is the code that plays games in a browser. Make one and keep it: it is safe for concurrent use.
type Player struct {
	bundle *toolchain.Player
	page   string
}

// NewPlayer bundles the player. The first call on a machine installs its libraries with npm,
// and says so on progress, which may be nil.
func NewPlayer(ctx context.Context, progress io.Writer) (*Player, error) {
	bundle, err := toolchain.BundlePlayer(ctx, progress)
	if err != nil {
		return nil, err
	}
	page, err := fs.ReadFile(web.Sources, "browser/player/"+PageName)
	return &Player{bundle, string(page)}, err
}

// Version identifies the player's code. Builds of one game by players of one version are the same.
func (p *Player) Version() string { return p.bundle.Folder }

// BuildOptions adjusts a build. The zero BuildOptions is the usual one.
type BuildOptions struct {
	// ReportURL, if set, is where the player posts each [ErrorReport]. It is an http or https URL, or one relative to the page.
	ReportURL string
}

// ErrorReport is a script's error, as a player posts it: JSON under the type text/plain, without
// cookies, and once for each line in a visit. Anyone can send one, so none of it can be trusted.
type ErrorReport struct {
	Component string `json:"component"`
	Version   int    `json:"version"`
	Copy      string `json:"copy"`
	Frame     int    `json:"frame"`
	Kind      string `json:"kind"`
	Message   string `json:"message"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
}

// MaxErrorReportSize is the most bytes that whoever takes an [ErrorReport] need read.
const MaxErrorReportSize = 64 << 10

// Build is a static site that runs under any path.
type Build struct {
	// Files end with the page, so that writing them in order never shows half a game.
	// The same game gives the same files.
	Files []File
	// Policy is the Content-Security-Policy that the page carries.
	Policy Policy
}

// Policy says what a build's pages and workers may do. It can be stored as JSON.
type Policy struct {
	Scripts bool `json:"scripts"`
	// Report is the source that errors are posted to, or "" if the build's own is enough.
	Report string `json:"report,omitempty"`
}

// Header returns the policy for a build whose files come from a source: 'self' or, to keep it from
// the rest of a server, the build's own URL with a final slash. Send it with every file, since workers have their own.
func (p Policy) Header(source string) string {
	scripts, workers := source, "'none'"
	if p.Scripts {
		scripts, workers = source+" 'wasm-unsafe-eval'", source
	}
	connect := strings.Join(slices.Compact([]string{source, p.Report}), " ")
	return fmt.Sprintf("default-src 'none'; script-src %s; worker-src %s; connect-src %s; img-src %s; style-src %[4]s; base-uri 'none'; form-action 'none'",
		scripts, workers, strings.TrimSpace(connect), source)
}

// Build makes the site of a game. It holds only the parts of the player that the game uses.
func (p *Player) Build(ctx context.Context, g *Game, options BuildOptions) (*Build, error) {
	report, err := reportSource(options.ReportURL)
	if err != nil {
		return nil, err
	}
	data, err := g.Data(ctx)
	if err != nil {
		return nil, err
	}
	data.ReportURL = options.ReportURL
	build := &Build{Files: data.Files, Policy: Policy{data.needs[toolchain.ScriptsPart], report}}
	code := p.bundle.Files(slices.Collect(maps.Keys(data.needs))...)
	for _, name := range slices.Sorted(maps.Keys(code)) {
		build.Files = append(build.Files, fileOf(name, code[name]))
	}
	described, err := data.file()
	if err != nil {
		return nil, err
	}
	// html/template would keep the linker from dropping unused methods anywhere, which slows every start.
	page := strings.NewReplacer(
		"{{.Name}}", html.EscapeString(data.Name), "{{.Policy}}", html.EscapeString(build.Policy.Header("'self'")), "{{.Folder}}", p.bundle.Folder,
	).Replace(p.page)
	build.Files = append(build.Files, described, fileOf(PageName, []byte(page)))
	return build, nil
}

// reportSource spells a URL for a policy, in which a semicolon or a comma would begin something else.
func reportSource(address string) (string, error) {
	switch parsed, err := url.Parse(address); {
	case address == "":
		return "", nil
	case err == nil && parsed.Scheme == "" && parsed.Host == "" && fs.ValidPath(parsed.Path):
		return "", nil // It is within the build's own path.
	case err == nil && parsed.Scheme == "" && parsed.Host == "":
		return "'self'", nil
	case err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Host == "" || parsed.User != nil || strings.ContainsAny(parsed.Host, `;,'"*`):
		return "", fmt.Errorf("errors cannot be reported to %q: give an http or https URL without a password, or a relative one", address)
	default:
		return parsed.Scheme + "://" + parsed.Host + strings.NewReplacer(";", "%3B", ",", "%2C").Replace(parsed.EscapedPath()), nil
	}
}

// ContentType returns the type under which to serve a file of a build. It does not ask the system,
// since Windows may call JavaScript plain text, which browsers refuse to run.
func ContentType(name string) string {
	switch extension := path.Ext(name); extension {
	case ".html", ".css":
		return "text/" + extension[1:] + "; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".txt", ".atlas":
		return "text/plain; charset=utf-8"
	case ".json", ".wasm":
		return "application/" + extension[1:]
	case ".png", ".webp", ".jpeg":
		return "image/" + extension[1:]
	case ".jpg":
		return "image/jpeg"
	case ".svg":
		return "image/svg+xml"
	default:
		return "application/octet-stream"
	}
}
