package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/throng/throng/internal/lib/table/dataset"
	"github.com/throng/throng/internal/lib/table/parquet"
	"github.com/throng/throng/internal/lib/table/spss"
	"github.com/throng/throng/internal/lib/table/stata"
)

// A binaryFormat says what its columns are, so nothing about its layout or its numbers is guessed.
type binaryFormat struct {
	name       string
	extensions []string
	is         func(start []byte) bool
	open       func(data []byte) (*dataset.File, error)
}

var binaryFormats = []binaryFormat{
	{"Stata", []string{".dta"}, stata.Is, stata.Open},
	{"SPSS", []string{".sav", ".zsav"}, spss.Is, spss.Open},
	{"Parquet", []string{".parquet"}, parquet.Is, parquet.Open},
}

// binaryFormatOf goes by how a file starts, and then by its extension. It is nil for any other format.
func binaryFormatOf(extension string, start []byte) *binaryFormat {
	i := slices.IndexFunc(binaryFormats, func(f binaryFormat) bool { return f.is(start) })
	if i < 0 {
		i = slices.IndexFunc(binaryFormats, func(f binaryFormat) bool { return slices.Contains(f.extensions, extension) })
	}
	if i < 0 {
		return nil
	}
	return &binaryFormats[i]
}

// headCells shortens the head of a table that has thousands of columns.
const headCells = 500_000

// readBinary describes the named columns, or all if it has none of them, and leaves their cells in the file.
func (t *Table) readBinary(format *binaryFormat, data []byte, columns []string) (_ *Table, err error) {
	t.format, t.headerLine, t.mark, t.labels = format.name, 1, point, map[string]map[string]string{}
	if t.binary, err = format.open(data); err != nil {
		return nil, t.damaged(err)
	}
	if err := t.check(1, size{rows: t.binary.Rows, columns: len(t.binary.Columns)}, maxCells); err != nil {
		return nil, err
	}
	named := func(c dataset.Column) bool { return Find(columns, c.Name) >= 0 }
	all := !slices.ContainsFunc(t.binary.Columns, named)
	for i, c := range t.binary.Columns {
		if !all && !named(c) {
			continue
		}
		t.Header, t.source, t.labels[c.Name] = append(t.Header, c.Name), append(t.source, i), c.Values
		t.setQuestion(c.Name, c.Label)
	}
	rows := 0 // which a file may not declare, or declare wrongly
	if err := t.scan([]int{0}, func([]string) error { rows++; return t.check(rows, size{rows: rows}, maxCells) }); err != nil {
		return nil, err
	}
	t.binary.Rows = rows
	if err := cmp.Or(t.checkHeader(), t.decodeFirst(min(headRows, max(sampled, headCells/len(t.Header))))); err != nil {
		return nil, err
	}
	t.recognise()
	t.decodeRows()
	t.head, t.Rows = t.Rows, nil
	return t, nil
}

func (t *Table) damaged(err error) error {
	return fmt.Errorf("%s: cannot read it as %s (%w); download or save it again", t.Name, t.format, err)
}

// scan visits each row's cells in some columns of a binary file.
func (t *Table) scan(columns []int, visit func(cells []string) error) error {
	sources := make([]int, len(columns))
	for i, column := range columns {
		sources[i] = t.source[column]
	}
	var own error
	err := t.binary.Scan(sources, func(cells []string) error { own = visit(cells); return own })
	if err != nil && !errors.Is(err, own) {
		return t.damaged(err)
	}
	for _, note := range t.binary.Notes() {
		t.noteOnce(note)
	}
	return err
}

// loadBinary is [Table.Load] for a binary file.
func (t *Table) loadBinary(columns []int) error {
	texts, codes := make([]dictionary, len(columns)), make([][]uint32, len(columns))
	for i := range codes {
		codes[i] = make([]uint32, 0, t.Len())
	}
	err := t.scan(columns, func(cells []string) error {
		added := 0
		for i, cell := range cells {
			known := len(texts[i].texts)
			if codes[i] = append(codes[i], texts[i].code(cell)); len(texts[i].texts) > known {
				added += len(cell) + 2*(textBytes+codeBytes)
			}
		}
		return t.grow(added)
	})
	if err != nil {
		return err
	}
	for i, column := range columns {
		t.loaded[column] = Cells{texts[i].texts, codes[i]}
	}
	t.decodeLoaded(columns)
	return nil
}

// binaryRows is LoadRows for a binary file.
func (t *Table) binaryRows() error {
	if err := t.check(1, size{cells: t.Len() * len(t.Header)}, maxCells); err != nil {
		return err
	} else if err := t.decodeFirst(t.Len()); err != nil {
		return err
	}
	t.binary, t.head, t.loaded = nil, nil, nil
	t.decodeRows()
	return nil
}

var errEnough = errors.New("enough rows were read")

// decodeFirst fills Rows with at most so many.
func (t *Table) decodeFirst(rows int) error {
	if err := t.need(rows * (3*wordBytes + len(t.Header)*textBytes)); err != nil {
		return err
	}
	all := make([]int, len(t.Header))
	for i := range all {
		all[i] = i
	}
	err := t.scan(all, func(cells []string) error {
		if len(t.Rows) == rows {
			return errEnough
		}
		length := 0
		for _, cell := range cells {
			length += len(cell)
		}
		t.Rows = append(t.Rows, slices.Clone(cells))
		return t.grow(length)
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}
