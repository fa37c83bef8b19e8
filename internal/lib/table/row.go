package table

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"
)

// A row is one row of delimited text, cut into cells that are still in place.
// A quote that does not start a cell is part of it, as in 5'10".
type row struct {
	separator byte
	// kept, unless it is nil, lists the only cells that count.
	kept []int

	text   []byte
	bounds []int32 // the ith cell lies between bounds[i] and bounds[i+1]
	quoted []int   // the cells that are in quotes
	lines  int     // how many it takes
}

var (
	errOpenQuote = errors.New(`a quoted cell does not end at its closing quote; close it, and write a quote inside it as ""`)
	// errUnfinished is errOpenQuote where more text may yet close the cell.
	errUnfinished = errors.New(errOpenQuote.Error())
)

// cut reads the row that starts a text, and returns the rest. It gives up on a row of over maxColumns cells.
func (r *row) cut(text []byte) (rest []byte, _ error) {
	r.bounds, r.quoted, r.lines = append(r.bounds[:0], -1), r.quoted[:0], 1
	at, end := 0, indexFrom(text, 0, '\n')
	for {
		quote := indexFrom(text[:end], at, '"')
		if r.separate(text[:quote], at); quote == end || len(r.bounds) > maxColumns {
			break
		}
		before := text[r.bounds[len(r.bounds)-1]+1 : quote]
		if len(before) > 0 && (r.separator == '\t' || len(bytes.TrimRightFunc(before, unicode.IsSpace)) > 0) {
			at = quote + 1
			continue
		}
		for at = quote; at < len(text) && text[at] == '"'; at++ {
			if at = indexFrom(text, at+1, '"'); at == len(text) {
				r.text = text[quote:]
				return nil, errUnfinished
			}
		}
		if at < len(text) && text[at] != r.separator && text[at] != '\n' && text[at] != '\r' {
			return nil, errOpenQuote
		}
		if r.quoted = append(r.quoted, len(r.bounds)-1); at > end {
			r.lines, end = r.lines+bytes.Count(text[end:at], []byte("\n")), indexFrom(text, at, '\n')
		}
	}
	r.text, r.bounds = text[:end], append(r.bounds, int32(end))
	return text[min(end+1, len(text)):], nil
}

// indexFrom finds a byte from an offset on, or else the end.
func indexFrom(text []byte, from int, b byte) int {
	if i := bytes.IndexByte(text[from:], b); i >= 0 {
		return from + i
	}
	return len(text)
}

// separate adds the separators from an offset on to the bounds.
func (r *row) separate(text []byte, from int) {
	const stretch = 4096
	for ; from < len(text) && len(r.bounds) <= maxColumns; from += stretch {
		known, part := len(r.bounds), text[from:min(from+stretch, len(text))]
		r.bounds = slices.Grow(r.bounds, len(part)+1)
		r.bounds = r.bounds[:known+positions(r.bounds[known:cap(r.bounds)], part, r.separator, int32(from))]
		if r.separator == ' ' { // of which a run is one separator
			found := r.bounds[known:]
			r.bounds = r.bounds[:known]
			for _, bound := range found {
				if len(bytes.TrimRightFunc(text[r.bounds[len(r.bounds)-1]+1:bound], unicode.IsSpace)) > 0 {
					r.bounds = append(r.bounds, bound)
				}
			}
		}
	}
}

// positions writes where a byte is in a text that starts at an offset, and returns how often.
// Most of the time that a large file takes is spent here, so it has no branch to mispredict.
func positions(into []int32, text []byte, b byte, offset int32) (n int) {
	for i, c := range text {
		into[n] = offset + int32(i)
		found := 0
		if c == b {
			found = 1
		}
		n += found
	}
	return n
}

// width is the number of cells.
func (r *row) width() int {
	if r.kept != nil {
		return len(r.kept)
	}
	return len(r.bounds) - 1
}

// raw returns a cell as it is written, or nothing if the row ends before it.
func (r *row) raw(i int) []byte {
	if i < len(r.kept) {
		i = r.kept[i]
	}
	if i+1 >= len(r.bounds) {
		return nil
	}
	return r.text[r.bounds[i]+1 : r.bounds[i+1]]
}

// bare returns a cell without the quotes and space around it.
func (r *row) bare(i int) []byte {
	cell, _ := r.unquote(r.raw(i))
	return cell
}

func (r *row) unquote(raw []byte) (cell []byte, quoted bool) {
	cell = bytes.TrimSpace(raw)
	if len(cell) < len(`""`) || cell[0] != '"' || r.separator == '\t' && raw[0] != '"' {
		return cell, false
	}
	return bytes.TrimSpace(cell[1 : len(cell)-1]), true
}

var unescaper = strings.NewReplacer(`""`, `"`, "\r\n", "\n")

// spell turns a cell as it is written into its text.
func (r *row) spell(raw []byte) string {
	cell, quoted := r.unquote(raw)
	if quoted && bytes.ContainsAny(cell, "\"\r") {
		return Plain(unescaper.Replace(string(cell)))
	}
	return Plain(string(cell))
}

// respell is spell for a cell that is already a string, and shares it if it can.
func (r *row) respell(raw string) string {
	if strings.Contains(raw, `"`) {
		return r.spell([]byte(raw))
	}
	return Plain(strings.TrimSpace(raw))
}

// cells returns the text of every cell.
func (r *row) cells() []string {
	cells := make([]string, r.width())
	for i := range cells {
		cells[i] = r.spell(r.raw(i))
	}
	return cells
}

// extent is the number of cells up to the last that is not blank.
func (r *row) extent() int {
	n := r.width()
	for n > 0 && len(r.bare(n-1)) == 0 {
		n--
	}
	return n
}

// longest is the length of the longest cell, or 0 if the whole row is within maxCellBytes.
func (r *row) longest() (length int) {
	for i := 1; len(r.text) > maxCellBytes && i < len(r.bounds); i++ {
		length = max(length, int(r.bounds[i]-r.bounds[i-1])-1)
	}
	return length
}
