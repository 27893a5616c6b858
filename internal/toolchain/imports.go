package toolchain

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/value"
)

// The two spellings of the one module that a script can import.
const (
	APIModule      = "tenon/component-api"
	APIModuleAlias = "@oxinator/engine/component-api"
)

const lineEnds = "\n\r\u2028\u2029"

// Each report costs a parse of the script.
const mostImportErrors = 20

var (
	importKeyword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:import|from|require|module)\b`) })
	directive     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)///\s*<\s*reference\b|@jsxImportSource`) })
)

// mention is text that looks like an import of some other module.
type mention struct {
	keyword, specifier int
	// loose says that the keyword is "from", which prose uses too.
	loose bool
	// computed says that it is import(…) of no string, which is also how a method named import begins.
	computed bool
}

// foreignImports reports every way in which a script, whose syntax is sound,
// could send the TypeScript compiler to another file. The compiler looks for
// such files even when told not to load them, so this must come first. esbuild
// cannot list them, because it drops imports of types.
func foreignImports(source *diag.Source) diag.List {
	var found diag.List
	text := string(source.Text)
	for _, match := range directive().FindAllStringIndex(text[:skipComments(text, 0)], -1) {
		found.Add(diag.Errorf(diag.BadImport, source.Locate(diag.Span{Start: match[0], End: match[1]}), "a script cannot refer to other files").
			WithHint("remove this comment"))
	}
	mentions := findMentions(text)
	if IsJavaScript(source.Name) {
		for _, m := range mentions {
			if m.importsInJSDoc(text) {
				found.Add(foreignImport(source, m))
			}
		}
	}
	for len(mentions) > 0 && len(found) < mostImportErrors {
		i := firstInCode(source.Name, text, mentions)
		if i < 0 {
			break
		}
		found.Add(foreignImport(source, mentions[i]))
		mentions = mentions[i+1:]
	}
	return found
}

func foreignImport(source *diag.Source, m mention) diag.Diagnostic {
	at := locateToken(source, m.specifier)
	d := diag.Errorf(diag.BadImport, at, "a script can import only %q", APIModule).WithHint("put the code that you need into this file")
	if meant := diag.NewNames([]string{APIModule, APIModuleAlias}).Nearest(strings.Trim(string(source.Text[at.Span.Start:at.Span.End]), `"'`), 3); meant != "" {
		d.Hint = value.DidYouMean(meant)
	}
	return d
}

// findMentions errs on the side of too many: it does not know strings and comments from code.
func findMentions(text string) []mention {
	var mentions []mention
	for _, match := range importKeyword().FindAllStringIndex(text, -1) {
		keyword, before := text[match[0]:match[1]], text[:match[0]]
		isMember := strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "...")
		at := skipComments(text, match[1])
		isCall := (keyword == "import" || keyword == "require") && strings.HasPrefix(text[at:], "(")
		if isCall {
			at = skipComments(text, at+1)
		}
		quoted := at < len(text) && strings.IndexByte("\"'`", text[at]) >= 0
		if (quoted || (isCall && keyword == "import")) && (!isMember || !isCall) && !namesAPI(text[at:]) {
			mentions = append(mentions, mention{match[0], at, keyword == "from", !quoted})
		}
	}
	return mentions
}

func namesAPI(text string) bool {
	return slices.ContainsFunc([]string{APIModule, APIModuleAlias}, func(name string) bool {
		return strings.HasPrefix(text, `"`+name+`"`) || strings.HasPrefix(text, "'"+name+"'")
	})
}

// skipComments returns the first offset from at that is not space, a comment, or the stars that begin a line of JSDoc.
func skipComments(text string, at int) int {
	for {
		rest := strings.TrimLeftFunc(text[at:], func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
		startsLine := strings.ContainsAny(text[at:len(text)-len(rest)], lineEnds)
		at = len(text) - len(rest)
		var length int
		switch {
		case startsLine && strings.HasPrefix(rest, "*"):
			length = len(rest) - len(strings.TrimLeft(rest, "*"))
		case strings.HasPrefix(rest, "/*"):
			length = strings.Index(rest[2:], "*/")
			if length >= 0 {
				length += len("/**/")
			}
		case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "#!"):
			length = strings.IndexAny(rest, lineEnds)
		default:
			return at
		}
		if length < 0 {
			return len(text)
		}
		at += length
	}
}

// importsInJSDoc reports whether m is within a comment that, in JavaScript, declares types.
func (m mention) importsInJSDoc(text string) bool {
	before := text[:m.keyword]
	comment := before[max(strings.LastIndex(before, "*/"), 0):]
	isTag := strings.Contains(comment, "@import") || strings.HasSuffix(comment, "@")
	isType := !m.loose && strings.Contains(text[m.keyword:m.specifier], "(") && strings.HasPrefix(text[m.keyword:], "import")
	return strings.Contains(comment, "/**") && (isTag || isType)
}

// firstInCode returns the first mention that is not within a string or a comment, or -1. It puts
// a character that only those can hold after the first letter of each, and sees where the parser stops.
func firstInCode(name, text string, mentions []mention) int {
	var marked strings.Builder
	markers := make([]int, len(mentions))
	copied := 0
	for i, m := range mentions {
		if m.computed { // Any other keyword can name a method too, but cannot be called.
			marked.WriteString(text[copied:m.keyword] + "export")
			markers[i], copied = marked.Len(), m.keyword+len("import")
			continue
		}
		marked.WriteString(text[copied : m.keyword+1])
		markers[i], copied = marked.Len(), m.keyword+1
		marked.WriteByte('\x01')
	}
	marked.WriteString(text[copied:])
	errors := api.Transform(marked.String(), transformOptions(name)).Errors
	if len(errors) == 0 {
		return -1
	}
	at := indexLines([]byte(marked.String())).start(errors[0].Location.Line) + errors[0].Location.Column
	// The parser stops at the marker, at the letter before it, or at the start of a construct that it tried.
	i, _ := slices.BinarySearch(markers, at)
	return min(i, len(mentions)-1)
}
