package pack

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/complaint"
	"github.com/tenon/tenon/internal/toolchain"
	"github.com/tenon/tenon/value"
)

var (
	hookLike    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:^|[{,])\s*(?:async\s+)?([oO]n\w+)\s*[(:]`) })
	propError   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`Property '(.+)' does not exist on type 'Props'`) })
	unknownName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^Cannot find name '(\w+)'\.( Do you need.*)?$`) })
)

// explain turns the compiler's finding into a diagnostic. It keeps the
// compiler's words, and adds what only the package knows.
func (p *Package) explain(failure toolchain.TypeError, source *diag.Source) diag.Diagnostic {
	if failure.InExport {
		at := failure.Location
		if i := bytes.LastIndex(source.Text, []byte("export default")); i >= 0 {
			at = source.Locate(diag.Span{Start: i, End: i + len("export default")})
		}
		return diag.Errorf(diag.BadScript, at, "the script's default export must be defineComponent({ … })").
			WithHint("import defineComponent from %q, and write export default defineComponent({ … })", toolchain.APIModule)
	}
	d := diag.Errorf(diag.BadScript, failure.Location, "%s", failure.Message)
	d.Notes = failure.Details
	if key := missingProp(failure); key != "" {
		d.Message, d.Notes = "ctx.props has no "+value.Quote(key), nil
		return offer(d.WithHint("expose it in %s", ManifestName), key, p.exposedKeys(), "it has")
	}
	if message, _, newer := strings.Cut(failure.Message, libraryAdvice); newer || strings.HasPrefix(message, "Cannot find global type") {
		d.Message, d.Hint = message, "scripts are ES2023, and this is newer"
		return d
	}
	if match := unknownName().FindStringSubmatch(failure.Message); match != nil {
		d.Message, d.Hint = strings.TrimSuffix(d.Message, match[2]), insteadOf(match[1], match[2] != "")
		return d
	}
	span := failure.Location.Span
	if written := string(source.Text[span.Start:span.End]); len(written) > 1 && strings.ContainsAny(written[:1], `"'`) {
		return offer(d, written[1:len(written)-1], p.argumentsOf(source.Text[:span.Start]), "the package has")
	}
	return complaint.WithSlip(d)
}

// libraryAdvice follows a finding about a later edition of the language. An author cannot change the compiler's settings.
const libraryAdvice = " Do you need to change your target library? Try changing the 'lib' compiler option to 'es"

// mistypedHooks warns of a method that nothing calls and that is nearly named as a hook. To the compiler it is the script's own.
func mistypedHooks(source *diag.Source) diag.List {
	var found diag.List
	hooks := diag.NewNames([]string{"onCreate", "onUpdate", "onEvent", "onDestroy"})
	for _, match := range hookLike().FindAllSubmatchIndex(source.Text, -1) {
		name := string(source.Text[match[2]:match[3]])
		if meant := hooks.Nearest(name, 2); meant != "" && meant != name && bytes.Count(source.Text, []byte(name)) == 1 {
			found.Add(diag.Errorf(diag.BadScript, source.Locate(diag.Span{Start: match[2], End: match[3]}), "%s is not a hook, so it never runs", name).
				WithHint("%s", value.DidYouMean(meant)).As(diag.Warning))
		}
	}
	return found
}

// missingProp returns the key that a finding says ctx.props lacks, or "".
func missingProp(failure toolchain.TypeError) string {
	if match := propError().FindStringSubmatch(failure.Message + "\n" + strings.Join(failure.Details, "\n")); match != nil {
		return match[1]
	}
	return ""
}

func offer(d diag.Diagnostic, typo string, names []string, listLabel string) diag.Diagnostic {
	if meant := diag.Suggest(typo, names...); meant != "" && meant != typo {
		d.Hint = value.DidYouMean(meant)
	} else if len(names) > 0 && meant == "" {
		d = d.WithNote("%s: %s", listLabel, diag.Join(names, ", "))
	}
	return d
}

// insteadOf advises on a global that a script lacks. The compiler would tell the author to add a library.
func insteadOf(name string, isElsewhere bool) string {
	switch {
	case slices.Contains([]string{"setTimeout", "setInterval", "clearTimeout", "clearInterval"}, name):
		return "use ctx." + name
	case name == "console":
		return "a script has no console; ctx.emit shows a value in the output of `tenon play`"
	case isElsewhere || slices.Contains([]string{"window", "fetch", "localStorage", "performance"}, name):
		return "a script runs in a sandbox, where ctx is all it gets"
	default:
		return ""
	}
}

// argumentsOf returns the names that can be passed to the method whose call the text ends with.
func (p *Package) argumentsOf(text []byte) []string {
	text = bytes.TrimRight(text, " \t\r\n")
	calls := func(method string) bool { return bytes.HasSuffix(text, []byte(method+"(")) }
	var names []string
	switch {
	case calls("objects"):
		for _, object := range Objects(p.Root) {
			names = append(names, object.Get("id").Text())
		}
	case calls("setTexture"):
		names = p.namesOf(TextureAlias)
	}
	for _, asset := range p.Assets {
		if asset.Spine != nil && calls("playAnimation") {
			names = append(names, asset.Spine.Animations...)
		} else if asset.Spine != nil && calls("setSkin") {
			names = append(names, asset.Spine.Skins...)
		}
	}
	return names
}
