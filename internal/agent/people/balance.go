package people

import (
	"cmp"
	"slices"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/sim"
)

// A BalanceRow compares one level's share among the agents with its target.
// Both are shares of those who have a value in the column.
type BalanceRow struct {
	Column, Level    string
	Target, Achieved float64
}

const (
	balanceAgents = 100_000 // the most agents that Balance looks at
	maxLevels     = 30      // a column with more values is not categorical
)

// Balance compares the sample, weighted and without added people, with the
// margins, or else with the weighted source on each categorical column.
func (p *Population) Balance() []BalanceRow {
	drawn := make([]float64, p.rows)
	agents := p.sample
	if p.picker != nil {
		agents = min(agents, balanceAgents)
	}
	for a := range sim.Agent(agents) {
		drawn[p.Row(a)] += p.Weight(a)
	}
	var rows []BalanceRow
	for m := range p.targets {
		for i, achieved := range m.shares(drawn) {
			rows = append(rows, BalanceRow{m.column, m.levels[i].name, m.levels[i].share, achieved})
		}
	}
	return rows
}

// targets yields the margins that were given, or else the source's own.
func (p *Pool) targets(yield func(margin) bool) {
	if p.margins != nil {
		slices.Values(p.margins)(yield)
		return
	}
	for _, c := range p.columns {
		if m, ok := c.marginUnder(p.weights); ok && !yield(m) {
			return
		}
	}
}

// marginUnder returns the margin of rows with some weights, for a coded column or a text column whose values repeat.
func (c *column) marginUnder(weights []float64) (margin, bool) {
	if c.Type != formula.Text && c.Labels == nil || c.hidden() || c.withheld {
		return margin{}, false
	}
	codes := c.codes[:min(len(c.codes), len(weights))]
	var values []any
	seen := make([]bool, len(c.values))
	for _, code := range codes {
		if cell := c.values[code]; !seen[code] && cell != nil && !slices.Contains(values, cell) {
			if values = append(values, cell); len(values) > max(len(c.Labels), min(maxLevels, len(weights)/2)) {
				return margin{}, false
			}
		}
		seen[code] = true
	}
	slices.SortFunc(values, func(a, b any) int {
		x, _ := a.(float64)
		y, _ := b.(float64)
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(spell(a), spell(b)))
	})
	m := margin{column: c.Name, levels: make([]level, len(values)), levelOf: slices.Repeat([]int{-1}, len(weights))}
	levelOfCode := make([]int, len(c.values))
	for code, cell := range c.values {
		levelOfCode[code] = slices.Index(values, cell)
	}
	for row, code := range codes {
		m.levelOf[row] = levelOfCode[code]
	}
	for i, share := range m.shares(weights) {
		m.levels[i] = level{name: spell(c.shown(values[i])), share: share}
	}
	return m, true
}
