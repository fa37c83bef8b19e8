package table

import (
	"bytes"
	"unicode/utf8"
)

// headRows is how many rows a sample starts with: more than any rule reads of a table's top. Tests lower it.
var headRows = 12 * sampled

// A sample is the rows of delimited text that decide how it is read: the first, the last two, and each
// that shows something new. The rules of [Table.fill] therefore find in it what they would in the whole.
type sample struct {
	records []record
	// ends holds the first and last cell of each row that may be the header, until another row has them.
	ends map[string]bool

	// The rest is about the rows below the head.
	width, extent int   // the least
	unfilled      []int // the columns that have held nothing
	columns       []sampledColumn
	key           []byte
}

type sampledColumn struct {
	seen    map[string]bool // shapes of numbers, and words for totals
	settled bool            // a cell has shown that the decimal mark is a point
}

// offer keeps a row if it belongs in the sample, and returns the bytes that this takes.
func (s *sample) offer(r *row, line, extent int) int {
	first := 0
	for len(r.bare(first)) == 0 {
		first++
	}
	opening := r.bare(first)
	s.key = append(append(append(s.key[:0], opening...), 0), r.bare(extent-1)...)
	switch taken := len(s.records); {
	case taken == 0:
		s.ends, s.width, s.extent = map[string]bool{}, maxColumns+1, maxColumns+1
		fallthrough
	case taken < min(sampled, headRows):
		s.ends[string(s.key)] = true
	case taken >= headRows:
		repeats := s.ends[string(s.key)]
		if repeats {
			delete(s.ends, string(s.key))
		}
		outline, number := s.newOutline(r, extent), s.newNumber(r)
		if total := opening[0] > '9' && summary.Match(opening) && s.columns[first].add(opening); !repeats && !outline && !total && !number {
			return 0
		}
	}
	s.records = append(s.records, record{line, r.cells()})
	return len(r.text) + r.width()*textBytes
}

// newOutline reports whether a row is the shortest yet, or the first to fill some column.
func (s *sample) newOutline(r *row, extent int) bool {
	for len(s.columns) < r.width() {
		s.unfilled, s.columns = append(s.unfilled, len(s.columns)), append(s.columns, sampledColumn{})
	}
	found, unfilled := r.width() < s.width || extent < s.extent, s.unfilled[:0]
	s.width, s.extent = min(s.width, r.width()), min(s.extent, extent)
	for i, column := range s.unfilled {
		if column >= extent { // and so are the rest
			if len(unfilled) == i {
				return found
			}
			unfilled = append(unfilled, s.unfilled[i:]...)
			break
		} else if len(r.bare(column)) == 0 {
			unfilled = append(unfilled, column)
		}
	}
	found, s.unfilled = found || len(unfilled) < len(s.unfilled), unfilled
	return found
}

// newNumber reports whether a row writes a number with a point or a comma as none before it did in that column.
func (s *sample) newNumber(r *row) (found bool) {
	see := func(column int) {
		c := &s.columns[column]
		if c.settled {
			return
		}
		cell := r.bare(column)
		if s.key = shapeOf(s.key[:0], cell); len(s.key) > 0 && c.add(s.key) {
			text := r.spell(r.raw(column))
			_, asPoint := parse(text, point)
			_, asComma := parse(text, comma)
			found, c.settled = true, asPoint && !asComma && text[0] != '-' // which may be a code for no answer
		}
	}
	if r.kept != nil {
		for column := range r.kept {
			see(column)
		}
		return found
	}
	for _, quote := range r.quoted {
		see(r.ends.rank(quote))
	}
	for _, mark := range []byte(".,") {
		for at := 0; mark != r.separator && at < len(r.text); at = r.ends.next(at) {
			if at = indexFrom(r.text, at, mark); at == len(r.text) {
				break
			}
			see(r.ends.rank(at))
		}
	}
	return found
}

// shapeOf appends a cell with its digits made alike, apart from leading zeros.
// It appends nothing unless the cell has a point or a comma, and may be a number or a range.
func shapeOf(shape, cell []byte) []byte {
	const longest = 256
	marked, digits := false, false
	if len(cell) > longest {
		return shape
	}
	for _, b := range cell {
		digit := b-'0' <= 9
		switch {
		case digit && (digits || b != '0'):
			b = '1'
		case b == '.' || b == ',':
			marked = true
		case b > '9' && b < utf8.RuneSelf && bytes.IndexByte([]byte("eEto"), b) < 0:
			return shape[:0]
		}
		shape, digits = append(shape, b), digit
	}
	if !marked || !bytes.ContainsAny(shape, "01\xef") { // which starts a full-width digit
		return shape[:0]
	}
	return shape
}

// add reports whether a key is new to the column.
func (c *sampledColumn) add(key []byte) bool {
	if c.seen[string(key)] {
		return false
	} else if c.seen == nil {
		c.seen = map[string]bool{}
	}
	c.seen[string(key)] = true
	return true
}

// complete returns the sample with the last two rows of the text.
func (s *sample) complete(d *delimited) ([]record, error) {
	last := d.lines[min(max(len(d.lines)-2, headRows), len(d.lines)):]
	for len(last) > 0 && s.records[len(s.records)-1].line >= last[0] {
		s.records = s.records[:len(s.records)-1]
	}
	err := d.visit(last, func(i int, r *row) error {
		s.records = append(s.records, record{last[i], r.cells()})
		return nil
	})
	return s.records, err
}
