package study

import (
	"encoding"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/iancoleman/strcase"

	"github.com/throng/throng/internal/lib/suggest"
)

// An Error is a fault in a study, with where it was written and what to do.
type Error struct {
	At      string // "FILE:LINE", or a flag
	Key     string
	Message string

	cause error // of a value that could not be read
}

func (e *Error) Unwrap() error { return e.cause }

func (e *Error) Error() string {
	if e.Key == "" {
		return e.At + ": " + e.Message
	}
	return e.At + ": " + e.Key + ": " + e.Message
}

func fault(n *node, path, format string, args ...any) error {
	return &Error{At: n.at, Key: path, Message: fmt.Sprintf(format, args...)}
}

func join(path, key string) string { return strings.Trim(path+"."+key, ".") }

// Settings is a part of a study whose type is known only later: calling it
// decodes that part into a pointer to a struct.
type Settings = func(into any) error

// keysOf maps a struct's study keys to its fields. Besides the tags that
// sim.World lists, a field can be marked study:"name" (it takes the key under
// which its struct is listed), study:"shorthand" (a bare value fills it) or
// study:"-".
func keysOf(t reflect.Type) map[string]reflect.StructField {
	if keys, known := keysByType.Load(t); known {
		return keys.(map[string]reflect.StructField)
	}
	keys := map[string]reflect.StructField{}
	for _, f := range reflect.VisibleFields(t) {
		state := t.Field(f.Index[0]).Anonymous && t.Field(f.Index[0]).Type.Kind() == reflect.Pointer // which a world embeds
		if f.IsExported() && !f.Anonymous && !state && !marked(f, "-") && !marked(f, "name") {
			keys[strings.ReplaceAll(strcase.ToSnake(f.Name), "_0", "0")] = f // as in r0
		}
	}
	keysByType.Store(t, keys)
	return keys
}

var keysByType sync.Map

func marked(f reflect.StructField, mark string) bool {
	return slices.Contains(strings.Split(f.Tag.Get("study"), ","), mark)
}

func fieldMarked(t reflect.Type, mark string) (reflect.StructField, bool) {
	if t.Kind() == reflect.Struct {
		for _, f := range reflect.VisibleFields(t) {
			if marked(f, mark) {
				return f, true
			}
		}
	}
	return reflect.StructField{}, false
}

// hasKeys reports whether a type is written as keys and values. A time or a sample is a struct that is one value.
func hasKeys(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// decode fills v from n, keeping what v holds for keys that n lacks.
func decode(n *node, path string, v reflect.Value, tag reflect.StructTag) error {
	switch t := v.Type(); {
	case t == reflect.TypeFor[Settings]():
		v.Set(reflect.ValueOf(n.settings(path)))
	case n.bare != nil && t.Kind() != reflect.Pointer && !hasKeys(t):
		return notShorthand(n, path)
	case t.Kind() == reflect.Interface:
		if value := n.value(); value != nil {
			v.Set(reflect.ValueOf(value))
		}
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		return decode(n, path, v.Elem(), tag)
	case hasKeys(t):
		return decodeStruct(n, path, v)
	case t.Kind() == reflect.Map:
		return decodeMap(n, path, v, tag)
	case t.Kind() == reflect.Slice:
		return decodeSlice(n, path, v, tag)
	case n.shape == null:
		return fault(n, path, "has no value; give one, or remove the key")
	case n.shape != scalar:
		return fault(n, path, `expected one value, not a list or keys; put text that holds : [ or { in "quotes"`)
	default:
		if err := decodeScalar(n.text, v, tag); err != nil {
			return &Error{At: n.at, Key: path, Message: err.Error(), cause: err}
		}
	}
	return nil
}

func (n *node) settings(path string) Settings {
	return func(into any) error { return decode(n, path, reflect.ValueOf(into).Elem(), "") }
}

func decodeStruct(n *node, path string, v reflect.Value) error {
	if f, ok := fieldMarked(v.Type(), "shorthand"); ok && (n.shape == scalar || f.Type == reflect.TypeFor[Settings]()) {
		return decode(n, path, v.FieldByIndex(f.Index), f.Tag)
	}
	if n = spellOut(n, v.Type()); n.bare != nil {
		return notShorthand(n, path)
	}
	keys := keysOf(v.Type())
	known := slices.Sorted(maps.Keys(keys))
	if n.shape != mapping && n.shape != null {
		return fault(n, path, "expected keys and values, as in `key: value`; the keys here are %s", strings.Join(known, ", "))
	}
	for i, key := range n.keys {
		f, ok := keys[key]
		if !ok && n.items[i].shape == null && i > 0 && strings.Contains(key, " ") {
			return fault(n.items[i], path, `%q follows a comma, so it was read as a key; put the whole text in "quotes"`, key)
		}
		if !ok {
			return fault(n.items[i], path, "unknown key %q; %s", key, suggest.Hint(key, known))
		}
		if err := decode(n.items[i], join(path, key), v.FieldByIndex(f.Index), f.Tag); err != nil {
			return err
		}
	}
	for _, key := range known {
		if marked(keys[key], "required") && n.child(key) == nil {
			return fault(n, path, "%s is missing; add it", key)
		}
	}
	return nil
}

func decodeMap(n *node, path string, v reflect.Value, tag reflect.StructTag) error {
	if n.shape != mapping && n.shape != null {
		return fault(n, path, "expected keys and values, as in `key: value`")
	}
	v.Set(reflect.MakeMap(v.Type()))
	for i, key := range n.keys {
		item := reflect.New(v.Type().Elem()).Elem()
		if err := decode(n.items[i], join(path, key), item, tag); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(key), item)
	}
	return nil
}

