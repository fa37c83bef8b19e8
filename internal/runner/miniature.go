package runner

import (
	"context"
	"math"

	"github.com/throng/throng/internal/study"
)

// rehearsedPeople is the most sampled agents that an estimate words prompts for.
const rehearsedPeople = 20_000

// miniature returns the plan with its populations cut down by one factor, so that
// none is too large to rehearse. It is the plan itself, and 1, if none is, or if a
// file gives the network.
func (p *Plan) miniature(ctx context.Context) (_ *Plan, factor float64, err error) {
	factor = 1
	for _, s := range p.studies() {
		if s.Population.Size == nil || s.Network.File != "" {
			return p, 1, nil
		}
		factor = max(factor, float64(*s.Population.Size)/rehearsedPeople)
	}
	if factor == 1 {
		return p, 1, nil
	}
	design, err := study.Load(p.Design.Source)
	if err != nil {
		return nil, 0, err
	}
	for i, c := range design.Cells {
		size := new(int(math.Ceil(float64(*p.cells[i].Study.Population.Size) / factor)))
		c.Before.Population.Size, c.Study.Population.Size = size, size
	}
	small, err := check(ctx, design, p.inputs.fetch, p.options, p.room)
	if err != nil { // such as an id or a sample that needs the whole population
		return p, 1, ctx.Err()
	}
	return small, factor, nil
}
