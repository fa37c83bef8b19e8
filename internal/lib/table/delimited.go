package table

import (
	"bytes"
	"cmp"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/throng/throng/internal/lib/input"
)

// How much of a file decides its separator and width.
const (
	sampled      = 100 // rows
	sampledBytes = 256 << 10
)

// blockBytes is how much text is read at a time, unless a row is longer. Tests lower it.
var blockBytes = 256 << 10

// A delimited is text such as CSV that stays in its file. One pass checks it and finds
// its rows; later ones fetch the cells that are asked for.
type delimited struct {
	file   *input.File
	format row // with only its separator and kept cells
	blocks []block
	lines  []int // where the rows that hold something start
}

// A block is some whole rows of a file.
type block struct {
	offset int64
	length int
	line   int
	sum    uint32 // shows if the file has changed
}

// separatorOf returns the separator that cuts the most rows into the same number
// of cells. Commas come last, because they also occur inside numbers.
func separatorOf(start []byte, orSpace bool) byte {
	best, most := byte(','), 0
	if orSpace {
		best = ' '
	}
	for _, separator := range []byte("\t;,|") {
		r, rowsOfWidth, text := row{separator: separator}, map[int]int{}, start
		for range sampled {
			var err error
			if text = bytes.TrimLeft(text, "\r\n"); len(text) == 0 {
				break
			} else if text, err = r.cut(text); err != nil {
				break
			}
			rowsOfWidth[r.width()]++
		}
		for width, rows := range rowsOfWidth {
			if width > 1 && rows > most && 4*rows >= rowsOfWidth[1] {
				best, most = separator, rows
			}
		}
	}
	return best
}

// endLines turns each \r that ends a line alone into \n.
func endLines(text []byte) []byte {
	for at := indexFrom(text, 0, '\r'); at < len(text); at = indexFrom(text, at+1, '\r') {
		if at+1 == len(text) || text[at+1] != '\n' {
			text[at] = '\n'
		}
	}
	return text
}

// read fills a buffer with so many bytes from an offset.
func (d *delimited) read(buffer []byte, offset int64, length int) ([]byte, error) {
	buffer = slices.Grow(buffer[:0], length)[:length]
	if n, err := d.file.ReadAt(buffer, offset); n < length && errors.Is(err, io.EOF) {
		return nil, errChanged
	} else if n < length {
		return nil, err
	}
	return endLines(buffer), nil
}

var errChanged = errors.New("the file changed while it was being read; try again once it has been saved")

// A scan is the first pass over delimited text.
type scan struct {
	*Table
	sample sample
	row    row
	line   int
	seen   size
	// wanted names the only columns to keep, from the first row that names any, which is the header.
	wanted []string
	header struct{ line, width int }
}

// readDelimited checks text from an offset on, and finds its header and rows.
func (t *Table) readDelimited(file *input.File, offset int64, separator byte, isHeader func(first, last []string) bool, columns []string) (*Table, error) {
	d, s := &delimited{file: file}, &scan{Table: t, row: row{separator: separator}, line: 1, wanted: columns}
	t.text = d
	var buffer []byte
	for length := blockBytes; offset < file.Size(); {
		var err error
		if buffer, err = d.read(buffer, offset, int(min(int64(length), file.Size()-offset))); err != nil {
			return nil, t.blame(err)
		}
		b, text, last := block{offset: offset, line: s.line}, buffer, offset+int64(len(buffer)) == file.Size()
		if !last { // the final byte may be half of \r\n
			text = text[:bytes.LastIndexByte(text[:len(text)-1], '\n')+1]
		}
		if b.length, err = s.rows(text, last); err != nil {
			return nil, err
		}
		if b.length == 0 {
			length *= 2
			if err := t.need(length); err != nil {
				return nil, err
			}
			continue
		}
		b.sum = crc32.ChecksumIEEE(text[:b.length])
		d.blocks, offset, length = append(d.blocks, b), offset+int64(b.length), blockBytes
	}
	d.format = row{separator: separator, kept: s.row.kept}
	records, err := s.sample.complete(d)
	if err != nil {
		return nil, t.blame(err)
	}
	return t.fill(records, rune(separator), isHeader)
}

// rows takes in the whole rows that start a text, and returns their length.
func (s *scan) rows(text []byte, last bool) (length int, _ error) {
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return 0, s.blameEncoding(string(text), s.line)
	}
	for length < len(text) {
		rest, err := s.row.cut(text[length:])
		if errors.Is(err, errUnfinished) && !last && len(s.row.text) <= 2*maxCellBytes {
			break
		} else if err != nil {
			return 0, s.errorAt(s.line+s.row.lines-1, "%w", err)
		}
		if err := s.take(&s.row); err != nil {
			return 0, err
		}
		length, s.line = len(text)-len(rest), s.line+s.row.lines
	}
	return length, nil
}

func (s *scan) take(r *row) error {
	width := r.ends.len()
	s.seen = size{rows: s.seen.rows + 1, columns: width, cells: s.seen.cells + width, cell: r.longest()}
	if err := s.check(s.line, s.seen, maxCells); err != nil {
		return err
	}
	if err := s.narrow(r); err != nil {
		return err
	}
	extent := r.extent()
	if extent == 0 {
		return nil
	}
	if lines := s.text.lines; len(lines) == cap(lines) { // append would copy them five times over
		s.text.lines = slices.Grow(lines, len(lines))
	}
	s.text.lines = append(s.text.lines, s.line)
	return s.grow(3*wordBytes + s.sample.offer(r, s.line, extent))
}

// narrow finds the wanted columns in the first row that names any, and holds those below it to its width.
func (s *scan) narrow(r *row) error {
	if len(s.wanted) == 0 {
		return nil
	}
	whole := *r
	whole.kept = nil
	extent := whole.extent()
	if r.kept == nil {
		for i, cell := range whole.cells() {
			if Find(s.wanted, cell) >= 0 {
				r.kept = append(r.kept, i)
			}
		}
		s.header.line, s.header.width = s.line, extent
	} else if extent > 0 && whole.width() < s.header.width || extent > s.header.width {
		return s.errorAt(s.line, "this row has %d cells but line %d has %d; "+
			"complete it or delete it, and put quotes around a cell that holds the separator", whole.width(), s.header.line, s.header.width)
	}
	return nil
}

// visit cuts the rows that start on some rising lines, and counts them from 0. Many goroutines may call it at once.
func (d *delimited) visit(lines []int, each func(i int, r *row) error) (err error) {
	r := d.format
	var buffer []byte
	for i := 0; i < len(lines); {
		after, _ := slices.BinarySearchFunc(d.blocks, lines[i]+1, func(b block, line int) int { return cmp.Compare(b.line, line) })
		b := d.blocks[after-1]
		if buffer, err = d.read(buffer, b.offset, b.length); err != nil {
			return err
		} else if crc32.ChecksumIEEE(buffer) != b.sum {
			return errChanged
		}
		for text, line := buffer, b.line; len(text) > 0 && i < len(lines); line += r.lines {
			if text, err = r.cut(text); err == nil && line == lines[i] {
				err = each(i, &r)
				i++
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