// Names go into metric names, key paths and formulas.
var identifier = regexp.MustCompile(`^[\pL_][\pL\pM\pN_-]*$`)

func decodeSlice(n *node, path string, v reflect.Value, tag reflect.StructTag) error {
	name, named := fieldMarked(v.Type().Elem(), "name")
	items := n.items
	switch {
	case n.shape == null:
	case named && n.shape != mapping:
		return fault(n, path, "expected named entries, as in `name: {...}`")
	case !named && n.shape == mapping:
		return fault(n, path, "expected a list; start each entry with a dash")
	case n.shape == scalar:
		items = []*node{n}
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		key := strconv.Itoa(i)
		if named {
			if key = n.keys[i]; !identifier.MatchString(key) {
				return fault(item, path, "%q cannot be a name; use letters, digits and _, starting with a letter", key)
			}
			v.Index(i).FieldByIndex(name.Index).SetString(key)
		}
		if err := decode(item, join(path, key), v.Index(i), tag); err != nil {
			return err
		}
	}
	return nil
}

func decodeScalar(text string, v reflect.Value, tag reflect.StructTag) (err error) {
	switch into := v.Addr().Interface().(type) {
	case *time.Duration:
		*into, err = parseDuration(text)
		return err
	case *time.Time:
		*into, err = parseTime(text)
		return err
	case *bool:
		*into, err = parseBool(text)
		return err
	}
	if into, ok := v.Addr().Interface().(encoding.TextUnmarshaler); ok && v.Kind() == reflect.Struct {
		return into.UnmarshalText([]byte(text))
	}
	if v.Kind() == reflect.String {
		if words := strings.Fields(tag.Get("oneof")); len(words) > 0 && !slices.Contains(words, text) {
			return fmt.Errorf("%q is not known; %s", text, suggest.Hint(text, words))
		}
		v.SetString(text)
		return nil
	}
	number, ok := parseNumber(text)
	if !ok {
		return fmt.Errorf("%q is not a number; write it with a decimal point and no unit, and shares as fractions", text)
	}
	if least, ok := parseNumber(tag.Get("min")); ok && number < least {
		return fmt.Errorf("%s is too small; the least is %s", text, tag.Get("min"))
	}
	if most, ok := parseNumber(tag.Get("max")); ok && number > most {
		return fmt.Errorf("%s is too large; the most is %s", text, tag.Get("max"))
	}
	switch {
	case v.CanFloat():
		v.SetFloat(number)
	case pointGrouped.MatchString(text):
		return fmt.Errorf("%s can be read in two ways; write a whole number with no point, as in 10000", text)
	case number != math.Trunc(number):
		return fmt.Errorf("%s %w", text, ErrFraction)
	case math.Abs(number) < 1<<53 && v.CanInt() && !v.OverflowInt(int64(number)):
		v.SetInt(int64(number))
	case number < 1<<53 && number >= 0 && v.CanUint() && !v.OverflowUint(uint64(number)):
		v.SetUint(uint64(number))
	default:
		return fmt.Errorf("%s is out of range; use a smaller whole number that is not negative", text)
	}
	return nil
}
