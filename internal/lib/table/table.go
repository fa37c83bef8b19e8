// Package table reads users' tables: CSV, TSV, xlsx, JSON, JSON Lines, Stata, SPSS and Parquet.
//
// A file gives the same table however a spreadsheet saved it, or else an error
// of the form "FILE:LINE: cause; remedy".
package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/throng/throng/internal/lib/memory"
	"github.com/throng/throng/internal/lib/table/dataset"
)

// A Table holds cells as text, without surrounding space. Every row is as long
// as Header, and none is empty.
type Table struct {
	Name string
	// Header names the columns. Only the first name can be "": a row index.
	Header []string
	// Rows is nil if [Open] left them in their file.
	Rows [][]string
	// Notes are what a user should be told about how the file was read.
	Notes []string

	headerLine int
	lines      []int
	mark       mark
	questions  map[string]string            // by column name
	labels     map[string]map[string]string // by column name, and then by cell
	format     string
	packed     string       // its name in a zip file
	doubted    map[int]bool // by column
	export     *export      // nil unless it is one that is known
	meter      memory.Meter

	text   *delimited    // where the rows are, if they are not in Rows
	binary *dataset.File // or else here
	source []int         // each column's place in that text
	head   [][]string
	loaded map[int]Cells
}

// Line is where a row starts in the file, counting from 1. Row -1 is the header.
func (t *Table) Line(row int) int {
	if row < 0 {
		return t.headerLine
	} else if t.lines == nil { // as in a binary file
		return row + 1
	}
	return t.lines[row]
}

// Errorf blames a row, or the header if row is -1.
func (t *Table) Errorf(row int, format string, args ...any) error {
	return t.errorAt(t.Line(row), format, args...)
}

func (t *Table) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", t.Name, line, fmt.Errorf(format, args...))
}

// blame names the file in an error that is of no one line. It passes nil on.
func (t *Table) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", t.Name, err)
}

func (t *Table) note(format string, args ...any) {
	t.Notes = append(t.Notes, t.Name+": "+fmt.Sprintf(format, args...))
}

func (t *Table) noteOnce(text string) {
	if !slices.Contains(t.Notes, t.Name+": "+text) {
		t.note("%s", text)
	}
}

// Column returns the index of the first of the names that the table has, or -1.
func (t *Table) Column(names ...string) int { return Find(t.Header, names...) }

// Require is [Table.Column] for a column that must exist.
func (t *Table) Require(names ...string) (int, error) {
	column := t.Column(names...)
	if column < 0 {
		return 0, t.Errorf(-1, "no column is named %q, only %s; name it in the first row", names[0], brief(strings.Join(t.Header, ", ")))
	}
	return column, nil
}

// Find returns the index in known of the first of the names that is there, or
// -1. It prefers the exact spelling, and otherwise compares by [Key].
func Find(known []string, names ...string) int {
	for _, name := range names {
		if i := slices.Index(known, name); i >= 0 {
			return i
		}
		key := Key(name)
		if i := slices.IndexFunc(known, func(k string) bool { return Key(k) == key }); i >= 0 {
			return i
		}
	}
	return -1
}

// Key is a name without its case, spaces and underscores.
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// brief quotes the start of a text for a message.
func brief(text string) string { return fmt.Sprintf("%.120q", text) }

var blanks = []string{"", "na", "n/a", "#n/a", "<na>", "nan", "null", "#null!", "."}

// Blank reports whether a cell is how some program writes a missing value. None writes it as a person's name.
func Blank(cell string) bool {
	if cell != "" && cell[0]-'0' <= 9 { // as most are
		return false
	}
	return slices.Contains(blanks, strings.ToLower(cell)) && cell != "Na" && cell != "Nan" && cell != "Null" || isReserveLabel(cell)
}
