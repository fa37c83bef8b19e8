package table

import (
	"archive/zip"
	"bytes"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/throng/throng/internal/lib/memory"
)

// Limits on a table, each checked before its cells are stored.
const (
	maxBytes     = 900 << 20
	maxRows      = 50_000_000
	maxColumns   = 50_000
	maxCellBytes = 16 << 20
	maxCells     = 200_000_000
	// maxSparseCells is for workbooks and JSON, whose blank cells take no room in the file.
	maxSparseCells = 50_000_000
	maxUnzipped    = 512 << 20
	// A workbook may also unpack to at most maxRatio times its size, and ratioAllowance more.
	maxRatio       = 200
	ratioAllowance = 16 << 20
)

const trim = "keep only the rows and columns that you need"

// A size is how much of a table has been seen. Cell is the length of the longest.
type size struct{ rows, columns, cells, cell, bytes int }

// check blames a line for the first limit that a size is past.
func (t *Table) check(line int, s size, mostCells int) error {
	over := func(most int, what string) error {
		return t.errorAt(line, "the table has over %s %s; %s", humanize.Comma(int64(most)), what, trim)
	}
	switch {
	case s.bytes > maxBytes:
		return over(maxBytes>>20, "MB of text")
	case s.rows > maxRows:
		return over(maxRows, "rows")
	case s.columns > maxColumns:
		return over(maxColumns, "columns")
	case s.cells > mostCells:
		return over(mostCells, "cells")
	case s.cell > maxCellBytes:
		return t.errorAt(line, "a cell holds over %d MB; shorten it", maxCellBytes>>20)
	}
	return nil
}

// The bytes that the parts of a table take in memory, beside its texts.
const (
	codeBytes = 4
	wordBytes = 8
	textBytes = 16
)

// need refuses the table unless so many more bytes fit in memory.
func (t *Table) need(bytes int) error { return t.blame(tooLarge(memory.Need(int64(bytes)))) }

// grow is need for one of many small steps.
func (t *Table) grow(bytes int) error { return t.blame(tooLarge(t.meter.Add(bytes))) }

func tooLarge(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w; %s", err, trim)
}

// unpackedSize goes by the sizes that an archive declares, to which unpacking holds it.
func unpackedSize(data []byte) (int, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return 0, err
	}
	total, most := uint64(0), uint64(min(maxUnzipped, ratioAllowance+maxRatio*int64(len(data))))
	for _, file := range archive.File {
		if file.UncompressedSize64 > most-total {
			return 0, fmt.Errorf("it unpacks to over %d MB, or over %d times its size", maxUnzipped>>20, maxRatio)
		}
		total += file.UncompressedSize64
	}
	return int(total), nil
}
