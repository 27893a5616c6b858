package value

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// NewTable returns an empty Table in a Doc of its own.
func NewTable() Value { return new(Doc).New().SetKind(Table) }

// Of returns Go data as a Value in a Doc of its own. It takes booleans, numbers,
// strings, Values, and slices of and maps from strings to those. A map's keys
// are sorted. Anything else becomes a Host, as does data nested past MaxDepth.
func Of(data any) Value { return new(Doc).New().setGo(reflect.ValueOf(data), 0) }

func (v Value) setGo(data reflect.Value, depth int) Value {
	switch kind := data.Kind(); {
	case kind == reflect.Invalid:
		return v
	case depth > MaxDepth:
		return v.SetText(Host, "value nested too deeply")
	case data.Type() == reflect.TypeFor[Value]():
		from, _ := reflect.TypeAssert[Value](data)
		return v.Set(from)
	case kind == reflect.Interface:
		return v.setGo(data.Elem(), depth)
	case kind == reflect.Pointer:
		return v.setGo(data.Elem(), depth+1)
	case kind == reflect.Slice || kind == reflect.Array:
		v.SetKind(List)
		for i := range data.Len() {
			v.Append().setGo(data.Index(i), depth+1)
		}
		return v
	case kind == reflect.Map && data.Type().Key().Kind() == reflect.String:
		v.SetKind(Table)
		keys := data.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		for _, key := range keys {
			v.Add(key.String()).setGo(data.MapIndex(key), depth+1)
		}
		return v
	default:
		return v.setGoScalar(data)
	}
}

func (v Value) setGoScalar(data reflect.Value) Value {
	switch kind := data.Kind(); {
	case kind == reflect.Bool:
		return v.SetBool(data.Bool())
	case kind == reflect.String:
		return v.SetString(data.String())
	case kind == reflect.Func:
		return v.SetText(Host, "function")
	case data.CanInt():
		return v.SetInt(data.Int())
	case data.CanUint() && data.Uint() <= math.MaxInt64:
		return v.SetInt(int64(data.Uint()))
	case data.CanFloat():
		return v.SetFloat(data.Float())
	default:
		return v.SetText(Host, "Go "+data.Type().String())
	}
}

// Decode stores v in the value that into points to, as decoding JSON would.
// A struct field takes the key named by its json tag or else by its own name,
// ignoring case, underscores and dashes: max_hp fills MaxHP. A list, such as a
// vector, fills a struct's fields in order.
func (v Value) Decode(into any) error {
	text, err := v.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(text, into, json.MatchCaseInsensitiveNames(true), json.WithUnmarshalers(json.UnmarshalFromFunc(listAsStruct)))
	}
	if err != nil {
		return fmt.Errorf("decode into %T: %w", into, err)
	}
	return nil
}

func listAsStruct(decoder *jsontext.Decoder, into any) error {
	target := reflect.ValueOf(into).Elem()
	if _, own := into.(json.Unmarshaler); own || target.Kind() != reflect.Struct || decoder.PeekKind() != '[' {
		return errors.ErrUnsupported
	}
	var members []jsontext.Value
	if err := json.UnmarshalDecode(decoder, &members); err != nil {
		return err
	}
	if len(members) != target.NumField() {
		return fmt.Errorf("the list has %d members, and the struct %d fields", len(members), target.NumField())
	}
	for i, member := range members {
		if !target.Field(i).CanSet() {
			return fmt.Errorf("the field %s is not exported", target.Type().Field(i).Name)
		}
		if err := json.Unmarshal(member, target.Field(i).Addr().Interface()); err != nil {
			return err
		}
	}
	return nil
}
