package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/throng/throng/internal/agent/people"
	tables "github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/study"
)

// ExtractHumans returns what the comparisons read of one checked table, which it may change: their columns,
// in the rows that pass and have an answer. An id that matches no profile in the pools is replaced.
func ExtractHumans(all []study.Humans, t *tables.Table, passes func(row int) bool, pools []*people.Pool) []byte {
	var answers, columns, rows []int
	for _, h := range all {
		if h.File != t.Name {
			continue
		}
		answers = append(answers, t.Column(cmp.Or(h.Column, h.Probe)))
		for _, name := range append([]string{h.Weight, h.Count, h.Match}, h.By...) {
			if name != "" {
				columns = append(columns, t.Column(name))
			}
		}
		if h.Match != "" {
			hideUnmatched(t, h.Match, pools)
		}
	}
	for row, cells := range t.Rows {
		if passes(row) && slices.ContainsFunc(answers, func(column int) bool { return cells[column] != "" }) {
			rows = append(rows, row)
		}
	}
	return t.Extract(rows, slices.Compact(slices.Sorted(slices.Values(append(columns, answers...)))))
}

func hideUnmatched(t *tables.Table, match string, pools []*people.Pool) {
	known := map[string]bool{}
	for _, pool := range pools {
		cells, ok := pool.Cells(match)
		if !ok { // so it is the agent's number
			return
		}
		for _, cell := range cells {
			known[matchKey(cell)] = true
		}
	}
	column := t.Column(match)
	for row, cells := range t.Rows {
		if !known[canonical(t, cells[column])] {
			cells[column] = fmt.Sprint("unmatched ", row)
		}
	}
}

// matchKey spells a profile's value as [canonical] does a cell.
func matchKey(value any) string { return canonical(new(tables.Table), fmt.Sprint(value)) }
