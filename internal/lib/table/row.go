package table

import (
	"bytes"
	"errors"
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
	ends   bitset // of the cells
	quoted []int  // where the cells that are in quotes have their first
	lines  int    // how many it takes
}

var (
	errOpenQuote = errors.New(`a quoted cell does not end at its closing quote; close it, and write a quote inside it as ""`)
	// errUnfinished is errOpenQuote where more text may yet close the cell.
	errUnfinished = errors.New(errOpenQuote.Error())
)

// cut reads the row that starts a text, and returns the rest.
func (r *row) cut(text []byte) (rest []byte, _ error) {
	r.ends.words, r.quoted, r.lines = r.ends.words[:0], r.quoted[:0], 1
	end := indexFrom(text, 0, '\n')
	r.ends.mark(text[:end], 0, r.separator)
	for at := indexFrom(text[:end], 0, '"'); at < end; at = indexFrom(text[:end], at, '"') {
		quote := at
		if !r.startsCell(text[:quote]) {
			at++
			continue
		}
		for ; at < len(text) && text[at] == '"'; at++ {
			if at = indexFrom(text, at+1, '"'); at == len(text) {
				r.text = text[quote:]
				return nil, errUnfinished
			}
		}
		if at < len(text) && text[at] != r.separator && text[at] != '\n' && text[at] != '\r' {
			return nil, errOpenQuote
		}
		if seen := end; at > end {
			r.lines, end = r.lines+bytes.Count(text[end:at], []byte("\n")), indexFrom(text, at, '\n')
			r.ends.mark(text[:end], seen, r.separator)
		}
		r.ends.unmark(quote, at)
		if len(r.quoted) <= maxColumns { // past which the row is refused
			r.quoted = append(r.quoted, quote)
		}
	}
	r.text = text[:end]
	r.ends.words[end/64] |= 1 << (end % 64)
	if r.separator == ' ' {
		r.joinSpaces()
	}
	r.ends.count()
	return text[min(end+1, len(text)):], nil
}

// startsCell reports whether what follows the start of a row is the start of a cell, apart from any space.
func (r *row) startsCell(before []byte) bool {
	if len(before) > 0 && before[len(before)-1] != r.separator && r.separator != '\t' {
		before = bytes.TrimRightFunc(before, func(c rune) bool { return c != rune(r.separator) && unicode.IsSpace(c) })
	}
	return len(before) == 0 || before[len(before)-1] == r.separator
}

// joinSpaces makes one separator of each run of spaces.
func (r *row) joinSpaces() {
	for start, end := 0, r.ends.next(0); end < len(r.text); start, end = end+1, r.ends.next(end+1) {
		if len(bytes.TrimSpace(r.text[start:end])) == 0 {
			r.ends.unmark(end, end+1)
		}
	}
}

// indexFrom finds a byte from an offset on, or else the end.
func indexFrom(text []byte, from int, b byte) int {
	if i := bytes.IndexByte(text[from:], b); i >= 0 {
		return from + i
	}
	return len(text)
}

// width is the number of cells.
func (r *row) width() int {
	if r.kept != nil {
		return len(r.kept)
	}
	return r.ends.len()
}

// raw returns a cell as it is written, or nothing if the row ends before it.
func (r *row) raw(i int) []byte {
	if i < len(r.kept) {
		i = r.kept[i]
	}
	if i >= r.ends.len() {
		return nil
	}
	start := 0
	if i > 0 {
		start = r.ends.nth(i-1) + 1
	}
	return r.text[start:r.ends.next(start)]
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
	for start := 0; len(r.text) > maxCellBytes && start < len(r.text); start++ {
		end := r.ends.next(start)
		start, length = end, max(length, end-start)
	}
	return length
}
