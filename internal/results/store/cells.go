package store

import (
	"fmt"
	"strconv"
	"strings"
)

// A Cell is a value as text. NULL is empty.
type Cell string

// Int is the whole number in a cell, or else 0.
func (c Cell) Int() int {
	n, _ := strconv.Atoi(string(c))
	return n
}

// Float is the number in a cell of an [Exact] column, or else 0.
func (c Cell) Float() float64 {
	x, _ := strconv.ParseFloat(string(c), 64)
	return x
}

// Exact is an expression that spells a column of real numbers with all their digits.
func Exact(column string) string {
	return fmt.Sprintf("CASE WHEN %s IS NULL THEN 0 WHEN %[1]s = CAST(%[1]s AS INTEGER) THEN CAST(%[1]s AS INTEGER) ELSE quote(%[1]s) END", column)
}

// A Selection is some columns or expressions of the rows that pass a filter, in a span of one table.
type Selection struct {
	Table   string
	Span    Span
	Columns []string
	Where   string // with a ? for each of Args; empty for every row
	Args    []any
}

// Whole is the span of all a table's rows.
func (f *File) Whole(table string) (Span, error) {
	return One[Span](f, "SELECT 1 AS first, coalesce(max(rowid), 0) AS last FROM "+table)
}

// EachRow calls visit with the cells of each selected row, in order. It has SQLite join thousands of values into one text, and so takes a
// third of the time of [Each]. The cells are parts of those texts, so clone any that are to be kept.
func (f *File) EachRow(s Selection, visit func([]Cell)) error {
	const batch, separator = 1 << 13, "\xff\x00" // which is not UTF-8
	var count int
	query, into, joined := "SELECT count(*)", []any{&count}, make([]string, len(s.Columns))
	for i, column := range s.Columns {
		query, into = query+", coalesce(group_concat(coalesce("+column+", ''), ?1), '')", append(into, &joined[i])
	}
	if query += " FROM " + s.Table + " WHERE rowid BETWEEN ?2 AND ?3"; s.Where != "" {
		query += " AND " + s.Where
	}
	row := make([]Cell, len(s.Columns))
	for first := s.Span.First; first <= s.Span.Last; first += batch {
		if err := f.db.QueryRow(query, append([]any{separator, first, min(first+batch-1, s.Span.Last)}, s.Args...)...).Scan(into...); err != nil {
			return err
		}
		for range count {
			for i := range row {
				cell, rest, _ := strings.Cut(joined[i], separator)
				row[i], joined[i] = Cell(cell), rest
			}
			visit(row)
		}
	}
	return nil
}
