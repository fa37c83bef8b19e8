package table

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/throng/throng/internal/lib/memory"
)

// Cells are a column with each different text held once.
type Cells struct {
	// Texts are in the order of the rows that first have them.
	Texts []string
	// Codes give each row's place in Texts.
	Codes []uint32
}

// Row returns the first row that has the text at some place in Texts.
func (c Cells) Row(code int) int { return slices.Index(c.Codes, uint32(code)) }

// inFile reports whether the cells are still in their file, and not in Rows.
func (t *Table) inFile() bool { return t.text != nil || t.binary != nil }

// Count is how many rows have the text at some place in Texts.
func (c Cells) Count(code int) (rows int) {
	for _, own := range c.Codes {
		if int(own) == code {
			rows++
		}
	}
	return rows
}

// Len is the number of rows.
func (t *Table) Len() int {
	if t.text != nil {
		return len(t.text.lines)
	} else if t.binary != nil {
		return t.binary.Rows
	}
	return len(t.Rows)
}

// Head returns a table of only the first thousand rows, which are always at hand.
func (t *Table) Head() *Table {
	head := *t
	if t.inFile() {
		head.Rows = t.head
	}
	head.Rows, head.text, head.binary, head.loaded = head.Rows[:min(len(head.Rows), 10*sampled)], nil, nil, nil
	return &head
}

// Load readies columns for the methods that read their cells, which a table from [Open] needs. Each call
// is a pass over the file, so ask for many at once.
func (t *Table) Load(columns ...int) error {
	columns = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(columns))), func(column int) bool { _, ok := t.loaded[column]; return ok })
	if len(columns) == 0 {
		return nil
	} else if err := t.need(len(columns) * t.Len() * codeBytes); err != nil {
		return err
	} else if t.loaded == nil {
		t.loaded = map[int]Cells{}
	}
	if t.text != nil {
		return t.loadText(columns)
	} else if t.binary != nil {
		return t.loadBinary(columns)
	}
	for _, column := range columns {
		t.loaded[column] = t.Cells(column)
	}
	return nil
}

// Unload frees a column.
func (t *Table) Unload(column int) { delete(t.loaded, column) }

// Cells returns a column. In a table from [Open], it must have been loaded.
func (t *Table) Cells(column int) Cells {
	if cells, ok := t.loaded[column]; ok {
		return cells
	} else if t.inFile() {
		panic("table: column " + t.Header[column] + " has not been loaded")
	}
	return t.cellsOfRows(column)
}

func (t *Table) cellsOfRows(column int) Cells {
	var d dictionary
	codes := make([]uint32, len(t.Rows))
	for row, cells := range t.Rows {
		codes[row] = d.code(cells[column])
	}
	return Cells{d.texts, codes}
}

// Cell returns one cell, as [Table.Cells] would.
func (t *Table) Cell(row, column int) string {
	if !t.inFile() {
		return t.Rows[row][column]
	}
	cells := t.Cells(column)
	return cells.Texts[cells.Codes[row]]
}

// loadText gives each core a stretch of the rows, whose cells it codes as they are written, and then joins their codes.
func (t *Table) loadText(columns []int) error {
	d := t.text
	codes, parts := make([][]uint32, len(columns)), make([][]dictionary, max(1, min(runtime.GOMAXPROCS(0), len(d.blocks)/2)))
	for i := range codes {
		codes[i] = make([]uint32, t.Len())
	}
	start := func(part int) int { return part * t.Len() / len(parts) }
	var group errgroup.Group
	for part := range parts {
		written, first := make([]dictionary, len(columns)), start(part)
		parts[part] = written
		group.Go(func() error {
			var meter memory.Meter
			return d.visit(d.lines[first:start(part+1)], func(n int, r *row) error {
				added := 0
				for i, column := range columns {
					raw, known := r.raw(t.source[column]), len(written[i].texts)
					if codes[i][first+n] = written[i].codeOfBytes(raw); len(written[i].texts) > known {
						added += 2 * (len(raw) + 4*textBytes) // once here, and once when joined
					}
				}
				return tooLarge(meter.Add(added))
			})
		})
	}
	if err := group.Wait(); err != nil {
		return t.blame(err)
	}
	texts := make([][]string, len(columns))
	group.SetLimit(len(parts))
	for i := range columns {
		group.Go(func() error {
			var whole dictionary
			for part, written := range parts {
				joined := make([]uint32, len(written[i].texts))
				for code, raw := range written[i].texts {
					joined[code] = whole.code(d.format.respell(raw))
				}
				for n := start(part); n < start(part+1); n++ {
					codes[i][n] = joined[codes[i][n]]
				}
				written[i] = dictionary{}
			}
			texts[i] = whole.texts
			return nil
		})
	}
	_ = group.Wait() // none fails
	for i, column := range columns {
		t.loaded[column] = Cells{texts[i], codes[i]}
	}
	t.decodeLoaded(columns)
	return nil
}

// LoadRows fills Rows, after which the table has no more need of its file.
func (t *Table) LoadRows() error {
	d, width := t.text, len(t.Header)
	if t.binary != nil {
		return t.binaryRows()
	} else if d == nil {
		return nil
	} else if err := t.need(t.Len() * (3*wordBytes + width*textBytes)); err != nil {
		return err
	}
	all := make([]string, t.Len()*width)
	t.Rows = slices.Grow(t.Rows, t.Len())
	err := d.visit(d.lines, func(n int, r *row) error {
		cells, length := all[n*width:][:width:width], 0
		for i := range cells {
			cells[i] = r.spell(r.raw(t.source[i]))
			length += len(cells[i])
		}
		t.Rows = append(t.Rows, cells)
		return tooLarge(t.meter.Add(length))
	})
	t.text, t.head, t.loaded = nil, nil, nil
	t.decodeRows()
	return t.blame(err)
}
