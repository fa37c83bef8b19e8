package people

import (
	"cmp"
	"slices"

	"github.com/throng/throng/sim"
)

// shrink keeps n different rows, the same for every seed, by priority sampling
// (Duffield, Lund and Thorup 2007): a row's chance goes by its weight, and one
// too heavy for that to suffice keeps the excess as weight.
func (p *Pool) shrink(n int) {
	if n >= p.rows {
		p.note("the population has %d rows, so a pool of %d keeps them all", p.rows, n)
		return
	}
	draws, priorities, rows := sim.NewDraws(0, "pool"), make([]float64, p.rows), make([]int, p.rows)
	for row, weight := range p.weights {
		r := draws.For(sim.Agent(row), 0)
		rows[row], priorities[row] = row, weight/(1-r.Float64())
	}
	slices.SortFunc(rows, func(a, b int) int { return cmp.Or(cmp.Compare(priorities[b], priorities[a]), a-b) })
	kept, threshold := rows[:n], priorities[rows[n]]
	slices.Sort(kept)
	for i := range p.margins {
		p.margins[i].levelOf = only(p.margins[i].levelOf, kept)
	}
	if p.margins == nil { // balance is still held against the whole source
		weights := slices.Clone(p.weights)
		p.eachColumn(func(c *column) {
			if m, ok := c.marginUnder(weights); ok {
				m.levelOf = slices.Clone(only(m.levelOf, kept))
				c.margin = &m
			}
		})
		p.gatherMargins()
	}
	p.retain(kept)
	for i, weight := range p.weights {
		p.weights[i] = max(weight, threshold)
	}
	normalise(p.weights)
}

// gatherMargins takes the margins that columns had before the pool shrank, if they have any.
func (p *Pool) gatherMargins() {
	var margins []margin
	for _, c := range p.columns {
		if c.margin != nil {
			margins = append(margins, *c.margin)
		}
	}
	if margins != nil {
		p.margins = margins
	}
}
