package table

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// How a workbook shows the numbers that stand for something else.
var (
	shownAsDate = regexp.MustCompile(`^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*[- ,]+\d|` +
		`^\d\d?[- ](Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`)
	shownAsWords = regexp.MustCompile(`^(\d+:\d\d|0\d{3,}$|TRUE$|FALSE$)`) // times, postcodes and truth values
)

// A sheet has been measured, and its stored values are still to be read.
type sheet struct {
	name string
	rows int // that hold something
	// shown has, by line and column, the cells that may not mean the number stored.
	shown map[[2]int]string
}

// workbook reads the visible sheet with the most rows, to pass over a cover sheet.
func (t *Table) workbook(data []byte) ([]record, error) {
	unpacked, err := unpackedSize(data)
	if err != nil {
		return nil, t.unreadable(err)
	} else if err := t.need(2 * unpacked); err != nil {
		return nil, err
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped})
	if err != nil {
		return nil, t.unreadable(err)
	}
	defer book.Close()
	names := book.GetSheetList()
	var longest sheet
	var seen size
	for _, name := range names {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		s, err := t.measure(book, name, &seen)
		if err != nil {
			return nil, err
		}
		if s.rows > longest.rows {
			longest = s
		}
	}
	if longest.rows == 0 {
		return nil, nil
	}
	if err := t.need(seen.bytes + 2*seen.cells*textBytes); err != nil {
		return nil, err
	}
	if len(names) > 1 {
		t.note("of its %d sheets, only the longest, %q, was read; to use another, save it as its own file", len(names), longest.name)
	}
	return t.records(book, longest)
}

func (t *Table) unreadable(err error) error {
	return fmt.Errorf("%s: cannot read it as a workbook (%w); save it again as .xlsx without a password, or as CSV", t.Name, err)
}

// measure adds a sheet to what was seen of a workbook. Each row counts as wide as the widest.
func (t *Table) measure(book *excelize.File, name string, seen *size) (sheet, error) {
	s, before, width := sheet{name: name, shown: map[[2]int]string{}}, seen.cells, 0
	err := t.eachRow(book, name, excelize.Options{}, func(line int, cells []string) error {
		s.rows, width = s.rows+1, max(width, len(cells))
		seen.cells = before + s.rows*width
		for column, cell := range cells {
			seen.cell, seen.bytes = max(seen.cell, len(cell)), seen.bytes+len(cell)
			if cell != "" && len(cell) < 64 && (shownAsWords.MatchString(cell) || shownAsDate.MatchString(cell)) {
				s.shown[[2]int{line, column}] = cell
			}
		}
		return t.check(line, *seen, maxSparseCells)
	})
	return s, err
}

// records takes numbers as stored, since a cell's format rounds them, and writes dates year first.
func (t *Table) records(book *excelize.File, s sheet) (records []record, err error) {
	properties, _ := book.GetWorkbookProps()
	from1904 := *cmp.Or(properties.Date1904, new(false))
	err = t.eachRow(book, s.name, excelize.Options{RawCellValue: true}, func(line int, cells []string) error {
		for column, cell := range cells {
			if shown, ok := s.shown[[2]int{line, column}]; ok && shown != cell {
				cell = meaning(cell, shown, from1904)
			}
			cells[column] = Plain(cell)
		}
		records = append(records, record{line, cells})
		return nil
	})
	return records, err
}

func meaning(stored, shown string, from1904 bool) string {
	days, err := strconv.ParseFloat(stored, 64)
	if err != nil || !shownAsDate.MatchString(shown) {
		return shown
	}
	date, err := excelize.ExcelDateToTime(days, from1904)
	if err != nil {
		return shown
	}
	return strings.TrimSuffix(date.Round(time.Second).Format(time.DateTime), " 00:00:00")
}

// eachRow visits the rows that hold something. GetRows would pass over a damaged row and all below it.
func (t *Table) eachRow(book *excelize.File, name string, options excelize.Options, visit func(line int, cells []string) error) error {
	rows, err := book.Rows(name)
	if err != nil {
		return t.unreadable(err)
	}
	defer rows.Close()
	for line := 1; rows.Next(); line++ {
		cells, err := rows.Columns(options)
		if err != nil {
			return t.unreadable(err)
		}
		if len(cells) == 0 {
			continue
		}
		if err := visit(line, cells); err != nil {
			return err
		}
	}
	if err := rows.Error(); err != nil {
		return t.unreadable(err)
	}
	return nil
}
