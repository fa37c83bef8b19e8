package table

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// An extract is some rows and columns of a table, with what was learnt from the whole, such as its decimal mark.
type extract struct {
	Of     string     `json:"extract_of"`
	Header []string   `json:"header"`
	Rows   [][]string `json:"rows"`
	Mark   mark       `json:"mark"`
	Notes  []string   `json:"notes"`
	// Labels are by column name, and then by cell.
	Labels map[string]map[string]string `json:"labels,omitempty"`
}

// Extract returns a file of only some rows and columns. [Read] gives their cells the same meaning as here.
func (t *Table) Extract(rows, columns []int) []byte {
	e := extract{Of: t.Name, Header: pick(t.Header, columns), Mark: t.mark, Notes: t.Notes, Labels: map[string]map[string]string{}}
	for _, column := range columns {
		if labels := t.Labels(column); len(labels) > 0 {
			e.Labels[t.Header[column]] = labels
		}
	}
	for _, row := range rows {
		e.Rows = append(e.Rows, pick(t.Rows[row], columns))
	}
	data, _ := json.Marshal(e) // texts always encode
	return data
}

// Copy returns an extract's table with rows of its own, and only the columns that are named. It keeps them all if one is absent.
func (t *Table) Copy(columns ...string) *Table {
	all := slices.ContainsFunc(columns, func(name string) bool { return name != "" && t.Column(name) < 0 })
	copied, kept := *t, []int{}
	copied.Header, copied.Rows = nil, make([][]string, len(t.Rows))
	for i, name := range t.Header {
		if all || Find(columns, name) >= 0 {
			copied.Header, kept = append(copied.Header, name), append(kept, i)
		}
	}
	for row, cells := range t.Rows {
		copied.Rows[row] = pick(cells, kept)
	}
	return &copied
}

func pick(cells []string, columns []int) []string {
	some := make([]string, len(columns))
	for i, column := range columns {
		some[i] = cells[column]
	}
	return some
}

// IsExtract reports whether a file is one that [Table.Extract] made.
func IsExtract(data []byte) bool { return bytes.HasPrefix(data, []byte(`{"extract_of":`)) }

func (t *Table) readExtract(data []byte) (*Table, error) {
	var e extract
	err := json.Unmarshal(data, &e)
	if err != nil || len(e.Header) == 0 || slices.ContainsFunc(e.Rows, func(row []string) bool { return len(row) != len(e.Header) }) {
		return nil, fmt.Errorf("%s:1: the stored copy is damaged; run the study again from the original", t.Name)
	}
	t.Header, t.Rows, t.mark, t.Notes, t.labels, t.headerLine = e.Header, e.Rows, e.Mark, e.Notes, e.Labels, 1
	for row := range t.Rows {
		t.lines = append(t.lines, row+2)
	}
	return t, nil
}
