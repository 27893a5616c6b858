package toml

import (
	"math"
	"strconv"
	"strings"

	gotoml "github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/decimal"
	"github.com/tenon/tenon/value"
)

// value fills v from node, which is the next value after offset, and returns where it ends.
func (r *reader) value(v value.Value, node *unstable.Node, offset, depth int) int {
	if node.Kind == unstable.Array || node.Kind == unstable.InlineTable {
		return r.container(v, node, offset, depth)
	}
	span := r.span(node.Raw)
	v.SetSpan(span)
	switch spelling := text(node); node.Kind {
	case unstable.String:
		// Only a string that spans lines can hold a raw line end, and its
		// value must not depend on how the file was checked out.
		if isMultiline(v.Raw()) && strings.Contains(v.Raw(), "\r\n") {
			spelling = withPlainLineEnds(v.Raw())
		}
		v.SetString(spelling)
	case unstable.Bool:
		v.SetBool(spelling[0] == 't')
	case unstable.Integer:
		r.integer(v, spelling)
	case unstable.Float:
		v.SetFloat(parseFloat(spelling))
	default:
		r.time(v, spelling)
	}
	return span.End
}

func isMultiline(raw string) bool { return len(raw) > 2 && raw[1] == raw[0] }

func withPlainLineEnds(raw string) string {
	var parser unstable.Parser
	parser.Reset([]byte("k=" + strings.ReplaceAll(raw, "\r\n", "\n")))
	parser.NextExpression()
	return text(parser.Expression().Value())
}

// The parser gives no extent for a container, so its brackets are found
// between the tokens that it does place.
func (r *reader) container(v value.Value, node *unstable.Node, offset, depth int) int {
	start := r.nextToken(offset)
	end := start + 1
	if r.tooDeep(depth, diag.Span{Start: start, End: end}) {
		return 0
	}
	if v.SetKind(value.Table); node.Kind == unstable.Array {
		v.SetKind(value.List)
	}
	for child := node.Child(); child != nil && !r.stopped; child = child.Next() {
		if node.Kind == unstable.Array {
			end = r.value(v.Append(), child, end, depth+1)
		} else {
			end = r.keyValue(v, child, depth)
		}
	}
	if r.stopped {
		return 0
	}
	end = r.nextToken(end) + 1
	v.SetSpan(diag.Span{Start: start, End: end})
	return end
}

// nextToken skips blanks, comments and separators. The parser has seen a token beyond them.
func (r *reader) nextToken(offset int) int {
	for text := r.source.Text; ; offset++ {
		switch text[offset] {
		case ' ', '\t', '\r', '\n', ',', '=':
		case '#':
			for text[offset] != '\n' {
				offset++
			}
		default:
			return offset
		}
	}
}

func (r *reader) integer(v value.Value, spelling string) {
	i, err := strconv.ParseInt(spelling, 0, 64)
	if v.SetInt(i); err != nil {
		r.found.Add(v.Errorf(diag.Syntax, "this integer does not fit in 64 bits").
			WithHint("write it as a float or a string"))
	}
}

func parseFloat(spelling string) float64 {
	if f, ok := decimal.Short(spelling); ok {
		return f
	}
	// The parser has checked the form, so what is left is a size past float64, read as infinity, or a signed nan.
	f, err := strconv.ParseFloat(spelling, 64)
	if err != nil && strings.HasSuffix(spelling, "nan") {
		return math.NaN()
	}
	return f
}

// The low-level parser only finds where a date ends. The library's decoder knows the calendar.
func (r *reader) time(v value.Value, spelling string) {
	v.SetText(value.Time, spelling)
	var decoded struct{ T any }
	if err := gotoml.Unmarshal([]byte("T="+spelling), &decoded); err != nil {
		r.found.Add(v.Errorf(diag.Syntax, "this is not a date or time: %s", strings.TrimPrefix(err.Error(), "toml: ")).
			WithHint("if it is text, put it in quotes"))
	}
}
