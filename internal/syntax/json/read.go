// Package json reads JSON into the value tree.
package json

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/jsonc"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/syntax/complaint"
	"github.com/tenon/tenon/internal/syntax/decimal"
	"github.com/tenon/tenon/value"
)

const bytesPerValue = 16

var errTooDeep, errTooMany = errors.New("too deep"), errors.New("too many values")

type reader struct {
	decoder jsontext.Decoder
	buffer  bytes.Buffer
	source  *diag.Source
	// input is the source's text, or a copy with its comments blanked.
	input []byte
	// token is the last one read.
	token diag.Span
	found diag.List
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// Read fills doc from standard JSON. Of two equal keys the last counts, as in
// JavaScript, and the list says so.
func Read(doc *value.Doc, source *diag.Source) diag.List { return read(doc, source, source.Text) }

// ReadCommented is Read for JSON that may have comments and trailing commas.
func ReadCommented(doc *value.Doc, source *diag.Source) diag.List {
	found := Read(doc, source)
	if len(found) > 0 && found[len(found)-1].Code != diag.Limit {
		return read(doc, source, jsonc.ToJSON(source.Text))
	}
	return found
}

func read(doc *value.Doc, source *diag.Source, input []byte) diag.List {
	doc.Reset(source)
	doc.GrowForSource(bytesPerValue)
	r, _ := readers.Get().(*reader)
	defer readers.Put(r)
	r.source, r.input, r.token, r.found = source, input, diag.Span{}, nil
	r.buffer = *bytes.NewBuffer(input)
	// Half a surrogate pair is legal in an escape, so raw bytes are checked apart.
	r.decoder.Reset(&r.buffer, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(utf8.Valid(input)))
	err := r.next()
	if err == nil {
		err = r.value(doc.New(), 1)
	}
	if rest := bytes.TrimLeft(input[r.token.End:], " \t\r\n"); err == nil && len(rest) > 0 {
		r.complain(len(input)-len(rest), "there is more after the end of the JSON value")
	} else if err != nil {
		r.explain(err)
	}
	return r.found
}

func (r *reader) next() error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	start := r.token.End
	for c := r.input[start]; c <= ' ' || c == ',' || c == ':'; c = r.input[start] {
		start++
	}
	r.token = diag.Span{Start: start, End: int(r.decoder.InputOffset())}
	return nil
}

func (r *reader) spelling() string {
	return unsafe.String(&r.source.Text[r.token.Start], r.token.End-r.token.Start)
}

func (r *reader) text() string {
	quoted := r.spelling()
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // The decoder has checked the escapes.
	return string(text)
}

// value fills v from the value that begins with the current token.
func (r *reader) value(v value.Value, depth int) error {
	v.SetSpan(r.token)
	switch r.input[r.token.Start] {
	case '{':
		return r.members(v.SetKind(value.Table), depth)
	case '[':
		return r.members(v.SetKind(value.List), depth)
	case '"':
		v.SetString(r.text())
	case 't':
		v.SetBool(true)
	case 'f':
		v.SetBool(false)
	case 'n':
	default:
		setNumber(v, r.spelling())
	}
	return nil
}

func setNumber(v value.Value, spelling string) {
	if f, ok := decimal.Short(spelling); ok {
		v.SetNumber(f)
		return
	}
	f, _ := strconv.ParseFloat(spelling, 64) // Too large reads as infinity, which no number type accepts.
	if v.SetNumber(f); f >= value.MaxExactInt || f <= -value.MaxExactInt {
		if i, err := strconv.ParseInt(spelling, 10, 64); err == nil {
			v.SetInt(i)
		}
	}
}

func (r *reader) members(container value.Value, depth int) error {
	if depth > value.MaxDepth {
		return errTooDeep
	}
	start, isTable := r.token.Start, container.Kind() == value.Table
	for {
		if err := r.next(); err != nil {
			return err
		}
		if c := r.input[r.token.Start]; c == '}' || c == ']' {
			container.SetSpan(diag.Span{Start: start, End: r.token.End})
			return nil
		}
		if container.Doc().Len() >= value.MaxValues {
			return errTooMany
		}
		var member value.Value
		if isTable {
			member = r.key(container)
			if err := r.next(); err != nil {
				return err
			}
		} else {
			member = container.Append()
		}
		if err := r.value(member, depth+1); err != nil {
			return err
		}
	}
}

func (r *reader) key(table value.Value) value.Value {
	key := r.text()
	first := table.Get(key)
	if !first.Exists() {
		return table.AddAt(key, r.token)
	}
	if r.found.IsFull() {
		return first.Clear()
	}
	earlier := first.KeyLocation()
	first.Clear().SetKeySpan(r.token)
	r.found.Add(first.KeyErrorf(diag.DuplicateID, "%s is defined twice", value.Quote(key)).
		WithHint("only this one counts; remove one of them, or rename it").WithRelated(earlier, "first defined here"))
	return first
}

func (r *reader) explain(err error) {
	failure, located := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, errTooDeep):
		r.found.Add(complaint.TooDeep(r.source.Locate(r.token)))
	case errors.Is(err, errTooMany):
		r.found.Add(complaint.TooMany(r.source))
	case errors.Is(err, io.EOF):
		r.found.Add(diag.Errorf(diag.EmptyFile, diag.InFile(r.source.Name), "this file is empty"))
	case !located || errors.Is(err, io.ErrUnexpectedEOF):
		r.complain(len(bytes.TrimRight(r.input, " \t\r\n")), "the file ends before its brackets and quotes are closed")
	default:
		r.complain(int(failure.ByteOffset), failure.Err.Error())
	}
}

func (r *reader) complain(at int, message string) {
	hint := ""
	switch rest := r.input[min(at, len(r.input)):]; {
	case bytes.HasPrefix(rest, []byte("/")):
		hint = "this kind of JSON file cannot have comments"
	case bytes.HasPrefix(rest, []byte("'")):
		hint = "JSON strings take double quotes"
	case bytes.HasPrefix(rest, []byte(`\`)):
		hint = complaint.Backslash
	case bytes.IndexAny(rest, "\r\n") == 0 && strings.Contains(message, "in string"):
		message, hint = "this string is not closed", `add the closing ", or write \n for a line break`
	case bytes.HasPrefix(rest, []byte(",")) && bytes.IndexAny(bytes.TrimSpace(rest[1:]), "]}") == 0:
		message, hint = "a comma cannot come last", "remove it"
	case bytes.HasPrefix(rest, []byte("NaN")), bytes.HasPrefix(rest, []byte("Infinity")):
		message, hint = "JSON has only finite numbers", "write a number, or null"
	case strings.Contains(message, "expecting ','"):
		hint = "a comma or a closing bracket is missing before this"
	}
	d, _ := complaint.At(r.source, at, message, hint)
	r.found.Add(d)
}
