package people

import (
	"encoding/json"
	"errors"
	"iter"
	"slices"

	"github.com/tidwall/gjson"
)

// cells hold a value for each profile, as [formula.Variable.Get] returns it. A survey repeats
// a few answers many times, so a profile has only a code. Those past the last code have no value.
type cells struct {
	values []any // by code; two may be equal
	codes  []uint32
}

func (c *cells) at(profile int) any {
	if profile >= len(c.codes) {
		return nil
	}
	return c.values[c.codes[profile]]
}

// first yields the cells of so many profiles.
func (c *cells) first(profiles int) iter.Seq2[int, any] {
	return func(yield func(int, any) bool) {
		for profile := range profiles {
			if !yield(profile, c.at(profile)) {
				return
			}
		}
	}
}

// tally yields each value that any of so many profiles has, with how many have it. Equal values may come apart.
func (c *cells) tally(profiles int) iter.Seq2[any, int] {
	return func(yield func(any, int) bool) {
		coded, counts := c.codes[:min(profiles, len(c.codes))], make([]int, len(c.values))
		for _, code := range coded {
			counts[code]++
		}
		for code, count := range counts {
			if count > 0 && !yield(c.values[code], count) {
				return
			}
		}
		if profiles > len(coded) {
			yield(nil, profiles-len(coded))
		}
	}
}

// all yields the cells up to the last that has a code. While a file is being read, each row has.
func (c *cells) all() iter.Seq2[int, any] { return c.first(len(c.codes)) }

// some reports whether a condition holds for the cell of any profile from one up to another.
func (c *cells) some(from, to int, holds func(cell any) bool) bool {
	for profile := from; profile < to; profile++ {
		if holds(c.at(profile)) {
			return true
		}
	}
	return false
}

func absent(cell any) bool { return cell == nil }

// set gives a profile a value of its own.
func (c *cells) set(profile int, value any) {
	if gap := profile + 1 - len(c.codes); gap > 0 {
		c.codes, c.values = append(c.codes, slices.Repeat([]uint32{uint32(len(c.values))}, gap)...), append(c.values, nil)
	}
	c.codes[profile], c.values = uint32(len(c.values)), append(c.values, value)
}

// only returns the cells of some profiles, without any value that none of those has.
func (c *cells) only(profiles []int) (kept cells) {
	kept.codes = make([]uint32, 0, len(profiles))
	now := make([]uint32, len(c.values)) // each code's new one, plus 1
	for _, profile := range profiles {
		if profile >= len(c.codes) {
			break
		}
		code := c.codes[profile]
		if now[code] == 0 {
			kept.values = append(kept.values, c.values[code])
			now[code] = uint32(len(kept.values))
		}
		kept.codes = append(kept.codes, now[code]-1)
	}
	return kept
}

// jsonOf returns what appends the first rows as a JSON array, and the length of that. Each value is encoded once.
func (c *cells) jsonOf(rows int) (write func([]byte) []byte, length int) {
	var texts []byte
	starts := make([]uint32, len(c.values)+1)
	for code, value := range c.values {
		text, _ := json.Marshal(value) // cells hold only texts and finite numbers
		texts = append(texts, text...)
		starts[code+1] = uint32(len(texts))
	}
	null := []byte("null")
	text := func(row int) []byte {
		if row >= len(c.codes) {
			return null
		}
		return texts[starts[c.codes[row]]:starts[c.codes[row]+1]]
	}
	for row := range rows {
		length += len(text(row)) + len(",")
	}
	return func(out []byte) []byte {
		before := byte('[')
		for row := range rows {
			out, before = append(append(out, before), text(row)...), ','
		}
		return append(out, ']')
	}, length + len("]")
}

// UnmarshalJSON reads an array, and each different item of it once.
func (c *cells) UnmarshalJSON(data []byte) (err error) {
	array, codes := gjson.ParseBytes(data), map[string]uint32{}
	if !array.IsArray() {
		return errors.New("cells are not an array")
	}
	array.ForEach(func(_, item gjson.Result) bool {
		code, known := codes[item.Raw]
		if !known {
			code, c.values = uint32(len(c.values)), append(c.values, nil)
			codes[item.Raw], err = code, json.Unmarshal([]byte(item.Raw), &c.values[code])
		}
		c.codes = append(c.codes, code)
		return err == nil
	})
	return err
}
