package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// fill finds the header and rows among a file's records. The separator is 0 for
// a workbook, whose rows may stop short and whose numbers have one spelling.
// Of delimited text it gets only a [sample], which is what the rules that it calls find in Rows.
func (t *Table) fill(records []record, separator rune, isHeader func(first, last []string) bool) (*Table, error) {
	if records = t.compact(records); isHeader == nil {
		records = t.joinHeaders(records)
	}
	records = t.skipTitle(records, isHeader != nil)
	if len(records) == 0 {
		return nil, t.errorAt(1, "the file is empty; save or export it again")
	}
	first, last := records[0], records[len(records)-1]
	t.headerLine = first.line
	t.Header = first.cells[:extent(first.cells)]
	switch {
	case isHeader != nil && !isHeader(first.cells, last.cells):
		t.Header = make([]string, len(t.Header))
		for i := range t.Header {
			t.Header[i] = strconv.Itoa(i + 1)
		}
	case isHeader == nil && onlyNumbers(first.cells):
		return nil, t.Errorf(-1, "this row holds numbers where the names of the columns should be; add a row of names above it")
	default:
		records = records[1:]
	}
	for _, r := range records {
		if extent(r.cells) > len(t.Header) {
			return nil, t.errorAt(r.line, "this row has %d cells but line %d has %d; "+
				"name every column, and put quotes around a cell that holds the separator", extent(r.cells), first.line, len(t.Header))
		}
		if len(r.cells) < len(t.Header) && separator != 0 {
			return nil, t.errorAt(r.line, "this row, which starts %s, has %d of the %d cells of line %d; "+
				"complete it or delete it", brief(r.cells[0]), len(r.cells), len(t.Header), first.line)
		}
		r.cells = append(r.cells, make([]string, max(0, len(t.Header)-len(r.cells)))...)
		t.Rows, t.lines = append(t.Rows, r.cells[:len(t.Header)]), append(t.lines, r.line)
	}
	if t.text != nil {
		above, _ := slices.BinarySearch(t.text.lines, append(t.lines, math.MaxInt)[0])
		t.text.lines = t.text.lines[above:]
		defer t.dropSample()
	}
	t.recognise()
	t.decodeRows()
	if err := cmp.Or(t.findMark(separator), t.checkHeader(), t.checkExtraRows()); err != nil || isHeader != nil || t.Exported() {
		return t, err
	}
	return t, t.checkNames()
}

// dropSample leaves the table with the rows that are in its text.
func (t *Table) dropSample() {
	t.head, t.Rows, t.lines = slices.Clone(t.Rows[:min(len(t.Rows), headRows)]), nil, t.text.lines
}

// compact trims cells, and drops the rows and columns that hold nothing.
func (t *Table) compact(records []record) []record {
	var used []bool
	for _, r := range records {
		used = append(used, make([]bool, max(0, len(r.cells)-len(used)))...)
		for i, cell := range r.cells {
			r.cells[i] = strings.TrimSpace(cell)
			used[i] = used[i] || r.cells[i] != ""
		}
	}
	var source []int
	for i, filled := range used {
		if filled && t.source != nil {
			source = append(source, t.source[i])
		} else if filled {
			source = append(source, i)
		}
	}
	t.source = source
	kept := records[:0]
	for _, r := range records {
		cells := r.cells[:0]
		for i, cell := range r.cells {
			if used[i] {
				cells = append(cells, cell)
			}
		}
		if extent(cells) > 0 {
			kept = append(kept, record{r.line, cells})
		}
	}
	return kept
}

// skipTitle drops the leading rows that are too sparse to name the columns.
func (t *Table) skipTitle(records []record, mayLackHeader bool) []record {
	if len(records) == 0 {
		return nil
	}
	var extents []int
	for _, r := range records[:min(len(records), sampled)] {
		extents = append(extents, extent(r.cells))
	}
	slices.Sort(extents)
	width := extents[3*len(extents)/4]
	start := slices.IndexFunc(records, func(r record) bool {
		named := 1 // the first column may be an unnamed index
		for _, cell := range r.cells[1:] {
			if cell != "" {
				named++
			}
		}
		return named >= width || named > max(2, width/2) || onlyNumbers(r.cells)
	})
	// A number shows that the row is data, so the header is above it.
	if start <= 0 || slices.ContainsFunc(records[start].cells, isNumber) && !mayLackHeader {
		return records
	}
	t.note("the table starts on line %d; what is above it was skipped", records[start].line)
	return t.compact(records[start:])
}

// extent is the number of cells up to the last that is not blank.
func extent(cells []string) int {
	n := len(cells)
	for n > 0 && cells[n-1] == "" {
		n--
	}
	return n
}

func onlyNumbers(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" && !isNumber(cell) })
}
