package people

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/sim"
)

// A Reading tells a user how a population's file was read.
type Reading struct {
	File string `json:"file"`
	// Format names the kind of file, and the survey or platform whose export it was taken for.
	Format string `json:"format"`
	Rows   int    `json:"rows"`
	// Kept is how many of those rows can become agents.
	Kept int `json:"kept"`
	// Columns are those that the study uses.
	Columns []ColumnReading `json:"columns"`
	Unused  []string        `json:"unused"`
}

// A ColumnReading describes one column, in the rows that were kept.
type ColumnReading struct {
	Name     string `json:"name"`
	Question string `json:"question,omitempty"`
	// Type is number, coded, list or text.
	Type    string `json:"type"`
	Missing int    `json:"missing"`
	// Values gives the range of numbers, a few codes with their labels, or the commonest texts.
	Values string `json:"values"`
}

// noteReading passes on what the table found as its columns were read.
func (s *survey) noteReading() {
	s.pool.notes = append(s.pool.notes, s.Notes[s.told:]...)
	var doubted []string
	for i, name := range s.Header {
		if s.Doubted(i) {
			doubted = append(doubted, name)
		}
	}
	if doubted != nil {
		s.pool.note("%s: in %s, the numbers 6 to 9 could be answers or codes for none, and were read as answers; list any codes under missing, as in %s=9",
			s.Name, sim.Line(strings.Join(doubted, ", "), 120), doubted[0])
	}
}

// Reading is nil for a pool that has no file.
func (p *Pool) Reading(c Config) *Reading {
	if c.File == "" {
		return nil
	}
	r := &Reading{File: c.File, Format: p.format, Rows: p.origin.Rows, Kept: p.rows, Columns: []ColumnReading{}, Unused: []string{}}
	for _, column := range p.columns[:p.sourced] {
		if column.withheld || column.values == nil { // as the name of a survey has none
			r.Unused = append(r.Unused, column.Name)
		} else {
			r.Columns = append(r.Columns, column.reading(p.rows))
		}
	}
	return r
}

func (c *column) reading(rows int) ColumnReading {
	const counted, shown = 1000, 4 // different values
	r := ColumnReading{Name: c.Name, Question: c.question, Type: "text"}
	low, high, counts := math.Inf(1), math.Inf(-1), map[any]int{}
	for cell, times := range c.tally(rows) {
		items, listed := cell.([]any)
		if x, ok := cell.(float64); ok {
			low, high = min(low, x), max(high, x)
		}
		if cell == nil {
			r.Missing += times
		} else if !listed {
			items = []any{cell}
		}
		for _, item := range items {
			if len(counts) < counted || counts[item] > 0 {
				counts[item] += times
			}
		}
	}
	values := slices.SortedFunc(maps.Keys(counts), func(a, b any) int {
		x, _ := a.(float64)
		y, _ := b.(float64)
		return cmp.Or(cmp.Compare(x, y), counts[b]-counts[a], strings.Compare(spell(a), spell(b)))
	})
	var texts []string
	for _, value := range values[:min(len(values), shown)] {
		texts = append(texts, c.coded(value))
	}
	if r.Values = strings.Join(texts, "; "); len(values) > shown {
		r.Values += "; …"
	}
	if c.Type == formula.Number && low < high && (c.Labels == nil || len(values) > shown) {
		r.Values = c.coded(low) + " to " + c.coded(high)
	}
	switch {
	case c.Type == formula.List:
		r.Type = "list"
	case c.Labels != nil:
		r.Type = "coded"
	case c.Type == formula.Number:
		r.Type = "number"
	}
	return r
}

// coded writes a value with any label after it.
func (c *column) coded(value any) string {
	const longest = 30
	if words := c.words(value); words != spell(value) {
		return spell(value) + " = " + sim.Line(words, longest)
	}
	return sim.Line(spell(value), longest)
}
