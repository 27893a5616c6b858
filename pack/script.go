package pack

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/toolchain"
	"github.com/tenon/tenon/value"
)

// MaxScriptSize is the size of the largest script, as UTF-8.
const MaxScriptSize = 100 << 10

// Script is a component's script. All but File is filled by a Check in which the script compiles.
type Script struct {
	File   File
	Source *diag.Source
	// JavaScript is what games run: a function expression, which the runtime calls once for each copy.
	JavaScript string
	// SourceMap leads from JavaScript back to Source.
	SourceMap []byte
}

func isScript(name string) bool { return hasExtension(name, ".ts", ".js") && !isExtra(name) }

func (c *checker) findScript() {
	var scripts []File
	for _, name := range c.files.names {
		if isScript(name) {
			file, _ := c.files.take(name)
			scripts = append(scripts, file)
		}
	}
	if len(scripts) == 1 {
		c.pkg.Script = &Script{File: scripts[0]}
	}
	for _, file := range scripts[min(1, len(scripts)):] {
		c.found.Add(diag.Errorf(diag.BadScript, diag.InFile(file.Path), "a package can hold one script, and this one also has %s", value.Quote(scripts[0].Path)).
			WithHint("keep one .ts or .js file"))
	}
}

func (c *checker) checkScript(ctx context.Context, options Options) error {
	if c.pkg.Script == nil || options.SkipScript {
		return nil
	}
	source := c.readScript()
	if source == nil {
		return nil
	}
	err := c.compile(ctx, source, options)
	if limit, ok := errors.AsType[*toolchain.LimitError](err); ok {
		c.found.Add(diag.Errorf(diag.Limit, diag.InFile(source.Name), "%v", limit).WithHint("simplify its deepest nesting and its largest types"))
		return nil
	}
	return err
}

func (c *checker) compile(ctx context.Context, source *diag.Source, options Options) error {
	compiled, found, err := toolchain.CompileApart(ctx, source)
	if err != nil {
		return err
	}
	c.found = slices.Concat(c.found, found, mistypedHooks(source))
	// Types that are generated from a faulty manifest would only repeat its faults.
	if found.HasErrors() || !c.typesAreSound() {
		return nil
	}
	failures, err := c.typeCheck(ctx, source, options)
	if err == nil && len(failures) == 0 && !compiled.HasDefaultExport() {
		failures = append(failures, toolchain.TypeError{Location: diag.InFile(source.Name), InExport: true})
	}
	for _, failure := range failures {
		c.found.Add(c.pkg.explain(failure, source))
	}
	if err == nil && len(failures) == 0 {
		*c.pkg.Script = Script{c.pkg.Script.File, source, compiled.JavaScript, compiled.SourceMap}
	}
	return err
}

// readScript returns nil for a script that cannot be compiled, and reports why.
func (c *checker) readScript() *diag.Source {
	file := c.pkg.Script.File
	tooLarge := diag.Errorf(diag.Limit, diag.InFile(file.Path), "this script is larger than %d KB", MaxScriptSize>>10)
	if file.Size > utf8.UTFMax*MaxScriptSize { // No encoding of a script that fits is as large as this.
		c.found.Add(tooLarge)
		return nil
	}
	switch source := c.readText(file); {
	case source == nil:
	case len(source.Text) > MaxScriptSize:
		c.found.Add(tooLarge)
	case !utf8.Valid(source.Text) || bytes.IndexByte(source.Text, 0) >= 0:
		at := bytes.IndexFunc(source.Text, func(r rune) bool { return r == 0 || r == utf8.RuneError })
		c.found.Add(diag.Errorf(diag.BadScript, source.Locate(diag.Span{Start: at, End: at}), "this script is not UTF-8 text").WithHint("save it as UTF-8"))
	default:
		return source
	}
	return nil
}

// typesAreSound reports whether the manifest says clearly which objects, aliases and exposed fields there are.
func (c *checker) typesAreSound() bool {
	p := c.pkg
	objects := Objects(p.Manifest.Get("root"))
	return len(objects) > 0 && len(objects) == len(p.objects) && len(p.Exposed) == p.Manifest.Get("exposed").Len() &&
		!slices.ContainsFunc(objects, func(object value.Value) bool { return objectType().For(object) == objectType() }) &&
		!slices.ContainsFunc(p.Assets, func(asset *Asset) bool { return asset.Kind == "" })
}

func (c *checker) typeCheck(ctx context.Context, source *diag.Source, options Options) ([]toolchain.TypeError, error) {
	declarations := c.pkg.Declarations()
	failures, err := toolchain.TypeCheck(ctx, source, declarations, options.Progress)
	if err != nil || !c.pkg.hasJavaScript() || !c.pkg.mayReadWrongProp(source.Text) {
		return failures, err
	}
	// The compiler finds a wrong key of ctx.props only under a setting that most JavaScript would not pass.
	strict, err := toolchain.TypeCheck(ctx, source, declarations, options.Progress, "--noImplicitAny")
	for _, failure := range strict {
		if missingProp(failure) != "" && strings.HasPrefix(failure.Message, "Element implicitly") {
			failures = append(failures, failure)
		}
	}
	return failures, err
}

// mayReadWrongProp reports whether a script mentions props, and indexes anything by a key that is not exposed.
func (p *Package) mayReadWrongProp(script []byte) bool {
	keys := p.exposedKeys()
	indexes := regexp.MustCompile("\\[\\s*[\"'`]([^\"'`]*)[\"'`]\\s*\\]").FindAllSubmatch(script, -1)
	return bytes.Contains(script, []byte("props")) &&
		slices.ContainsFunc(indexes, func(index [][]byte) bool { return !slices.Contains(keys, string(index[1])) })
}
